//! After any edits, a build that reuses its caches equals one that starts afresh.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use repgen::build::{Builder, Options, Rendered, Reports};
use repgen::control::Control;
use repgen::control::STACK_SIZE;
use repgen::project::{Inputs, Location};
use repgen::render::{html, json};

use crate::harness::Project;

/// Each swaps one text for the other, whichever the file has.
const SWAPS: &[(&str, &str, &str)] = &[
    ("one.md", "First words.", "## A section\n\nOther\nwords [@card1995, p. 3]."),
    ("one.md", "# One {#sec-one}", "# Uno {#sec-one .unnumbered}"),
    ("one.md", "formula: y ~ x", "formula: log(y) ~ x"),
    ("one.md", "formula: ", "se: cluster(g)\nformula:  "),
    ("one.md", ". + g", ". + gg"),
    ("one.md", "title: Short", "title: $\\beta$ alone"),
    ("one.md", "```{regress}\n", "```{regress}\n# moved down\n"),
    ("one.md", "label: tbl-m", "label: tbl-n"),
    ("one.md", "caption: Two", "captoin: Two"),
    ("one.md", "k: 2", "k: twice"),
    ("one.md", "x * k", "x * 3"),
    ("one.md", "{data d}", "{data e}"),
    ("one.md", "label: dose", "label: amount, units: grams"),
    ("one.md", "data/d.csv", "data/../data/d.csv\nmissing: [9]"),
    ("two.md", "See ", "```{regress m}\ndata: d\nformula: y ~ 1\n```\n\nLook at "),
    ("two.md", "[m, long]", "[long, m, nobody]"),
    ("two.md", "{summary}\ndata: d\nof: y\nby: g", "{plot}\ndata: d\nx: x\ny: y"),
    ("two.md", "@eq-line", "@card1995 and `= mean(d$z)`"),
    ("_part.md", "a + b x$$", "1$$ {#eq-first}\n\n$$\\nosuch$$"),
    ("macros.tex", "\\E}{\\mathbb", "\\F}{\\mathbf"),
    ("macros.tex", "{E}}", "{P}}"),
    ("refs.bib", "1995}", "1993}"),
    ("refs.bib", "card1995", "card1993"),
    ("data/d.csv", "5,12", "5,13"),
    ("data/d.csv", "4,9", "4,n/q"),
    ("dot.svg", "r=\"5\"", "r=\"6\""),
    ("repgen.toml", "\"one.md\", \"two.md\"", "\"two.md\", \"one.md\""),
    ("repgen.toml", "title = \"Watched\"", "provenance = true"),
    ("repgen.toml", "chapters = ", "lang = \"de\"\nchapters  = "),
    ("repgen.toml", "macros = ", "macros  "),
    ("templates/html/custom.css", "plain", "fancy"),
];

/// Each is deleted if it is there, and otherwise written.
const TOGGLED: &[&str] = &["_part.md", "data/d.csv", "dot.svg", "refs.bib", "templates/html/head.html"];

fn apply(project: &Project, edit: usize) {
    if let Some((file, one, other)) = SWAPS.get(edit) {
        let Ok(text) = std::fs::read_to_string(project.path(file)) else { return };
        let (from, to) = if text.contains(other) { (other, one) } else { (one, other) };
        return project.write(file, text.replacen(from, to, 1));
    }
    let file = TOGGLED[edit - SWAPS.len()];
    if std::fs::remove_file(project.path(file)).is_err() {
        let original = std::fs::read(crate::harness::repository().join("tests/fixtures/watch").join(file));
        project.write(file, original.unwrap_or(b"<meta name=\"added\">".to_vec()));
    }
}

fn builder(project: &Project) -> Builder {
    let inputs = Inputs::of(Location::find(&project.path(""), None).unwrap(), true);
    Builder::new(
        inputs,
        Options { formats: vec![&html::FORMAT, &json::FORMAT], ..Options::default() },
        Control::default(),
    )
}

fn build(builder: &mut Builder) -> (String, Vec<Rendered>) {
    builder.inputs.begin_build();
    let built = builder.build(|_, _| {});
    (
        Reports::new(&built.diagnostics, &builder.inputs.sources(), &builder.inputs.location().folder).plain(),
        built.rendered,
    )
}

