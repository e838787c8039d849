use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Field, parse};

fn text(body: &str, key: &str) -> String {
    parse(body, Some("formula")).unwrap().get(key).unwrap().text().unwrap().value
}

fn texts(field: &Field) -> Vec<String> {
    field.texts().unwrap().into_iter().map(|text| text.value).collect()
}

fn pairs(field: &Field) -> Vec<String> {
    let entries = field.map().unwrap().entries;
    entries.iter().map(|(key, value)| format!("{}={}", key.value, value.text().unwrap().value)).collect()
}

#[test]
fn unquoted_values_are_their_text_as_typed() {
    for value in ["!is.na(x)", "Table 3: model #1", "@card1994", ",", "1.40", "[a](b) c", "{x} y", "no", "*a* & b"] {
        assert_eq!(text(&format!("key: {value}\nother: 1\n"), "key"), value);
    }
}

#[test]
fn quotes_come_off_only_when_they_enclose_the_whole() {
    assert_eq!(text(r#"a: "$\theta$ \"x\"""#, "a"), r#"$\theta$ "x""#);
    assert_eq!(text("a: 'it''s'", "a"), "it's");
    assert_eq!(text(r#"a: "x" == "y""#, "a"), r#""x" == "y""#);
    assert_eq!(text(r#"a: "\t""#, "a"), "\t");
}

#[test]
fn commas_separate_only_outside_brackets_and_quotes() {
    let body = "a: { se: cluster(firm, year), label: instructor's sex, c: 'x, y', d: the '90s }\nb: [1 (2), (0, 9],\n  # no\n  z,\n]\nc: 1";
    let map = parse(body, None).unwrap();
    assert_eq!(
        pairs(map.get("a").unwrap()),
        ["se=cluster(firm, year)", "label=instructor's sex", "c=x, y", "d=the '90s"]
    );
    assert_eq!(texts(map.get("b").unwrap()), ["1 (2)", "(0, 9]", "z"]);
}

#[test]
fn keys_may_hold_colons_brackets_and_math() {
    let body = "rows:\n  m[a: b]: 1\n  $H_0: b = 0$: 2\n  Wage ($): mean(d$x)\n  `odd: name`: 4\n  Mother's age: 5";
    let rows = pairs(parse(body, None).unwrap().get("rows").unwrap());
    assert_eq!(rows, ["m[a: b]=1", "$H_0: b = 0$=2", "Wage ($)=mean(d$x)", "odd: name=4", "Mother's age=5"]);
}

#[test]
fn lists_of_maps_nest_with_spaces_or_tabs_or_flush() {
    for indent in ["  ", "\t", ""] {
        let body =
            format!("steps:\n{indent}- filter: n == 1\n# why\n{indent}- derive:\n{indent}    s: inv / 100\nlast: 1");
        let steps = parse(&body, None).unwrap().get("steps").unwrap().list().unwrap();
        assert_eq!(pairs(&steps[0]), ["filter=n == 1"]);
        assert_eq!(pairs(steps[1].map().unwrap().get("derive").unwrap()), ["s=inv / 100"]);
    }
}

#[test]
fn literal_text_keeps_its_lines_and_hashes() {
    assert_eq!(text("csv: |\n  a,b\n  #1,2\n\n   3,4\nn: 1", "csv"), "a,b\n#1,2\n\n 3,4\n");
    assert_eq!(text("notes: >\n  one\n  two: 2\n", "notes"), "one two: 2");
}

#[test]
fn a_bare_formula_may_run_over_lines_and_precede_keys() {
    let body = "# first\ny ~ a: b +\n  c\nse: hc3\n";
    assert_eq!(text(body, "formula"), "y ~ a: b + c");
    assert_eq!(text(body, "se"), "hc3");
}

#[test]
fn slips_are_errors_at_their_line() {
    let place = |body: &str| {
        let error = parse(body, None).and_then(|map| map.get("a").unwrap().text()).unwrap_err();
        body[error.span.range()].to_owned()
    };
    assert_eq!(place("a: 1\na: 2"), "a");
    assert_eq!(place("a: text\n  se: hc1"), "se: hc1");
    assert_eq!(place("a: 1\nse:hc1"), "se:hc1");
    assert_eq!(place("  a: 1\n b: 2"), "b: 2");
    assert_eq!(place("#| label: x\na: 1"), "#| label: x");
}

fn visit(field: &Field, body: &str, depth: usize) {
    assert!(body.get(field.span.range()).is_some());
    let errors = [field.text().err(), field.number().err(), field.map().err(), field.list().err()];
    assert!(errors.iter().flatten().all(|error| body.get(error.span.range()).is_some()));
    let values = field.map().into_iter().flat_map(|map| map.entries).map(|(_, value)| value);
    for inner in values.chain(field.list().unwrap_or_default()).filter(|_| depth < 4) {
        visit(&inner, body, depth + 1);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn mangled_bodies_give_spans_inside_the_body(body in "(k: |a: |- |\n|\n  |  |\t|\\||[\\[\\]{}(),:'\"`#$\\\\é\u{a0}x]){0,30}") {
        for (_, field) in parse(&body, Some("k")).iter().flat_map(|map| &map.entries) {
            visit(field, &body, 0);
        }
    }
}
