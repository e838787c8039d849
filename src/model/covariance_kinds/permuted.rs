//! Tests and intervals from a treatment's estimates under its other assignments.

use crate::diagnostic::Result;
use crate::estimate::{Covariance, Draw, NullDistribution, Reference, TIE, Ties, Wald, dot, rejects};
use crate::expr::Inference;
use crate::model::uncertainty::{Extent, Uncertainty, by_inversion, too_few_for};
use crate::syntax::Expr;

#[derive(Debug)]
pub struct Permuted {
    /// The sandwich, which speaks alone for whatever involves another coefficient.
    pub covariance: Covariance,
    /// The coefficients of the terms that read the treatment, and their estimates.
    pub columns: Vec<usize>,
    pub observed: Vec<f64>,
    /// Theirs under each assignment, the actual one included.
    pub estimates: Vec<Vec<f64>>,
    /// For one coefficient of least squares: how far each of those rises with the treatment's true effect. Else empty.
    pub slopes: Vec<f64>,
    pub extent: Extent,
    /// That all the assignments could give.
    pub smallest_p: f64,
    pub treatment: Expr,
}

impl Permuted {
    /// The entries for the treatment's coefficients, if it has no others.
    fn own_part(&self, gradient: &[f64]) -> Option<Vec<f64>> {
        let own: Vec<f64> = self.columns.iter().map(|&column| gradient[column]).collect();
        let used = |entries: &[f64]| entries.iter().filter(|entry| **entry != 0.0).count();
        (used(&own) > 0 && used(&own) == used(gradient)).then_some(own)
    }

    /// With slopes, each null is a constant effect, which is taken out of the outcomes. Without them, the distribution
    /// under no effect serves for every null.
    fn distribution(&self, own: &[f64], se: f64) -> NullDistribution {
        let observed = dot(own, &self.observed);
        let draw = |(index, estimates): (usize, &Vec<f64>)| {
            let slope = self.slopes.get(index).copied().unwrap_or(0.0);
            Draw { shift: (dot(own, estimates) - slope * observed) / se, slope, variance: [1.0, 0.0, 0.0] }
        };
        NullDistribution { draws: self.estimates.iter().enumerate().map(draw).collect(), ties: Ties::Counted }
    }
}

impl Uncertainty for Permuted {
    fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: f64) -> Inference {
        match self.own_part(gradient) {
            Some(own) => by_inversion(&self.distribution(&own, se), value, se, level),
            None => self.covariance.infer(value, gradient, se, level),
        }
    }

    /// Several restrictions are weighed by the estimates' mean squares and products, which no assignment changes.
    fn joint_test(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        let wald = self.covariance.wald(values, gradients)?;
        let Some(own) = gradients.iter().map(|gradient| self.own_part(gradient)).collect::<Option<Vec<_>>>() else {
            return Some(wald);
        };
        if wald.restrictions == 1 {
            let se = self.covariance.variance(&gradients[0]).ok()?.sqrt();
            return Some(Wald { p: self.distribution(&own[0], se).p_value(values[0] / se), ..wald });
        }
        let count = self.estimates.len() as f64;
        let moment = |a: usize, b: usize| self.estimates.iter().map(|it| it[a] * it[b]).sum::<f64>() / count;
        let moments = Covariance::from_entries(self.columns.len(), Reference::Normal, moment);
        let (observed, mut extreme) = (moments.wald(values, &own)?.statistic, 0_usize);
        for estimates in &self.estimates {
            let values: Vec<f64> = own.iter().map(|gradient| dot(gradient, estimates)).collect();
            extreme += usize::from(moments.wald(&values, &own)?.statistic >= observed - TIE * (1.0 + observed));
        }
        Some(Wald { p: extreme.max(1) as f64 / count, ..wald })
    }

    fn require_level(&self, level: f64) -> Result<()> {
        let (treatment, count) = (&self.treatment, self.extent.count);
        let by_draws = 1.0 / self.estimates.len() as f64;
        let error = if !rejects(self.smallest_p, level) {
            too_few_for(&format!("the possible assignments of `{treatment}`"), self.smallest_p, level)
                .hint("no randomisation test of this design can reject at that level; set a lower `level`")
        } else if !rejects(by_draws, level) {
            too_few_for(&format!("{count} permutations"), by_draws, level).hint("raise `reps`")
        } else {
            return Ok(());
        };
        Err(error.at(treatment.span))
    }

    fn extent(&self) -> Extent {
        self.extent
    }
}
