//! Fits a model again to resampled clusters or rows, whatever its estimator.

use crate::diagnostic::Code;
use crate::estimate::{
    Covariance, Factor, Failure, LinearDependency, Meat, Members, Problem, Reference, Replicate, Reweighting, fit_rows,
    map_tasks,
};
use crate::model::covariance_kind::Estimation;
use crate::model::fit::Fit;

type Result<T> = std::result::Result<T, Failure>;

/// The most values that all the resamples together may read: some minutes' work.
const MOST_VALUES: f64 = 1e11;

/// The groups of rows that are resampled whole.
pub struct Units<'a> {
    pub estimation: &'a Estimation<'a>,
    members: Members,
    pub count: usize,
    /// Those that hold more than singletons.
    pub counted: Vec<usize>,
}

/// One resample, as the units that it does not hold just once: each with how many times more it does.
pub type Changes = Vec<(usize, f64)>;

impl<'a> Units<'a> {
    /// The clusters, or else the rows.
    pub fn of(estimation: &'a Estimation<'a>) -> Result<Units<'a>> {
        if estimation.fit.residual_df() == 0 {
            return Err(Failure::NoDegreesOfFreedom);
        }
        let rows: Vec<u32> = (0..estimation.problem.rows() as u32).collect();
        let units = estimation.clusters.first().copied().unwrap_or(Factor { codes: &rows, levels: rows.len() });
        let counted = estimation.problem.singletons.counted_levels(units);
        if counted.len() < 2 {
            return Err(Failure::OneCluster);
        }
        Ok(Units { estimation, members: Members::of(units), count: units.levels, counted })
    }

    pub fn first_row(&self, unit: usize) -> usize {
        self.members.get(unit)[0] as usize
    }

    /// `count` replicates, and a covariance whose orthonormal columns they are in. Each resample changes about `changed`
    /// units, and lists them in rising order.
    pub fn replicates(
        &self,
        (count, changed): (usize, usize),
        resample: &(dyn Fn(usize) -> Changes + Sync),
    ) -> Result<(Covariance, Vec<Replicate>)> {
        let Estimation { fit, problem, control, .. } = *self.estimation;
        let size = fit.estimates().len();
        control.reserve(32.0 * count as f64 * size as f64, || format!("{count} replicates of {size} estimates"))?;
        // A regression's own covariance knows the design's conditioning, and what is only rounding error.
        let regression = fit.regression().filter(|regression| regression.coefficients.len() == size);
        let classical = regression.map(|regression| regression.covariance(problem, &Meat::classical, control));
        let classical = classical.transpose()?;
        if let (Some(fit), Some(classical), &[clusters]) =
            (self.estimation.least_squares(), &classical, &self.estimation.clusters[..])
            && let Some(reweighting) = Reweighting::new(fit, problem, clusters, control)?
        {
            let replicates = run(count, changed * reweighting.values_per_cluster(), &|index| {
                control.proceed()?;
                Ok(reweighting.replicate(resample(index)))
            })?;
            return Ok((classical.clone(), replicates));
        }
        let values = problem.rows() * (problem.regressors.len() + 1);
        let refits = run(count, values, &|index| self.refit(&resample(index)))?;
        let start = classical.unwrap_or_else(|| mean_squares(&refits, size));
        let replicates = refits.into_iter().map(|(shift, dropped)| start.replicate(shift, &dropped)).collect();
        Ok((start, replicates))
    }

    /// The change in the estimates, and the columns that only this resample drops.
    fn refit(&self, changes: &Changes) -> Result<(Vec<f64>, Vec<LinearDependency>)> {
        let (mut rows, mut changes) = (Vec::new(), changes.iter().peekable());
        for (unit, members) in self.members.iter().enumerate() {
            let times = 1.0 + changes.next_if(|(changed, _)| *changed == unit).map_or(0.0, |(_, times)| *times);
            (0..times as usize).for_each(|_| rows.extend(members));
        }
        let again = fit_rows(self.estimation.problem, rows, &|problem| fit_again(self.estimation, problem))?;
        let whole = self.estimation.fit;
        let shift = again.estimates().iter().zip(whole.estimates()).map(|(new, old)| new - old).collect();
        let is_new = |dropped: &&LinearDependency| whole.dropped().iter().all(|old| old.column != dropped.column);
        Ok((shift, again.dropped().iter().filter(is_new).cloned().collect()))
    }
}

/// The model's estimator on other data, where it must have the same parameters.
pub fn fit_again(estimation: &Estimation, problem: &Problem) -> Result<Box<dyn Fit>> {
    let again = estimation.estimator.fit(problem, estimation.control)?;
    if again.named_parameters() != estimation.fit.named_parameters() {
        return Err(Code::Estimation.error("it has other parameters than the whole sample").into());
    }
    if !again.estimates().iter().all(|estimate| estimate.is_finite()) {
        return Err(Failure::OutOfRange);
    }
    Ok(again)
}

/// Each parameter's mean squared change, on the diagonal.
fn mean_squares(refits: &[(Vec<f64>, Vec<LinearDependency>)], size: usize) -> Covariance {
    let mean = |index: usize| refits.iter().map(|(shift, _)| shift[index].powi(2)).sum::<f64>() / refits.len() as f64;
    Covariance::from_entries(size, Reference::Normal, |row, column| if row == column { mean(row) } else { 0.0 })
}

/// `count` pieces of work that read so many `values` each. If one fails, all do: those that succeed are no fair sample.
pub fn run<T: Send>(count: usize, values: usize, work: &(dyn Fn(usize) -> Result<T> + Sync)) -> Result<Vec<T>> {
    if count as f64 * values as f64 > MOST_VALUES {
        return Err(Code::Limit
            .error("these standard errors would fit the model again too many times for its size")
            .hint("the fits times the rows times the columns may come to 100 billion; use fewer `reps` or clusters")
            .into());
    }
    let results = map_tasks(count, count * (values + 1000), work);
    if results.iter().any(|result| matches!(result, Err(Failure::Cancelled))) {
        return Err(Failure::Cancelled);
    }
    let failed = results.iter().filter(|result| result.is_err()).count();
    let gather = |first| Failure::InResamples { failed, count, first: Box::new(first) };
    results.into_iter().collect::<Result<_>>().map_err(gather)
}
