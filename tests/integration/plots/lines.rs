//! A fitted line is the model's own, or there is an error. The numbers are R's, or exact.

use super::drawing::assert_reaches;
use super::{WORKERS, data, model, plot, refusal};

const CLOSE: [f64; 2] = [0.03, 0.03];

fn mincer() -> String {
    WORKERS.to_owned() + &model("m", "log(wage) ~ experience + I(experience^2)")
}

#[test]
fn a_model_alone_gives_its_points_curve_and_robust_band() {
    let (figure, _) = plot(&mincer(), "models: m");
    assert_eq!(figure.discs().len(), 534);
    for (x, [fit, low, high]) in [(0.0, [1.729216, 1.616678, 1.841754]), (55.0, [1.511783, 1.245378, 1.778189])] {
        assert_reaches(&figure.curves()[0], [x, fit], [0.05, 0.004]);
        assert_reaches(&figure.bands()[0], [x, low], [0.05, 0.004]);
        assert_reaches(&figure.bands()[0], [x, high], [0.05, 0.004]);
    }
}

#[test]
fn a_logged_regressand_is_converted_and_the_note_says_so() {
    let (figure, page) = plot(&mincer(), "models: m\ny: wage");
    assert_reaches(&figure.curves()[0], [0.0, 1.729216_f64.exp()], [0.05, 0.04]);
    assert!(figure.texts().contains(&"hourly wage (dollars)"));
    assert!(page.contains("are not means on that scale"), "{page}");
}

#[test]
fn a_line_that_the_axes_cannot_show_is_refused() {
    refusal(&mincer(), "models: m\ny: age").says("`m` predicts `log(wage)`, but the vertical axis shows `age`");
    refusal(&mincer(), "models: m\nx: education").says("not a line along `education`");
    let counts = WORKERS.to_owned() + &model("m", "wage ~ age | occupation\nmethod: poisson");
    refusal(&counts, "models: m").says("`kind: coefficients`");
    let rescaled =
        mincer() + "```{data months}\nfrom: workers\nsteps:\n  - derive: { experience: 12 * experience }\n```\n";
    refusal(&rescaled.replace("show: none", "show: none\ndata: workers"), "models: m\ndata: months")
        .says("other values");
}

#[test]
fn lines_see_through_derived_columns_and_blends() {
    // y = 1 + 2 log2(a) + 3 (b − c)
    let table = data("a,b,c,y 1,1,0,4 2,3,1,9 4,1,1,5 8,4,1,16 16,2,1,12")
        .replace("\n```", "\nsteps:\n  - derive: { l: log(a) / log(2) }\n```");
    let source = table + &model("m", "y ~ l + I(b - c)");
    let (figure, page) = plot(&source, "models: m\nx: a");
    assert!(page.contains("b − c = 1"), "{page}");
    assert_reaches(&figure.curves()[0], [16.0, 12.0], CLOSE);
    let line = plot(&source, "models: m\nx: b - c").0.curves().remove(0);
    assert!(((line[1][1] - line[0][1]) / (line[1][0] - line[0][0]) - 3.0).abs() < 0.02, "{line:?}");
}

#[test]
fn each_group_has_its_own_line_over_its_own_range() {
    let table = data("x,g,b,c,y 0,a,0,0,0 2,a,0,0,2 1,b,1,0,5 4,b,1,0,8 0,c,0,1,9 3,c,0,1,12");
    for keys in ["models: m", "models: dummies\nx: x\ncolor: g", "x: x\ny: y\ncolour: g\nfit: true"] {
        let source = table.clone() + &model("m", "y ~ x * g") + &model("dummies", "y ~ x + b + c");
        let curves = plot(&source, keys).0.curves();
        assert_eq!(curves.len(), 3, "{keys}");
        for (curve, end) in curves.iter().zip([[2.0, 2.0], [4.0, 8.0], [3.0, 12.0]]) {
            assert_reaches(&curve[curve.len() - 1..], end, CLOSE);
        }
    }
}

