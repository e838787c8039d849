//! Awkward and large data.

use super::drawing::assert_reaches;
use super::{WORKERS, data, model, plot, project, refusal};

#[test]
fn degenerate_data_is_drawn_by_every_kind() {
    let plots = [
        "x: x\ny: y\nfit: smooth\njitter: true\nlabels: y\nabline: [0, 1]",
        "x: x\nnormal: true",
        "x: y\nbins: 3\nlog: y",
        "kind: line\ny: [x, y]\noverlay: true",
        "kind: binned\nx: x\ny: y\nfit: cubic\nheight: 20%\nwidth: 20%",
        "kind: residuals\nmodels: m",
        "kind: coefficients\nmodels: m",
        "models: m\nx: x",
    ];
    let plots = plots.map(|keys| format!("```{{plot}}\n{keys}\n```\n")).concat();
    for rows in
        ["1,1", "0,0 0,0 0,0", "1e-300,1 2e-300,1 0,1", "-1e140,1e-30 1e140,3e-30", "1e15,5 1.000000000000001e15,5"]
    {
        let page = project(&(data(&format!("x,y {rows}")) + &model("m", "y ~ 1") + &plots), "x: x\ny: y").page();
        assert_eq!(page.matches("class=\"plot\"").count(), 9, "{rows}");
        assert!(!page.contains("NaN") && page.len() < 100_000, "{rows}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_cause() {
    refusal(WORKERS, "x: age\ny: wage\nsubset: age < 0").says("`subset` keeps no row");
    refusal(WORKERS, "x: -age\ny: wage\nlog: x").says("zero or less");
    refusal(WORKERS, "x: log(experience)").says("infinite or undefined");
    refusal(WORKERS, "x: age * 1e300").says("too large to draw");
    refusal(WORKERS, "x: age\nbinwidth: 1e-9").says("at most 500 bins");
    refusal(WORKERS, "x: age\ny: wage\nfacet: row()").says("534 different values").says("identifier");
    refusal(WORKERS, "x: age\ny: wage\ncolor: row()").says("identifier");
    refusal(WORKERS, "x: agee\ny: wagee").says("`age`?").says("`wage`?");
}

#[test]
fn rows_left_out_are_counted() {
    let (figure, page) = plot(&data("x,y 1,1 2,NA 0,3 -1,3 5,4 9,90"), "x: x\ny: y\nlog: x\nylim: [0, 5]");
    assert_eq!(figure.discs().len(), 2);
    for note in ["1 row with a missing value of y", "2 rows whose x is zero or less", "1 point beyond"] {
        assert!(page.contains(note), "{page}");
    }
}

#[test]
fn text_from_data_stays_text() {
    let project = project(&data("x,y,g 1,1,<b>&$a$ 2,2,*x*\u{1}"), "x: x\ny: y\ncolor: g\nlabels: g\nfacet: g");
    let page = project.page();
    assert!(page.contains(">&lt;b&gt;&amp;$a$</text>") && page.contains(">*x*") && !page.contains("<b>"));
    assert!(!project.read("_build/figures/fig-it.svg").contains(" id="));
    project.build("pdf").succeeds();
}

#[test]
fn jitter_is_small_and_repeats() {
    let draw = || plot(&data("x,y 0,1 0,1 1,2 1,2"), "x: x\ny: y\njitter: x").0;
    let points = draw().discs();
    assert!(points[0] != points[1] && points.iter().all(|[x, y]| (x - (y - 1.0)).abs() < 0.21), "{points:?}");
    assert_eq!(draw().svg, draw().svg);
}

#[test]
fn many_rows_make_a_small_figure_that_keeps_its_outlier() {
    let rows = "```{data d}\nn: 100000\nseed: 1\nsteps:\n  - derive:\n      x: row() / 1000\n      \
                y: ifelse(row() == 54321, 9, normal(0, 1))\n```\n";
    let (scatter, page) = plot(rows, "x: x\ny: y");
    assert!(scatter.svg.len() < 200_000 && page.contains("The 100,000 points are thinned to"), "{page}");
    assert_reaches(&scatter.dust(), [54.321, 9.0], [0.1; 2]);
    let (line, page) = plot(rows, "kind: line\nx: x\ny: y");
    assert!(line.svg.len() < 60_000 && page.contains("thinned"), "{page}");
    assert_reaches(&line.lines()[0], [54.321, 9.0], [0.1; 2]);
}

#[test]
fn a_key_in_two_spellings_is_refused() {
    refusal(WORKERS, "x: age\ny: wage\ncolor: gender\ncolour: union").says("`color` and `colour` are the same key");
}

#[test]
fn a_layer_with_no_panel_is_refused() {
    // No replication can fit a logit to a constant.
    let simulation = "```{simulate s}\nn: 2\nreps: 3\ndraw:\n  x: normal(0, 1)\n  y: 1\n\
                      models:\n  f: { formula: y ~ x, method: logit }\n```\n";
    refusal(simulation, "data: s\nlayers:\n  - kind: frames\n  - kind: frames\n    subset: rep > 1")
        .says("nothing to plot");
}
