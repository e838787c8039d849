//! What the absorbed effects add to a prediction for given groups.

use rustc_hash::FxHashMap;

use super::fitted::Model;
use super::matrix::factor_of;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::Env;
use crate::frame::Frame;

/// What the absorbed groups of a row to predict for add to its prediction.
pub(super) struct GroupEffect {
    /// The sum of its groups' effects.
    pub effect: f64,
    /// A row of the sample in all the same groups.
    pub sample_row: Option<usize>,
}

impl Model {
    /// For each row of `at`; `None` where the sample does not determine the sum of its effects.
    pub(super) fn group_effects(&self, at: &Frame) -> Result<Vec<Option<GroupEffect>>> {
        if !self.plan.slopes.is_empty() {
            return Err(Code::Prediction
                .error(format!("`{}` absorbs slopes, so it predicts only for the rows of its sample", self.name))
                .hint("use `fitted()`, or write the slopes as regressors: `factor(firm):year`"));
        }
        let design = self.design();
        let absorbed = &design.absorbed;
        let levels = (0..absorbed.len()).map(|factor| self.levels_at(factor, at)).collect::<Result<Vec<_>>>()?;
        let wanted: Vec<Option<Vec<u32>>> =
            (0..at.row_count()).map(|row| levels.iter().map(|levels| levels[row]).collect()).collect();
        let mut sample_rows: FxHashMap<&[u32], Option<usize>> =
            wanted.iter().flatten().map(|it| (&it[..], None)).collect();
        let mut own = Vec::new();
        for row in 0..self.nobs() {
            own.clear();
            own.extend(absorbed.iter().map(|groups| groups.ids()[row]));
            sample_rows.get_mut(&own[..]).into_iter().for_each(|sample_row| *sample_row = Some(row));
        }
        let sets = if let [first, second] = &absorbed[..] {
            factor_of(first).connected_sets(factor_of(second))
        } else {
            Vec::new()
        };
        let is_connected = |levels: &[u32]| {
            !sets.is_empty() && sets[levels[0] as usize] == sets[absorbed[0].count() + levels[1] as usize]
        };
        let absorbs_a_term = self.fit.dropped().iter().any(|dependency| !dependency.factors.is_empty());
        let effect_at = |levels: &Option<Vec<u32>>| {
            let levels = levels.as_deref()?;
            let sample_row = sample_rows[levels];
            let effects = self.fit.effects().iter().zip(levels).map(|(effects, &level)| effects[level as usize]);
            (sample_row.is_some() || (is_connected(levels) && !absorbs_a_term))
                .then(|| GroupEffect { effect: effects.sum(), sample_row })
        };
        Ok(wanted.iter().map(effect_at).collect())
    }

    /// Each row's level of one absorbed factor, if the sample has it.
    fn levels_at(&self, factor: usize, at: &Frame) -> Result<Vec<Option<u32>>> {
        let control = Control::default();
        let keys = |frame: &Frame, rows: &mut dyn Iterator<Item = usize>| -> Result<Vec<Vec<String>>> {
            let env = Env::new(&control, Some(frame));
            let columns = self.plan.absorbed[factor].iter().map(|&index| env.column(&self.frozen_at(index)));
            let columns = columns.collect::<Result<Vec<_>>>().map_err(Diagnostic::detached)?;
            Ok(rows.map(|row| columns.iter().map(|column| column.cell(row).to_string()).collect()).collect())
        };
        let groups = &self.design().absorbed[factor];
        let firsts: Vec<usize> =
            groups.first_rows().iter().map(|&row| row as usize).filter(|&row| row < self.nobs()).collect();
        let levels = firsts.iter().map(|&row| groups.ids()[row]);
        let known: FxHashMap<_, _> =
            keys(&self.sample_frame, &mut firsts.iter().copied())?.into_iter().zip(levels).collect();
        Ok(keys(at, &mut (0..at.row_count()))?.iter().map(|key| known.get(key).copied()).collect())
    }
}
