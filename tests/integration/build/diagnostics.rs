use super::{MODEL, chapter};
use crate::harness::{Project, Run};

#[test]
fn an_error_has_its_place_its_line_a_caret_and_a_hint() {
    let source = "```{data d}\nfile: TeachingRatings.dta\n```\n\n```{regress m}\ncourse_eval ~ femal\n```\n";
    let run = Project::chapter(source).data("TeachingRatings.dta").errors();
    let run = run.says("no column `femal`; did you mean `female`?").says("chapter.md:6:15");
    assert!(!run.says("6 | course_eval ~ femal\n  |               ^^^^^").stderr.contains('\u{1b}'));
}

#[test]
fn one_run_reports_every_independent_error_and_none_that_follows_from_them() {
    let rest = "```{regress a}\ny ~ z\n```\n```{regres b}\ny ~ x\n```\n```{regress c}\nformula: y ~ x\nwieghts: x\n```\n\n\
                `= a[z]` `= b[x]` `= c[x]` `= 1 +` @fig-none $\\nosuch$\n\n```{table}\nmodels: [a, b, c]\n```";
    chapter(rest).errors().says("did you mean `regress`?").says("did you mean `weights`?").says("Stopped by 6 errors");
}

#[test]
fn wrong_usage_exits_with_two() {
    for arguments in [&["build", "--to", "odt"][..], &["biuld"], &[], &["build", "--memory", "lots"]] {
        assert_eq!(chapter("").run(arguments).status, Some(2), "{arguments:?}");
    }
}

#[test]
fn a_warning_fails_only_under_strict() {
    let project = chapter("```{r}\n1 + 1\n```\n");
    project.run(&["build", "--to", "html", "--strict"]).fails().says("warning");
    assert!(!project.path("_build").exists());
    project.run(&["build", "--to", "html"]).succeeds().says("warning");
}

#[test]
fn github_gets_an_annotation_from_the_top_of_the_repository() {
    let project = Project::new().file(".git/HEAD", "").file("paper/a,b.md", "One\n\nand `= 100% +`\n");
    let mut command = project.command(&["build", "a,b.md", "--to", "json"]);
    let run = Run::of(command.current_dir(project.path("paper")).env("GITHUB_ACTIONS", "true")).fails();
    assert!(run.stdout.starts_with("::error file=paper/a%2Cb.md,line=3,col="), "{}", run.stdout);
    assert_eq!(run.stdout.lines().count(), 1);
}

#[test]
fn a_source_saved_on_windows_gives_the_same_results() {
    let clean = chapter(MODEL);
    let text = clean.read("chapter.md").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        assert_eq!(Project::new().file("chapter.md", bytes).results(), clean.results());
    }
}

#[test]
fn a_source_in_another_encoding_is_refused_at_its_first_bad_byte() {
    Project::new().file("chapter.md", b"One\n\ncaf\xe9\n").errors().says("not in UTF-8").says("chapter.md:3:4");
}

#[test]
fn a_missing_file_suggests_its_neighbour() {
    Project::chapter("```{data d}\nfile: MRW.csv\n```").data("mrw.csv").errors().says("did you mean `mrw.csv`?");
}

#[test]
fn a_document_reads_only_below_its_root() {
    let project = Project::new().data("mrw.csv").file("paper/a.md", "```{data d}\nfile: ../mrw.csv\n```");
    project.run(&["build", "paper/a.md", "--to", "json"]).fails().says("outside the project's root");
    project.run(&["build", "paper/a.md", "--to", "json", "--root", "."]).succeeds();
    project.write(".git/config", "x\n1\n");
    project.run(&["build", "paper/a.md", "--to", "json"]).succeeds();
    project.write("paper/a.md", "{{< include ../.git/config >}}");
    project.run(&["build", "paper/a.md", "--to", "json"]).fails().says("git's own files");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_root() {
    let project = Project::new().data("mrw.csv").file("paper/a.md", "```{data d}\nfile: link.csv\n```");
    std::os::unix::fs::symlink(project.path("mrw.csv"), project.path("paper/link.csv")).unwrap();
    project.run(&["build", "paper/a.md", "--to", "json"]).fails().says("outside the project's root");
}
