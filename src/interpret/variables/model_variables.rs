//! A model as a function of its original variables.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use indexmap::IndexMap;

use super::classify::classify;
use super::exprs::evaluate;
use super::original::Original;
use super::outcome::{Measure, Outcome};
use super::profile::{Change, Profile, Setting, changed, distinct};
use super::resolve::{Named, Resolved, resolve};
use super::spread::{Spread, probe_rows};
use super::support::{Support, distance};
use super::variable::Variable;
use crate::diagnostic::{Diagnostic, Result};
use crate::expr::Estimate;
use crate::frame::{self, Cell, Column, Frame};
use crate::model::{Coefficient, Dropped, Model, Scale};
use crate::syntax::Expr;

pub struct ModelVariables {
    pub model: Arc<Model>,
    pub outcome: Outcome,
    /// In the order of the formula.
    all: Vec<Variable>,
    /// The commonest combination of levels with round medians, or the nearest such profile that has rows near it.
    pub typical: Profile,
    resolved: Resolved,
    /// For each original, the index of the variable that holds it.
    homes: Vec<usize>,
    /// The rows that typical values come from: the model's sample, or some of it.
    pub(super) sample: Frame,
    support: Support,
}

impl Index<usize> for ModelVariables {
    type Output = Variable;

    fn index(&self, index: usize) -> &Variable {
        &self.all[index]
    }
}

impl IndexMut<usize> for ModelVariables {
    fn index_mut(&mut self, index: usize) -> &mut Variable {
        &mut self.all[index]
    }
}

impl ModelVariables {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Variable> {
        self.all.iter()
    }

    /// `sample` is the model's sample frame, or some of its rows. Errors have no span, as the formula is in another block.
    pub fn new(model: &Arc<Model>, sample: &Frame, named: &Named) -> Result<ModelVariables> {
        let resolved = resolve(model, sample, named).map_err(Diagnostic::detached)?;
        let probe = probe_rows(sample.row_count(), resolved.originals.len());
        let (all, homes) = classify(model, &resolved, &probe, &named.valued).map_err(Diagnostic::detached)?;
        let support = Support::new(&all, probe, sample.row_count());
        let (model, outcome, sample) = (model.clone(), Outcome::of(model), sample.clone());
        let mut found = ModelVariables { model, outcome, all, typical: Vec::new(), resolved, homes, sample, support };
        found.support.collinear = found.collinear_numbers();
        found.typical = found.typical_profile();
        Ok(found)
    }

    fn typical_profile(&self) -> Profile {
        let row = self.support.commonest_row(&self.all);
        let usual = |variable: &Variable| variable.spread().map_or(variable.setting_in(row), |_| variable.usual());
        let mut profile: Profile = self.iter().map(usual).collect();
        let collinear = &self.support.collinear;
        if !collinear.is_empty() {
            let compared =
                || (0..self.len()).filter(|index| collinear.contains(index) || self[*index].spread().is_none());
            let gap = |row: usize| distance(&self.all, row, compared().map(|it| (it, profile[it])), f64::INFINITY);
            let nearest = self.support.probe.iter().copied().min_by(|a, b| gap(*a).total_cmp(&gap(*b))).unwrap_or(row);
            collinear.iter().for_each(|&index| profile[index] = self[index].setting_in(nearest));
        }
        self.nearest_supported(&profile, &Vec::new())
    }

    fn collinear_numbers(&self) -> Vec<usize> {
        let dropped = (0..self.model.coefficients().len()).filter(|&index| self.model.dropped(index).is_some());
        let ties = dropped.map(|index| self.entangled(index)).filter(|variables| variables.len() > 1);
        distinct(ties.flatten().filter(|&index| self[index].spread().is_some()))
    }

    /// The variables of a dropped coefficient, and of those that it could not be told from.
    pub fn entangled(&self, coefficient: usize) -> Vec<usize> {
        let mut involved = vec![coefficient];
        if let Some(Dropped::Collinear { with, .. }) = self.model.dropped(coefficient) {
            involved.extend(with);
        }
        let parts =
            involved.into_iter().filter_map(|index| self.model.coefficients().get(index)).flat_map(|it| &it.parts);
        distinct(parts.flat_map(|part| self.variables_of(part.regressor)))
    }

    /// Whether some row is near these settings.
    pub fn has_row_near(&self, settings: &[(usize, Setting)]) -> bool {
        self.support.first_row_near(&self.all, settings).is_some()
    }

    /// Where a number lies among the rows near `condition` whose own values are within `range`.
    pub fn spread_among(&self, index: usize, condition: &[(usize, Setting)], range: [f64; 2]) -> Option<Spread> {
        let values = &self[index].spread()?.values;
        let mut rows = self.support.rows_near(&self.all, condition);
        rows.retain(|&row| range[0] <= values[row] && values[row] <= range[1]);
        rows.iter().any(|&row| values[row] != values[rows[0]]).then(|| Spread::new(values, &rows))
    }

