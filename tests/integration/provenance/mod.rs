//! The provenance appendix.

use crate::harness::{Project, text_of};

fn appendix(project: &Project) -> String {
    project.build("html,pdf").succeeds();
    text_of(&project.read("_build/provenance.html"))
}

fn report(data_keys: &str) -> Project {
    let text = format!(
        "# Report\n\n```{{data d}}\nfile: d.csv\n{data_keys}```\n\n\
         ```{{regress m}}\nformula: y ~ x\nsubset: x < 9\nlabel: tbl-m\ncaption: A line\n```\n\n\
         ```{{simulate s}}\nn: 5\nreps: 3\nseed: 4711\ndraw:\n  z: normal(0, 1)\nrecord:\n  a: mean(z)\nshow: none\n```\n"
    );
    let settings = "chapters = [\"report.md\"]\nprovenance = true\n";
    Project::new()
        .file("repgen.toml", settings)
        .file("report.md", text)
        .file("d.csv", "x,y\n0,2\n1,2\n2,4\n3,8\n4,\n9,9\n")
}

#[test]
fn it_tells_where_everything_came_from_and_what_is_missing() {
    let text = appendix(&report(""));
    for expected in [
        concat!("repgen ", env!("CARGO_PKG_VERSION")),
        "repgen build rebuilds",
        "313be72aef854cececd6a079b497b5d55b64cd3455ace353f55db1966b873be7",
        "1 outside the subset; 1 with a missing value (y)",
        "4711",
        "Table 1.1 report.md:7",
        "Its licence",
        "Labels for x, y",
        "repgen lock",
    ] {
        assert!(text.replace('\u{a0}', " ").contains(expected), "no `{expected}` in: {text}");
    }
}

#[test]
fn a_lone_file_has_the_heading_in_its_pdf() {
    let project = Project::chapter("---\ntitle: Note\nprovenance: yes\n---\n\nText.\n");
    project.build("pdf").succeeds();
    let pdf = std::fs::read(project.path("_build/chapter.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/Title(Provenance)"));
}

#[test]
fn it_is_in_the_language_of_the_book() {
    let project = report("");
    project.write("repgen.toml", project.read("repgen.toml") + "lang = \"de\"\n");
    let text = appendix(&project);
    for expected in ["Herkunft", "hat 6 Zeilen und 2 Spalten, aus der Datei d.csv.", "3 Wiederholungen mit 5 Zeilen"] {
        assert!(text.contains(expected), "no `{expected}` in: {text}");
    }
}

#[test]
fn a_complete_project_has_nothing_left_to_supply() {
    let project = report(
        "source: { cite: Our *own* survey, url: https://example.org/d, licence: CC0 <b> }\n\
         variables:\n  x: { label: dose, units: grams }\n  y: { label: response }\n",
    );
    project.run(&["lock"]).succeeds();
    let text = appendix(&project);
    for expected in
        ["Our own survey", "https://example.org/d", "CC0 <b>", "x dose grams", "repgen build --locked", "Nothing."]
    {
        assert!(text.contains(expected), "no `{expected}` in: {text}");
    }
}

#[test]
fn a_data_set_names_its_parent_under_either_key() {
    for key in ["from", "data"] {
        let project = report("");
        let text = project.read("report.md").replace("formula:", "data: d\nformula:");
        project.write("report.md", format!("{text}\n```{{data e}}\n{key}: d\n```\n"));
        assert!(appendix(&project).contains("made from d"), "{key}");
    }
}
