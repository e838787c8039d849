//! `repgen export`. Running the scripts needs R, and is left to `.ci/run`.

use crate::harness::{Project, assert_close, files_below};

const LINE: &str = "```{data d}\nfile: line.csv\n```\n\n```{regress m}\nformula: y ~ x\nse: classical\n```\n";

fn line() -> Project {
    Project::chapter(LINE).file("line.csv", "x,y\n1,1\n2,3\n3,2\n4,6\n")
}

fn exported_fixture() -> Project {
    let project = Project::copy_of("tests/fixtures/export");
    project.run(&["export", "--to", "r"]).succeeds();
    project
}

fn analysis(project: &Project, script: &str) -> String {
    project.read(script).split_once("# Analysis ----").unwrap().1.to_owned()
}

#[test]
fn a_script_reads_the_original_file_and_holds_our_answers() {
    let project = line();
    project.run(&["export", "chapter.md", "--to", "r"]).succeeds();
    let script = project.read("_build/r/chapter.R");
    for expected in ["project_folder <- \"../..\"", "d <- read_text(\"line.csv\"", "m <- lm(y ~ x, data = rows)"] {
        assert!(script.contains(expected), "{expected} is not in {script}");
    }
    // The slope is 7/5, by hand.
    let slope: f64 = script.split_once("\"x\" = c(").unwrap().1.split_once(',').unwrap().0.parse().unwrap();
    assert!((slope - 1.4).abs() < 1e-12);
    assert!(!script.contains("need_packages(\""), "base R is enough");
}

#[test]
fn out_takes_the_scripts_directly_and_overwrites_nothing_else() {
    let project = line().file("mine/chapter.R", "mine");
    project.run(&["export", "chapter.md", "--to", "r", "--out", "new/../scripts"]).succeeds();
    assert!(project.read("scripts/chapter.R").contains("project_folder <- \"..\""));
    project.run(&["export", "chapter.md", "--to", "r", "--out", "mine"]).fails().says("chapter.R");
    assert_eq!(project.read("mine/chapter.R"), "mine");
}

#[test]
fn a_project_with_an_error_gets_no_script() {
    let project = line().file("line.csv", "x,z\n1,1\n2,3\n");
    project.run(&["export", "chapter.md", "--to", "r"]).fails().says("`y`");
    assert!(!project.path("_build/r").exists());
}

#[test]
fn scripts_are_the_same_in_any_folder() {
    let [first, second] = [(); 2].map(|()| files_below(&exported_fixture().path("_build/r")));
    assert_eq!(first, second);
    let scripts: Vec<&str> = first.iter().map(|(name, _)| name.as_str()).filter(|name| name.ends_with(".R")).collect();
    assert_eq!(
        scripts,
        [
            "conventions.R",
            "models.R",
            "outcomes.R",
            "random.R",
            "readers.R",
            "resampling.R",
            "steps.R",
            "tests.R",
            "values.R"
        ]
    );
}

#[test]
fn only_long_ids_and_what_depends_on_draws_are_skipped() {
    let project = exported_fixture();
    for stem in ["conventions", "models", "outcomes", "resampling", "steps", "tests", "values"] {
        assert!(!analysis(&project, &format!("_build/r/{stem}.R")).contains("skip("), "{stem}");
    }
    let readers = analysis(&project, "_build/r/readers.R");
    assert!(readers.lines().filter(|line| line.starts_with("skip(")).all(|line| line.contains("holds ids")));
    let random = analysis(&project, "_build/r/random.R");
    let skipped: Vec<&str> =
        random.lines().filter_map(|line| line.strip_prefix("skip(\"")?.split('"').next()).collect();
    assert_eq!(skipped, ["noisy$noise", "with_noise", "draws", "slope", "centre"]);
    assert!(
        random.contains("check_data(\"workers (from models)\"") && random.contains("check_model(\"without_noise\"")
    );
}

#[test]
fn designs_are_translated_and_ask_only_for_the_packages_that_they_use() {
    let project = Project::copy_of("tests/fixtures/designs");
    project.run(&["export", "--to", "r"]).succeeds();
    let script = analysis(&project, "_build/r/export.R");
    assert!(!script.contains("skip(") && script.contains(r#"need_packages("did", "MatchIt", "quadprog")"#));
    project.write(
        "export.md",
        "```{data d}\nfile: made_up.csv\n```\n```{match m}\ny: y\ntreated: chosen\ncontrols: a\n```\n",
    );
    project.run(&["export", "--to", "r"]).succeeds();
    assert!(!analysis(&project, "_build/r/export.R").contains("need_packages"));
}

#[test]
fn text_from_the_data_stays_in_its_quotes() {
    let project = line().file("line.csv", "x,y\n\"a\"\"\nquit()\",1\n\"a\"\"\nquit()\",3\nA,2\nA,6\n");
    project.run(&["export", "chapter.md", "--to", "r"]).succeeds();
    assert!(project.read("_build/r/chapter.R").contains(r#""xa\"\nquit()" = c("#));
}

#[test]
fn instruments_without_an_intercept_keep_every_level() {
    let model = |reference| format!("wage ~ 0 + age:gender | education ~ relevel(sector, '{reference}')");
    let models = format!("models:\n  a: {}\n  b: {}\nshow: none", model("other"), model("construction"));
    let chapter = format!("```{{data d}}\nfile: CPS1985.csv\n```\n```{{regress}}\n{models}\n```\n");
    let project = Project::chapter(&chapter).data("CPS1985.csv");
    let results = project.results();
    let estimate = |model: &str| &results["models"][model]["terms"][0]["estimate"];
    assert_close(estimate("a"), estimate("b").as_f64().unwrap(), 1e-9);
    project.run(&["export", "chapter.md", "--to", "r"]).succeeds();
    assert!(project.read("_build/r/chapter.R").contains(" + constant,"));
}
