//! A frozen expression gives any one row the value that it had among all the rows.

use repgen::frame::{Column, Frame, Variable};

use super::{ROWS, expr, frame, spelled, with_env};

#[test]
fn a_row_alone_keeps_its_value() {
    let whole = frame(ROWS);
    for text in [
        "I(X - mean(x))^2 * pi",
        "scale(log(w)) - x[1]",
        "poly(w, 3)",
        "poly(w, 2, raw = TRUE)",
        "cut(x, 3)",
        "cut(y, quantile(y), include.lowest = TRUE)",
        "factor(g, labels = c(\"A\", \"B\", \"C\"))",
        "relevel(factor(g), \"c\")",
        "g == \"c\" | w %in% 2:3",
    ] {
        let frozen = with_env(&whole, |env| env.freeze(&expr(text))).unwrap().expect(text);
        let expected = with_env(&whole, |env| env.columns(&expr(text))).unwrap();
        for row in 0..whole.row_count() {
            let mut alone = Frame::new("alone", 1);
            for variable in whole.variables() {
                let cell = variable.column().unwrap().cell(row);
                alone.insert(Variable::new(variable.name.clone(), Column::from_cells(&[cell])));
            }
            let found =
                with_env(&alone, |env| env.columns(&frozen)).unwrap_or_else(|error| panic!("{text}: {error:?}"));
            let expected: Vec<String> = expected.iter().map(|column| column.cell(row).to_string()).collect();
            assert_eq!(found.iter().map(spelled).collect::<Vec<_>>(), expected, "{text} as {frozen}");
        }
    }
}

#[test]
fn what_depends_on_other_rows_cannot_be_frozen() {
    for text in ["lag(x)", "x - mean(x, by = g)", "cumsum(w)", "row()", "x + mean(normal())", "scale(x, by = g)"] {
        assert_eq!(with_env(&frame(ROWS), |env| env.freeze(&expr(text))), Ok(None), "{text}");
    }
}
