//! `{match}`, against MatchIt, stacked estimating equations and a bootstrap.

use super::answers::{blocks, cases, coverage, normals, on_data};
use super::{fence, on_table, term};
use crate::harness::{assert_close, text_of};

#[test]
fn differences_and_their_errors_are_rs() {
    let cases = cases("weighting.json");
    let results = on_data(&blocks("match", &cases)).results();
    for (index, case) in cases.iter().enumerate() {
        println!("{}", case["keys"]);
        let model = &results["models"][format!("m{index}")];
        assert_eq!(model["nobs"], case["nobs"]);
        for field in ["estimate", "se"] {
            assert_close(&term(model, "difference")[field], case[field].as_f64().unwrap(), 1e-6);
        }
        if let Some(spread) = case["bootstrap"].as_f64() {
            assert_close(&term(model, "difference")["se"], spread, 0.07);
        }
    }
}

#[test]
fn intervals_cover_a_known_effect_under_confounding() {
    let (mut draw, mut csv) = (normals(2), "sample,x,d,y\n".to_owned());
    for row in 0..100 * 300 {
        let (x, chance) = (draw(), repgen::estimate::normal_cdf(draw()));
        let treated = f64::from(chance < 1.0 / (1.0 + (0.5 - 0.7 * x).exp()));
        csv += &format!("{},{x},{treated},{}\n", row / 300, 2.0 * x + treated + draw());
    }
    for method in ["aipw", "ipw"] {
        let keys = |sample: usize| {
            format!("y: y\ntreated: d\ncontrols: x\nmethod: {method}\nsubset: sample == {sample}\nshow: none")
        };
        let chapter: String = (0..100).map(|sample| fence(&format!("match m{sample}"), &keys(sample))).collect();
        let (mean, share) = coverage(&on_table(&csv, &chapter).results(), "difference", 1.0);
        assert!((mean - 1.0).abs() < 0.06 && (0.87..1.0).contains(&share), "{method}: {mean} {share}");
    }
}

#[test]
fn four_lines_give_a_figure_a_table_and_a_paragraph() {
    let project = on_data(&fence("match m", "data: made_up\ny: y\ntreated: chosen\ncontrols: a + b + kind"));
    let text = text_of(&project.page());
    for words in
        ["kind: q", "propensity score", "about 1.6 units higher", "weighted to resemble them", "as good as random"]
    {
        assert!(text.contains(words), "{words}: {text}");
    }
    project.build("pdf").succeeds();
}

#[test]
fn rows_with_no_like_are_counted_or_refused() {
    let block = |keys: &str| on_data(&fence("match m", &format!("data: made_up\ny: y\n{keys}")));
    let unlike = "treated: chosen == 1 & kind != \"q\"\ncontrols: a + kind";
    assert!(text_of(&block(unlike).page()).contains("with no like in the other group"));
    block(&format!("{unlike}\nestimand: ate")).errors().says("no treated row is like some untreated ones, such as");
    block("treated: a > 0\ncontrols: a").errors().says("there is no overlap");
    block("treated: g\ncontrols: a").errors().says("must be true or false");
    block("treated: a > 99\ncontrols: a").errors().says("there is no comparison");
    block("treated: chosen").errors().says("controls");
    block("treated: chosen\ncontrols: a\nmethod: nearest\nestimand: ate\nweights: w").errors().says("can be biased");
}

#[test]
fn one_treated_row_or_cluster_gives_no_interval() {
    for keys in ["treated: row() == 5", "treated: g == 3\nse: cluster(g)"] {
        let results = on_data(&fence("match m", &format!("data: made_up\ny: y\ncontrols: a\n{keys}"))).results();
        assert!(term(&results["models"]["m"], "difference")["se"].is_null(), "{keys}");
    }
}
