//! The PDF as a file: its structure, its fonts, its templates and its errors.

mod displays;
mod fitting;
mod layout;
mod papers;

use std::fs;

use crate::harness::Project;

const PICTURE: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="9" height="9"/></svg>"#;

const CHAPTER: &str = "---\ntitle: Wages\nauthor: Ann Lee\n---\n\n## Ratio $\\frac{a}{b}$ {#sec-ratio}\n\n\
    See @sec-ratio, $x+1$ and <https://example.org/page>.^[A note.]\n\n$$y = 2$$\n\n\
    ![Caption](picture.svg){#fig-p fig-alt=\"A black square\"}\n";

/// The file's dictionaries are not compressed, so they can be searched.
fn built(project: &Project) -> String {
    project.run(&["build", "chapter.md", "--to", "pdf", "--strict"]).succeeds();
    String::from_utf8_lossy(&fs::read(project.path("_build/chapter.pdf")).unwrap()).into_owned()
}

#[test]
fn it_is_tagged_with_alt_text_bookmarks_and_links() {
    let pdf = built(&Project::chapter(CHAPTER).file("picture.svg", PICTURE));
    let expected = [
        "/StructTreeRoot",
        "/Title(Wages)",
        "/Author(Ann Lee)",
        "Ratio a/b)",
        "/Alt(x + 1)",
        "/Alt(y = 2)",
        "/Alt(A black square)",
        "/URI(https://example.org/page)",
        "/Dest",
    ];
    for entry in expected {
        assert!(pdf.contains(entry), "no {entry}");
    }
    let formulas: Vec<&str> = pdf.lines().filter(|line| line.contains("/S/Formula")).collect();
    assert!(formulas.len() >= 3 && formulas.iter().all(|line| line.contains("/Alt")), "{formulas:?}");
}

#[test]
fn bytes_repeat_across_folders_threads_and_time_zones() {
    let bytes = |threads: &str, zone: &str| {
        let project = Project::chapter(CHAPTER).file("picture.svg", PICTURE);
        let mut command = project.command(&["build", "chapter.md", "--to", "pdf"]);
        assert!(command.env("RAYON_NUM_THREADS", threads).env("TZ", zone).output().unwrap().status.success());
        fs::read(project.path("_build/chapter.pdf")).unwrap()
    };
    assert!(bytes("1", "UTC") == bytes("4", "Asia/Tokyo"));
}

#[test]
fn an_article_long_enough_for_threads_to_share_has_the_bytes_that_one_gives() {
    let section = |number: usize| {
        let paragraph = format!("Some *words* on $x_{{{number}}}$, and **more** of them. ").repeat(8);
        let equation = format!("$$\ny = {number} x\n$$ {{#eq-{number}}}");
        format!(
            "## Part {number}\n\n{paragraph}See @eq-0.^[Note {number}.]\n\n{equation}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        )
    };
    let bytes = |threads: &str| {
        let project = Project::chapter(&String::from_iter((0..20).map(section)));
        let mut command = project.command(&["build", "chapter.md", "--to", "pdf"]);
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        fs::read(project.path("_build/chapter.pdf")).unwrap()
    };
    assert!(bytes("1") == bytes("3"));
}

#[test]
fn a_missing_glyph_is_reported_where_it_stands() {
    let project = Project::chapter("Fine.\n\nOne line,\nand 語 here.\n\n$\\text{한}$\n");
    let run = project.build("pdf").succeeds().says("`語` (U+8A9E)").says("chapter.md:4:5").says("fonts = [");
    run.says("`한` (U+D55C)").says("chapter.md:6:");
    project.run(&["build", "chapter.md", "--to", "pdf", "--strict"]).fails();
}

#[test]
fn a_project_can_add_fonts() {
    let config = "title = \"Book\"\nchapters = [\"chapter.md\"]\n";
    let font = ratex_katex_fonts::ttf_bytes("KaTeX_Main-Regular.ttf").unwrap();
    let project = Project::chapter("# One\n\n```{=typst}\n#text(font: \"KaTeX_Main\")[abc]\n```\n")
        .file("repgen.toml", format!("{config}fonts = [\"extra.ttf\"]\n"))
        .file("extra.ttf", font);
    project.run(&["build", "--to", "pdf", "--strict"]).succeeds();
    assert!(String::from_utf8_lossy(&fs::read(project.path("_build/project.pdf")).unwrap()).contains("KaTeX_Main"));

    project.write("extra.ttf", "not a font");
    project.build("pdf").fails().says("not a font that the PDF can use").says("repgen.toml:3:");
}

#[test]
fn an_error_in_raw_typst_points_into_the_block() {
    let project = Project::chapter("Text.\n\n```{=typst}\nFine.\n#nonesuch(1)\n```\n");
    project.build("pdf").fails().says("unknown variable: nonesuch").says("chapter.md:5:2");
}

#[test]
fn raw_typst_reads_no_files_and_no_packages() {
    for call in ["#read(\"chapter.md\")", "#import \"@preview/cetz:0.3.0\""] {
        let project = Project::chapter(&format!("```{{=typst}}\n{call}\n```\n"));
        project.build("pdf").fails().says("only the project's templates").says("chapter.md:2:");
    }
}

#[test]
fn a_broken_image_is_reported_where_it_is_shown() {
    for (name, bytes) in [("a.png", "not an image"), ("a.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><g></svg>")] {
        let project = Project::chapter(&format!("Text.\n\n![Caption]({name})\n")).file(name, bytes);
        project.build("pdf").fails().says("in the PDF").says("chapter.md:3:");
    }
}

#[test]
fn a_project_overrides_a_template_and_gets_its_errors() {
    let main = "{% set size = 100 %}\n\n#import \"extra.typ\": side\n#set page(width: {{ size }}pt, height: side)\n";
    let project = Project::chapter("Text.\n")
        .file("templates/typst/extra.typ", "#let side = 200pt\n")
        .file("templates/typst/article.typ", format!("{main}#include {{{{ chapters[0] }}}}\n"));
    assert!(built(&project).contains("/MediaBox[0 0 100 200]"));

    project.write("templates/typst/article.typ", format!("{{% for _ in range(5) %}}\n{{% endfor %}}\n{main}#oops\n"));
    project.build("pdf").fails().says("unknown variable: oops").says("templates/typst/article.typ:7:2");
}

#[test]
fn paper_is_named_as_in_latex() {
    let config = |paper: &str| format!("title = \"Book\"\nchapters = [\"chapter.md\"]\npaper = \"{paper}\"\n");
    let project = Project::chapter("# One\n").file("repgen.toml", config("letter"));
    project.build("pdf").succeeds();
    assert!(String::from_utf8_lossy(&fs::read(project.path("_build/project.pdf")).unwrap()).contains("0 0 612 792"));
    project.write("repgen.toml", config("leter"));
    project.build("pdf").fails().says("did you mean `letter`?").says("repgen.toml:3:");
}
