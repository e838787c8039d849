//! Says why an estimator failed, in the author's own terms.

use super::design::Design;
use super::formula::joined;
use super::plan::Plan;
use crate::diagnostic::{Code, Diagnostic};
use crate::estimate::Failure;

impl Plan {
    pub(super) fn explain(&self, failure: &Failure, design: &Design) -> Diagnostic {
        let (name, formula) = (&self.name, &self.spec.formula);
        let column = |index: usize| &design.layout.columns[index];
        let error = |message: String, hint: &str| Code::Estimation.error(message).hint(hint);
        let diagnostic = match failure {
            Failure::Cancelled => return Diagnostic::quiet(),
            Failure::Refused(diagnostic) => Diagnostic::clone(diagnostic),
            Failure::NoRows => Code::NoRows.error(format!("`{name}` has no rows left to estimate from")),
            Failure::OutOfRange => error(
                format!("`{name}` has values too large or too small to be squared"),
                "rescale the variables, or take their logs",
            ),
            Failure::Underidentified { column: index } => error(
                format!("the instruments do not identify the coefficient of `{}`", column(*index).name),
                "each endogenous regressor needs an instrument of its own, which the other regressors do not determine",
            )
            .at(design.layout.variables[column(*index).parts[0].regressor].expr.span),
            Failure::BeyondPrecision { column: index } => error(
                format!("`{}` is too nearly collinear with the terms before it to be computed", column(*index).name),
                "for powers of a variable far from zero, centre it, as in `I((year - 2000)^5)`, or use `poly(year, 5)`",
            ),
            Failure::Separated { columns, .. } => {
                let names = columns.iter().map(|&index| column(index)).filter(|column| column.term.is_some());
                let names = joined(names.map(|column| format!("`{}`", column.name)), ", ");
                let (by, hint) = match names.as_str() {
                    "" => (String::new(), "the regressand must vary"),
                    names => (
                        format!(" by {names}"),
                        "leave out the regressor that gives the outcome away, or use `method: ols`",
                    ),
                };
                let regressand = &formula.regressand;
                error(
                    format!("complete separation: `{regressand}` is predicted perfectly{by}, so no estimate is finite"),
                    hint,
                )
            }
            Failure::AbsorptionDiverged => error(
                format!("absorbing the fixed effects of `{name}` did not converge"),
                "their groups may be barely connected, or the weights very unequal; try making the smallest a `factor()`",
            ),
            Failure::LikelihoodDiverged => error(
                format!("the {} fit of `{name}` did not converge", self.spec.estimator),
                "look for extreme values, and for regressors that nearly give the outcome away",
            ),
            Failure::NoDegreesOfFreedom => error(
                format!("`{name}` has no more rows than parameters, so it has no standard errors"),
                "use fewer terms or more rows",
            ),
            Failure::InResamples { failed, count, first } => {
                let first = self.explain(first, design);
                let message =
                    format!("`{name}` cannot be fitted to {failed} of its {count} resamples: {}", first.message);
                let hint = "the others are no fair sample, so they give no answer; simplify the model, or change `se`";
                Diagnostic { message, ..first }.hint(hint)
            }
            Failure::OneCluster => self.one_cluster(design),
            Failure::TooManyLevelsForLeverage { limit } => error(
                format!("`se: {}` needs leverages, and `{name}` absorbs too many groups for that", self.spec.errors),
                &format!(
                    "the fixed effects besides the largest may have {limit} levels in all; use `hc1` or `cluster(…)`"
                ),
            ),
        };
        diagnostic.at(formula.regressand.span)
    }

    fn one_cluster(&self, design: &Design) -> Diagnostic {
        let error = Code::Estimation
            .error(format!("the sample of `{}` has only one cluster", self.name))
            .hint("clustered errors need two or more, and are reliable only with dozens");
        let lone = self.spec.errors.clusters().iter().zip(&design.cluster_counts).find(|(_, count)| **count < 2);
        lone.into_iter().fold(error, |error, (way, _)| error.at(way.variables[0].span))
    }
}
