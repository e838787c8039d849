//! A number with a cutoff: the jump there, and then each side's slope on its own side.

use super::chooser::{Chooser, Pair};
use crate::expr::Estimate;
use crate::frame::Column;
use crate::interpret::claim::{Claim, Comparisons, DETAIL, Form, Rank, Side, Sides, Step};
use crate::interpret::variables::{Break, Change, Setting, Spread, changed, evaluate, with_number};

const MOST_JUMPS: usize = 2;
/// Where the nearest values are farther apart than this many widths, nothing is "just" at the cutoff.
const WIDEST_GAP: f64 = 0.3;

impl Chooser<'_> {
    /// `None` unless the variable has one cutoff or two, and the author has not named its values.
    pub(super) fn jumps(&self, index: usize, spread: &Spread) -> Option<Comparisons> {
        let found = &self.variables[index].breaks;
        if !(1..=MOST_JUMPS).contains(&found.len()) || self.choices.at.contains_key(&index) {
            return None;
        }
        let chooser = self.at_profiles();
        let edges = found.iter().flat_map(|it| it.neighbours);
        let edges: Vec<f64> = [spread.min()].into_iter().chain(edges).chain([spread.max()]).collect();
        let segments: Vec<[f64; 2]> = edges.chunks(2).map(|ends| [ends[0], ends[1]]).collect();

        let mut comparisons = chooser.blank();
        let mut conditions = chooser.conditions(&mut comparisons.lead, index, found[0].neighbours.map(Setting::Number));
        if chooser.jumps_alike(index, &found[0], &conditions) {
            (conditions, comparisons.lead) = (vec![Vec::new()], chooser.blank().lead);
        }
        for (gap, sides) in found.iter().zip(segments.windows(2)) {
            let has_both_sides = sides.iter().all(|[low, high]| low < high);
            let earlier = comparisons.claims.len() as Rank;
            let jumps = chooser.jump(index, spread, gap, has_both_sides, &conditions);
            comparisons.claims.extend(jumps.into_iter().map(|claim| Claim { rank: claim.rank + earlier, ..claim }));
        }
        let cutoff = found[0].cutoff.map_or(found[0].neighbours[1], |(cutoff, _)| cutoff);
        let (slopes, sides) = chooser.slopes(index, spread, &segments, cutoff);
        let has_jump = comparisons.claims.iter().any(|claim| matches!(claim.form, Form::Jump(_)));
        comparisons.lead.sides = sides.filter(|_| has_jump);
        let rank = if comparisons.claims.is_empty() { 1 } else { DETAIL };
        comparisons.claims.extend(slopes.into_iter().map(|claim| Claim { rank, ..claim }));
        Some(comparisons)
    }

    /// Whether the jump is the same under each condition, as where a partner changes only the slope.
    fn jumps_alike(&self, index: usize, gap: &Break, conditions: &[Change]) -> bool {
        let jump = |condition: &Change| {
            let sides = gap.sides().map(|value| with_number(&changed(&self.base, condition), index, value));
            self.variables.predict(&sides).map_or(f64::NAN, |links| links[1].value - links[0].value)
        };
        let jumps: Vec<f64> = conditions.iter().map(jump).collect();
        !self.variables.needs_profile()
            && jumps.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 1e-6 * pair[0].abs())
    }

    /// Nothing at a kink, where the two sides' predictions meet whatever the coefficients are.
    fn jump(
        &self,
        index: usize,
        spread: &Spread,
        gap: &Break,
        has_both_sides: bool,
        conditions: &[Change],
    ) -> Vec<Claim> {
        let columns = |values: [f64; 2]| {
            let links = self.predictions(index, &values)?;
            Some((&links[1] - &links[0]).gradient().ok()?.iter().map(|entry| entry.abs()).fold(0.0, f64::max))
        };
        let moves = gap.cutoff.and_then(|(_, sides)| columns(sides)).zip(columns(gap.neighbours));
        if moves.is_some_and(|(at_cutoff, between_neighbours)| at_cutoff < 1e-4 * between_neighbours.min(1.0)) {
            return Vec::new();
        }
        let is_dense = has_both_sides && gap.neighbours[1] - gap.neighbours[0] <= WIDEST_GAP * spread.width;
        let is_number = matches!(self.variables.lead(index).column, Column::Number(_));
        let (form, mut values) = match gap.cutoff.filter(|_| is_dense && is_number && self.repertoire.jump) {
            Some((cutoff, sides)) => (Form::Jump(cutoff), sides),
            None => (Form::Contrast, gap.neighbours),
        };
        if self.is_on_below(index, values) {
            values.reverse();
        }
        let pairs: Vec<Pair> = conditions.iter().map(|it| (it.clone(), values.map(Setting::Number))).collect();
        self.compare(form, index, &pairs)
    }

    /// Whether it is the lower of two values that has the indicator's 1, so that the jump is its coefficient.
    fn is_on_below(&self, index: usize, values: [f64; 2]) -> bool {
        let profiles = values.map(|value| with_number(&self.base, index, value));
        let [below, above] = profiles.each_ref().map(|profile| {
            let test = || {
                let frame = self.variables.frame_of(std::slice::from_ref(profile));
                Some(evaluate(self.variables[index].uses.tests.first()?, &frame).ok()?.cell(0))
            };
            self.variables.indicators(index, profile).map(|(_, cell)| cell).next().or_else(test)
        });
        below.zip(above).is_some_and(|(below, above)| below.level_order(&above).is_gt())
    }

    /// A step in the middle of each segment; or just one, where two straight sides have the same slope.
    fn slopes(&self, index: usize, spread: &Spread, segments: &[[f64; 2]], cutoff: f64) -> (Vec<Claim>, Option<Sides>) {
        let usual = self.step(index, spread);
        let fits = |step: &Step| segments.iter().all(|[low, high]| low == high || step.after(*low) <= *high);
        let finer = match usual {
            Step::Units(size) => Step::Units(size / 10.0),
            Step::Percent(size) => Step::Percent(size / 10.0),
        };
        let step = [usual, finer].into_iter().find(fits).unwrap_or(usual);
        let pairs: Vec<[f64; 2]> = segments
            .iter()
            .filter(|[low, high]| low < high)
            .filter_map(|segment| self.pair_at(index, &Vec::new(), *segment, 0.5, step))
            .collect();
        let are_straight = segments.iter().all(|segment| !self.bends(index, *segment, step));
        let claims = |form: Form, pairs: &[[f64; 2]]| {
            self.compare(form, index, &Vec::from_iter(pairs.iter().map(|it| (Vec::new(), it.map(Setting::Number)))))
        };
        let ([below, above], [_, _]) = (&pairs[..], segments) else { return (claims(Form::Contrast, &pairs), None) };
        let are_separate = self.have_own_slopes(index, segments).unwrap_or(true);
        let is_unconditional = self.variables[index].partners.is_empty() && !self.variables.needs_profile();
        let on = |is_above: Option<bool>| Form::Step(step, Some(Side { cutoff, is_above }));
        let found = match (are_straight && self.repertoire.jump && is_unconditional, are_separate) {
            (true, true) => [claims(on(Some(false)), &[*below]), claims(on(Some(true)), &[*above])].concat(),
            (true, false) => claims(on(None), &[*below]),
            (false, _) => claims(Form::Contrast, &pairs),
        };
        (found, Some(Sides { are_straight, are_separate }))
    }

    /// Whether some column of the design changes along one side and not along the other.
    fn have_own_slopes(&self, index: usize, segments: &[[f64; 2]]) -> Option<bool> {
        let moving = |segment: &[f64; 2]| {
            let links = self.predictions(index, segment)?;
            Some(Vec::from_iter((&links[1] - &links[0]).gradient().ok()?.iter().map(|entry| *entry != 0.0)))
        };
        Some(moving(&segments[0])? != moving(&segments[1])?)
    }

    fn predictions(&self, index: usize, values: &[f64; 2]) -> Option<Vec<Estimate>> {
        self.variables.predict(&values.map(|value| with_number(&self.base, index, value))).ok()
    }
}
