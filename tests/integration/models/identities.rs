//! Identities of least squares, on seeded random data and through formulas.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use repgen::control::Control;
use repgen::diagnostic::{Result, Span};
use repgen::expr::parameters_of;
use repgen::frame::{Column, Frame, Variable};
use repgen::model::{Formula, Model, Spec};
use repgen::syntax;

use super::{compute, estimate, on_file, regress};
use crate::harness::assert_close;

/// y, x, z and a weight. The groups `f` and `g` go with each row's first place.
type Row = (usize, [f64; 4]);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let row = [-5.0..5.0, -5.0..5.0, -5.0..5.0, 0.5..3.0];
    prop::collection::vec(row, 24..40).prop_map(|rows| rows.into_iter().enumerate().collect())
}

fn try_fit(formula: &str, rows: &[Row]) -> Result<Arc<Model>> {
    let mut frame = Frame::new("d", rows.len());
    for (place, name) in ["y", "x", "z", "w", "f", "g"].into_iter().enumerate() {
        let value =
            |(number, values): &Row| values.get(place).copied().unwrap_or_else(|| (number % (place - 1)) as f64);
        frame.insert(Variable::new(name, Column::from_numbers(rows.iter().map(value).collect())));
    }
    let formula = Formula::new(&syntax::parse(formula, Span::NOWHERE)?, &frame, &Control::default())?;
    let spec = Spec { weights: Some(syntax::Expr::name("w")), ..Spec::new(formula) };
    Model::fit("m", spec, Arc::new(frame), &Control::default())
}

fn fit(formula: &str, rows: &[Row]) -> Arc<Model> {
    try_fit(formula, rows).unwrap()
}

/// A coefficient and its standard error.
fn inferred(model: &Arc<Model>, term: &str) -> [f64; 2] {
    let estimate = model.estimate(parameters_of(&**model, &syntax::parse(term, Span::NOWHERE).unwrap())[0]).unwrap();
    [estimate.value, estimate.se().unwrap()]
}

fn agree(first: [f64; 2], second: [f64; 2]) -> bool {
    first.iter().zip(second).all(|(a, b)| (a - b).abs() < 1e-8 * first[1])
}

fn right_side() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["x", "z", "factor(f)", "I(x > 0)", "poly(z, 2)", "0", "1", ".", "offset(z)"]);
    leaf.prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        let operator = prop::sample::select(vec!["+", "+", "-", "*", ":", "/", "%in%", "^", "|", "~"]);
        (inner.clone(), operator, inner).prop_map(|(left, operator, right)| format!("({left}) {operator} {right}"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn residuals_are_orthogonal_to_every_column(rows in rows()) {
        let model = fit("y ~ x * factor(f) + poly(z, 2)", &rows);
        let (residuals, weights) = (model.sample_residuals(), model.sample_weights().unwrap());
        for place in 0..model.coefficients().len() {
            let column = model.design_column(place);
            let sum: f64 = (0..rows.len()).map(|row| column.numbers().unwrap()[row] * weights[row] * residuals[row]).sum();
            prop_assert!(sum.abs() < 1e-9);
        }
    }

    #[test]
    fn predictions_at_the_sample_are_its_fitted_values(rows in rows()) {
        let model = fit("y ~ scale(x):factor(f) + poly(z, 2) + I(z > 0) + offset(x - mean(x))", &rows);
        let predictions = model.predict_link(model.sample_frame()).unwrap();
        prop_assert!(predictions.iter().zip(model.sample_fitted().iter()).all(|(a, b)| (a.value - b).abs() < 1e-9));
    }

    #[test]
    fn absorbed_effects_equal_dummies(rows in rows()) {
        for (absorbed, dummies) in [("f + g", "factor(f) + factor(g)"), ("f^g", "factor(f) * factor(g)")] {
            let (absorbed, dummies) = (fit(&format!("y ~ x | {absorbed}"), &rows), fit(&format!("y ~ x + {dummies}"), &rows));
            prop_assert!(agree(inferred(&absorbed, "x"), inferred(&dummies, "x")));
            let at = absorbed.predict_link(absorbed.sample_frame()).unwrap();
            prop_assert!(!at[0].is_estimable() && (&at[0] - &at[1]).is_estimable());
        }
    }

    #[test]
    fn rescaling_a_variable_rescales_its_coefficient_alone(rows in rows(), power in -9..9) {
        let scale = 10f64.powi(power);
        let scaled = fit(&format!("y ~ I(x * {scale}) + z + I(x - z)"), &rows);
        let back = inferred(&scaled, &format!("I(x * {scale})")).map(|value| value * scale);
        prop_assert!(agree(inferred(&fit("y ~ x + z", &rows), "x"), back));
        prop_assert!(scaled.dropped(3).is_some());
    }

    #[test]
    fn row_order_changes_nothing((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        let slope = |rows| inferred(&fit("y ~ scale(x) * factor(f) | g", rows), "scale(x)");
        prop_assert!(agree(slope(&rows), slope(&shuffled)));
    }

    #[test]
    fn any_formula_is_refused_or_spelled_as_the_same_model(rows in rows(), sides in prop::collection::vec(right_side(), 6)) {
        let accepted = sides.iter().filter_map(|side| try_fit(&format!("y ~ {side}"), &rows).ok());
        for model in accepted.chain([fit("y ~ 0 + (x + factor(f))^2 - x + offset(z)", &rows)]) {
            let again = fit(&model.spec.formula.to_string(), &rows);
            prop_assert_eq!(again.coefficients().len(), model.coefficients().len());
            prop_assert!(again.sample_fitted().iter().zip(model.sample_fitted().iter()).all(|(a, b)| (a - b).abs() < 1e-6));
        }
    }
}

#[test]
fn frisch_waugh_lovell_holds_through_residuals_in_a_formula() {
    let keys = "subset: !is.na(IQ)\nmodels:
  long: lwage ~ educ + IQ
  outcome: lwage ~ IQ
  regressor: educ ~ IQ
  partial: residuals(outcome) ~ residuals(regressor)";
    let results =
        on_file("card.csv", &(regress(keys) + &compute(&[("slope", "partial[residuals(regressor)]")]))).results();
    assert_close(&results["values"]["slope"]["value"], estimate(&results["models"]["long"], "educ"), 1e-10);
}
