//! What other programs make of the file.

use std::process::Command;

use super::reading::Docx;
use super::{assert_has, built, paper};
use crate::harness::{Project, Run, repository};

fn pandoc(project: &Project, arguments: &[&str]) -> String {
    let run = Run::of(Command::new("pandoc").args(arguments).current_dir(project.path(""))).succeeds();
    assert_eq!(run.stderr, "");
    run.stdout
}

/// The words of LibreOffice's pages. It computes the fields afresh.
fn printed(project: &Project, name: &str) -> String {
    let profile = format!("-env:UserInstallation=file://{}", project.path("profile").display());
    let arguments = [&profile, "--headless", "--convert-to", "pdf", &format!("_build/{name}.docx")];
    Run::of(Command::new("soffice").args(arguments).current_dir(project.path(""))).succeeds();
    let pdf = project.path(&format!("{name}.pdf"));
    let text = Run::of(Command::new("pdftotext").arg("-layout").arg(pdf).arg("-")).succeeds().stdout;
    // The first is how it marks a formula that it cannot read, and the second a field.
    assert!(!text.contains('¿') && !text.contains("Error:"), "{text}");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs pandoc"]
fn pandoc_reads_back_the_structure_and_its_own_reference_doc_works() {
    let project = paper();
    built(&project);
    let markdown = pandoc(&project, &["_build/chapter.docx", "--to", "markdown", "--standalone", "--wrap", "none"]);
    let expected = [
        "Schooling and wages",
        "# Model",
        "## Lists",
        "3.  Third",
        "> A quotation.",
        "lm(y ~ x) # a comment",
        "*more*",
    ];
    assert_has(&markdown, &expected);
    assert_has(
        &markdown,
        &[
            r"\sum_{k = 1}^{K}",
            r"\frac{",
            r"\mathbb{E}",
            r"\log",
            "x_{i}^{2}",
            "0.098",
            "[the site](https://example.org/",
            "](media/",
        ],
    );

    pandoc(&project, &["--output", "house.docx", "--print-default-data-file", "reference.docx"]);
    project.write("chapter.md", project.read("chapter.md").replacen("---\n", "---\nreference-doc: house.docx\n", 1));
    project.build("docx").succeeds();
    assert_eq!(Docx::new(&super::file(&project)).styled("Heading2"), ["1.1 Lists"]);
    assert!(Docx::new(&super::file(&project)).parts.contains_key("word/theme/theme1.xml"));
}

#[test]
#[ignore = "needs LibreOffice and poppler"]
fn libreoffice_prints_a_paper_with_its_numbers() {
    let project = paper();
    built(&project);
    let expected = [
        "1 Model",
        "1.1 Lists",
        "A Proofs",
        "is Equation 1, which Table 1 estimates",
        "Table A1. Groups",
        "Figure 1. Wages rise",
        "(3)",
    ];
    assert_has(&printed(&project, "chapter"), &expected);
}

#[test]
#[ignore = "needs pandoc, LibreOffice and poppler"]
fn the_course_and_the_reports_open_with_the_same_numbers() {
    for name in ["course", "card-schooling", "mankiw-romer-weil"] {
        let (project, source) = (Project::new(), repository().join("analyses").join(name));
        let out = project.path("_build");
        project
            .run(&["build", source.to_str().unwrap(), "--to", "docx", "--strict", "--out", out.to_str().unwrap()])
            .succeeds();
        let docx = Docx::new(&std::fs::read(out.join(format!("{name}.docx"))).unwrap());
        docx.assert_sound();
        pandoc(&project, &[&format!("_build/{name}.docx"), "--to", "native"]);
        let (pages, captions) =
            (printed(&project, name), [docx.styled("TableCaption"), docx.styled("ImageCaption")].concat());
        assert!(captions.len() > 3);
        for caption in captions.iter().filter(|caption| caption.starts_with("Table ") || caption.starts_with("Figure "))
        {
            assert_has(&pages, &[&caption.split(' ').take(2).collect::<Vec<_>>().join(" ")]);
        }
    }
}
