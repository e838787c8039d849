use super::{MODEL, book, chapter};
use crate::harness::{Project, text_of};

#[test]
fn parts_and_appendices_take_their_order_and_numbers() {
    let project = book(&[("a.md", ""), ("b.md", ""), ("c.md", "")]);
    let nested = "chapters = [\"a.md\", { part = \"Later\", chapters = [\"b.md\"] }]\nappendices = [\"c.md\"]";
    let tables = "chapters = [\"a.md\"]\nappendices = [\"c.md\"]\n[[parts]]\ntitle = \"Later\"\nchapters = [\"b.md\"]";
    for settings in [nested, tables] {
        project.write("repgen.toml", settings);
        project.build("html").succeeds();
        let text = text_of(&project.read("_build/a.html")).replace(' ', "");
        assert!(text.contains("1a.mdLater2b.mdAppendicesAc.md"), "{text}");
    }
}

#[test]
fn slips_in_the_settings_have_a_place() {
    let project = book(&[("a.md", "")]).file("sub/A.qmd", "");
    for (settings, expected) in [
        ("chapters = [\"a.md\"]\nbibliograpy = \"x\"", "did you mean `bibliography`?"),
        ("title = Book", "repgen.toml:1:9"),
        ("chapters = [\"a.md\", \"b.md\"]", "repgen.toml:1:22"),
        ("chapters = [\"a.md\", \"sub/A.qmd\"]", "would both become"),
        ("chapters = [\"a.md\"]\nmemory = \"16\"", "such as `16GB`"),
        ("", "no chapters"),
    ] {
        project.write("repgen.toml", settings);
        project.errors().says(expected);
    }
}

#[test]
fn a_folder_with_several_sources_and_no_settings_asks_which() {
    Project::new().file("a.md", "").file("b.md", "").run(&["build"]).fails().says("no repgen.toml");
}

#[test]
fn the_memory_budget_can_be_changed() {
    let project = chapter(&format!(
        "{MODEL}```{{simulate s}}\nn: 10\nreps: 2000\nseed: 1\ndraw:\n  z: normal(0, 1)\nrecord:\n  a: mean(z)\n```"
    ));
    project.run(&["build", "--to", "json", "--memory", "10kB"]).fails().says("memory budget of 10 kB");
    project.run(&["build", "--to", "json", "--memory", "10MB"]).succeeds();
}

#[test]
fn a_misnamed_template_is_reported() {
    let project = chapter("").file("templates/html/pages.html", "");
    project.build("html").succeeds().says("did you mean `templates/html/page.html`?");
}
