//! `{simulate}`, through the binary.

mod theory;

use serde_json::Value;

use crate::harness::{Project, Run, assert_close, text_of};

const WORDS: &str = "```{data words}\ncsv: |\n  word,letters,es\n  I,1,0\n  SEE,3,2\n  THE,3,1\n  MOUSE,5,1\n```\n\n";

/// A simulation `mc` after other blocks, and values computed from it.
fn chapter(before: &str, keys: &str, values: &[&str]) -> Project {
    let values: String = values.iter().enumerate().map(|(place, value)| format!("\n  v{place}: {value}")).collect();
    let compute = if values.is_empty() { values } else { format!("```{{compute}}\nvalues:{values}\n```\n") };
    Project::chapter(&format!("{before}```{{simulate mc}}\n{keys}\n```\n\n{compute}"))
}

fn values<const N: usize>(before: &str, keys: &str, expressions: [&str; N]) -> [Value; N] {
    let mut results = chapter(before, keys, &expressions).results();
    std::array::from_fn(|place| results["values"][format!("v{place}")]["value"].take())
}

const SLOPES: &str = "draw:\n  x: normal(0, 1)\n  y: normal(x, 1)\nmodels:\n  fit: y ~ x\nrecord:\n  slope: fit[x]";

#[test]
fn results_are_a_data_set_with_a_row_for_each_replication() {
    let regress = "```{regress on_results}\ndata: mc\nformula: slope ~ factor(n)\nshow: none\n```\n\n";
    let results = chapter(regress, &format!("n: [20, 10]\nreps: 3\n{SLOPES}"), &["mc$n", "mc$rep"]).results();
    assert_eq!(results["data"]["mc"]["columns"], serde_json::json!(["n", "rep", "slope"]));
    assert_eq!(results["values"]["v0"]["value"], serde_json::json!([20.0, 20.0, 20.0, 10.0, 10.0, 10.0]));
    assert_eq!(results["values"]["v1"]["value"], serde_json::json!([1.0, 2.0, 3.0, 1.0, 2.0, 3.0]));
    assert_eq!(results["models"]["on_results"]["nobs"], 6);
}

#[test]
fn a_replication_depends_only_on_its_seed_size_and_number() {
    let first_five = |keys: &str| values("", &format!("{keys}\n{SLOPES}"), ["mc$slope[mc$n == 20 & mc$rep <= 5]"]);
    let base = first_five("n: 20\nreps: 5\nseed: 7");
    assert_eq!(first_five("n: [10, 20]\nreps: 40\nseed: 7"), base);
    assert_ne!(first_five("n: 20\nreps: 5\nseed: 8"), base);
}

#[test]
fn the_thread_count_changes_no_byte() {
    let project = chapter("", &format!("n: 15\nreps: 200\n{SLOPES}"), &["mc$slope"]);
    let built = ["1", "5"].map(|threads| {
        Run::of(project.command(&["build", "chapter.md", "--to", "json"]).env("RAYON_NUM_THREADS", threads)).succeeds();
        project.read("_build/results.json")
    });
    assert_eq!(built[0], built[1]);
}

#[test]
fn replications_that_cannot_be_estimated_are_missing_and_counted() {
    let keys = "n: 4\nreps: 200\ndraw:\n  x: bernoulli(0.2)\n  y: normal(x, 1)
models:\n  fit: y ~ x\n  treated: { formula: y ~ 1, subset: x == 1 }
record:\n  slope: fit[x]\n  level: treated[intercept]\n  ones: sum(x)";
    let checks = ["sum(is.na(mc$slope))", "sum(mc$ones %in% c(0, 4))", "sum(is.na(mc$level) != (mc$ones == 0))"];
    let [missing, constant, mismatched] = values("", keys, checks);
    assert_eq!((&missing, mismatched.as_f64()), (&constant, Some(0.0)));
    let text = text_of(&chapter("", keys, &[]).page());
    let count = missing.as_f64().unwrap();
    assert!(count > 40.0 && text.contains(&format!("{count} replications could not be estimated")), "{text}");
}

#[test]
fn a_record_that_never_has_a_value_draws_a_warning() {
    let keys = "n: 5\nreps: 5\ndraw:\n  x: 1\n  y: normal(0, 1)\nmodels:\n  fit: y ~ x\nrecord:\n  slope: fit[x]";
    chapter("", keys, &[]).build("json").succeeds().says("`slope` is missing in every replication");
}

#[test]
fn slips_are_errors_and_not_missing_values() {
    let keys =
        "n: 9\nreps: 5\ndraw:\n  size: normal(0, 1)\n  y: normal(0, 1)\nmodels:\n  fit: y ~ size\n  bad: y ~ sise
record:\n  a: fit[z]\n  b: size\n  c: bad[intercept]";
    let run = chapter("", keys, &[]).errors().says("did you mean `size`?").says("`z`").says("expected one number");
    assert_eq!(run.stderr.matches("did you mean `size`?").count(), 1);
    chapter("", "n: 5\ndraw:\n  x: normal(0, 1)\nrecord:\n  n: 1", &[]).errors().says("already have a column `n`");
    chapter("", "draw:\n  x: normal(0, 1)", &[]).errors().says("no sample size");
}

