//! Builds that would take all the memory or time there is, run under the system's caps on both.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::Value;

use crate::harness::{Project, Run, assert_close};

/// The least budget that bounds a whole build.
const SMALL: &str = "150MB";

/// With 2 GB of addresses and a minute of processor time, past which the system ends the process.
fn capped(project: &Project, flags: &[&str]) -> Run {
    let script = "ulimit -v 2000000 && ulimit -t 60 && exec \"$@\"";
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_repgen"), "build", "chapter.md"]).args(flags);
    Run::of(command.current_dir(project.path("")).env_remove("GITHUB_ACTIONS"))
}

fn within_budget(project: &Project, formats: &str) -> Run {
    capped(project, &["--to", formats, "--memory", SMALL])
}

fn results(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.read("_build/results.json")).unwrap()["chapters"]["chapter"].take()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

const DATA: &str = "```{data d}\nn: 200000\nsteps:\n  - derive: { x: row(), y: 3 + 2 * x }\n```\n";

#[test]
fn text_that_doubles_is_refused_under_the_systems_own_limit() {
    let values = lines(40, |n| format!("  a{n}: paste0(a{0}, a{0})", n - 1));
    let project = Project::chapter(&format!("```{{compute}}\nvalues:\n  a0: '\"ab\"'\n{values}```\n"));
    for flags in [&["--to", "json"][..], &["--to", "json", "--memory", "100GB"]] {
        capped(&project, flags).fails().says("past the memory budget").says("--> chapter.md:").says("cannot be raised");
    }
}

#[test]
fn vectors_that_double_are_refused_too() {
    let values = lines(40, |n| format!("  a{n}: c(a{0}, a{0})", n - 1));
    let project = Project::chapter(&format!("```{{compute}}\nvalues:\n  a0: 1\n{values}```\n"));
    capped(&project, &["--to", "json"]).fails().says("past the memory budget").says("--> chapter.md:");
}

#[test]
fn columns_that_each_fit_are_refused_together() {
    let copies = lines(200, |n| format!("```{{data d{n}}}\nfrom: d\nsteps:\n  - derive: {{ z: x + {n} }}\n```"));
    let project = Project::chapter(&format!("{DATA}{copies}"));
    let run = within_budget(&project, "json").fails();
    run.says("this data set takes the build past the memory budget of 150 MB").says("chapter.md:").says("--memory");
}

#[test]
fn filtered_copies_share_their_columns() {
    let copies = lines(60, |n| format!("```{{data d{n}}}\nfrom: d\nsubset: x > {n}\n```"));
    let values = lines(60, |n| format!("  v{n}: min(d{n}$x) + min(d{n}$y)"));
    let project = Project::chapter(&format!("{DATA}{copies}```{{compute}}\nvalues:\n{values}```\n"));
    within_budget(&project, "json").succeeds();
    let results = results(&project);
    (1..=60).for_each(|n| assert_eq!(results["values"][format!("v{n}")]["value"], 3.0 * f64::from(n + 1) + 3.0));
}

#[test]
fn models_keep_no_rows_and_find_them_again() {
    let cuts = Vec::from_iter((1..=50).map(|n| n.to_string())).join(", ");
    let models = format!(
        "```{{regress m}}\neach: {{k: [{cuts}]}}\nformula: y ~ log(x)\nsubset: x > k\nse: classical\nshow: none\n```"
    );
    let values = "```{compute}\nvalues:\n  level: mean(fitted(m_1))\n```";
    let project = Project::chapter(&format!("{DATA}{models}\n{values}\n"));
    within_budget(&project, "json").succeeds();
    // Fitted values have the outcome's mean, over x from 2 to 200,000.
    assert_close(&results(&project)["values"]["level"]["value"], 3.0 + 200_002.0, 1e-10);
}

#[test]
fn generalised_models_keep_no_weights() {
    let data = "```{data d}\nn: 100000\nsteps:\n  - derive: { x: row(), y: x %% 2 }\n```";
    let models = "```{regress m}\neach: { k: 1:90 }\nformula: y ~ 1\nmethod: poisson\nse: classical\nsubset: x > 2 * k\nshow: none\n```";
    let project = Project::chapter(&format!("{data}\n{models}\n"));
    within_budget(&project, "json").succeeds();
    assert_close(&results(&project)["models"]["m_90"]["terms"][0]["estimate"], 0.5_f64.ln(), 1e-9);
}

const ENDLESS_PAGE: &str =
    "<html>\n{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}\n</html>";

#[test]
fn an_endless_template_is_stopped() {
    let project = Project::chapter("Words.").file("templates/page.html", ENDLESS_PAGE);
    within_budget(&project, "html").fails().says("had not ended").says("templates/page.html:2:");
}

#[test]
fn a_template_that_eats_memory_is_stopped() {
    let page = "{% set ns = namespace(s='ab') %}\n{% for a in range(60) %}{% set ns.s = ns.s ~ ns.s %}{% endfor %}";
    let project = Project::chapter("Words.").file("templates/page.html", page);
    within_budget(&project, "html").fails().says("this template takes the build past").says("templates/page.html:2:1");
}

fn raw_typst(code: &str) -> Project {
    Project::chapter(&format!("```{{=typst}}\n#v(1cm)\n```\n\n```{{=typst}}\n{code}\n```\n"))
}

#[test]
fn raw_typst_that_eats_memory_is_stopped() {
    let project = raw_typst("#for i in range(10000000000) {}");
    within_budget(&project, "pdf").fails().says("this Typst code takes the build past").says("--> chapter.md:5:1");
}

#[test]
fn endless_raw_typst_is_stopped() {
    let project = raw_typst("#for i in range(100000) { for j in range(100000) { for k in range(100000) {} } }");
    within_budget(&project, "pdf").fails().says("had not ended after 10 seconds").says("--> chapter.md:5:1");
}
