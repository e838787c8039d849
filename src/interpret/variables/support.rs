//! Joint support: which profiles have rows of the sample near them in all their variables together.
//!
//! A row is near a profile if it has the same levels, and numbers within some reach of the profile's. Distances are in
//! units of each variable's spread, and the largest one counts.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::profile::{Change, Profile, Setting, changed};
use super::spread::Spread;
use super::thresholds::{self, MOST_STEPS};
use super::variable::Variable;

/// The search stops at a profile this close to its rows.
const CLOSE: f64 = 0.25;
/// How far a value that a sentence names, or a typical one, may be from its rows.
const NEAR: f64 = 0.5;
/// How far the values that a sentence only calls the same may be, where nothing closer exists.
const FARTHEST: f64 = 1.0;

/// Bounds on the search, which keep its time apart from the size of the sample.
const MOST_ROWS: usize = 1_000;
const MOST_TRIES: usize = 80;

/// A search of fewer rows is not worth handing to another thread.
const ROWS_PER_TASK: usize = 50_000;

pub struct Support {
    /// The rows that are searched first.
    pub probe: Vec<usize>,
    row_count: usize,
    thresholds: Vec<Threshold>,
    /// Numbers tied by collinearity. They come from one row, since rounding them would break the tie.
    pub collinear: Vec<usize>,
}

/// Each level of one variable goes with its own range of another.
struct Threshold {
    levels: usize,
    number: usize,
    ranges: Vec<[f64; 2]>,
}

/// Rows with the same levels: for each change, those near it.
type Stratum = Vec<Vec<usize>>;