/// An edit marked to be undone is, one step later, so that errors get mended as well as made.
fn check(edits: &[(usize, bool)]) {
    let project = Project::copy_of("tests/fixtures/watch");
    let mut incremental = builder(&project);
    assert_eq!(build(&mut incremental).0, "");
    let steps = edits.chunks(2).flat_map(|pair| pair.iter().chain(pair.iter().filter(|(_, is_undone)| *is_undone)));
    for (step, (edit, _)) in steps.enumerate() {
        apply(&project, *edit);
        let ((reports, output), (clean_reports, clean_output)) =
            (build(&mut incremental), build(&mut builder(&project)));
        assert_eq!(reports, clean_reports, "after step {step}");
        let files = |output: &[Rendered]| output.iter().flat_map(|group| group.files.clone()).collect::<Vec<_>>();
        assert_eq!(files(&output).len(), files(&clean_output).len());
        for (file, clean) in files(&output).iter().zip(files(&clean_output)) {
            assert!(*file == clean, "{} differs after step {step}", file.path);
        }
    }
}

#[test]
fn a_parameter_reaches_all_that_uses_it() {
    let text = "```{data d}\nn: params$n\nseed: id\nsteps:\n  - derive: { x: row() * k, y: \"normal(0, 1)\" }\n```
```{data f}\nfile: w{wave}.csv\n```\n```{regress m}\ndata: d\nformula: y ~ I(x^params$power)\nshow: table\n```
`= params$word` `= sum(f$v)` {{< meta params.note >}} [more]{.content-visible when-meta=more} [file](w{link}.csv)\n";
    let mut settings = "chapters = [\"chapter.md\"]\n[params]\nn = 5\nid = \"a\"\nk = 1\nwave = 1\npower = 1\n\
                        word = 1\nnote = 1\nmore = false\nlink = 1\n"
        .to_owned();
    let project =
        Project::chapter(text).file("repgen.toml", &settings).file("w1.csv", "v\n1\n").file("w2.csv", "v\n2\n");
    let mut incremental = builder(&project);
    let mut before = build(&mut incremental);
    let doubled =
        ["k", "wave", "power", "word", "note", "link"].map(|name| [1, 2].map(|it| format!("\n{name} = {it}")));
    let others = [["n = 5", "n = 6"], ["\"a\"", "\"b\""], ["false", "true"]].map(|edit| edit.map(String::from));
    for [from, to] in doubled.into_iter().chain(others) {
        settings = settings.replace(&from, &to);
        project.write("repgen.toml", &settings);
        let after = build(&mut incremental);
        assert_eq!(after.0, "", "after `{to}`");
        assert!(after == build(&mut builder(&project)) && after != before, "after `{to}`");
        before = after;
    }
}

#[test]
fn lists_each_and_extends_follow_edits_elsewhere() {
    let mut text = "```{data d}\nfile: CPS1985.csv\n```\n```{terms}\nxs: age\nys: wage + education\n```
```{regress a}\nformula: wage ~ xs\nse: hc2\nshow: table\n```
```{regress b}\nextends: a\neach: { y: ys }\nformula: y ~ . + union\n```\n```{data r}\nmodels: b\n```\n"
        .to_owned();
    let project = Project::chapter(&text).data("CPS1985.csv").file("repgen.toml", "chapters = [\"chapter.md\"]");
    let mut incremental = builder(&project);
    let mut before = build(&mut incremental);
    let files = |output: &[Rendered]| output.iter().flat_map(|group| group.files.clone()).collect::<Vec<_>>();
    for (from, to, is_sound) in [
        ("xs: age", "xs: age + gender", true),
        ("+ education", "+ experience", true),
        ("hc2", "hc3", true),
        ("{regress a}", "{regress c}", false),
        ("{regress c}", "{regress a}", true),
        ("xs: age", "zs: age", false),
        ("zs: age + gender", "xs: age", true),
    ] {
        text = text.replace(from, to);
        project.write("chapter.md", &text);
        let (after, clean) = (build(&mut incremental), build(&mut builder(&project)));
        assert_eq!((&after.0, after.0.is_empty()), (&clean.0, is_sound), "after `{to}`");
        assert!(files(&after.1) == files(&clean.1) && files(&after.1) != files(&before.1), "after `{to}`");
        before = after;
    }
}

#[test]
fn mending_a_slip_recomputes_nothing() {
    let project = Project::copy_of("tests/fixtures/watch");
    let (mut builder, good) = (builder(&project), project.read("one.md"));
    build(&mut builder);
    for broken in [String::new(), good.replace("data/d.csv", "data/e.csv")] {
        project.write("one.md", broken);
        assert!(build(&mut builder).0.contains("error") && build(&mut builder).0.contains("error"));
        project.write("one.md", &good);
        builder.inputs.begin_build();
        assert_eq!(builder.build(|_, _| {}).work, Default::default());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, max_shrink_iters: 60, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_sequence_of_edits_gives_what_a_clean_build_gives(
        edits in prop::collection::vec((0..SWAPS.len() + TOGGLED.len(), prop::bool::weighted(0.7)), 4..14)
    ) {
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || check(&edits)).unwrap().join().unwrap();
    }
}