#[test]
fn a_simple_fit_is_made_on_the_scales_of_the_axes() {
    let (mut figure, _) = plot(&data("x,y 1,3 10,30 100,300 1000,3000"), "x: x\ny: y\nlog: xy\nfit: linear");
    figure.logs = [true; 2];
    assert_eq!(figure.curves()[0].len(), 2);
    assert_reaches(&figure.curves()[0], [1000.0, 3000.0], [10.0, 30.0]);
}

#[test]
fn predictions_are_probabilities_or_at_given_values() {
    let logit = WORKERS.to_owned() + &model("m", "I(union == \"yes\") ~ wage\nmethod: logit");
    let curve = plot(&logit, "kind: predictions\nmodels: m").0.curves().remove(0);
    assert_reaches(&curve, [1.0, 0.1057204], [0.05, 0.002]);
    assert_reaches(&curve, [44.5, 0.7281603], [0.05, 0.002]);
    let product = data("x,z,y 0,0,0 1,0,0 0,1,0 1,1,1 2,3,6") + &model("m", "y ~ x * z");
    let curves = plot(&product, "kind: predictions\nmodels: m\nx: x\nat: { z: [1, 2 + 2] }").0.curves();
    assert_reaches(&curves[0], [2.0, 2.0], CLOSE);
    assert_reaches(&curves[1], [2.0, 8.0], CLOSE);
    refusal(&product, "kind: predictions\nmodels: m\nx: x\ncolor: y").says("not another variable");
}

#[test]
fn a_partial_plot_takes_out_weighted_fixed_effects() {
    let source = "```{data d}\nfile: Fatalities.csv\n```\n".to_owned()
        + &model("m", "I(fatal/pop*1e4) ~ beertax + unemp | state\nweights: pop");
    let (figure, page) = plot(&source, "kind: partial\nmodels: m\nx: beertax");
    assert_reaches(&figure.discs()[..1], [-0.1265269, -0.1454853], [0.001, 0.002]);
    assert!(page.contains("The slope is −0.451"), "{page}");
}

#[test]
fn absorbed_effects_take_their_mean_over_a_lines_rows() {
    // y = 2x, plus 1 in group a and 10 in group b.
    let source = data("x,g,y 0,a,1 1,a,3 2,a,5 1,b,12 2,b,14 4,b,18") + &model("m", "y ~ x | g");
    let (figure, page) = plot(&source, "kind: predictions\nmodels: m");
    assert_reaches(&figure.curves()[0], [0.0, 5.5], CLOSE);
    assert_reaches(&figure.curves()[0], [4.0, 13.5], CLOSE);
    assert!(page.contains("Fixed effects are at their mean"), "{page}");
    let curves = plot(&source, "models: m\ncolor: g").0.curves();
    assert_reaches(&curves[0], [2.0, 5.0], CLOSE);
    assert_reaches(&curves[1], [4.0, 18.0], CLOSE);
}

#[test]
fn a_logits_band_follows_the_link_all_along() {
    let source = WORKERS.to_owned() + &model("m", "I(union == \"yes\") ~ wage\nmethod: logit");
    let band = plot(&source, "kind: predictions\nmodels: m").0.bands().remove(0);
    for end in [[1.0, 0.07387], [1.0, 0.14909], [44.5, 0.40371], [44.5, 0.91378]] {
        assert_reaches(&band, end, [0.05, 0.002]);
    }
}

#[test]
fn many_whole_numbers_are_coloured_by_quartile() {
    assert!(plot(WORKERS, "x: education\ny: wage\ncolor: age").0.texts().contains(&"18 to 28"));
}

#[test]
fn a_partial_plot_may_name_its_regressand_and_nothing_else() {
    let source = WORKERS.to_owned() + &model("m", "wage ~ age + education");
    let keys = "kind: partial\nmodels: m\nx: age";
    assert_eq!(plot(&source, &format!("{keys}\ny: wage")).1, plot(&source, keys).1);
    refusal(&source, &format!("{keys}\ny: education")).says("residuals of `wage`");
}
