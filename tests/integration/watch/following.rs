use std::fs;
use std::time::Duration;

use super::Watching;
use crate::harness::Project;

const PAGES: &[&str] = &["--to", "html"];

#[test]
fn only_what_an_edit_affects_is_recomputed() {
    let watching = Watching::fixture(PAGES);
    assert!(watching.edit("one.md", "First words.", "Other words.\n\nAnd more.").contains("nothing recomputed"));
    assert!(watching.get("/one.html").contains("Other words."));
    assert!(!watching.edit("one.md", "Two lines", "Both lines").contains("fitted"));
    let line = watching.edit("one.md", ". + g", ". + I(x^2)");
    assert!(line.contains("fitted 1 model,") && !line.contains("read 1"), "{line}");
    assert!(!watching.edit("one.md", "label: dose", "label: amount").contains("read 1"));
    assert!(watching.edit("data/d.csv", "5,12", "5,13").contains("read 1 data file"));
}

#[test]
fn touching_a_file_or_changing_one_that_is_not_read_does_nothing() {
    let watching = Watching::fixture(PAGES);
    for file in ["one.md", "data/d.csv"] {
        let opened = fs::File::options().append(true).open(watching.project.path(file)).unwrap();
        opened.set_modified(std::time::SystemTime::now()).unwrap();
    }
    watching.project.write("notes.md", "unlisted");
    watching.project.write("_build/extra.txt", "output");
    assert!(watching.lines.recv_timeout(Duration::from_millis(500)).is_err());
    // Silence alone would also come from a watcher that notices nothing.
    assert!(watching.edit("one.md", "First words.", "Other words.").contains("nothing recomputed"));
}

#[test]
fn every_kind_of_input_is_followed_with_events_or_by_polling() {
    for flags in [PAGES, &["--to", "html", "--poll"]] {
        let watching = Watching::fixture(flags);
        for (file, from, to, page) in [
            ("_part.md", "$$\\E", "Included words.\n\n$$\\E", "/one.html"),
            ("refs.bib", "Card", "Karte", "/one.html"),
            ("macros.tex", "mathbb", "mathfrak", "/one.html"),
            ("repgen.toml", "Watched", "Observed", "/two.html"),
            ("dot.svg", "r=\"5\"", "r=\"7\"", "/files/dot.svg"),
            ("templates/html/custom.css", "plain", "fancy", "/assets/custom.css"),
        ] {
            let before = watching.get(page);
            assert!(watching.edit(file, from, to).contains("ready"));
            let without_version = |text: &str| text.split("repgen-live").next().unwrap().to_owned();
            assert_ne!(without_version(&watching.get(page)), without_version(&before), "{file}");
        }
    }
}

#[test]
fn a_missing_file_is_noticed_when_it_and_its_folder_arrive() {
    let watching = Watching::start(Project::chapter("{{< include new/deep/_x.md >}}"), PAGES);
    assert!(watching.line_with("First build").contains("1 error"));
    assert!(watching.get("/").contains("no file"));
    watching.project.write("new/deep/_x.md", "Arrived.");
    watching.until_served("/", "Arrived.");
}

#[test]
fn it_survives_a_folder_that_is_removed_and_made_again_and_a_burst_of_saves() {
    let watching = Watching::fixture(PAGES);
    let (data, chapter) = (watching.project.read("data/d.csv"), watching.project.read("two.md"));
    fs::remove_dir_all(watching.project.path("data")).unwrap();
    fs::remove_file(watching.project.path("two.md")).unwrap();
    watching.line_with("error");
    watching.project.write("data/d.csv", &data);
    for save in 0..50 {
        watching.project.write("two.md", format!("{chapter}\nSave {save}.\n"));
    }
    watching.until_served("/two.html", "Save 49.");
    assert!(watching.edit("data/d.csv", "5,12", "5,20").contains("read 1 data file"));
}

#[test]
fn a_new_save_cancels_a_long_computation() {
    // A trillion draws take hours. The limit on draws rises with the memory budget, none of which is used.
    let endless =
        "```{simulate s}\nn: 100000\nreps: 10000000\nseed: 1\ndraw:\n  z: normal(0, 1)\nrecord:\n  a: mean(z)\n```";
    let watching = Watching::start(Project::chapter(endless), &["--to", "html", "--memory", "1000GB"]);
    assert!(watching.get("/").contains("The first build is still running"));
    assert!(watching.edit("chapter.md", endless, "Never mind.").contains("ready"));
    assert!(watching.get("/").contains("Never mind."));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_a_thousand_edits() {
    let watching = Watching::fixture(PAGES);
    let resident_kilobytes = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", watching.child.id())).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"))
            .unwrap()
            .trim_end_matches("kB")
            .trim()
            .parse()
            .unwrap()
    };
    let chapter = watching.project.read("one.md");
    let mut settled = 0;
    for edit in 0..1000 {
        let text = chapter
            .replace("k: 2", &format!("k: {}", 3 + edit / 10))
            .replace("First words.", &format!("$x_{{{edit}}}$ `= {edit}`"));
        watching.project.write("saving.tmp", text);
        fs::rename(watching.project.path("saving.tmp"), watching.project.path("one.md")).unwrap();
        watching.line_with("ready");
        if edit == 200 {
            settled = resident_kilobytes();
        }
    }
    let grown = resident_kilobytes().saturating_sub(settled);
    assert!(grown < 2000, "grew by {grown} kB from {settled} kB");
}

#[test]
#[cfg(unix)]
fn a_watcher_outlives_code_that_eats_its_memory() {
    let project = Project::chapter("Words.\n\n```{=typst}\n#for i in range(1) {}\n```\n");
    let watching = Watching::start(project, &["--to", "html,pdf", "--memory", "150MB"]);
    watching.line_with("PDF ready");
    watching.edit("chapter.md", "range(1)", "range(10000000000)");
    watching.line_with("PDF: 1 error");
    assert!(watching.get("/chapter.html").contains("Words."));
    watching.edit("chapter.md", "range(10000000000)", "range(2)");
    watching.line_with("PDF ready");
}
