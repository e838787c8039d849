//! Densities, bars, boxes, intervals, autocorrelations and coefficients along x, against R.

use super::drawing::{assert_reaches, height_at};
use super::{WORKERS, answer, data, model, plot, project, refusal};

const JUICE: &str = "```{data juice}\nfile: FrozenJuice.csv\n```\n";

#[test]
fn densities_are_those_of_r() {
    let (figure, page) = plot(WORKERS, "kind: density\nx: wage\ncolor: gender");
    for (curve, name) in figure.curves().iter().zip(["density_female", "density_male"]) {
        for (x, y) in [1.0, 4.0, 5.0, 8.0, 12.0, 20.0].into_iter().zip(answer(name)) {
            assert!((height_at(curve, x) - y).abs() < 4e-4, "{name} at {x}: {} is not {y}", height_at(curve, x));
        }
    }
    assert_eq!(figure.curves().len(), 2);
    assert!(page.contains("The kernel is Gaussian"), "{page}");
    assert!(figure.alt().contains("among 245 workers"), "{}", figure.alt());
}

#[test]
fn an_outlier_costs_a_density_no_detail() {
    let keys = "kind: density\nx: x\nbandwidth: 1\nxlim: [-3, 3]";
    let curve = &plot(&data("x 0 0 0 1000000"), keys).0.curves()[0];
    assert!((height_at(curve, 1.0) - 0.75 * 0.2419707).abs() < 1e-3);
    refusal(&data("x 1 1"), "kind: density\nx: x").says("needs two different values");
}

#[test]
fn bars_are_means_with_t_intervals() {
    for y in ["wage", "mean(wage)"] {
        let (figure, page) = plot(WORKERS, &format!("kind: bar\nx: gender\ny: {y}"));
        for (index, name) in ["mean_female", "mean_male"].into_iter().enumerate() {
            let (bar, whisker) = (&figure.bars()[index], &figure.lines()[index]);
            for (drawn, wanted) in [bar[1][1], whisker[0][1], whisker[1][1]].into_iter().zip(answer(name)) {
                assert!((drawn - wanted).abs() < 0.01, "{drawn} is not {wanted}");
            }
        }
        assert!(figure.texts().contains(&"mean hourly wage (dollars)") && page.contains("95% confidence"));
    }
    refusal(WORKERS, "kind: bar\nx: gender\ny: max(wage)").says("one value for all the bars");
}

#[test]
fn bars_show_other_statistics_and_lie_flat() {
    let table = data("g,y a,1 a,2 a,9 b,-4 b,NA");
    for (keys, wanted) in [("", [3.0, 2.0]), ("y: y\nstat: median", [2.0, -4.0]), ("y: sum(y)", [12.0, -4.0])] {
        let bars = plot(&table, &format!("kind: bar\nx: g\n{keys}")).0.bars();
        assert_eq!(Vec::from_iter(bars.iter().map(|bar| bar[1][1].round())), wanted, "{keys}");
    }
    let bars = plot(&table, "kind: bar\nx: y\ny: g\nstat: sum").0.bars();
    assert_eq!(Vec::from_iter(bars.iter().map(|bar| bar[2][0].round())), [12.0, -4.0]);
}

#[test]
fn boxes_have_the_hinges_and_whiskers_of_r() {
    let (figure, _) = plot(WORKERS, "kind: box\nx: gender\ny: wage");
    let mut outliers = 0.0;
    for (index, name) in ["box_female", "box_male"].into_iter().enumerate() {
        let (corners, whiskers) = (&figure.bars()[index], &figure.lines()[2 * index..]);
        let drawn = [whiskers[0][0], corners[0], figure.curves()[index][0], corners[1], whiskers[1][1]];
        drawn.iter().zip(answer(name)).for_each(|(drawn, wanted)| assert!((drawn[1] - wanted).abs() < 0.03));
        outliers += answer(name)[5];
    }
    assert_eq!(figure.discs().len() as f64, outliers);
    // Hinges are not the quartiles of `quantile`, which would be 1.75 and 5.
    assert!(plot(&data("y 1 2 4 8"), "kind: box\ny: y").0.alt().contains("from 1.5 to 6"));
}

