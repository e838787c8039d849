//! Randomisation inference: a treatment's estimates are compared with those under its other possible assignments.

use std::fmt;
use std::sync::Arc;

use super::arguments::{Draws, Signature};
use super::assignments::Assignments;
use super::cluster::Cluster;
use super::permuted::Permuted;
use super::reassignments::Reassignments;
use super::robust::HC1;
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::estimate::{Factor, unit};
use crate::expr::{Groups, Scope};
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::formula::{Grouping, joined};
use crate::model::uncertainty::Extent;
use crate::syntax::{Argument, Expr};
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["permute"], read };

const SIGNATURE: Signature<5> = Signature {
    names: ["treatment", "by", "cluster", "reps", "seed"],
    unnamed: 1,
    takes: "the name of a treatment's column, and then `by`, `cluster`, `reps` and `seed` by name",
    example: "`permute(treat)` or `permute(treat, by = block, cluster = village)`",
};

#[derive(Debug)]
struct Permute {
    name: Arc<str>,
    /// The treatment, and then the keys of the blocks.
    variables: Vec<Expr>,
    cluster: Option<Grouping>,
    draws: Draws,
}

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let [Some(treatment), by, cluster, reps, seed] = SIGNATURE.bind(name, arguments)? else {
        return Err(SIGNATURE.misuse(name));
    };
    let mut variables = vec![treatment.clone()];
    for keys in by.into_iter().flat_map(Expr::elements) {
        variables.extend(Grouping::one(keys)?.variables);
    }
    Ok(Arc::new(Permute {
        name: treatment.as_name().ok_or_else(|| SIGNATURE.misuse(name).at(treatment.span))?.clone(),
        variables,
        cluster: cluster.map(Grouping::one).transpose()?,
        draws: Draws::read(reps, seed, 9999, scope)?,
    }))
}

impl fmt::Display for Permute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "permute({}, ", self.variables[0])?;
        if self.variables.len() > 1 {
            write!(f, "by = {}, ", Grouping { variables: self.variables[1..].to_vec() })?;
        }
        self.cluster.iter().try_for_each(|cluster| write!(f, "cluster = {cluster}, "))?;
        write!(f, "{})", self.draws)
    }
}

impl Permute {
    /// It gives the standard errors. The permutations give only tests and intervals.
    fn sandwich(&self) -> Box<dyn CovarianceKind> {
        match &self.cluster {
            Some(cluster) => Box::new(Cluster(vec![cluster.clone()])),
            None => Box::new(HC1),
        }
    }

    fn error(&self, message: String) -> Diagnostic {
        Code::Estimation.error(message).at(self.variables[0].span)
    }

    /// Each row's unit, and the assignments of `arms` to those units.
    fn assignments(&self, estimation: &Estimation, arms: &Groups) -> Result<(Vec<u32>, Assignments)> {
        let rows = estimation.problem.rows();
        let blocks = Groups::of(&estimation.columns[1..], rows);
        let (mut units, mut firsts) = (Vec::from_iter(0..rows as u32), Vec::from_iter(0..rows));
        if let (Some(cluster), Some(clusters)) = (&self.cluster, estimation.clusters.first()) {
            (units, firsts) = (clusters.codes.to_vec(), vec![0; clusters.levels]);
            units.iter().enumerate().rev().for_each(|(row, &unit)| firsts[unit as usize] = row);
            let name = &self.name;
            let treatment = format!("for a treatment that starts later, permute the group, as in `{name}:after`");
            let checks =
                [(arms, format!("`{name}`"), &*treatment), (&blocks, "`by`".into(), "a cluster lies in one block")];
            for (groups, subject, hint) in checks {
                let first = |row: usize| firsts[units[row] as usize];
                if let Some(row) = (0..rows).find(|&row| groups.ids()[row] != groups.ids()[first(row)]) {
                    let [first, row] = [first(row), row].map(|row| estimation.rows.describe(row));
                    let message = format!("{subject} varies within a cluster of `{cluster}`: {first} and {row} differ");
                    return Err(self.error(message).hint(hint));
                }
            }
        }
        let [observed, codes] =
            [arms, &blocks].map(|groups| firsts.iter().map(|&row| groups.ids()[row]).collect::<Vec<_>>());
        Ok((units, Assignments::new(observed, Factor { codes: &codes, levels: blocks.count() })))
    }

