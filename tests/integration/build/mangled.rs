//! Whole projects with slips in them: each gives output or errors with a place, never a panic or a hang.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::harness::Project;

const FILES: [&str; 7] = ["one.md", "one.md", "two.md", "two.md", "data/d.csv", "macros.tex", "repgen.toml"];
const PIECES: [&str; 30] = [
    "", "\n", "\n\n", "  ", "\t", "`", "```", "$", "$$", "\\", "{", "}", "[", "]", "(", ")", ":", ":::", ",", "\"",
    "@", "|", "~", "^", "-", "0", "1e308", "NA", "é", "\u{202e}",
];

fn mangle(project: &Project, (file, at, cut, piece): &(usize, Index, usize, usize)) {
    let mut characters: Vec<char> = project.read(FILES[*file]).chars().collect();
    let start = at.index(characters.len());
    characters.splice(start..(start + cut).min(characters.len() - 1).max(start), PIECES[*piece].chars());
    project.write(FILES[*file], characters.into_iter().collect::<String>());
}

fn assert_handled(project: &Project) -> String {
    let run = project.build("html,pdf,docx,tex,json");
    assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.contains("panicked"), "{}", run.stderr);
    let reports = run.stderr.split("\n\n").filter(|report| report.starts_with("error"));
    assert!(reports.clone().all(|report| report.contains("--> ")), "an error has no place:\n{}", run.stderr);
    assert_eq!(run.status == Some(1), reports.count() > 0, "{}", run.stderr);
    run.stderr
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, max_shrink_iters: 20, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_mangled_project_never_panics(
        slips in prop::collection::vec((0..FILES.len(), any::<Index>(), 0..4usize, 0..PIECES.len()), 1..4)
    ) {
        let project = Project::copy_of("tests/fixtures/watch");
        slips.iter().for_each(|slip| mangle(&project, slip));
        assert_handled(&project);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let nested =
        |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(20_000), close.repeat(20_000));
    for source in [
        format!("`= {}`", nested("(", "1", ")")),
        format!("`= {}`", nested("-", "1", "")),
        format!("${}$", nested("\\frac{1}{", "x", "}")),
        nested("> ", "words", ""),
        nested("::: {.a}\n", "words\n", ":::\n"),
        format!("{}```{{regress m}}\ny ~ {}\n```", super::DATA, nested("log(", "x", ")")),
        format!("{}```{{table}}\nmodels: {}\n```", super::DATA, nested("[", "m", "]")),
        format!("---\ntitle: {}\n---\n", nested("[", "x", "]")),
    ] {
        let errors = assert_handled(&Project::chapter(&source));
        assert!(
            errors.contains("error") && errors.len() < 20_000,
            "{}: {} bytes of errors",
            &source[..30],
            errors.len()
        );
    }
}
