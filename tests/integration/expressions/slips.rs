//! What is refused, and how it is explained.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use repgen::expr::{Random, function_names};

use super::{ROWS, assert_values, evaluate, expr, frame, with_env};

const PEOPLE: &str = "female,job,pay,born\n1,sales,0,1990-05-01\n0,office,2,1985-01-31\n1,office,-1,2001-12-24";

#[test]
fn slips_get_a_message_that_names_them() {
    for (text, said) in [
        ("femal + 1", "no column `femal`; did you mean `female`?"),
        ("job == \"ofice\"", "did you mean `office`?"),
        ("job %in% c(\"sales\", \"Office\")", "did you mean `office`?"),
        ("female == \"yes\"", "cannot be compared with text"),
        ("born > 1990", "year(born)"),
        ("born > \"1/2/1990\"", "is not a date"),
        ("job == sales", "text goes in quotes"),
        ("job * 2", "`job` is text"),
        ("pay == c(0, 2)", "%in%"),
        ("ifelse(female = 1, 1, 0)", "=="),
        ("ln(pay)", "log(x)"),
        ("maen(pay)", "did you mean `mean`?"),
        ("mean(pay, female)", "no place for this argument"),
        ("quantile(pay, 90)", "from 0 to 1"),
        ("pay[female]", "x[d == 1]"),
        ("lag(pay, time = female)", "in both row 1 and row 3"),
        ("normal(0, 1)", "no seed"),
        ("relevel(job, \"sale\")", "did you mean `sales`?"),
        ("1:1e12", "memory budget"),
    ] {
        let error = evaluate(PEOPLE, text).expect_err(text);
        assert!(format!("{} {}", error.message, error.hints.join(" ")).contains(said), "{text}: {error:?}");
    }
}

#[test]
fn invalid_numbers_never_turn_into_missing_or_false() {
    for text in ["mean(log(pay))", "max(1/pay)", "factor(sqrt(pay))", "cut(log(pay), 2)", "fixed(1/0)", "paste(0/0)"] {
        assert!(evaluate(PEOPLE, text).expect_err(text).message.contains("infinite or undefined"), "{text}");
    }
    for text in ["log(pay) > 0", "!(1/pay < 1)", "sqrt(pay) %in% 0", "ifelse(sqrt(pay) > 1, TRUE, FALSE)"] {
        let error = with_env(&frame(PEOPLE), |env| env.rows_where(&expr(text))).expect_err(text);
        assert!(error.message.contains("infinite or undefined in"), "{text}");
    }
    assert_values(
        PEOPLE,
        &[
            ("is.na(log(pay))", "FALSE FALSE FALSE"),
            ("pay > 0 & log(pay) > 0", "FALSE TRUE FALSE"),
            ("ifelse(pay > 0, log2(pay), NA)", "NA 1 NA"),
            ("log(abs(pay)) > -Inf", "FALSE TRUE TRUE"),
        ],
    );
}

const ARGUMENTS: &[&str] = &[
    "x",
    "w",
    "g",
    "flag",
    "NA",
    "0",
    "-1",
    "2",
    "0.5",
    "1e300",
    "1/0",
    "0/0",
    "\"a\"",
    "c()",
    "c(1, 2)",
    "x[w > 9]",
    "g[w > 9]",
    "as.Date(\"2020-01-01\")",
    "by = g",
    "by = 1",
    "by = c()",
    "time = w",
    "TRUE",
    "x > 0 ~ g",
    "x[flag]",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 150, ..Default::default() })]

    #[test]
    fn no_call_panics(arguments in prop::collection::vec(prop::sample::select(ARGUMENTS), 0..4), rows in 0..3usize) {
        let whole = frame(ROWS);
        let frame = if rows == 2 { whole } else { whole.take((0..rows as u32).collect()) };
        let operators = ["+", "==", "<", "%in%", "&", ":", "^", "%%"].map(|op| format!("({})", arguments.join(&format!(") {op} ("))));
        let operations = operators.into_iter().filter(|text| arguments.len() == 2 && !text.contains(" = "));
        for text in function_names().map(|name| format!("{name}({})", arguments.join(", "))).chain(operations) {
            let (call, random) = (expr(&text), Random::new(1, 1, 1));
            with_env(&frame, |env| {
                if let Ok(column) = env.with_random(&random).column(&call) {
                    assert_eq!(column.len(), frame.row_count(), "{text}");
                }
                let _ = (env.evaluate(&call), env.freeze(&call), env.columns(&call));
            });
        }
    }
}
