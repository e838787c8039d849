//! `like`, against R's commands and the formulas in Stata's manuals.

use serde_json::Value;

use super::{compute, fence, keys_in, on_file, regress, term};
use crate::harness::{Project, assert_close, repository, text_of};

const STEPS: &str = "file: Fatalities.csv
steps:
  - filter: year == 1982 | unemp > 6.5
  - derive:
      band: floor(drinkage)
      region: floor(mean(baptist, by = state) / 5)";

#[test]
fn each_command_gives_its_own_errors_tests_and_sample() {
    let answers = std::fs::read(repository().join("tests/fixtures/models/conventions.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&answers).unwrap();
    let mut chapter = fence("data d", STEPS);
    for (index, case) in cases.iter().enumerate() {
        chapter += &fence(&format!("regress m{index}"), &(keys_in(&case["keys"]) + "\nshow: none"));
    }
    let results = Project::chapter(&chapter).data("Fatalities.csv").results();
    for (index, case) in cases.iter().enumerate() {
        println!("{}", case["keys"]);
        let model = &results["models"][format!("m{index}")];
        assert_eq!(model["nobs"], case["nobs"]);
        assert_close(&term(model, "beertax")["se"], case["se"].as_f64().unwrap(), 1e-6);
        assert_close(&term(model, "beertax")["p"], case["p"].as_f64().unwrap(), 1e-4);
    }
}

#[test]
fn a_model_overrides_its_block_which_overrides_the_chapter_and_the_project() {
    let models = "formula: spirits ~ beertax | state\nse: cluster(state)\nmodels:\n  a: . ~ .\n  b: { like: none }\n  \
                  c: { formula: fatal ~ ., method: poisson }\nshow: table";
    let project = on_file("Fatalities.csv", &regress(models));
    project.write("repgen.toml", "chapters = [\"chapter.md\"]\nlike = \"reghdfe\"");
    let note = text_of(&project.page());
    assert!(note.contains("as in Stata’s reghdfe in (1); clustered by state (48 clusters) in (2);"), "{note}");
    assert!(note.contains("as in Stata’s ppmlhdfe in (3)"), "{note}");
    project.write("chapter.md", format!("---\nlike: lm\n---\n\n{}", project.read("chapter.md")));
    assert!(text_of(&project.page()).contains("as in R’s glm in (3)"));
    project.write("chapter.md", project.read("chapter.md").replace("show: table", "like: areg"));
    assert!(text_of(&project.page()).contains("as in Stata’s poisson in (3)"));
    project.write("repgen.toml", "chapters = [\"chapter.md\"]\nlike = \"reghdf\"");
    project.errors().says("did you mean `reghdfe`").says("repgen.toml:2");
}

#[test]
fn a_command_that_cannot_fit_the_model_is_refused() {
    on_file("Fatalities.csv", &regress("formula: fatal ~ beertax\nmethod: poisson\nlike: xtreg"))
        .errors()
        .says("`xtreg` does not fit models of `method: poisson`")
        .says("write `like: logit`");
}

#[test]
fn the_first_stage_keeps_its_f_under_ivregress() {
    let models =
        "formula: spirits ~ 1 | beertax ~ baptist + mormon\nmodels:\n  ours: . ~ .\n  theirs: { like: ivregress }";
    let values = compute(&[("ratio", "first_stage_f(theirs) / first_stage_f(ours)")]);
    let text = text_of(&on_file("Fatalities.csv", &(regress(models) + &values + "Ratio `= fixed(ratio, 9)`.")).page());
    assert!(text.contains("Ratio 1.000000000."), "{text}");
}