    /// Those of the `moved` columns that have a coefficient.
    fn estimated(&self, estimation: &Estimation, moved: &[usize]) -> Result<Vec<usize>> {
        let (name, dropped) = (&self.name, estimation.fit.dropped());
        let kept: Vec<usize> =
            moved.iter().copied().filter(|column| dropped.iter().all(|it| it.column != *column)).collect();
        let is_own = |&column: &usize| {
            dropped.iter().all(|dependency| dependency.holds_for(&unit(estimation.fit.estimates().len(), column)))
        };
        if kept.is_empty() || !kept.iter().all(is_own) {
            let message = format!("`{name}` is collinear with the other terms, so it has no estimate to compare");
            return Err(self.error(message).hint("leave out the term or the fixed effect that determines it"));
        }
        Ok(kept)
    }
}

impl CovarianceKind for Permute {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let Estimation { fit, problem, redesign, columns, .. } = *estimation;
        let (name, span, Draws { reps, seed }) = (&self.name, self.variables[0].span, self.draws);
        let moved = redesign.columns_reading(name).at(span)?;
        let kept = self.estimated(estimation, &moved)?;
        let arms = Groups::of(&columns[..1], problem.rows());
        let (units, assignments) = self.assignments(estimation, &arms)?;
        let covariance = self.sandwich().compute(estimation)?.covariance().clone();
        let is_exhaustive = assignments.count() <= reps as f64;
        let count = if is_exhaustive { assignments.count() as usize } else { reps + 1 };
        let examples = arms.first_rows();
        let reassigned = |index: usize| {
            let arms = if is_exhaustive { assignments.nth(index as u64) } else { assignments.drawn(seed, index) };
            let rows: Vec<u32> = units.iter().map(|&unit| examples[arms[unit as usize] as usize]).collect();
            redesign.columns_under(name, columns[0].take(&rows), &moved)
        };
        let reassignments = Reassignments { estimation, moved: &moved, count, columns: &reassigned };
        let (estimates, slopes) = match (estimation.least_squares(), &kept[..]) {
            (Some(_), &[treatment]) => reassignments.by_partialling(treatment)?,
            _ => (reassignments.by_refitting(&kept)?, Vec::new()),
        };
        Ok(Box::new(Permuted {
            covariance,
            observed: kept.iter().map(|&column| fit.estimates()[column]).collect(),
            columns: kept,
            estimates,
            slopes,
            extent: Extent { count: if is_exhaustive { count } else { reps }, is_exhaustive },
            smallest_p: (if assignments.is_balanced() { 2.0 } else { 1.0 } / assignments.count()).min(1.0),
            treatment: self.variables[0].clone(),
        }))
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        let errors = self.sandwich().describe(words, labels);
        let phrase = match (labels.extent.is_exhaustive, self.variables.len() > 1) {
            (true, false) => resampling::PERMUTED_ALL,
            (true, true) => resampling::PERMUTED_ALL_IN_BLOCKS,
            (false, false) => resampling::PERMUTED_DRAWN,
            (false, true) => resampling::PERMUTED_DRAWN_IN_BLOCKS,
        };
        let (treatment, blocks) = (&labels.variables[0], words.list(&labels.variables[1..]));
        words.fill(
            phrase,
            &[("errors", &errors), ("treatment", treatment), ("count", &labels.count), ("blocks", &blocks)],
        )
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let sandwich = self.sandwich().in_r(fit)?;
        let (regressors, treatment, draws) = (fit.regressors?, &fit.variables[0], self.draws);
        let blocks = fit.variables[1..].iter().map(|block| format!("rows${block}"));
        let (blocks, units) = (joined(blocks, ", "), fit.units(self.cluster.is_some()));
        Some(format!(
            "permuted(model,\n    {sandwich},\n    {regressors}, \"{treatment}\", \
             group_numbers(list({blocks}), nrow(rows)), {units}, {draws})"
        ))
    }

    fn clusters(&self) -> &[Grouping] {
        self.cluster.as_slice()
    }

    fn variables(&self) -> &[Expr] {
        &self.variables
    }

    fn suits_few_clusters(&self) -> bool {
        true
    }
}
