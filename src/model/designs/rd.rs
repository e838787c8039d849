//! Regression discontinuity: the jump in an outcome where a running variable passes a cutoff.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic};
use crate::estimate::designs::discontinuity::{Discontinuity, Jump, Kernel, Noise, Unfit};
use crate::estimate::{Covariance, Failure, Reference};
use crate::expr::{Measure, digits};
use crate::frame::Cell;
use crate::model::fit::Findings;
use crate::model::research_design::{DesignFit, ResearchDesign, Study, Verdict};
use crate::syntax::{Expr, r};
use crate::words::{Phrase, Words, comparisons as phrase};

const TERMS: [(&str, &Phrase); 3] =
    [("jump", phrase::JUMP), ("corrected", phrase::CORRECTED), ("first_stage", phrase::JUMP_IN_TREATMENT)];
const SIDES: [&str; 2] = ["below", "at or above"];

#[derive(Clone, Debug)]
pub struct Rd {
    /// The running variable and, in a fuzzy design, the treatment.
    pub variables: Vec<Expr>,
    /// A number or a date.
    pub cutoff: Cell,
    pub kernel: Kernel,
    pub degree: usize,
    /// For the jump, and for its bias.
    pub bandwidths: Option<[f64; 2]>,
    pub noise: Noise,
}

#[derive(Debug)]
pub struct RdFindings {
    pub settings: Rd,
    pub jump: Jump,
    /// Whether the treatment is 0 or 1, and not a dose.
    pub is_binary: bool,
}

impl Rd {
    pub const KERNELS: [(&str, Kernel); 3] =
        [("triangular", Kernel::Triangular), ("uniform", Kernel::Uniform), ("epanechnikov", Kernel::Epanechnikov)];

    pub fn cutoff_value(&self) -> f64 {
        self.cutoff.number().unwrap_or_default()
    }

    fn refusal(&self, message: String, hint: &str) -> Diagnostic {
        Code::Estimation.error(message).at(self.variables[0].span).hint(hint)
    }

    fn explain(&self, unfit: Unfit) -> Diagnostic {
        let running = &self.variables[0];
        match unfit {
            Unfit::TooFewValues { is_above, degree, bandwidth } => self.refusal(
                format!(
                    "`{running}` has too few distinct values {} the cutoff, within {} of it, for a polynomial of degree \
                     {degree}",
                    SIDES[usize::from(is_above)],
                    digits::significant(bandwidth, 3)
                ),
                match self.bandwidths {
                    Some(_) => "give a wider `bandwidth`, or a lower `degree`; the correction needs one degree more",
                    None => "choosing a bandwidth needs three degrees more than `degree`; give a `bandwidth` yourself",
                },
            ),
            Unfit::OneCluster { is_above } => self.refusal(
                format!("the rows just {} the cutoff are all in one cluster", SIDES[usize::from(is_above)]),
                "give a wider `bandwidth`, or leave `se` out",
            ),
            Unfit::NoNoise => self.refusal(
                "the outcome has no noise near the cutoff, so neither a bandwidth nor an error can be estimated".into(),
                "it may be a function of the running variable, such as the treatment of a sharp design",
            ),
            Unfit::NoFirstStage => Code::Estimation
                .error(format!("`{}` does not jump at the cutoff", self.variables[1]))
                .at(self.variables[1].span)
                .hint("check `cutoff`; a sharp design needs no `treated`"),
        }
    }
}

impl fmt::Display for Rd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (running, kernel) = (&self.variables[0], Rd::KERNELS[self.kernel as usize].0);
        write!(f, "rd(running = {running}, cutoff = {}, kernel = {kernel}, degree = {}", self.cutoff, self.degree)?;
        self.variables.get(1).map_or(Ok(()), |treated| write!(f, ", treated = {treated}"))?;
        self.bandwidths.map_or(Ok(()), |[main, bias]| write!(f, ", bandwidth = c({main}, {bias})"))?;
        f.write_str(")")
    }
}

impl ResearchDesign for Rd {
    fn name(&self, words: &Words) -> String {
        words.get(if self.variables.len() > 1 { phrase::FUZZY } else { phrase::SHARP }).into()
    }

    fn summary(&self, words: &Words) -> String {
        let kernel = words.get([phrase::TRIANGULAR, phrase::UNIFORM, phrase::EPANECHNIKOV][self.kernel as usize]);
        words.fill(phrase::RD_NOTE, &[("cutoff", &self.cutoff), ("degree", &self.degree), ("kernel", &kernel)])
    }

    fn variables(&self) -> &[Expr] {
        &self.variables
    }