impl Support {
    pub fn new(variables: &[Variable], probe: Vec<usize>, row_count: usize) -> Support {
        let mut found = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            let Some(levels) = variable.levels().filter(|levels| levels.observed <= MOST_STEPS) else { continue };
            for (number, other) in variables.iter().enumerate() {
                let ranges = other.spread().and_then(|spread| {
                    thresholds::ranges(levels.observed, |row| levels.code(row), &spread.values, &probe)
                });
                found.extend(ranges.map(|ranges| Threshold { levels: index, number, ranges }));
            }
        }
        Support { probe, row_count, thresholds: found, collinear: Vec::new() }
    }

    /// A row with the commonest combination of levels.
    pub fn commonest_row(&self, variables: &[Variable]) -> usize {
        let all: Vec<usize> = (0..variables.len()).collect();
        let mut counts: IndexMap<u64, (usize, usize), FxBuildHasher> = IndexMap::default();
        for &row in &self.probe {
            counts.entry(levels_key(variables, &all, row)).or_insert((row, 0)).1 += 1;
        }
        counts.into_values().min_by_key(|(_, count)| Reverse(*count)).map_or(0, |(row, _)| row)
    }

    /// Whether the sample has no more than `most` combinations of levels.
    pub fn has_at_most(&self, variables: &[Variable], most: usize) -> bool {
        let counts = variables.iter().filter_map(Variable::levels).map(|levels| levels.observed);
        let (all, mut seen) = (Vec::from_iter(0..variables.len()), FxHashSet::default());
        counts.fold(1, usize::saturating_mul) <= most
            || self.probe.iter().copied().chain(0..self.row_count).all(|row| {
                seen.insert(levels_key(variables, &all, row));
                seen.len() <= most
            })
    }

    /// Some of the rows near these settings.
    pub fn rows_near(&self, variables: &[Variable], change: &[(usize, Setting)]) -> Vec<usize> {
        let close = Vec::from_iter(self.probe.iter().copied().filter(|&row| is_within(variables, row, change, CLOSE)));
        if close.is_empty() {
            self.all_rows().filter(|&row| is_within(variables, row, change, NEAR)).collect()
        } else {
            close
        }
    }

    /// The first of [`Support::rows_near`], found without looking further.
    pub fn first_row_near(&self, variables: &[Variable], change: &[(usize, Setting)]) -> Option<usize> {
        let close = self.probe.iter().copied().find(|&row| is_within(variables, row, change, CLOSE));
        close.or_else(|| self.all_rows().find_first(|&row| is_within(variables, row, change, NEAR)))
    }

    fn all_rows(&self) -> impl ParallelIterator<Item = usize> {
        (0..self.row_count).into_par_iter().with_min_len(ROWS_PER_TASK)
    }

    /// The range of `number` that goes with the profile's levels.
    pub fn range_of(&self, number: usize, profile: &Profile) -> [f64; 2] {
        let own = self.thresholds.iter().filter(|threshold| threshold.number == number);
        let ranges = own.filter_map(|threshold| threshold.ranges.get(profile[threshold.levels].level()?));
        ranges.fold([f64::NEG_INFINITY, f64::INFINITY], |[low, high], [from, to]| [low.max(*from), high.min(*to)])
    }

    /// Whether, among the `listed` variables, each number is on its own level's side of any threshold.
    pub fn is_consistent(&self, profile: &Profile, listed: impl Fn(usize) -> bool) -> bool {
        self.thresholds.iter().filter(|threshold| listed(threshold.levels) && listed(threshold.number)).all(|it| {
            let range = profile[it.levels].level().and_then(|level| it.ranges.get(level));
            range.zip(profile[it.number].number()).is_none_or(|([low, high], value)| (*low..=*high).contains(&value))
        })
    }

    /// `preferred` with each change made, and with values of the `free` variables that give every one of them rows
    /// nearby. Each change sets the same variables.
    pub fn profiles(
        &self,
        variables: &[Variable],
        preferred: &Profile,
        changes: &[Change],
        free: &[usize],
    ) -> Option<Vec<Profile>> {
        let is_listed = |index: usize| free.contains(&index) || changes[0].iter().any(|(set, _)| *set == index);
        let search = Search { variables, free, fixed: &self.collinear };
        let gap_of = |base: &Profile, stratum: &Stratum, bound: f64| {
            let is_consistent = changes.iter().all(|change| self.is_consistent(&changed(base, change), is_listed));
            is_consistent.then(|| search.gap(base, stratum, bound))?
        };
        let strata = self.strata(variables, preferred, changes, free);
        let tries_each = (MOST_TRIES / strata.len().max(1)).max(8);
        let candidates = strata.iter().flat_map(|stratum| {
            search.candidates(preferred, stratum, tries_each).enumerate().map(move |(nth, base)| (nth, base, stratum))
        });
        let mut best: Option<(f64, Profile)> = None;
        for (nth, base, stratum) in candidates.take(3 * MOST_TRIES) {
            if let Some(gap) = gap_of(&base, stratum, best.as_ref().map_or(FARTHEST, |(least, _)| *least)) {
                best = Some((gap, base));
                if gap <= if nth == 0 { NEAR } else { CLOSE } {
                    break;
                }
            }
        }
        best.map(|(_, base)| changes.iter().map(|change| changed(&base, change)).collect())
    }

    /// The combinations of the free levels that have rows near every change: the preferred one, then the fullest.
    fn strata(&self, variables: &[Variable], preferred: &Profile, changes: &[Change], free: &[usize]) -> Vec<Stratum> {
        let mut strata: IndexMap<u64, Stratum, FxBuildHasher> = IndexMap::default();
        for (side, change) in changes.iter().enumerate() {
            for row in self.rows_near(variables, change) {
                let stratum = strata.entry(levels_key(variables, free, row));
                let rows = &mut stratum.or_insert_with(|| vec![Vec::new(); changes.len()])[side];
                if rows.len() < MOST_ROWS {
                    rows.push(row);
                }
            }
        }
        let mut strata: Vec<Stratum> =
            strata.into_values().filter(|stratum| !stratum.iter().any(Vec::is_empty)).collect();
        let levels = || free.iter().map(|&index| (index, preferred[index])).filter(|(_, it)| it.level().is_some());
        strata.sort_by_cached_key(|stratum| {
            (distance(variables, stratum[0][0], levels(), 0.0) > 0.0, Reverse(stratum.iter().map(Vec::len).min()))
        });
        strata
    }
}

/// Looks for values of the free variables that suit every side of a stratum.
struct Search<'a> {
    variables: &'a [Variable],
    free: &'a [usize],
    fixed: &'a [usize],
}