#[test]
fn absurd_sizes_are_refused() {
    for (sizes, message) in [
        ("n: 1e12\nreps: 1", "past the memory budget"),
        ("n: 10\nreps: 1e12", "past the memory budget"),
        ("n: 1e6\nreps: 1e6", "past the limit"),
    ] {
        chapter("", &format!("{sizes}\n{SLOPES}"), &[]).errors().says(message);
    }
    chapter("", "n: 5\ndraw:\n  x1..x999999999: normal(0, 1)", &[]).errors().says("not a range");
}

#[test]
fn expressions_see_the_size_earlier_records_and_outside_names() {
    // `x` outside depends on the simulation, which must not mistake its own column for it.
    let before = "```{compute}\nvalues:\n  shift: 10\n  x: mean(mc$total)\n```\n\n";
    let keys = "n: 4\nreps: 2\ndraw:\n  x: shift + row()\nrecord:\n  total: sum(x)\n  average: total / n + rep";
    assert_eq!(values(before, keys, ["mc$average"]), [serde_json::json!([13.5, 14.5])]);
}

#[test]
fn data_gives_fixed_rows_and_subset_narrows_them() {
    let keys = "data: words\nsubset: es > 0\nreps: 3\ndraw:\n  y: normal(letters, 1)\nrecord:\n  total: sum(letters)";
    assert_eq!(values(WORDS, keys, ["mc$total"]), [serde_json::json!([11.0, 11.0, 11.0])]);
    let keys = "n: 50\nreps: 3\nsubset: x > 0\ndraw:\n  x: normal(0, 1)\nrecord:\n  least: min(x)";
    assert_eq!(values("", keys, ["min(mc$least) > 0"]), [true]);
}

#[test]
fn a_bootstrap_of_the_mean_has_its_textbook_spread() {
    // The four lengths have a variance of 2, so a mean of four has 1/2.
    let [variance] = values(WORDS, "sample: words\nreps: 2000\nrecord:\n  average: mean(letters)", ["var(mc$average)"]);
    assert_close(&variance, 0.5, 0.1);
}

#[test]
fn a_resample_that_misses_the_reference_level_has_no_comparisons_with_it() {
    // Exactly y = 2x plus 0, 10 or 30. One row in twelve has the first level, so a third of the resamples miss it.
    let rows: String = (1..12).map(|x| format!("  {},{x},{}\n", 2 + x % 2, 2 * x + 10 + x % 2 * 20)).collect();
    let data =
        format!("```{{data d}}\ncsv: |\n  k,x,y\n  1,0,0\n{rows}steps:\n  - derive: {{ g: factor(k) }}\n```\n\n");
    for (term, third) in [("g", "g3"), ("factor(k)", "\"factor(k)3\"")] {
        let keys = format!(
            "sample: d\nreps: 40\nmodels:\n  fit: y ~ {term} + x\nrecord:\n  has_first: sum(k == 1) > 0\n  \
             gap: fit[{third}]\n  level: fit[intercept]\n  slope: fit[x]"
        );
        let [has_first, gaps, levels, slopes] =
            values(&data, &keys, ["mc$has_first", "mc$gap", "mc$level", "mc$slope"]);
        assert!([true, false].iter().all(|has| has_first.as_array().unwrap().contains(&Value::Bool(*has))));
        for rep in 0..40 {
            assert_close(&slopes[rep], 2.0, 1e-9);
            assert_eq!(levels[rep].is_number(), has_first[rep]);
            match has_first[rep] == true {
                true => assert_close(&gaps[rep], 30.0, 1e-9),
                false => assert_eq!(gaps[rep], Value::Null),
            }
        }
    }
}

#[test]
fn the_summary_has_a_row_for_each_record_and_size() {
    let keys = "n: [2, 4]\nreps: 3\nseed: 5\ndigits: 2\ndraw:\n  x: rep\nrecord:\n  total: sum(x)\n  late: rep > 1";
    let text = text_of(&chapter("", keys, &[]).page());
    let expected =
        "total 2 4.00 1.15 2.00 2.10 4.00 5.90 4 8.00 2.31 4.00 4.20 8.00 11.80 late 2 0.67 0.33 4 0.67 0.33";
    assert!(text.contains(expected) && text.contains("3 replications at each sample size; seed 5."), "{text}");
    assert!(!chapter("", &format!("{keys}\nshow: none"), &[]).page().contains("<table"));
}

#[test]
fn a_draw_in_quotes_is_the_same_draw() {
    let mean = |draw: &str| {
        let block = format!("```{{simulate s}}\nn: 5\nreps: 3\ndraw: {{ x: {draw} }}\nrecord: {{ m: mean(x) }}\n```\n");
        let results = Project::chapter(&(block + "```{compute}\nvalues: { m: mean(s$m) }\n```\n")).results();
        results["values"]["m"]["value"].as_f64().unwrap()
    };
    assert_eq!(mean("\"normal(0, 1)\""), mean("normal(0, 1)"));
}
