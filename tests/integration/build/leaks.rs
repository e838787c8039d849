//! What the pages do not show is in no file of the output. Each hidden thing has `secret` in it.

use std::process::Command;

use super::{DATA, book, chapter};
use crate::harness::{Project, files_below, text_of};
use crate::word::reading::Docx;

const FIXTURE: &str = "tests/fixtures/leaks";

/// The lines of the output, and the names of its files, that have `secret` in them.
fn leaks(project: &Project) -> Vec<String> {
    let mut found = Vec::new();
    for (name, bytes) in files_below(&project.path("_build")) {
        let mut text = format!("{name}\n{}", String::from_utf8_lossy(&bytes));
        if name.ends_with(".pdf") {
            text += &pdf_text(project, &name);
        } else if name.ends_with(".docx") {
            text.extend(Docx::new(&bytes).parts.values().map(|part| String::from_utf8_lossy(part)));
        }
        let text = text.to_lowercase();
        let around = |(at, _)| &text[text.floor_char_boundary(at)..text.floor_char_boundary(at + 20)];
        found.extend(text.match_indices("secret").map(|found| format!("{name}: {}", around(found))));
    }
    found
}

fn pdf_text(project: &Project, name: &str) -> String {
    let output = Command::new("pdftotext").arg(project.path("_build").join(name)).arg("-").output();
    String::from_utf8(output.expect("these tests need poppler's pdftotext").stdout).unwrap()
}

fn with_solutions() -> Project {
    let project = Project::copy_of(FIXTURE);
    project.write("exam.md", project.read("exam.md").replace("solutions: no", "solutions: yes"));
    project
}

fn hide_solutions(project: &Project) {
    project.write("exam.md", project.read("exam.md").replace("solutions: yes", "solutions: no"));
}

fn published(project: &Project) -> Vec<String> {
    let results = project.results();
    let names =
        ["data", "models", "values"].into_iter().flat_map(|section| results[section].as_object().unwrap().keys());
    names.cloned().collect()
}

#[test]
#[ignore = "needs poppler"]
fn no_hidden_thing_reaches_any_file() {
    let project = Project::copy_of(FIXTURE);
    project.build("html,pdf,docx,tex,json").succeeds();
    project.run(&["export"]).succeeds();
    assert_eq!(leaks(&project), [""; 0]);
    let (page, printed) = (text_of(&project.read("_build/exam.html")), pdf_text(&project, "project.pdf"));
    for number in 1..=14 {
        let marker = format!("Open{number:02}");
        assert!(page.contains(&marker) && printed.contains(&marker), "no {marker} in:\n{page}");
    }
    for file in ["results.json", "provenance.html", "r/exam.R"] {
        let text = project.read(&format!("_build/{file}"));
        assert!(text.contains("open_model") && !text.contains("31415"), "{file}");
    }
}

#[test]
#[ignore = "needs poppler"]
fn a_partial_build_removes_what_the_solutions_edition_left() {
    let project = with_solutions().file("_build/CNAME", "example.org");
    project.build("html,pdf,tex,json").succeeds();
    project.run(&["export"]).succeeds();
    let found = leaks(&project);
    for file in [
        "exam.html",
        "project.pdf",
        "results.json",
        "provenance.html",
        "assets/search",
        "r/",
        "tables/",
        "figures/",
        "files/",
        "tex/",
    ] {
        assert!(found.iter().any(|leak| leak.starts_with(file)), "the search finds nothing in {file}");
    }
    hide_solutions(&project);
    project.build("html").succeeds();
    assert_eq!(leaks(&project), [""; 0]);
    assert!(!project.path("_build/files/secret").exists() && project.path("_build/CNAME").exists());
}

#[test]
fn formats_of_the_same_sources_are_kept_and_new_data_outdates_them() {
    let project = Project::chapter("```{data d}\nfile: d.csv\n```\n\n`= mean(x)`").file("d.csv", "x\n1\n2\n");
    let exists = |name: &str| project.path("_build").join(name).exists();
    project.run(&["export", "chapter.md"]).succeeds();
    project.build("json").succeeds();
    project.build("html").succeeds();
    assert!(exists("results.json") && exists("r/chapter.R"));
    project.write("d.csv", "x\n1\n3\n");
    project.build("html").succeeds();
    assert!(!exists("results.json") && !exists("r/chapter.R"));
}

#[test]
#[ignore = "needs poppler"]
fn a_renamed_source_leaves_nothing_under_its_old_name() {
    let project = Project::new().file("key.md", "secret").file("other.md", "Stays").file("away/guest.md", "Stays");
    for source in ["key.md", "other.md", "away/guest.md"] {
        project.run(&["build", source, "--to", "html", "--out", "_build"]).succeeds();
    }
    std::fs::remove_file(project.path("key.md")).unwrap();
    project.write("chapter.md", "Open");
    project.build("json").succeeds();
    assert_eq!(leaks(&project), [""; 0]);
    assert!(project.path("_build/other.html").exists() && project.path("_build/guest.html").exists());

    let project = book(&[("a.md", ""), ("secret.md", "")]);
    project.build("html,json").succeeds();
    project.write("repgen.toml", "chapters = [\"a.md\"]");
    project.build("pdf").succeeds();
    assert_eq!(leaks(&project), [""; 0]);
}

