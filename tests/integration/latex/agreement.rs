//! Every number, label and citation is the same in each format.

use super::{BOOK, ENGINES, PAPER, assert_shows, compile, pdf_text, squeezed};
use crate::harness::{Project, files_below, text_of};

/// The text of each format, the web's first.
fn texts(project: &Project) -> Vec<(&'static str, String)> {
    project.build("html,pdf,docx,tex").succeeds();
    let pages = files_below(&project.path("_build")).into_iter().filter(|(name, _)| name.ends_with(".html"));
    let web: String = pages.map(|(_, page)| text_of(str::from_utf8(&page).unwrap())).collect();
    let mut texts = vec![("html", web), ("pdf", pdf_text(&project.path("_build/project.pdf")))];
    texts.push(("docx", crate::word::text(&std::fs::read(project.path("_build/project.docx")).unwrap())));
    texts.extend(ENGINES.map(|engine| (engine, compile(project, engine, "main"))));
    texts
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn a_paper_says_the_same_in_every_format() {
    // The web alone shows Equation 2 and Table 1. Chicago names up to two authors, and letters works by title.
    let claims = [
        "K01 Section 1; Table 2; Table 3; Figure 1; Lemma 1 K02 Equation 1; (3); (4) K03",
        "K03 Appendix A; Table A1; Equation A1; Lemma A1 K04",
        "K04 Ames (2001b) K05 (Ames 2001a, 3) K06 (see Bell et al. 1992; Eck et al. 2010, chap. 2) K07",
        "K07 (Ames 2001a, 2001b) K08 Bell et al. (1992, 33) K09 (2010) K10 World Bank (The) (n.d.) K11",
        "K12 −1,234,567; 0.25; 50% of a_b K13",
    ];
    let names = ["Table 2", "Table 3", "Table A1", "Figure 1", "Lemma 1", "Lemma A1", "(A1)"];
    let cells = ["1,234.5", "−6.25", "−4.8", "100% & $5 #1 a_b {c}", "\\input{x}", "Łódź", "São Paulo"];
    for (format, text) in texts(&Project::copy_of(PAPER)) {
        println!("{format}");
        assert_shows(&text, &[&claims[..], &names, &cells].concat());
        assert_shows(&text, &["Ames, Ann. 2001a. Apples & Pears. Press."]);
    }
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn a_book_says_the_same_in_every_format() {
    let claims = [
        "K01 Kapitel 1; Abschnitt 1.3; Anhang A; Abschnitt A.1 K02 Satz 1; Satz 1.2; Satz A.1 K03",
        "K03 Gleichung 1; Gleichung 1.1; Gleichung A.1 K04 [1] K05 [2] K06",
        "1.3 Later",
        "[1] Z. Zed",
    ];
    for (format, text) in texts(&Project::copy_of(BOOK)) {
        println!("{format}");
        assert_shows(&text, &claims);
    }
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn citations_agree_in_every_kind_of_style() {
    const CLAIMS: &str = "K1 @ames:a, [@ames:b, p. 3], [see @three; @five], [@ames:a; @ames:b; @three], [-@five] K2";
    // A page has each formula three times over.
    let works = Project::copy_of(PAPER).read("works.bib").replace("$\\beta$", "beta");
    for style in ["apa", "nature", "harvard-cite-them-right", "modern-language-association"] {
        let source = format!("---\nbibliography: works.bib\ncsl: {style}\n---\n\n{CLAIMS}\n");
        let project = Project::chapter(&source).file("works.bib", &works);
        project.build("html,tex").succeeds();
        let between = |text: &str| squeezed(text.split("K1").last().unwrap().split("K2").next().unwrap());
        let web = between(&text_of(&project.read("_build/chapter.html")));
        assert!(web.contains("Ames"), "{web}");
        assert_eq!(between(&compile(&project, "pdflatex", "main")), web, "{style}");
    }
}
