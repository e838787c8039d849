//! Comparisons along a numeric variable: one step, a step at several points, and turning points.

use super::chooser::{Chooser, Pair};
use crate::expr::Estimate;
use crate::frame::Column;
use crate::interpret::claim::{Claim, Comparisons, DETAIL, Form, Step};
use crate::interpret::compute::slopes;
use crate::interpret::variables::{Change, Profile, Setting, Spread, changed, merged, tidy, with_number};

const MOST_TURNS: usize = 2;
/// An average is followed by the difference at one profile only where that can be said briefly.
const MOST_NAMED: usize = 3;
const ANYWHERE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Chooser<'_> {
    pub(super) fn numbers(&self, index: usize, spread: &Spread) -> Comparisons {
        let mut found = self.blank();
        let range = [spread.min(), spread.max()];
        if range[0] == range[1] {
            return found;
        }
        let step = self.step(index, spread);
        let is_curved = !self.averages && self.bends(index, range, step);
        let names_start = is_curved || self.variables.needs_profile() && !self.averages;
        let shows_curve = is_curved || names_start && self.base.len() == 1;
        if shows_curve {
            found.lead.depends_on.push(index);
        }
        let middle = self.pair_at(index, &Vec::new(), ANYWHERE, 0.5, step).unwrap_or([range[0], step.after(range[0])]);
        let conditions = self.conditions(&mut found.lead, index, middle.map(Setting::Number));
        let shares: &[f64] = match conditions.len() {
            1 if shows_curve => &[0.1, 0.5, 0.9],
            2 if shows_curve => &[0.1, 0.9],
            _ => &[0.5],
        };
        let form = if names_start { Form::Contrast } else { Form::Step(step, None) };
        let mut pairs: Vec<Pair> = Vec::new();
        for condition in &conditions {
            let starts = self.choices.at.get(&index).filter(|_| names_start).map(|starts| starts.iter());
            let mut own: Vec<[f64; 2]> = match starts {
                Some(starts) => starts.filter_map(|it| it.number()).map(|it| [it, step.after(it)]).collect(),
                None => {
                    shares.iter().filter_map(|share| self.pair_at(index, condition, ANYWHERE, *share, step)).collect()
                }
            };
            own.dedup();
            own.extend(own.is_empty().then_some(middle));
            pairs.extend(own.into_iter().map(|pair| (condition.clone(), pair.map(Setting::Number))));
        }
        found.claims = self.compare(form, index, &pairs);
        if let ([_, middle, last], 3) = (&mut found.claims[..], shares.len()) {
            (middle.rank, last.rank) = (DETAIL + 1, middle.rank);
        }
        if is_curved {
            found.claims = self.with_turns(found.claims, index, spread);
        } else if self.averages && conditions.len() == 1 && self.variables.needs_profile() {
            found.claims.extend(self.at_profiles().examples(index, spread, middle));
        }
        found
    }

    /// What an average difference in probabilities is at particular values.
    fn examples(&self, index: usize, spread: &Spread, middle: [f64; 2]) -> Vec<Claim> {
        let mut claims = match self.base.len() - 1 {
            0 => self.numbers(index, spread).claims,
            1..=MOST_NAMED => self.compare(Form::Contrast, index, &[(Vec::new(), middle.map(Setting::Number))]),
            _ => Vec::new(),
        };
        for claim in &mut claims {
            claim.given = (0..self.base.len()).filter(|other| *other != index).collect();
            claim.rank = claim.rank.max(DETAIL);
        }
        claims
    }

    /// It comes from the whole data set, so that every model of it takes the same one.
    pub(super) fn step(&self, index: usize, spread: &Spread) -> Step {
        let (uses, original) = (&self.variables[index].uses, self.variables.lead(index));
        let (min, max) = (spread.min(), spread.max());
        let percent = [10.0, 1.0, 0.1].into_iter().find(|size| Step::Percent(*size).after(min) <= max);
        if let Some(size) = percent.filter(|_| uses.logged && !uses.plain && min > 0.0) {
            return Step::Percent(size);
        }
        let round = |spread: &Spread| {
            let days = [3650.0, 365.0, 30.0, 7.0, 1.0].into_iter().find(|days| *days <= 1.5 * spread.width);
            days.filter(|_| matches!(original.column, Column::Date(_))).unwrap_or_else(|| spread.round_step())
        };
        let shared = || self.variables.spread_in_data(index).map(|all| round(&all)).filter(|size| *size <= max - min);
        Step::Units(original.codebook.step.or_else(shared).unwrap_or_else(|| round(spread)))
    }

    /// A step within `range` from about this quantile of the rows that meet `condition`, with rows near both its ends.
    pub(super) fn pair_at(
        &self,
        index: usize,
        condition: &Change,
        range: [f64; 2],
        share: f64,
        step: Step,
    ) -> Option<[f64; 2]> {
        let mut condition = merged(&self.pinned, condition);
        condition.retain(|(other, _)| *other != index);
        let [low, high] = self.variables.range_with(index, &changed(&self.base, &condition));
        let spread = self.variables.spread_among(index, &condition, [range[0].max(low), range[1].min(high)])?;
        let starts = [share, share.midpoint(0.5), 0.5, 0.25, 0.75, 0.0, 1.0].into_iter().flat_map(|share| {
            let (value, round) = (spread.quantile(share), spread.round_quantile(share));
            let multiple = if let Step::Units(size) = step { tidy((value / size).round() * size, 14) } else { round };
            [if (multiple - value).abs() <= spread.width / 2.0 { multiple } else { round }, round]
        });
        let pairs = starts.flat_map(|start| [[start, step.after(start)], [step.before(start), start]]);
        let exists =
            |value: &f64| self.variables.has_row_near(&merged(&condition, &[(index, Setting::Number(*value))]));
        let is_inside = |value: &f64| spread.min() <= *value && *value <= spread.max();
        let mut existing = pairs.filter(|pair| pair.iter().all(is_inside) && pair.iter().all(exists));
        let first = existing.next()?;
        let is_exact = |pair: &[f64; 2]| pair.iter().all(|value| spread.allows(*value));
        Some([first].into_iter().chain(existing).find(is_exact).unwrap_or(first))
    }

    /// Whether the difference over a step within `range` depends on where it starts, whatever the coefficients are.
    pub(super) fn bends(&self, index: usize, [min, max]: [f64; 2], step: Step) -> bool {
        let point = |share: f64| match step {
            _ if share == 1.0 => max,
            Step::Percent(_) => min * (max / min).powf(share),
            Step::Units(_) => min + share * (max - min),
        };
        // A curve may be multiplied by a partner that is zero in the base profile.
        let partners = self.variables[index].partners.iter().take(8);
        let others = partners.filter_map(|&other| Some(vec![(other, *self.variables[other].contrasting().last()?)]));
        [Vec::new()].into_iter().chain(others).any(|condition: Change| {
            let base = changed(&self.base, &condition);
            // The second spacing is odd, so that a periodic function such as `round` cannot hide between points.
            [0.25, 0.2137].into_iter().any(|spacing| {
                let at = |steps: u8| with_number(&base, index, point(f64::from(steps) * spacing));
                let predictions = self.variables.predict(&(0..=4).map(at).collect::<Vec<_>>());
                !predictions.is_ok_and(|predictions| predictions.windows(3).all(is_straight))
            })
        })
    }

    /// Follows each run of steps with the turning points under the same conditions.
    fn with_turns(&self, steps: Vec<Claim>, index: usize, spread: &Spread) -> Vec<Claim> {
        let uses = &self.variables[index].uses;
        if uses.rough || !uses.tests.is_empty() {
            return steps;
        }
        let partners = &self.variables[index].partners;
        let condition = |claim: &Claim| Change::from_iter(partners.iter().map(|&it| (it, claim.profiles[0][it])));
        let mut claims = Vec::new();
        for run in steps.chunk_by(|a, b| condition(a) == condition(b)) {
            claims.extend_from_slice(run);
            let turns = self.turns(&run[0].profiles[0], index, spread.range(), 0).unwrap_or_default();
            // A peak and a trough close together are only a flat stretch.
            let are_distinct =
                turns.len() <= MOST_TURNS && turns.windows(2).all(|it| it[1].0 - it[0].0 > spread.width / 2.0);
            for &(value, is_peak) in turns.iter().filter(|_| are_distinct) {
                let change = merged(&condition(&run[0]), &[(index, Setting::Number(value))]);
                let claim = |found| Claim { rank: DETAIL, ..self.claim(Form::Turn { is_peak }, found, vec![index]) };
                claims.extend(self.find_if(index, &[change], |_| true).map(claim));
            }
        }
        claims
    }

    /// Where the slope changes its sign, and whether from positive: a grid, and then finer grids in each such cell.
    fn turns(&self, base: &Profile, index: usize, (low, high): (f64, f64), depth: usize) -> Option<Vec<(f64, bool)>> {
        const CELLS: [u8; 4] = [24, 12, 12, 12];
        let at = |edge: u8| low + (high - low) * f64::from(edge) / f64::from(CELLS[depth]);
        let points: Vec<f64> = (0..=CELLS[depth]).map(at).collect();
        let slopes = slopes(self.variables, base, index, &points)?;
        let mut turns = Vec::new();
        for (ends, slopes) in points.windows(2).zip(slopes.windows(2)) {
            let (left, right) = (slopes[0].value, slopes[1].value);
            if !(left > 0.0 && right <= 0.0 || left < 0.0 && right >= 0.0) {
                continue;
            }
            let crossing = (ends[0] + (ends[1] - ends[0]) * left / (left - right), left > 0.0);
            let finer = (depth + 1 < CELLS.len()).then(|| self.turns(base, index, (ends[0], ends[1]), depth + 1));
            turns.push(finer.flatten().and_then(|turns| turns.first().copied()).unwrap_or(crossing));
        }
        Some(turns)
    }
}

/// Whether three evenly spaced predictions lie on a line, in every column of the design and in the offset.
fn is_straight(three: &[Estimate]) -> bool {
    let is_flat = |[a, b, c]: [f64; 3]| {
        (a - 2.0 * b + c).abs() <= 1e-9 * (c - a).abs() + 1e-13 * a.abs().max(b.abs()).max(c.abs())
    };
    let [Ok(first), Ok(second), Ok(third)] = [0, 1, 2].map(|index| three[index].gradient()) else { return false };
    let values = [0, 1, 2].map(|index| three[index].value);
    let bend = (values[0] - 2.0 * values[1] + values[2]).abs();
    (0..first.len()).all(|column| is_flat([first[column], second[column], third[column]]))
        && bend <= 1e-8 * values.iter().map(|value| value.abs()).sum::<f64>()
}
