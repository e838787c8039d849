//! From a plan and a data set to a fitted model, or the reason that there is none.

use std::sync::{Arc, Mutex, OnceLock};

use super::design::Design;
use super::fit::Fit;
use super::fitted::Model;
use super::layout::Layout;
use super::matrix::factor_of;
use super::plan::Plan;
use super::refusal::{Attempt, Refusal};
use super::research_design::{ResearchDesign, Study, Verdict};
use super::sample::Reason;
use super::selection::{Constants, Selection};
use super::spec::Spec;
use crate::control::{Control, Recomputable};
use crate::diagnostic::{At, Result};
use crate::estimate::{Failure, unit};
use crate::expr::{Env, Measure, Scope};
use crate::frame::{Frame, Variable};
use crate::syntax::Expr;

/// Every build asks for these. They are taken while the design is at hand.
const USUAL_MEASURES: [Measure; 6] =
    [Measure::Nobs, Measure::R2, Measure::AdjR2, Measure::WithinR2, Measure::PseudoR2, Measure::Sigma];

impl Model {
    /// `Model::fit("trend", Spec::new(Formula::additive(y, [x])), frame, scope)`
    pub fn fit(name: impl Into<Arc<str>>, spec: Spec, frame: Arc<Frame>, scope: &dyn Scope) -> Result<Arc<Model>> {
        Plan::new(name, spec)?.fit(frame, scope)
    }

    /// Makes later fits of the same plan compare each factor's levels with this fit's reference, even if their rows lack it.
    pub fn pin_references(&self) {
        self.plan.pinned.get_or_init(|| self.layout.clone());
    }
}

/// Whether a coefficient is the same whichever collinear columns had been dropped.
fn is_identified(fit: &(dyn Fit + 'static), index: usize) -> bool {
    fit.is_estimable(&unit(fit.estimates().len(), index))
}

impl Plan {
    /// The estimates and their covariance. A model with no degrees of freedom has no covariance, and that is not an error.
    pub fn fit(self: &Arc<Self>, frame: Arc<Frame>, scope: &dyn Scope) -> Result<Arc<Model>> {
        let names = self.variables.values().flat_map(Expr::parts).filter_map(Expr::as_name);
        Variable::load_together(names.filter_map(|name| frame.get_in_any_case(name)))?;
        let mut model = self.estimate(frame, scope)?;
        match model.uncertainty_under(scope.control()) {
            Ok(_) | Err(Failure::NoDegreesOfFreedom) => {
                USUAL_MEASURES.into_iter().for_each(|measure| _ = model.measure(measure));
                Arc::get_mut(&mut model).into_iter().for_each(|model| model.fit.forget_rows());
                Ok(model)
            }
            Err(failure) => Err(self.explain(&failure, &model.design())),
        }
    }

    /// The estimates alone. Their covariance is computed when something asks for it.
    pub fn estimate(self: &Arc<Self>, frame: Arc<Frame>, scope: &dyn Scope) -> Attempt<Arc<Model>> {
        let mut selection = Selection::new(self, &frame, scope)?;
        selection.check_types()?;
        selection.check_finite(self.absorbed.iter().flatten().copied().chain([self.regressand]))?;
        selection.check_ranges()?;
        selection.prune(Constants::Recomputed)?;
        selection.check_finite(0..self.variables.len())?;
        selection.drop_unused_levels();
        let (design, fit, separated) = match self.spec.estimator.design() {
            Some(research) => self.study(research, &mut selection, &frame, scope)?,
            None => self.solve(&mut selection, scope.control())?,
        };
        let without_reference = if !fit.dropped().is_empty() && selection.misses_reference() {
            (0..fit.estimates().len()).filter(|&index| !is_identified(&*fit, index)).collect()
        } else {
            Vec::new()
        };
        let bytes = selection.restorable_bytes();
        let model = Model {
            name: self.name.clone(),
            spec: self.spec.clone(),
            plan: self.clone(),
            sample: selection.sample,
            sample_frame: selection.frame,
            frozen: selection.variables.into_iter().map(|variable| variable.frozen).collect(),
            frame,
            layout: design.layout.clone(),
            categories: design.categories.clone(),
            cluster_counts: design.cluster_counts.clone(),
            singleton_count: design.singletons.rows.len(),
            design: Recomputable::default(),
            fit,
            separated,
            without_reference,
            uncertainty: OnceLock::new(),
            fitted: Recomputable::default(),
            measures: Mutex::default(),
        };
        debug_assert!(
            bytes.is_none() || model.nobs() > 600 || format!("{design:?}") == format!("{:?}", model.design_again().0),
            "`Selection::restored` must lead to the same design"
        );
        model.design.keep(design, bytes.unwrap_or(0));
        Ok(Arc::new(model))
    }

    /// Leaves out the rows that a research design cannot use, until it gives its fit.
    fn study(
        &self,
        research: &dyn ResearchDesign,
        selection: &mut Selection,
        data: &Frame,
        scope: &dyn Scope,
    ) -> Attempt<(Design, Box<dyn Fit>, Vec<usize>)> {
        let (env, control) = (Env::new(scope, Some(data)), scope.control());
        let columns = research.variables().iter().map(|it| env.column(it).at(it.span)).collect::<Result<Vec<_>>>()?;
        let eligible = match &self.spec.subset {
            Some(subset) => env.rows_where(subset).at(subset.span)?,
            None => (0..data.row_count() as u32).collect(),
        };
        loop {
            let design = Design::new(selection, control)?;
            let verdict = research.examine(&Study {
                problem: &design.problem(&self.spec),
                clusters: design.clusters.iter().map(factor_of).collect(),
                sample: &selection.sample,
                data,
                eligible: &eligible,
                columns: &columns,
                control,
            });
            match verdict.map_err(|failure| Refusal::Inestimable(self.explain(&failure, &design)))? {
                Verdict::Fitted(fit) => return Ok((design, fit, Vec::new())),
                Verdict::LeaveOut(reason, rows) => selection.lose(&[(reason, rows)], Constants::Kept)?,
            };
        }
    }

    /// Leaves out separated rows until the likelihood has a maximum. Also gives the indices of the coefficients that
    /// would have been infinite.
    fn solve(&self, selection: &mut Selection, control: &Control) -> Attempt<(Design, Box<dyn Fit>, Vec<usize>)> {
        let mut first_layout = None;
        let mut separating = Vec::new();
        loop {
            let design = Design::new(selection, control)?;
            let coefficients = design.layout.coefficients();
            let fit = self.spec.estimator.fit(&design.problem(&self.spec), control);
            match fit {
                Ok(fit) => {
                    let Some(first): Option<Arc<Layout>> = first_layout else {
                        return Ok((design, fit, Vec::new()));
                    };
                    // A new name is that of a reference level whose rows were all separated.
                    let took_part =
                        |name| separating.contains(name) || first.columns.iter().all(|old| old.name != *name);
                    let is_infinite =
                        |&index: &usize| took_part(&coefficients[index].name) && !is_identified(&*fit, index);
                    let separated = (0..coefficients.len()).filter(is_infinite).collect();
                    return Ok((design, fit, separated));
                }
                Err(Failure::Separated { rows, columns }) if (1..selection.count()).contains(&rows.len()) => {
                    separating.extend(columns.iter().map(|&index| coefficients[index].name.clone()));
                    first_layout.get_or_insert_with(|| design.layout.clone());
                    selection.lose(&[(Reason::Separated, rows)], Constants::Kept)?;
                    selection.prune(Constants::Kept)?;
                }
                Err(failure) => return Err(Refusal::Inestimable(self.explain(&failure, &design))),
            }
        }
    }
}
