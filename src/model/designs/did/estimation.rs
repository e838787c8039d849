//! Runs the chosen method on the rows that it can use.

use super::findings::DidFindings;
use super::settings::{Did, DidMethod};
use crate::diagnostic::Code;
use crate::estimate::did::{self, Comparison, Obstacle, Panel, Timing};
use crate::estimate::{Factor, Failure, Reference};
use crate::expr::{OVERALL, event_name};
use crate::model::designs::events::event_label;
use crate::model::designs::history::History;
use crate::model::estimators::logit::LOGIT;
use crate::model::research_design::{DesignFit, ResearchDesign, Study, Verdict};
use crate::syntax::Expr;
use crate::words::{Words, designs as phrase};

impl ResearchDesign for Did {
    fn name(&self, words: &Words) -> String {
        let label = match self.method {
            DidMethod::CallawaySantanna => phrase::CALLAWAY_SANTANNA,
            DidMethod::SunAbraham => phrase::SUN_ABRAHAM,
            DidMethod::Imputation => phrase::IMPUTATION,
            DidMethod::TwoWay => phrase::TWO_WAY,
        };
        words.get(label).into()
    }

    fn summary(&self, words: &Words) -> String {
        words.fill(phrase::DID_NOTE, &[("method", &self.name(words))])
    }

    fn variables(&self) -> &[Expr] {
        &self.variables
    }

    fn examine(&self, study: &Study) -> Result<Verdict, Failure> {
        let history = History::read(study, &self.variables)?;
        let timing = history.timing();
        if let Some((reason, rows)) = self.exclusion(&history, &timing)? {
            return Ok(Verdict::LeaveOut(reason, rows));
        }
        let (problem, control, clusters) = (study.problem, study.control, self.clusters(study, &history, &timing)?);
        let (units, periods, rows) = (timing.cohorts.len(), timing.positions.len(), problem.rows());
        let values = 4.0 * units as f64 * periods as f64 + (3 * problem.regressors.len() + 8) as f64 * rows as f64;
        control.reserve(8.0 * values, || format!("a panel of {units} units and {periods} periods"))?;
        let panel = Panel::new(problem, &timing, clusters, self.window.clone().unwrap_or(i32::MIN..=i32::MAX));
        let student = Reference::Student(clusters.levels as f64 - 1.0);
        let (effects, reference) = match self.method {
            DidMethod::CallawaySantanna => {
                let comparison = self.compares_with().unwrap_or(Comparison::NotYet);
                (did::callaway_santanna(&panel, comparison, &LOGIT, control), Reference::Normal)
            }
            DidMethod::SunAbraham => (did::sun_abraham(&panel, control), student),
            DidMethod::Imputation => (did::imputation(&panel, control), Reference::Normal),
            DidMethod::TwoWay => (did::two_way_effects(&panel, control), student),
        };
        let effects = effects.map_err(|obstacle| self.explain(obstacle, &history))?;
        let covariance = did::covariance(&panel, &effects, reference);
        if !(0..effects.len())
            .all(|index| effects[index].estimate.is_finite() && covariance.at(index, index).is_finite())
        {
            return Err(Failure::OutOfRange);
        }
        Ok(Verdict::Fitted(Box::new(DesignFit {
            names: effects.iter().map(|effect| effect.event.map_or(OVERALL.into(), event_name)).collect(),
            estimates: effects.iter().map(|effect| effect.estimate).collect(),
            covariance,
            residual_df: clusters.levels - 1,
            findings: DidFindings::new(self, &history, &panel, problem),
        })))
    }

    fn parameter_label(&self, name: &str, words: &Words) -> String {
        event_label(name, words)
    }
}

impl Did {
    /// The one way of clustering, which must keep each unit's rows together.
    fn clusters<'a>(&self, study: &Study<'a>, history: &History, timing: &Timing) -> Result<Factor<'a>, Failure> {
        let clusters = study.clusters.first().copied().filter(|it| it.levels > 1).ok_or(Failure::OneCluster)?;
        let mut homes = vec![None; timing.cohorts.len()];
        for (&unit, &cluster) in timing.units.iter().zip(clusters.codes) {
            if *homes[unit as usize].get_or_insert(cluster) != cluster {
                let message = format!("the rows of {} lie in more than one cluster", history.unit(unit));
                let hint = "cluster by the unit, or by a group that units never leave";
                return Err(Code::Estimation.error(message).at(self.variables[0].span).hint(hint).into());
            }
        }
        Ok(clusters)
    }

    fn explain(&self, obstacle: Obstacle, history: &History) -> Failure {
        let time = &self.variables[1];
        let cohort_of = |cohort: u32| {
            let example = history.adoptions.iter().position(|period| *period == cohort).unwrap_or(0);
            format!(
                "the units first treated at {time} = {}, such as {}",
                history.period(cohort),
                history.unit(example as u32)
            )
        };
        let diagnostic = match obstacle {
            Obstacle::Failed(failure) => return failure,
            Obstacle::NoComparison { cohort, period } => history.refusal(
                format!("there is no comparison group for {}, at {}", cohort_of(cohort), history.period(period)),
                "some units must be untreated then, with rows then and just before the treatment; `subset` can end the panel sooner",
            ),
            Obstacle::NoOverlap { cohort, period } => history.refusal(
                format!(
                    "there is no overlap: at {}, the controls cannot match {}, with any comparison",
                    history.period(period),
                    cohort_of(cohort)
                ),
                "use fewer controls, leave those units out with `subset`, or try `method: imputation`",
            ),
            Obstacle::Unidentified => history.refusal(
                "the treatment cannot be told from the effects of the units, the periods and the controls",
                "a control may stand for the treatment, or too few units may have rows both before and after it",
            ),
            Obstacle::TooManyColumns { count, limit } => Code::Limit
                .error(format!("`method: {}` needs {count} columns here, and can have {limit}", self.method.name()))
                .at(time.span)
                .hint("use longer periods, or `method: callaway_santanna`"),
        };
        diagnostic.into()
    }
}
