//! What expressions come to.

use repgen::expr::Groups;
use repgen::frame::{Cell, Column};

use super::{ROWS, assert_values, evaluate, expr, frame, spelled, with_env};

const PANEL: &str = "firm,year,x\nb,2002,20\na,2001,1\na,2004,4\nb,2001,10\na,2002,2\nNA,2002,7\nb,2003,NA";

#[test]
fn values_and_spellings_agree_with_r() {
    for line in include_str!("../../fixtures/expressions/answers.tsv").lines() {
        let [text, values, levels] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!(expr(text).to_string(), text);
        let column = evaluate(ROWS, text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(column.len(), values.split('|').count(), "{text}");
        for (row, expected) in values.split('|').enumerate() {
            match (column.cell(row), expected.parse::<f64>()) {
                (Cell::Number(found), Ok(expected)) => {
                    assert!((found - expected).abs() <= 1e-12 * expected.abs(), "{text}: {found} for {expected}");
                }
                (found, _) => assert_eq!(found.to_string(), expected, "{text}"),
            }
        }
        if let (Column::Factor(factor), false) = (&column, levels.is_empty()) {
            assert_eq!(factor.levels.iter().map(Cell::to_string).collect::<Vec<_>>().join("|"), levels, "{text}");
        }
    }
}

#[test]
fn lags_respect_gaps_and_groups_in_any_row_order() {
    assert_values(
        PANEL,
        &[
            ("lag(x, time = year, by = firm)", "10 NA NA NA 1 NA 20"),
            ("lag(x, 2, time = year, by = firm)", "NA NA 2 NA NA NA 10"),
            ("lead(x, time = year, by = firm)", "NA 2 NA 20 NA NA NA"),
            ("diff(x, time = year, by = firm)", "10 NA NA NA 1 NA NA"),
            ("lag(firm)", "NA b a a b a NA"),
        ],
    );
    let months = "end,week,x\n2020-01-31,2020-01-06,1\n2020-02-29,2020-01-13,2\n2020-04-30,2020-01-27,3";
    assert_values(months, &[("lag(x, time = end)", "NA 1 NA"), ("lag(x, time = week)", "NA 1 NA")]);
    assert_values(
        months,
        &[("end >= \"2020-02-29\"", "FALSE TRUE TRUE"), ("quarter(end) + year(end)", "2021 2021 2022")],
    );
}

#[test]
fn by_gives_each_row_the_value_of_its_group() {
    assert_values(
        PANEL,
        &[
            ("sum(x, by = firm)", "30 7 7 30 7 NA 30"),
            ("count(by = c(firm, year > 2001))", "2 1 2 1 2 NA 2"),
            ("count(x, by = firm)", "2 3 3 2 3 NA 2"),
            ("x - mean(x[year == 2001], by = firm)", "10 0 3 0 1 NA NA"),
            ("row(by = firm)", "1 1 2 2 3 NA 3"),
            ("first(firm, by = year)", "b a a a b b b"),
            ("n_distinct(firm) + count(x > 5)", "5"),
        ],
    );
}

#[test]
fn aggregates_have_one_value_for_each_group() {
    let panel = frame(PANEL);
    let groups = Groups::of(&[panel.get("firm").unwrap().column().unwrap()], panel.row_count());
    let per_group = |text| with_env(&panel, |env| env.per_group(&expr(text), &groups));
    assert_eq!(spelled(&per_group("max(x - min(x)) / count()").unwrap()), "1 3.33333333333333 0");
    assert_eq!(spelled(&per_group("x[year == 2002] - x[year == 2001]").unwrap()), "1 10 NA");
    assert!(per_group("x").unwrap_err().message.contains("more than one value"));
}

#[test]
fn cases_fill_in_order() {
    assert_values(
        PANEL,
        &[
            ("case_when(x > 5 ~ \"high\", x > 1 ~ \"mid\", TRUE ~ \"low\")", "high low mid high mid high low"),
            ("coalesce(x, year, 0)", "20 1 4 10 2 7 2003"),
            ("between(x, 2, 7)", "FALSE FALSE TRUE FALSE TRUE TRUE NA"),
            ("paste(firm, year)[6]", "NA"),
            ("X[1] + YEAR[1]", "2022"),
        ],
    );
}

#[test]
fn rounding_error_is_zero_but_a_small_number_is_not() {
    let cases = [
        ("0.1 + 0.2 - 0.3", "0"),
        ("mean(y/7 - mean(y/7))", "0"),
        ("mean(w * 1e-20) * 7", "1.05e-19"),
        ("1e15 + 1 - 1e15", "1"),
        ("0.1 + 0.2 == 0.3", "FALSE"),
    ];
    assert_values(ROWS, &cases);
    let claim = |text| with_env(&frame(ROWS), |env| env.for_claims().evaluate(&expr(text)).unwrap().as_number());
    assert_eq!(claim("0.1 + 0.2 == 0.3 & all(sqrt(w)^2 == w)"), Some(1.0));
    assert_eq!(claim("1e-20 == 2e-20 | 1.000001 == 1 | 1e9 == 1e9 + 1"), Some(0.0));
}

#[test]
fn a_thousand_terms_add_up() {
    let sum = || spelled(&evaluate(ROWS, &format!("sum({})", ["w"; 1000].join(" + "))).unwrap());
    let thread = std::thread::Builder::new().stack_size(32 << 20).spawn(sum).unwrap();
    assert_eq!(thread.join().unwrap(), "10500");
}