impl Search<'_> {
    /// The first of the nearest rows, unless it is farther than `bound`.
    fn nearest(&self, rows: &[usize], profile: &Profile, bound: f64) -> Option<(f64, usize)> {
        // Nearly all rows fail on a number, which is tested with nothing to look up.
        let number = |&index: &usize| Some((self.variables[index].spread()?, profile[index].number()?));
        let numbers: Vec<(&Spread, f64)> = self.free.iter().filter_map(number).take(4).collect();
        let (mut least, mut best) = (bound.next_up(), None);
        for &row in rows {
            let is_far =
                |(spread, value): &(&Spread, f64)| (spread.values[row] - value).abs() > 1.001 * least * spread.width;
            if !numbers.iter().fold(false, |any, number| any | is_far(number)) {
                let gap = self.distance(row, profile, least);
                if gap < least {
                    (least, best) = (gap, Some(row));
                }
            }
        }
        best.map(|row| (least, row))
    }

    fn distance(&self, row: usize, profile: &Profile, bound: f64) -> f64 {
        distance(self.variables, row, self.free.iter().map(|&index| (index, profile[index])), bound)
    }

    /// How far the worst side's nearest row is, if that is within `bound`.
    fn gap(&self, base: &Profile, stratum: &Stratum, bound: f64) -> Option<f64> {
        stratum.iter().try_fold(0.0, |worst, rows| Some(self.nearest(rows, base, bound)?.0.max(worst)))
    }

    /// The preferred numbers; then, for rows from the most central outward, the point between a row and its nearest
    /// neighbour on each other side, rounded and not.
    fn candidates(&self, preferred: &Profile, stratum: &Stratum, tries: usize) -> impl Iterator<Item = Profile> {
        let mut first = preferred.clone();
        for &index in self.free.iter().filter(|&&index| self.variables[index].levels().is_some()) {
            first[index] = self.variables[index].setting_in(stratum[0][0]);
        }
        let start = first.clone();
        let between = std::iter::once_with(move || {
            let sparsest = stratum.iter().min_by_key(|rows| rows.len()).into_iter().flatten();
            let mut anchors: Vec<(f64, usize)> =
                sparsest.map(|&row| (self.distance(row, &start, f64::INFINITY), row)).collect();
            anchors.sort_by(|a, b| a.0.total_cmp(&b.0));
            anchors.into_iter().take(tries).flat_map(move |(_, anchor)| self.around(&start, stratum, anchor))
        });
        std::iter::once(first).chain(between.flatten())
    }

    fn around(&self, start: &Profile, stratum: &Stratum, anchor: usize) -> [Profile; 2] {
        let movable = self.free.iter().filter(|index| !self.fixed.contains(index));
        let spreads = || movable.clone().filter_map(|&index| Some((index, self.variables[index].spread()?)));
        let own: Change = spreads().map(|(index, spread)| (index, Setting::Number(spread.values[anchor]))).collect();
        let own = changed(start, &own);
        let nearest = |rows: &Vec<usize>| self.nearest(rows, &own, f64::INFINITY).map_or(rows[0], |(_, row)| row);
        let neighbours: Vec<usize> = stratum.iter().map(nearest).collect();
        [0, 1].map(|finer| {
            let middles = spreads().map(|(index, spread)| {
                let values = || neighbours.iter().map(|&row| spread.values[row]);
                let middle = values().fold(f64::INFINITY, f64::min).midpoint(values().fold(f64::MIN, f64::max));
                (index, Setting::Number(spread.rounded(middle, finer)))
            });
            changed(start, &middles.collect::<Change>())
        })
    }
}

/// The largest gap between a row and some settings, which is infinite if a level differs or a cutoff parts them.
/// Past `bound` it is not exact.
pub fn distance(
    variables: &[Variable],
    row: usize,
    settings: impl Iterator<Item = (usize, Setting)>,
    bound: f64,
) -> f64 {
    let mut largest: f64 = 0.0;
    for (index, setting) in settings {
        let variable = &variables[index];
        largest = largest.max(match (variable.spread(), setting) {
            (Some(spread), Setting::Number(value))
                if variable.breaks.iter().any(|it| it.parts(spread.values[row], value)) =>
            {
                f64::INFINITY
            }
            (Some(spread), Setting::Number(value)) => (spread.values[row] - value).abs() / spread.width,
            _ if variable.setting_in(row) == setting => 0.0,
            _ => f64::INFINITY,
        });
        if largest > bound {
            break;
        }
    }
    largest
}

fn is_within(variables: &[Variable], row: usize, change: &[(usize, Setting)], reach: f64) -> bool {
    distance(variables, row, change.iter().copied(), reach) <= reach
}

/// A hash of a row's levels of some variables.
fn levels_key(variables: &[Variable], among: &[usize], row: usize) -> u64 {
    let codes = among.iter().filter_map(|&index| Some(variables[index].levels()?.code(row)));
    codes.fold(0, |key, code| FxBuildHasher.hash_one((key, code)))
}
