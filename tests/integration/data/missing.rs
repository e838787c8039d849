//! Words and codes for missing values.

use super::{last_table, reading, showing, typed, value};

/// `x` runs through `usual` for 40 rows, and then through `odd`.
fn file(usual: &[f64], odd: &[f64]) -> String {
    let values = usual.iter().cycle().take(40).chain(odd);
    format!("id,x\n{}", values.zip(60..).map(|(x, id)| format!("{id},{x}\n")).collect::<String>())
}

const INCOMES: &[f64] = &[0.0, 12_000.0, 48_500.0, 250_000.0];
const AGES: &[f64] = &[18.0, 35.0, 64.0, 90.0];

#[test]
fn a_code_far_from_the_rest_is_named_and_both_hints_work() {
    let cases: [(&[f64], &[f64], &str); 11] = [
        (INCOMES, &[1e9, 1e9], "1000000000"),
        (INCOMES, &[2_147_483_647.0], "2147483647"),
        (INCOMES, &[999_999_999.0], "999999999"),
        (INCOMES, &[999_998.0, 999_999.0], "999998, 999999"),
        (INCOMES, &[-99.0], "-99"),
        (INCOMES, &[-9.0, -1.0, -9.0], "-9, -1"),
        (AGES, &[9998.0], "9998"),
        (AGES, &[-99.0, 999.0], "-99, 999"),
        (&[0.0, 8.0, 12.0, 20.0], &[98.0, 99.0], "98, 99"),
        (&[-12.5, 3.0, 31.0, 8.0], &[-999.9], "-999.9"),
        (&[1.0, 2.0, 3.0, 4.0, 5.0], &[9.0, 9.0], "9"),
    ];
    for (usual, odd, codes) in cases {
        let (text, key) = (file(usual, odd), |key| format!("variables: {{ x: {{ {key}: [{codes}] }} }}"));
        let errors = reading("d.csv", &text, "subset: x != 0").errors().says("line 42 of d.csv");
        errors.says(&format!("`{}`", key("missing"))).says(&format!("`{}`", key("valid")));
        // An id of 98 or 99 is no code.
        assert_eq!(value("d.csv", &text, &key("missing"), "sum(is.na(x)) + 100 * sum(is.na(id))"), odd.len() as f64);
        assert_eq!(value("d.csv", &text, &key("valid"), "sum(is.na(x))"), 0.0);
    }
}

#[test]
fn values_that_only_resemble_codes_are_data() {
    let cases: [(&[f64], &[f64]); 8] = [
        (&[5e6, 2e7, 4e7], &[1e8, 1e9]),
        (AGES, &[99.0, 99.0]),
        (&[80.0, 82.0, 85.0], &[99.0, 99.0]),
        (&[19.0, 29.0], &[99.0, 99.0]),
        (&[-150.0, 20.0, 300.0], &[-99.0, 999.0]),
        (&[-3.0, -2.0, -1.0, 0.0, 1.0, 2.0], &[-9.0, -8.0]),
        (&[1.0, 3.0], &[9.0, 9.0]),
        (&[-1.0, 1.0], &[0.0]),
    ];
    for (usual, odd) in cases {
        assert_eq!(value("d.csv", file(usual, odd), "", "length(x)"), 40.0 + odd.len() as f64, "{odd:?}");
    }
}

#[test]
fn a_variables_missing_holds_before_the_steps_and_under_a_new_name() {
    let keys = "steps:\n  - rename: { v1: age }\n  - derive: { months: 12 * age, z: y - 1 }\n\
                variables:\n  age: { missing: [999, refused] }\n  z: { missing: [0] }";
    let shown = last_table(&showing(&typed("d", "v1,y / 20,1 / 999,2 / refused,3 / 30,4", keys)));
    assert_eq!(shown, "age y months z / 20 1 240 NA / NA 2 NA 1 / NA 3 NA 2 / 30 4 360 3");
    let child = "```{data d}\nfrom: all\nsteps:\n  - aggregate: { by: [g], values: { n: sum(!is.na(x)) } }\nvariables:\n  x: { missing: [0] }\n```";
    assert_eq!(last_table(&showing(&(typed("all", "g,x / a,0 / a,4 / a,5", "") + child))), "g n / a 2");
}

#[test]
fn plain_words_for_missing_are_missing_among_numbers_only() {
    let text = "x,day,answer\n1,2020-01-31,yes\nn/a,N/A,null\nN/A,null,no\nnull,2020-02-29,n/a\n#DIV/0!,,no\n5,,no\n";
    assert_eq!(value("d.csv", text, "", "100 * sum(is.na(x)) + 10 * sum(is.na(day)) + sum(is.na(answer))"), 440.0);
    let shown = reading("d.csv", text, "").run(&["inspect", "d.csv"]).succeeds().stdout;
    assert!(shown.split_whitespace().collect::<Vec<_>>().join(" ").contains("x numbers 4 1 to 5"), "{shown}");
}

#[test]
fn a_spreadsheet_s_errors_are_missing_and_its_rounded_ids_are_refused() {
    let errors = "t,y\na,5\nb,Err:502\nc,#¡DIV/0!\nd,#BUSY!\ne,–3\nf,#NOM?\ng,4\n";
    assert_eq!(value("d.csv", errors, "", "sum(y) + 100 * sum(is.na(y))"), 406.0);
    let rounded = "tweet_id,gdp\n1.23457E+17,1.23457E+12\n1.23457E+17,2.00000E+12\n";
    reading("d.csv", rounded, "subset: tweet_id > 0").errors().says("has lost its last digits");
    assert_eq!(value("d.csv", rounded, "", "max(gdp)"), 2e12);
}

#[test]
fn a_number_with_both_marks_proves_them() {
    for text in
        ["x,y\n\"2,891.57\",\"1,200\"\n8.43,3\n", "x;y\n2.891,57;1.200\n8,43;3\n", "x;y\n2 891,57;1 200\n8,43;3\n"]
    {
        assert_eq!(value("d.csv", text, "", "round(sum(x) + sum(y), 6)"), 4103.0, "{text}");
    }
    assert_eq!(value("d.csv", "x,y\n\"1,234,567\",1\n\"1,200\",2\n", "", "sum(x)"), 1_235_767.0);
}