#[test]
fn intervals_are_whiskers_or_a_ribbon() {
    let table = data("t,b,lo,hi 3,2,1,4 1,0,NA,NA 2,1,0.5,2");
    let keys = "kind: intervals\nx: t\ny: b\nlow: lo\nhigh: hi";
    let (figure, _) = plot(&table, keys);
    assert_eq!((figure.discs().len(), figure.lines().len()), (3, 2));
    assert_reaches(&figure.lines()[1], [3.0, 4.0], [0.01; 2]);
    assert!(figure.alt().contains("0 at 1, 1 (0.5 to 2) at 2 and 2 (1 to 4) at 3"), "{}", figure.alt());
    assert_reaches(&plot(&table, &format!("{keys}\nribbon: true")).0.bands()[0], [2.0, 0.5], [0.01; 2]);
    refusal(&table, "kind: intervals\nx: t\ny: b\nlow: hi\nhigh: lo").says("is above `high`");
}

#[test]
fn autocorrelations_are_those_of_r() {
    let cases = [
        ("acf", "x: fdd"),
        ("pacf", "x: fdd\npartial: true\nlags: 13"),
        ("acf_gappy", "x: ifelse(row() %% 7 == 0, NA, fdd)\nlags: 13"),
    ];
    for (name, keys) in cases {
        let points = plot(JUICE, &format!("kind: acf\n{keys}")).0.discs();
        assert_eq!(points.len(), answer(name).len());
        for (lag, height) in answer(name).into_iter().enumerate() {
            assert_reaches(&points[lag..=lag], [lag as f64 + 1.0, height], [0.03, 5e-4]);
        }
    }
    // In time, the deviations are −1.5, −0.5, 0.5 and 1.5.
    let shuffled = plot(&data("t,x 3,3 1,1 4,4 2,2"), "kind: acf\nx: x\ntime: t").0.discs();
    assert_reaches(&shuffled, [1.0, 0.25], [0.01; 2]);
}

#[test]
fn lags_stand_along_x() {
    let before = JUICE.to_owned() + &model("m", "price ~ fdd + lag(fdd) + lag(fdd, 2)\nse: classical");
    let (figure, _) = plot(&before, "kind: coefficients\nmodels: m");
    for (lag, wanted) in answer("lags").chunks(3).enumerate() {
        assert_reaches(&figure.discs(), [lag as f64, wanted[0]], [0.01; 2]);
        wanted[1..].iter().for_each(|end| assert_reaches(&figure.lines()[lag], [lag as f64, *end], [0.01; 2]));
    }
    assert!(plot(&before, "kind: coefficients\nmodels: m\nx: none").0.texts().contains(&"lag(fdd, 2)"));
}

#[test]
fn numeric_levels_stand_along_x_with_the_reference_at_zero() {
    let firms = "```{data firms}\nfile: Grunfeld.csv\n```\n".to_owned();
    let before = firms + &model("m", "invest ~ value + factor(year)\nsubset: year < 1939");
    for keys in ["x: year", "keep: factor(year)"] {
        let (figure, page) = plot(&before, &format!("kind: coefficients\nmodels: m\n{keys}"));
        for (index, height) in [vec![0.0], answer("years")].concat().into_iter().enumerate() {
            assert_reaches(&figure.discs(), [1935.0 + index as f64, height], [0.01, 0.1]);
        }
        assert!(page.contains("compared with year = 1935"), "{page}");
    }
    project(&before, "kind: coefficients\nmodels: m\nx: value").errors().says("no two coefficients");
}

#[test]
fn bars_count_the_rows_left_out_once() {
    let (_, page) = plot(&data("g,y one,1 one,3 one,NA other,4 other,6 NA,2"), "kind: bar\nx: g\ny: y");
    assert_eq!(page.matches("left out").count(), 1, "{page}");
    assert!(page.contains("2 rows with a missing value of g or y are left out"), "{page}");
}
