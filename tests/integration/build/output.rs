use std::fs;

use super::{DATA, MODEL, book, chapter};
use crate::harness::{Project, Run, files_below};

fn built() -> (Project, Vec<(String, Vec<u8>)>) {
    let project = chapter(MODEL);
    project.build("html,pdf,json").succeeds();
    let output = files_below(&project.path("_build"));
    project.write("chapter.md", format!("{DATA}{MODEL}Edited, with $x$."));
    (project, output)
}

#[test]
fn the_default_is_all_three_formats_and_to_picks_some() {
    let project = chapter(MODEL);
    project.run(&["build", "chapter.md"]).succeeds();
    for name in ["chapter.html", "chapter.pdf", "results.json"] {
        assert!(project.path("_build").join(name).is_file(), "{name}");
    }
    project.run(&["build", "chapter.md", "--to", "json", "--out", "elsewhere"]).succeeds();
    let names: Vec<String> = files_below(&project.path("elsewhere")).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, [".repgen-files", "results.json"]);
}

#[test]
fn the_same_input_gives_the_same_bytes_anywhere() {
    let outputs = [("1", "UTC", "C"), ("5", "Asia/Manila", "de_DE.UTF-8")].map(|(threads, zone, locale)| {
        let project = Project::copy_of("analyses/course");
        Run::of(project.command(&["build"]).env("RAYON_NUM_THREADS", threads).env("TZ", zone).env("LC_ALL", locale))
            .succeeds();
        files_below(&project.path("_build"))
    });
    assert_eq!(outputs[0].len(), outputs[1].len());
    for (first, second) in outputs[0].iter().zip(&outputs[1]) {
        assert!(first == second, "{} differs", first.0);
    }
}

#[test]
fn a_failed_build_keeps_the_last_good_output() {
    let (project, before) = built();
    project.write("chapter.md", format!("{DATA}`= nothing`"));
    project.errors();
    assert!(files_below(&project.path("_build")) == before);
}

#[test]
fn someone_elses_file_is_never_replaced() {
    let project = chapter(MODEL).file("_build/chapter.html", "mine");
    project.errors().says("chapter.html` is in the way");
    assert_eq!(files_below(&project.path("_build")), [("chapter.html".to_owned(), b"mine".to_vec())]);
}

#[test]
fn an_output_edited_by_hand_is_neither_replaced_nor_deleted() {
    let project = book(&[("a.md", ""), ("b.md", "")]);
    project.build("html").succeeds();
    project.write("_build/b.html", "edited");
    project.errors().says("b.html` is in the way");
    project.write("repgen.toml", "chapters = [\"a.md\"]");
    project.build("html").succeeds();
    assert_eq!(project.read("_build/b.html"), "edited");
}

#[test]
fn only_our_own_stale_files_are_removed() {
    let project = book(&[("a.md", ""), ("b.md", "")]).file("_build/CNAME", "example.org");
    project.build("html,json").succeeds();
    project.write("repgen.toml", "chapters = [\"a.md\"]");
    project.build("html").succeeds();
    let exists = |name: &str| project.path("_build").join(name).exists();
    assert_eq!(["a.html", "b.html", "CNAME", "results.json"].map(exists), [true, false, true, false]);
}

#[test]
fn lone_files_share_an_output_folder() {
    let project = Project::new().file("a.md", "One $x$").file("b.md", "Two");
    for name in ["a.md", "b.md", "b.md"] {
        project.run(&["build", name, "--to", "html,json"]).succeeds();
    }
    assert!(project.path("_build/a.html").exists() && project.path("_build/b.html").exists());
}

