//! `show: equation`.

use super::project;

fn chapter(body: &str) -> crate::harness::Project {
    project("CPS1985.csv", "", &format!("```{{regress m}}\nshow: equation\nformula: {body}\n```\n"))
}

/// The TeX that the page keeps beside the typeset formula.
fn tex(body: &str) -> String {
    let page = chapter(body).page();
    let (_, rest) = page.split_once("application/x-tex\">").unwrap();
    rest.split_once("</annotation>").unwrap().0.replace(['{', '}'], "")
}

#[test]
fn standard_errors_stand_beneath_the_estimates() {
    // R: lm(wage ~ education) gives -0.746 (1.045) and 0.750 (0.079).
    let tex = tex("wage ~ education\nse: classical");
    assert!(tex.contains(r"= -\underset(1.045)0.746 + \underset(0.079)0.750"), "{tex}");
}

#[test]
fn a_long_equation_is_broken_over_lines_in_both_formats() {
    let body = "log(wage) ~ poly(age, 2) + I(education^2) * gender + occupation + I(experience > 5) | region";
    assert!(tex(body).matches(r"\\").count() >= 2);
    chapter(body).build("pdf").succeeds();
}
