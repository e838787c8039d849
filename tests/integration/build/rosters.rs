//! `--each`: an edition for each row of a roster.

use std::collections::BTreeSet;

use crate::harness::{Project, Run, files_below, text_of};

const SET: &str = "---\nparams: { id: sample, n: 4 }\n---\n\n\
    ```{data d}\nn: params$n\nseed: params$id\nsteps:\n  - derive: { x: \"normal(0, 1)\" }\ndownload: true\n```\n\n\
    For `= params$id`.\n\n::: {.content-visible when-profile=key}\n```{compute}\nvalues:\n  centre: mean(x)\n  size: params$n\n```\n:::\n";

fn set(roster: impl AsRef<[u8]>) -> Project {
    Project::chapter(SET).file("roster.csv", roster)
}

fn each(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["build", "--to", "html,json", "--each", "roster.csv"], more].concat())
}

fn folders(project: &Project) -> BTreeSet<String> {
    let entries = std::fs::read_dir(project.path("_build")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| !name.starts_with('.')).collect()
}

fn data(project: &Project, id: &str) -> String {
    project.read(&format!("_build/{id}/files/chapter/d.csv"))
}

#[test]
fn each_student_has_their_own_data_and_the_sheet_has_its_answers() {
    let project = set("ID,n\n007,4\n7,4\nb-2,6\n");
    each(&project, &["--strict"]).succeeds();
    each(&project, &["--profile", "key"]).succeeds();
    assert_eq!(Vec::from_iter(folders(&project)), ["007", "7", "b-2"]);
    assert_ne!(data(&project, "007"), data(&project, "7"));
    let sheet = project.read("_build-key/answers.csv");
    let rows = Vec::from_iter(sheet.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!((rows.len(), &rows[0][..]), (4, &["ID", "centre", "size"][..]));
    for row in &rows[1..] {
        let draws = Vec::from_iter(data(&project, row[0]).lines().skip(1).map(|x| x.parse::<f64>().unwrap()));
        let mean = draws.iter().sum::<f64>() / draws.len() as f64;
        assert!((row[1].parse::<f64>().unwrap() - mean).abs() < 1e-12 && row[2] == draws.len().to_string(), "{row:?}");
        assert!(
            text_of(&project.read(&format!("_build/{}/chapter.html", row[0]))).contains(&format!("For {}.", row[0]))
        );
    }
}

#[test]
fn a_student_keeps_their_data_as_others_come_and_go() {
    let project = set("id\n17\n18\n");
    project.build("html").succeeds();
    each(&project, &[]).succeeds();
    assert_eq!(Vec::from_iter(folders(&project)), ["17", "18"]);
    let before = data(&project, "18");
    project.write("roster.csv", "id\nx1\n18\n");
    each(&project, &[]).succeeds();
    assert_eq!(Vec::from_iter(folders(&project)), ["18", "x1"]);
    assert_eq!(data(&project, "18"), before);
    project.run(&["build", "--to", "html", "--param", "id=18"]).succeeds();
    assert_eq!(project.read("_build/files/chapter/d.csv"), before);
    assert!(!project.path("_build/18").exists());
}

#[test]
fn a_roster_is_read_as_a_spreadsheet_saves_it() {
    let text =
        "\u{feff}id;name;share;room;section\r\n001;Ä;0,5;012;1\r\n002;=1+1;1,5;013;2b\r\n003;<b>;2,5;014;3\r\n;;;;\r\n";
    let project = Project::chapter(
        "Got `= id`, `= name`, `= room`, `= section`.\n\n```{compute}\nvalues:\n  twice: 2 * share\n  who: name\n```\n",
    );
    project.write("roster.csv", text);
    each(&project, &["--profile", "key"]).succeeds();
    assert_eq!(project.read("_build-key/answers.csv"), "id,twice,who\n001,1,Ä\n002,3,'=1+1\n003,5,<b>\n");
    assert!(project.read("_build-key/003/chapter.html").contains("Got 003, &lt;b&gt;, 014, 3."));
}

#[test]
fn an_unusable_roster_writes_nothing() {
    for (rows, message) in [
        ("a1,4\nA1,4", "repeats `a1` in row 1 (line 2 of roster.csv)"),
        ("a1,4\n../up,4", "has `/` in it"),
        ("a1,4\n..,4", "must start with a letter or a digit"),
        ("a1,4\n,4", "it is empty"),
        ("a1,4\n=1+1,4", "has `=` in it"),
        ("a1,4\nCON,4", "device"),
        ("a1,4\nAnswers.csv,4", "own output"),
        ("a1,4\nb2,", "takes a number, but is given nothing"),
        ("a1,4\nb2,-1", "the edition for `b2`"),
    ] {
        let project = set(format!("id,n\n{rows}\n"));
        each(&project, &[]).fails().says(message).says("Stopped by 1 error");
        assert!(!project.path("_build").exists(), "{rows}");
    }
    each(&set("id,n\n"), &[]).fails();
    each(&set("id,n\na1,4\n"), &["--param", "n=5"]).fails().says("both `--param` and the roster");
    let project = Project::chapter("```{data d}\nfile: own/{part}.csv\n```").file("key.csv", "a\n1\n");
    each(&project.file("roster.csv", "id,part\na1,../key\n"), &[]).fails().says("leads out of its folder");
}

#[test]
fn a_column_fails_only_what_needs_it_and_an_idle_roster_is_named() {
    let project = set(b"id,surname\na1,M\xfcller\nb2,Lee\n");
    each(&project, &["--strict"]).succeeds();
    project.write("chapter.md", "For `= surname`.");
    each(&project, &[]).fails().says("not UTF-8").says("CSV UTF-8");
    each(&set("student\na1\nb2\n"), &["--strict"]).fails().says("its editions are all the same").says("`student`");
}

#[test]
fn a_roster_can_be_locked() {
    let project = set("id,n,email\na1,4,a@example.org\nb2,4,b@example.org\n");
    project.run(&["lock"]).succeeds();
    each(&project, &["--locked"]).fails().says("lacks this row").says("`repgen lock --each ROSTER`");
    project.run(&["lock", "--each", "roster.csv"]).succeeds();
    assert!(!project.read("repgen.lock").contains("example.org"));
    each(&project, &["--locked"]).succeeds();
    each(&project, &["--locked", "--profile", "key"]).succeeds();
    project.run(&["build", "--to", "json", "--locked"]).succeeds();

    project.write("roster.csv", "id,n\na1,5\n");
    each(&project, &["--locked"]).fails().says("the parameter `n` in `chapter` has changed");
    project.run(&["lock", "--each", "roster.csv"]).succeeds();
    assert!(!project.read("repgen.lock").contains("b2"));
}

#[test]
fn an_edition_is_the_same_whatever_was_built_before_it() {
    let project = Project::new();
    project.run(&["new", ".", "--problem-set"]).succeeds();
    each(&project, &["--strict", "--profile", "key"]).succeeds();
    let among_others = files_below(&project.path("_build-key/s003"));
    project.write("roster.csv", "id\ns003\n");
    each(&project, &["--profile", "key", "--out", "alone"]).succeeds();
    assert!(among_others == files_below(&project.path("alone/s003")));
    assert!(text_of(&project.read("alone/s003/problems.html")).contains("Table S1"));
}