    /// Where a number lies in the whole data set, which every model of it shares.
    pub fn spread_in_data(&self, index: usize) -> Option<Spread> {
        let column = self.model.frame.get(&self.lead(index).name)?.column().ok()?;
        Some(Spread::new(column.numbers()?, &probe_rows(column.len(), 1)))
    }

    pub fn original(&self, index: usize) -> &Original {
        &self.resolved.originals[index]
    }

    /// The column that names a variable: its only one, or the first of a set of dummies.
    pub fn lead(&self, variable: usize) -> &Original {
        self.original(self[variable].originals[0])
    }

    pub fn original_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.resolved.originals.keys()
    }

    /// The indices of an original and of its variable.
    pub fn find(&self, name: &str) -> Option<(usize, usize)> {
        self.resolved.originals.get_index_of(name).map(|original| (original, self.homes[original]))
    }

    /// The originals behind a column that was seen through.
    pub fn sources_of(&self, name: &str) -> Vec<Arc<str>> {
        self.resolved.seen_through.get(name).map(Expr::names).unwrap_or_default()
    }

    /// The originals that one of the model's regressors reads.
    pub fn originals_of(&self, regressor: usize) -> Vec<usize> {
        self.resolved.regressors[regressor].names().iter().filter_map(|name| Some(self.find(name)?.0)).collect()
    }

    /// The variable that holds an original.
    pub fn home(&self, original: usize) -> usize {
        self.homes[original]
    }

    pub fn variables_of(&self, regressor: usize) -> Vec<usize> {
        self.originals_of(regressor).into_iter().map(|original| self.homes[original]).collect()
    }

    /// Whether every coefficient that reads a variable was dropped.
    pub fn is_dropped(&self, index: usize) -> bool {
        let reads = |(_, coefficient): &(usize, &Coefficient)| {
            coefficient.parts.iter().any(|it| self.variables_of(it.regressor).contains(&index))
        };
        let mut own = self.model.coefficients().iter().enumerate().filter(reads);
        self[index].uses.estimated && own.all(|(coefficient, _)| self.model.dropped(coefficient).is_some())
    }

    /// Whether a variable is constant within the groups of an absorbed effect, so far as the formula and the fit show.
    pub fn is_absorbed(&self, index: usize) -> bool {
        let mut columns = self.model.spec.formula.absorbed.iter().flat_map(|effect| &effect.variables);
        columns.any(|column| column.unfactored().as_name() == Some(&self.lead(index).name)) || self.is_dropped(index)
    }

    pub fn has_fixed_effects(&self) -> bool {
        !self.model.spec.formula.absorbed.is_empty()
    }

    /// Whether a difference depends on every variable, as it does between probabilities from a logit or probit.
    pub fn needs_profile(&self) -> bool {
        self.outcome.measure == Measure::Probability && self.model.scale() == Some(Scale::Probability)
    }

    /// How widely the regressand varies, which says how far to round a prediction.
    pub fn regressand_width(&self) -> f64 {
        Spread::new(&self.model.sample_regressand(), &probe_rows(self.model.nobs(), usize::MAX)).width
    }

    /// `preferred` with each change made, and the other variables at values that give every result rows near it.
    pub fn supported(&self, preferred: &Profile, changes: &[Change]) -> Option<Vec<Profile>> {
        self.supported_in(preferred, changes, 0..self.len())
    }

    /// The profile nearest to `preferred` that has this change and rows near it; failing that, just the change made.
    pub fn nearest_supported(&self, preferred: &Profile, change: &Change) -> Profile {
        let wanted = changed(preferred, change);
        self.supported(&wanted, std::slice::from_ref(change)).and_then(|mut one| one.pop()).unwrap_or(wanted)
    }

    /// Like [`ModelVariables::supported`], asking only of the changed variables and of `others`.
    pub fn supported_in(
        &self,
        preferred: &Profile,
        changes: &[Change],
        others: impl Iterator<Item = usize>,
    ) -> Option<Vec<Profile>> {
        let is_set = |index: &usize| changes.first().is_some_and(|change| change.iter().any(|(set, _)| set == index));
        let free: Vec<usize> = others.filter(|index| !is_set(index)).collect();
        self.support.profiles(&self.all, preferred, changes, &free)
    }

    /// Whether the profile's combination of levels occurs, with its numbers on their own sides of any thresholds.
    pub fn occurs(&self, profile: &Profile) -> bool {
        let levels: Change = profile.iter().copied().enumerate().filter(|(_, it)| it.level().is_some()).collect();
        self.has_row_near(&levels) && self.support.is_consistent(profile, |_| true)
    }

    /// The range of a number that goes with the profile's levels.
    pub fn range_with(&self, index: usize, profile: &Profile) -> [f64; 2] {
        self.support.range_of(index, profile)
    }

    /// A setting of `index`, with what its `followers` are there.
    pub fn with_followers(&self, index: usize, setting: Setting, followers: &[usize]) -> Change {
        let mut change = vec![(index, setting)];
        if !followers.is_empty() {
            let row = self.support.first_row_near(&self.all, &change);
            let value = |other: usize| row.map_or(self.typical[other], |row| self[other].setting_in(row));
            change.extend(followers.iter().map(|&other| (other, value(other))));
        }
        change
    }

    /// How many coefficients were not dropped.
    pub fn rank(&self) -> usize {
        (0..self.model.coefficients().len()).filter(|&index| self.model.dropped(index).is_none()).count()
    }

    /// Whether the model has a free prediction for every group, which is then that group's average.
    pub fn is_saturated(&self) -> bool {
        let formula = &self.model.spec.formula;
        let is_plain = formula.absorbed.is_empty() && formula.offsets.is_empty() && formula.instruments.is_empty();

        let estimator = &self.model.spec.estimator;
        is_plain
            && (estimator.is_projection() || estimator.family().is_some())
            && self.iter().all(|variable| variable.levels().is_some())
            && self.has_whole_sample()
            && self.support.has_at_most(&self.all, self.rank())
    }

    /// The value of an original in a profile.
    fn cell(&self, profile: &Profile, original: usize) -> Cell {
        let home = self.homes[original];
        self[home].cell(profile[home], original, self.original(original))
    }

    /// The originals' values in a profile, and those of the indicators that follow from them.
    pub fn cells(&self, profile: &Profile, is_listed: impl Fn(usize) -> bool) -> IndexMap<Arc<str>, Cell> {
        let listed = self.original_names().enumerate().filter(|(original, _)| is_listed(self.homes[*original]));
        let mut cells: IndexMap<_, _> = listed.map(|(index, name)| (name.clone(), self.cell(profile, index))).collect();
        for index in (0..self.len()).filter(|index| is_listed(*index)) {
            cells.extend(self.indicators(index, profile).map(|(indicator, cell)| (indicator.name.clone(), cell)));
        }
        cells
    }

    /// The columns that say which side of a cutoff this variable is on, with their values in a profile.
    pub fn indicators(&self, index: usize, profile: &Profile) -> impl Iterator<Item = (&Original, Cell)> {
        self.resolved.indicators.iter().filter_map(move |indicator| {
            let steps = self.resolved.seen_through.get(&indicator.name)?;
            let reads_it = steps.names().contains(&self.lead(index).name);
            let cell = evaluate(steps, &self.frame_of(std::slice::from_ref(Some(profile).filter(|_| reads_it)?)));
            let cell = cell.ok()?.cell(0);
            Some((indicator, cell.number().map_or(cell, |value| indicator.cell_of(value))))
        })
    }

    pub fn frame_of(&self, profiles: &[Profile]) -> Frame {
        let mut table = Frame::new("profiles", profiles.len());
        for (index, name) in self.original_names().enumerate() {
            let cells: Vec<Cell> = profiles.iter().map(|profile| self.cell(profile, index)).collect();
            table.put(frame::Variable::new(name.clone(), Column::from_cells(&cells)));
        }
        table
    }

    /// x′b + offset at each profile.
    pub fn predict(&self, profiles: &[Profile]) -> Result<Vec<Estimate>> {
        self.model.predict_link_through(&self.resolved.regressors, &self.resolved.offsets, &self.frame_of(profiles))
    }

    /// The mean prediction over the sample's rows that have the levels of `among`. Each keeps its own values, but for
    /// the variables that `moved` gives a new column for.
    /// `shift` is added to each row's x′b.
    pub fn average(
        &self,
        among: &Change,
        moved: &dyn Fn(usize, &Original) -> Option<Column>,
        shift: f64,
    ) -> Result<Estimate> {
        let mut table = Frame::new("sample", self.sample.row_count());
        for (index, original) in self.resolved.originals.values().enumerate() {
            let column = moved(index, original).unwrap_or_else(|| original.column.clone());
            table.put(frame::Variable::new(original.name.clone(), column));
        }
        let counts = |row: usize| distance(&self.all, row, among.iter().copied(), 0.0) == 0.0;
        let mut offsets = self.resolved.offsets.clone();
        offsets.extend((shift != 0.0).then(|| Expr::number(shift)));
        self.model.average_through(&self.resolved.regressors, &offsets, &table, &counts)
    }

    /// The regressors and then the offsets, as functions of the originals.
    pub fn right_side(&self) -> Vec<Expr> {
        [&self.resolved.regressors[..], &self.resolved.offsets].concat()
    }

    /// Whether typical values come from the model's whole sample.
    pub fn has_whole_sample(&self) -> bool {
        self.sample.row_count() == self.model.nobs()
    }

    /// What an original is in every row when its variable is as in `profile`, if that is one of `varied`.
    pub fn constant(&self, profile: &Profile, varied: &[usize], original: usize) -> Option<Column> {
        let cell = varied.contains(&self.homes[original]).then(|| self.cell(profile, original))?;
        Some(Column::from_cells(&[cell]).take(&vec![0; self.sample.row_count()]))
    }
}
