//! An estimator and a kind of standard errors that the crate does not know, to show what either may be.

use std::fmt;
use std::sync::Arc;

use repgen::control::Control;
use repgen::diagnostic::{Code, Span};
use repgen::estimate::{Covariance, Failure, MeatOf, Problem, Reference, Source};
use repgen::expr::{Estimate, Fitted, Inference, Measure, parameters_of};
use repgen::frame::{Column, Frame, Variable};
use repgen::model::{
    Computed, CovarianceKind, CovarianceLabels, Estimation, Estimator, Fit, Formula, Model, OutcomeRange, Spec,
    Uncertainty,
};
use repgen::syntax::{Expr, parse};
use repgen::words::Words;

/// The outcome's `mean` and `largest` value. It has no coefficients and no predictions.
#[derive(Debug)]
struct Extent;

#[derive(Debug)]
struct ExtentFit([f64; 2], [Arc<str>; 2]);

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("extent")
    }
}

impl Estimator for Extent {
    fn label(&self, _: &Words, _: bool) -> String {
        self.to_string()
    }

    fn note(&self, _: &Words, _: bool) -> Option<String> {
        None
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }

    fn fit(&self, problem: &Problem, _: &Control) -> Result<Box<dyn Fit>, Failure> {
        let values = problem.outcome.iter().copied();
        let estimates = [values.clone().sum::<f64>() / problem.rows() as f64, values.fold(f64::MIN, f64::max)];
        Ok(Box::new(ExtentFit(estimates, ["mean".into(), "largest".into()])))
    }
}

impl Fit for ExtentFit {
    fn estimates(&self) -> &[f64] {
        &self.0
    }

    fn named_parameters(&self) -> &[Arc<str>] {
        &self.1
    }

    fn residual_df(&self) -> usize {
        3
    }

    fn covariance(&self, _: &Problem, _: &MeatOf, _: &Control) -> Result<Covariance, Failure> {
        Err(Code::NoStandardError.error("`extent` has no sandwich").into())
    }
}

/// Leaves out each row in turn. An interval spans the replicates.
#[derive(Debug)]
struct LeaveOneOut;

#[derive(Debug)]
struct Replicates(Vec<Vec<f64>>, Covariance);

impl fmt::Display for LeaveOneOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("leave_one_out")
    }
}

impl CovarianceKind for LeaveOneOut {
    fn compute(&self, Estimation { estimator, fit, problem, control, .. }: &Estimation) -> Computed {
        let mut shifts: Vec<Vec<f64>> = Vec::new();
        for row in 0..problem.rows() {
            let outcome = [&problem.outcome[..row], &problem.outcome[row + 1..]].concat();
            let again = estimator.fit(&Problem::new(&outcome, vec![Source::Ones]), control)?;
            shifts.push(again.estimates().iter().zip(fit.estimates()).map(|(new, old)| new - old).collect());
        }
        let factor = 1.0 - 1.0 / problem.rows() as f64;
        let entry = |a: usize, b: usize| factor * shifts.iter().map(|shift| shift[a] * shift[b]).sum::<f64>();
        let covariance = Covariance::from_entries(fit.estimates().len(), Reference::Normal, entry);
        Ok(Box::new(Replicates(shifts, covariance)))
    }

    fn describe(&self, _: &Words, _: &CovarianceLabels) -> String {
        self.to_string()
    }
}

impl Uncertainty for Replicates {
    fn covariance(&self) -> &Covariance {
        &self.1
    }

    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: f64) -> Inference {
        let values = self.0.iter().map(|shift| value + shift.iter().zip(gradient).map(|(a, b)| a * b).sum::<f64>());
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        Inference { low, high, ..self.1.infer(value, gradient, se, level) }
    }
}

fn fit(change: impl FnOnce(&mut Spec)) -> repgen::diagnostic::Result<Arc<Model>> {
    let mut frame = Frame::new("d", 4);
    frame.insert(Variable::new("y", Column::from_numbers(vec![1.0, 2.0, 3.0, 10.0])));
    let mut spec = Spec::new(Formula::additive(Expr::name("y"), []));
    change(&mut spec);
    Model::fit("m", spec, Arc::new(frame), &Control::default())
}

fn parameter(model: &Arc<Model>, name: &str) -> Estimate {
    model.estimate(parameters_of(&**model, &parse(name, Span::NOWHERE).unwrap())[0]).unwrap()
}

#[track_caller]
fn assert_inference(estimate: &Estimate, expected: [f64; 4]) {
    let Inference { se, low, high, .. } = estimate.inference().unwrap();
    crate::estimation::sample::assert_close(&[estimate.value, se * se, low, high], &expected, 1e-12);
}

#[test]
fn a_fit_may_have_named_parameters_and_nothing_else() {
    let model = fit(|spec| (spec.estimator, spec.errors) = (Arc::new(Extent), Arc::new(LeaveOneOut))).unwrap();
    // Without each row, the mean is 5, 14/3, 13/3 and 2, and the largest is 10, 10, 10 and 3.
    assert_inference(
        &(&parameter(&model, "largest") - &parameter(&model, "mean")),
        [6.0, 239.0 / 12.0, 1.0, 17.0 / 3.0],
    );
    assert_eq!((model.coefficients().len(), model.parameter_count()), (0, 2));
    assert_eq!([Measure::Nobs, Measure::R2].map(|measure| model.measure(measure)), [Some(4.0), None]);
    assert_eq!(model.fitted().unwrap_err().code, Code::Prediction);
    assert_eq!(fit(|spec| spec.estimator = Arc::new(Extent)).unwrap_err().code, Code::NoStandardError);
}

#[test]
fn replicates_give_least_squares_an_interval_that_is_not_symmetric() {
    let model = fit(|spec| spec.errors = Arc::new(LeaveOneOut)).unwrap();
    assert_inference(&parameter(&model, "intercept"), [4.0, 50.0 / 12.0, 2.0, 5.0]);
}