#[test]
fn what_cannot_be_removed_is_named() {
    let project = Project::chapter("secret");
    project.build("html,json").succeeds();
    project.write("chapter.md", "`= nothing`");
    project.errors().says("_build still holds the last good build");
    project.write("chapter.md", "Open");
    project.write("_build/results.json", "mine");
    project.build("html").succeeds().says("results.json is out of date");
    assert_eq!(project.read("_build/results.json"), "mine");
}

#[test]
fn a_silent_result_is_hidden_when_only_hidden_content_uses_it() {
    let silent = "```{regress m}\nformula: y ~ x\nshow: none\n```\n\n```{compute}\nvalues:\n  a: m[x]\n  b: 2 * a\n  c: 7\n```\n\n";
    let hidden = |text: &str| format!("::: {{.hidden}}\n{text}\n:::\n\n");
    for (rest, expected) in [
        (String::new(), "d m a b c"),
        (hidden("`= b`"), "c"),
        (hidden("$x = `= a`$"), "b c"),
        (hidden("```{table}\nmodels: m\ncaption: It is `= c`\n```"), "a b"),
        (hidden("`= b`") + "`= a`", "d m a c"),
        (hidden("`= b`") + "```{regress n}\nformula: y ~ 1\nshow: none\n```", "d n c"),
        (hidden("```{compute}\nvalues:\n  h: b\n```") + "`= h`", "c"),
        ("[`= c`]{.hidden} `= c`".into(), "d m a b c"),
    ] {
        assert_eq!(published(&chapter(&format!("{silent}{rest}"))).join(" "), expected, "{rest}");
    }
}

#[test]
#[ignore = "needs poppler"]
fn hidden_statements_and_checks_stay_out_and_the_lock_keeps_everything() {
    let project = chapter(
        "```{regress m}\nformula: y ~ x\nshow: table\n```\n\n::: {.hidden}\n```{interpret}\nm\n```\n\n\
         ```{compute}\nvalues:\n  secret: m[x]\n```\n\n```{check}\nclaims:\n  Positive: m[x] > 0\n```\n:::\n",
    );
    let results = project.results();
    assert!(results["models"]["m"]["statements"] == serde_json::json!([]) && results["checks"].is_null());
    project.run(&["lock", "chapter.md"]).succeeds();
    assert!(project.read("repgen.lock").contains("secret = { value = 2.0"));
    project.run(&["build", "chapter.md", "--to", "json", "--locked"]).succeeds();
    assert_eq!(leaks(&project), [""; 0]);
}

#[test]
fn a_condition_on_an_undefined_name_never_reveals() {
    let div = |attributes: &str| {
        Project::chapter(&format!("---\nstudent: true\nkey: hide\n---\n\n::: {{{attributes}}}\nsecret\n:::\n"))
    };
    for (attributes, error) in [
        (".content-hidden when-meta=studnet", "did you mean `student`?"),
        (".content-visible unless-meta=studnet", "has no `studnet`"),
        (".content-hidden when-meta=key", "neither `true` nor `false`"),
        (".content-hidden when-profile=student", "no profile `student`"),
        (".content-visible unless-profile=student", "no profile `student`"),
        (".content-hidden when-format=htlm", "did you mean `html`?"),
        (".content-visible when_meta=solutions", "did you mean `when-meta`?"),
        (".content-visible if=solutions", "no condition `if`"),
        (".content-visble when-meta=solutions", "did you mean `content-visible`?"),
        ("when-meta=solutions", "shows or hides"),
    ] {
        div(attributes).errors().says(error).says("chapter.md:6:1").says("Stopped by 1 error");
    }
    for attributes in [
        ".content-visible when-meta=solutions",
        ".content-hidden unless-meta=solutions",
        ".content-visible when-meta=key",
    ] {
        assert!(!div(attributes).page().contains("secret"), "{attributes}");
    }
    assert!(div(".content-hidden when-meta=solutions when-format=odt").page().contains("secret"));
}

#[test]
fn a_chapter_can_hide_the_code_of_all_its_chunks() {
    let chunks = "```{r}\nsecret\n```\n\n```{r}\n#| echo: true\n#| include: true\nopen_code\n```\n";
    for opening in [
        "---\nexecute:\n  echo: false\n---",
        "---\nexecute: { include: no }\n---",
        "---\necho: false\n---",
        "---\nformat:\n  html:\n    echo: false\n---",
        "---\nknitr:\n  opts_chunk:\n    echo: FALSE\n---",
        "```{r setup, include=FALSE}\nknitr::opts_chunk$set(\n  comment = \"#>\",\n  echo = FALSE\n)\n```",
    ] {
        let page = Project::chapter(&format!("{opening}\n\n{chunks}")).page();
        assert!(!page.contains("secret") && page.contains("open_code"), "{opening}");
    }
}

#[test]
fn a_hidden_element_must_be_closed() {
    Project::chapter(&format!("{DATA}<div class=\"hidden\">\n\nsecret\n")).errors().says("`<div>` is never closed");
}

