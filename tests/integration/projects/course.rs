//! The course's first chapter, which is the first thing that a newcomer builds.

use crate::harness::{Project, assert_close, files_below, text_of};

/// The whole book is built by other tests, so this one keeps to a chapter.
const FIRST_CHAPTER: &str = "chapters = ['summary.md']\nbibliography = 'references.bib'\nmacros = 'macros.tex'\n";

#[test]
fn the_first_chapter_shows_the_mean_the_gap_a_scatter_and_true_sentences() {
    let project = Project::copy_of("analyses/course").file("repgen.toml", FIRST_CHAPTER);
    project.run(&["build", "--strict"]).succeeds();

    // From R's lm() and sandwich's HC1.
    let results: serde_json::Value = serde_json::from_str(&project.read("_build/results.json")).unwrap();
    let models = &results["chapters"]["summary"]["models"];
    assert_close(&models["overall"]["terms"][0]["estimate"], 3.998272, 1e-6);
    assert_close(&models["by_sex"]["terms"][1]["estimate"], -0.1680042, 1e-6);
    assert_close(&models["by_sex"]["terms"][1]["se"], 0.05142405, 1e-6);

    let page = text_of(&project.read("_build/summary.html"));
    let expected = [
        "The mean evaluation is 3.998 points",
        "−0.168",
        "(0.051)",
        "the sample mean, 4.00 points",
        "Courses taught by men have a predicted course evaluation of 4.07 points",
        "For courses taught by women the prediction is 0.17 points lower",
    ];
    for words in expected {
        assert!(page.contains(words), "the page lacks {words:?}");
    }
    let figure = text_of(&project.read("_build/figures/fig-summary-lines.svg"));
    assert!(["Short", "Long", "woman"].iter().all(|word| figure.contains(word)), "{figure}");

    // The PDF's text is compressed, but its structure is not.
    let files = files_below(&project.path("_build"));
    let (_, pdf) = files.iter().find(|(name, _)| name.ends_with(".pdf")).unwrap();
    let pdf = String::from_utf8_lossy(pdf);
    assert!(pdf.contains("/S/Figure") && pdf.contains("/S/Table"));
}