#[test]
fn writing_beside_the_sources_loses_none_of_them() {
    let project = Project::chapter("[the data](mrw.csv)").data("mrw.csv");
    for text in ["[the data](mrw.csv)", "no link"] {
        project.write("chapter.md", text);
        project.run(&["build", "chapter.md", "--to", "html", "--out", "."]).succeeds();
        assert!(project.path("mrw.csv").exists());
    }
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_last_good_output() {
    let (project, before) = built();
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" build chapter.md";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_repgen")]).current_dir(project.path(""));
    Run::of(&mut shell).fails().says("cannot write");
    assert!(files_below(&project.path("_build")) == before);
}

#[cfg(unix)]
#[test]
fn a_read_only_output_folder_keeps_the_last_good_output() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let (project, before) = built();
    let mut command = project.command(&["build", "chapter.md"]);
    // Permissions do not bind root, so root runs a copy of the binary as an ordinary user.
    if project.path("").metadata().unwrap().uid() == 0 {
        fs::set_permissions(project.path(".."), fs::Permissions::from_mode(0o755)).unwrap();
        assert!(
            std::process::Command::new("cp")
                .arg(env!("CARGO_BIN_EXE_repgen"))
                .arg(project.path(".."))
                .status()
                .unwrap()
                .success()
        );
        command = std::process::Command::new(project.path("../repgen"));
        command.args(["build", "chapter.md"]).current_dir(project.path("")).uid(65534);
    }
    fs::set_permissions(project.path("_build"), fs::Permissions::from_mode(0o555)).unwrap();
    Run::of(&mut command).fails().says("cannot write");
    fs::set_permissions(project.path("_build"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(files_below(&project.path("_build")) == before);
}

/// Holding the folder's lock stops a build at the start of its write, so that the interrupt lands there.
#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_output_or_waits_for_the_new() {
    use std::thread::sleep;
    use std::time::Duration;

    let (project, old) = built();
    project.run(&["build", "chapter.md", "--out", "new"]).succeeds();
    let folder = fs::File::open(project.path("_build")).unwrap();
    folder.lock().unwrap();
    for head_start in (0..12).map(|doublings| Duration::from_millis(20 << doublings)) {
        let mut child = project.command(&["build", "chapter.md"]).stdout(std::process::Stdio::null()).spawn().unwrap();
        sleep(head_start);
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        sleep(Duration::from_millis(300));
        let is_waiting = child.try_wait().unwrap().is_none();
        if is_waiting {
            folder.unlock().unwrap();
        }
        child.wait().unwrap();
        let found = files_below(&project.path("_build"));
        if is_waiting && found == files_below(&project.path("new")) {
            return;
        }
        assert!(found == old, "a mixed output after {head_start:?}");
        folder.lock().unwrap();
    }
    panic!("no interrupt waited for the write");
}

#[test]
fn a_link_to_an_unlisted_source_does_not_publish_it() {
    let project = book(&[("a.md", "[the answers](solutions.qmd)")]).file("solutions.qmd", "secret");
    project.errors().says("`solutions.qmd` is not a chapter").says("a.md:3:");
}

#[test]
fn two_outputs_may_not_differ_only_by_case() {
    let table = |label| format!("| a |\n|---|\n| {label} |\n\n: Caption {{#tbl-{label}}}\n\n");
    let project = Project::chapter(&(table("X") + &table("x")));
    project.build("html").fails().says("`tables/tbl-X.csv` and `tables/tbl-x.csv` would be one file");
    assert!(!project.path("_build/chapter.html").exists());
}

/// A second name for the file stands in for a disk that ignores case.
#[test]
fn an_output_whose_name_changes_case_is_still_ours() {
    let project = Project::new().file("repgen.toml", "chapters = ['Intro.md']").file("Intro.md", "# Old");
    project.build("html").succeeds();
    _ = fs::hard_link(project.path("_build/Intro.html"), project.path("_build/intro.html"));
    fs::remove_file(project.path("Intro.md")).unwrap();
    let project = project.file("repgen.toml", "chapters = ['intro.md']").file("intro.md", "# New");
    project.build("html").succeeds();
    assert!(project.read("_build/intro.html").contains("New"));
}