#[test]
#[ignore = "needs poppler"]
fn content_for_a_format_that_is_not_built_stays_out() {
    let source = |format: &str| {
        let only = format!(".content-visible when-format={format}");
        format!(
            "---\ntitle: Title [secret]{{{only}}}\nprovenance: true\nbibliography: works.bib\n---\n\n{DATA}\
             ```{{regress m}}\nformula: y ~ x\nlabel: tbl-m\ncaption: Open [secret]{{{only}}}\n```\n\n\
             ::: {{{only}}}\n[Answers](secret.txt) by @key.\n\n\
             ```{{regress secret_model}}\nformula: y ~ 1\nlabel: tbl-secret\n```\n:::\n"
        )
    };
    for (only, built) in
        [("pdf", "html,json"), ("html", "pdf,docx,tex,json"), ("docx", "html,json"), ("typst", "html,tex")]
    {
        let project = Project::chapter(&source(only)).file("secret.txt", "");
        project.write("works.bib", "@book{key, author = {Secret, Sam}, title = {Answers}, year = 2002}");
        project.build(built).succeeds();
        assert_eq!(leaks(&project), [""; 0]);
        project.build("html,pdf,docx,tex,json").succeeds();
        assert!(project.read("_build/results.json").contains("secret_model"));
    }
}

#[test]
fn a_students_folder_has_nothing_of_the_key_or_of_another_student() {
    let project = Project::chapter(
        "---\nprovenance: true\nparams: { truth: secret-slope }\n---\n\n\
         ```{data own}\nfile: own/{id}.csv\ndownload: true\n```\n\n\
         ```{data part}\nfile: all.csv\nsubset: who == params$id\ndownload: true\n```\n\n\
         ```{compute}\nvalues:\n  shown: sum(own$x)\n  secret_answer: 2 * shown\n```\n\nFor `= name`: `= shown`.\n\n\
         ::: {.content-visible when-profile=key}\nSecret `= params$truth` `= grade`^[Secret note].\n:::\n",
    )
    .file("roster.csv", "id,name,grade\nalpha,first-name,secret-a\nomega,last-name,secret-b\n")
    .file("all.csv", "who,x\nalpha,314159\nomega,271828\n")
    .file("own/alpha.csv", "x\n141421\n")
    .file("own/omega.csv", "x\n173205\n");
    let build = ["build", "--to", "html,json", "--each", "roster.csv"];
    // The key has been moved into the students' folder by mistake.
    project.run(&[&build[..], &["--profile", "key", "--out", "site"]].concat()).succeeds();
    assert!(project.read("site/answers.csv").contains("omega,173205,346410"));
    std::fs::rename(project.path("site"), project.path("_build")).unwrap();
    assert_ne!(leaks(&project), [""; 0]);
    project.run(&build).succeeds();
    assert_eq!(leaks(&project), [""; 0]);
    let (alpha, omega) = (["alpha", "first-name", "314159", "141421"], ["omega", "last-name", "271828", "173205"]);
    for (own, other) in [(alpha, omega), (omega, alpha)] {
        let mut files = files_below(&project.path("_build").join(own[0]));
        // The shared styles and fonts have Greek letters.
        files.retain(|(name, _)| !name.starts_with("assets/") || name.starts_with("assets/search"));
        let text: String =
            files.iter().map(|(name, bytes)| format!("{name} {}", String::from_utf8_lossy(bytes))).collect();
        assert!(
            own.iter().all(|mark| text.contains(mark)) && !other.iter().any(|mark| text.contains(mark)),
            "{}",
            own[0]
        );
        assert!(text_of(&text).contains(&format!("Parameter Value id {} name {}", own[0], own[1])));
    }
}

#[test]
fn a_footnote_or_citation_in_the_speakers_notes_stays_in_them() {
    let project = Project::chapter(
        "---\nformat: revealjs\nbibliography: works.bib\n---\n\n## One\n\n::: notes\nSaid^[Secret aside] [@aside; @open].\n:::\n\n\
         Shown^[Open aside] [@open].\n",
    )
    .file(
        "works.bib",
        "@book{aside, author = {{Secret Society}}, title = {Minutes}, year = 2000}\n\
         @book{open, author = {{Open Club}}, title = {Rules}, year = 2001}\n",
    );
    project.build("html,json").succeeds();
    assert_eq!(leaks(&project), [""; 0]);
    project.run(&["build", "--to", "html", "--profile", "speaker"]).succeeds();
    let page = project.read("_build-speaker/chapter.html");
    let mut pieces = page.split("<div class=\"notes\">");
    let (mut room, mut notes) = (pieces.next().unwrap().to_owned(), String::new());
    for (inside, after) in pieces.map(|piece| piece.split_once("</div>").unwrap()) {
        notes += inside;
        room += after;
    }
    assert!(notes.contains("Secret aside") && notes.contains("Minutes"), "{notes}");
    assert!(!room.contains("Secret") && room.contains("Rules") && text_of(&room).contains("Shown1"), "{room}");
}