    fn examine(&self, study: &Study) -> Result<Verdict, Failure> {
        let (problem, cutoff) = (study.problem, self.cutoff_value());
        let columns = (0..self.variables.len()).map(|index| study.numbers(index, &self.variables[index]));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let (running, name) = (&columns[0], &self.variables[0]);
        let first = study.sample.rows().next().map(|row| study.columns[0].cell(row));
        if matches!(first, Some(Cell::Date(_))) != matches!(self.cutoff, Cell::Date(_)) {
            let message = format!("`{name}` and the cutoff must both be numbers, or both be dates");
            return Err(self.refusal(message, "a date is written as in `cutoff: 2020-03-16`").into());
        }
        let above = running.iter().filter(|value| **value >= cutoff).count();
        if above == 0 || above == running.len() {
            let message =
                format!("no row has `{name}` {} the cutoff of {}", SIDES[usize::from(above == 0)], self.cutoff);
            return Err(self.refusal(message, "give the cutoff in the units of the running variable").into());
        }
        let bytes = 8.0 * problem.rows() as f64 * (2 * problem.regressors.len() + 12) as f64;
        study.control.reserve(bytes, || "a regression discontinuity".into())?;
        let controls = study.controls();
        let design = Discontinuity {
            outcome: problem.outcome,
            running,
            cutoff,
            treated: columns.get(1).map(Vec::as_slice),
            controls: controls.iter().map(Vec::as_slice).collect(),
            weights: problem.weights,
            clusters: study.clusters.first().copied(),
            noise: self.noise,
            kernel: self.kernel,
            degree: self.degree,
            bandwidths: self.bandwidths,
        };
        let jump = design.estimate().map_err(|unfit| self.explain(unfit))?;
        if !jump.covariance.iter().flatten().chain(&jump.estimates).all(|value| value.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        let is_binary = design.treated.into_iter().flatten().all(|value| *value == 0.0 || *value == 1.0);
        Ok(Verdict::Fitted(Box::new(DesignFit {
            names: TERMS[..jump.estimates.len()].iter().map(|(name, _)| (*name).into()).collect(),
            estimates: jump.estimates.clone(),
            covariance: Covariance::from_entries(jump.estimates.len(), Reference::Normal, |a, b| jump.covariance[a][b]),
            residual_df: jump.near[0] + jump.near[1] - 2 * (self.degree + 1),
            findings: RdFindings { settings: self.clone(), jump, is_binary },
        })))
    }

    fn parameter_label(&self, name: &str, words: &Words) -> String {
        TERMS.iter().find(|term| term.0 == name).map_or(name, |term| words.get(term.1)).into()
    }
}

impl RdFindings {
    /// The p-value of the test that the running variable's density does not jump.
    pub fn density_p(&self) -> Option<f64> {
        self.jump.density.map(|test| Reference::Normal.p_value(test.statistic))
    }
}

impl Findings for RdFindings {
    fn notes(&self, words: &Words) -> Vec<String> {
        let [width, bias] = self.jump.bandwidths.map(|width| digits::significant(width, 3));
        let [below, above] = self.jump.near.map(digits::count);
        let values: [(&str, &dyn fmt::Display); 4] =
            [("width", &width), ("bias", &bias), ("below", &below), ("above", &above)];
        let density = self
            .density_p()
            .map(|p| words.fill(phrase::DENSITY_NOTE, &[("p", &format!("p {}", digits::p_relation(p)))]));
        [words.fill(phrase::BANDWIDTH_NOTE, &values)].into_iter().chain(density).collect()
    }

    fn in_r(&self) -> Result<(&'static str, Vec<String>), &'static str> {
        let settings = &self.settings;
        let errors = match settings.noise {
            _ if self.jump.clusters.is_some() => "cluster",
            Noise::Neighbours => "neighbours",
            Noise::Residuals => "hc0",
            Noise::CorrectedResiduals => "hc1",
        };
        let mut arguments = vec![
            format!("cutoff = {}", r::number(settings.cutoff_value())),
            format!("kernel = {}", r::text(Rd::KERNELS[settings.kernel as usize].0)),
            format!("degree = {}", settings.degree),
            format!("errors = {}", r::text(errors)),
        ];
        arguments.extend(settings.bandwidths.map(|widths| r::call("bandwidths = c", widths.map(r::number))));
        Ok(("discontinuity", arguments))
    }

    fn measure(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Bandwidth => Some(self.jump.bandwidths[0]),
            Measure::DensityJump => self.jump.density.map(|test| test.statistic),
            _ => None,
        }
    }
}
