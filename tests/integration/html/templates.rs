use super::{assert_has, built};
use crate::harness::Project;

fn two_chapters() -> Project {
    Project::new()
        .file("repgen.toml", "title = \"Two\"\nchapters = [\"one.md\", \"two.md\"]\n")
        .file("one.md", "# One\n")
        .file("two.md", "# Two\n")
}

#[test]
fn a_project_overrides_a_template_by_its_name() {
    let project = built(
        two_chapters()
            .file("templates/html/footer.html", "<footer>End of {{ page.title if page else book.title }}</footer>")
            .file("templates/html/head.html", "<meta name=\"robots\" content=\"none\">")
            .file("templates/html/custom.css", ":root { --accent: teal; }")
            .file("templates/html/table.css", "table{#not-a-template}"),
    );
    assert_has(&project.read("_build/one.html"), &["<footer>End of One</footer>", "content=\"none\">\n</head>"]);
    assert_eq!(project.read("_build/assets/custom.css"), ":root { --accent: teal; }");
    let stylesheet = project.read("_build/assets/site.css");
    assert!(stylesheet.contains("table{#not-a-template}") && !stylesheet.contains(".spanner"));
}

#[test]
fn a_broken_template_is_reported_once_at_its_line() {
    let run = two_chapters().file("templates/html/footer.html", "<footer>\n{{ book.titel }}\n</footer>").errors();
    assert_eq!(run.stderr.matches("templates/html/footer.html:2:").count(), 1, "{}", run.stderr);
}
