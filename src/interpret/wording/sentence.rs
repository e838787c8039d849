//! One finding and its position in the paragraph, as templates see it.

use indexmap::IndexSet;
use serde::Serialize;

use super::amounts::{Amount, Difference, Unit, UnitKind};
use super::conditions::Condition;
use super::model::DesignView;
use super::terms::Term;
use super::viewer::Viewer;
use crate::frame::{Cell, Column};
use crate::interpret::claim::{Claim, Form, Lead, Periods, Reach, Role, Step};
use crate::interpret::compute::Number;
use crate::interpret::outline::Paragraph;
use crate::interpret::statement::Scale;
use crate::interpret::variables::{Measure, Profile, Setting, Subject};

/// The most variables that a sentence lists.
const MOST_NAMED: usize = 8;
const MOST_SAME: usize = 5;

#[derive(Default, Serialize)]
pub struct Sentence {
    /// Its position among the paragraph's comparisons, or among its predictions or turning points, from 0.
    index: usize,
    /// Whether a prediction or a comparison has come before it in the paragraph.
    follows: bool,
    in_first_paragraph: bool,
    /// How many of its profiles have just had their predictions stated.
    predicted: usize,
    /// Whether `given` differs from that of the comparison before.
    is_new_setting: bool,
    /// 0 at first. It rises, to 3 at most, each time that the macro is called again because a sentence was too long.
    pub brevity: u8,
    /// Whether the number is a mean over the sample.
    is_average: bool,
    /// `None` where the groups compared agree in everything else.
    design: Option<DesignView>,
    pub lead: Option<LeadView>,
    variable: Option<Term>,
    level_count: Option<usize>,
    from: Vec<Condition>,
    to: Vec<Condition>,
    /// The second variable's two values, in a difference of differences.
    across: Vec<Condition>,
    given: Vec<Condition>,
    /// How many more values are typical, and unlisted.
    more_given: usize,
    /// The variables that the groups share, unless there are too many to list.
    same: Vec<Term>,
    same_count: usize,
    /// The `{terms}` lists that stand for some of those, where there are too many.
    same_lists: Vec<String>,
    /// Whether those lists have other variables too.
    lists_have_others: bool,
    step: Option<Amount>,
    pub difference: Option<Difference>,
    role: Option<Role>,
    /// A prediction, or where the predictions turn.
    value: Option<Amount>,
    turn: Option<Turn>,
    cutoff: Option<Cutoff>,
    /// What marks the side of a cutoff that the comparison goes to.
    indicator: Option<Condition>,
    periods: Option<PeriodsView>,
    /// For the first of several models.
    pub model_title: Option<String>,
    /// The difference in the model before, and whether this one is the larger.
    pub earlier: Option<Difference>,
    pub is_wider: bool,
}

#[derive(Serialize)]
struct Cutoff {
    at: Condition,
    /// The side that a jump goes to, or that a step is on; `None` for both.
    is_above: Option<bool>,
    /// Whether the paragraph states a jump there.
    has_jump: bool,
}

#[derive(Serialize)]
struct PeriodsView {
    is_after: bool,
    count: usize,
    span: [String; 2],
    reference: Option<String>,
    /// Whether they are counted from the event, and are not years or the like.
    are_relative: bool,
    is_gap: bool,
}

#[derive(Serialize)]
pub struct LeadView {
    on_itself: bool,
    on: Vec<Term>,
    more: usize,
    extremes_of: Option<usize>,
    has_reference: bool,
}

#[derive(Serialize)]
struct Turn {
    is_peak: bool,
    share_above: f64,
    /// Whether its interval is wider than the data.
    is_vague: bool,
}

impl Viewer<'_> {
    /// `is_first` says that no earlier paragraph has made a comparison.
    pub(super) fn sentence(&self, paragraph: &Paragraph, index: usize, is_first: bool) -> Sentence {
        let (claim, number) = &paragraph.findings[index];
        let earlier = || paragraph.findings[..index].iter().rev().map(|(claim, _)| claim);
        let is_alike = |other: &&Claim| {
            other.compares() && claim.compares()
                || std::mem::discriminant(&other.form) == std::mem::discriminant(&claim.form)
        };
        let setting =
            |claim: &Claim| claim.given.iter().map(|&given| (given, claim.profiles[0][given])).collect::<Vec<_>>();
        let is_own =
            |other: &&Claim| matches!(other.form, Form::Prediction(_)) && claim.profiles.contains(&other.profiles[0]);
        let given = &claim.given[..claim.given.len().min(MOST_NAMED)];
        let mut sentence = Sentence {
            index: earlier().filter(is_alike).count(),
            follows: index > 0,
            in_first_paragraph: is_first,
            predicted: earlier().take_while(is_own).count(),
            is_new_setting: earlier().find(is_alike).is_none_or(|before| setting(before) != setting(claim)),
            given: self.conditions(given, &claim.profiles[0]),
            is_average: claim.reach == Reach::Average,
            design: self.design(paragraph.lead.design),
            more_given: claim.given.len() - given.len(),
            variable: claim.varied.first().map(|&index| self.variable(index)),
            ..Sentence::default()
        };
        match claim.form {
            Form::Prediction(role) => (sentence.role, sentence.value) = (Some(role), Some(self.prediction(number))),
            Form::Turn { is_peak } => self.add_turn(&mut sentence, claim.varied[0], number, is_peak),
            _ => self.add_comparison(&mut sentence, &paragraph.lead, claim, number),
        }
        if index == 0 && !claim.varied.is_empty() {
            sentence.lead = Some(self.lead(&paragraph.lead, claim.varied[0]));
        }
        sentence
    }

    fn conditions(&self, indices: &[usize], profile: &Profile) -> Vec<Condition> {
        indices.iter().map(|&index| self.condition(index, profile[index])).collect()
    }

    fn lead(&self, lead: &Lead, own: usize) -> LeadView {
        let others = || lead.depends_on.iter().filter(|index| **index != own);
        LeadView {
            on_itself: lead.depends_on.contains(&own),
            on: others().take(MOST_SAME).map(|&index| self.variable(index)).collect(),
            more: others().skip(MOST_SAME).count(),
            extremes_of: lead.extremes_of,
            has_reference: lead.has_reference,
        }
    }

    fn add_comparison(&self, sentence: &mut Sentence, lead: &Lead, claim: &Claim, number: &Number) {
        let index = claim.varied[0];
        let compared = if claim.form.run().len() == 4 { &claim.varied[..1] } else { &claim.varied };
        sentence.from = self.conditions(compared, &claim.profiles[0]);
        sentence.to = self.conditions(compared, &claim.profiles[1]);
        if let (4, Some(&other)) = (claim.form.run().len(), claim.varied.get(1)) {
            sentence.across = [0, 2].map(|side| self.condition(other, claim.profiles[side][other])).into();
        }
        let is_named =
            |other: &usize| [&claim.varied, &claim.given, &lead.followers].iter().any(|it| it.contains(other));
        let mut same =
            Vec::from_iter((0..self.variables.len()).filter(|other| !is_named(other) && !lead.design.covers(*other)));
        // What the fixed effects have absorbed is the same without saying so.
        if same.len() <= 2 * MOST_SAME && self.variables.has_fixed_effects() {
            same.retain(|&other| !self.variables.is_absorbed(other));
        }
        if same.len() > MOST_SAME {
            self.name_lists(sentence, &mut same);
        }
        sentence.same_count = same.iter().map(|&other| self.variables[other].originals.len()).sum();
        if same.len() <= MOST_SAME {
            sentence.same = same.into_iter().map(|other| self.variable(other)).collect();
        }
        sentence.cutoff = self.cutoff(lead, claim);
        let mut sides = self
            .variables
            .indicators(index, &claim.profiles[0])
            .zip(self.variables.indicators(index, &claim.profiles[1]));
        let crossed = sides.find(|((_, from), (_, to))| from != to);
        sentence.indicator = crossed.map(|(_, (column, cell))| self.equal_to(&column.name, &column.codebook, &cell));
        if let Form::Periods(periods) = claim.form {
            sentence.periods = Some(self.periods_view(periods, claim.profiles.len() / claim.form.run().len()));
        }
        sentence.level_count = self.variables[index].levels().map(|levels| levels.observed);
        sentence.step = match claim.form {
            Form::Step(Step::Units(size), _) => Some(self.style.exact(size, size, &self.unit(index))),
            Form::Step(Step::Percent(size), _) => {
                Some(self.style.exact(size, size, &Unit::of_kind(UnitKind::Relative)))
            }
            _ => None,
        };
        sentence.difference = Some(self.difference_of(number));
    }

    pub(super) fn difference_of(&self, number: &Number) -> Difference {
        let slope = if number.scale == Scale::Units { self.variables.outcome.slope } else { 1.0 };
        let interval = number.interval.map(|ends| ends.map(|end| end / slope));
        self.style.difference(number.value / slope, interval, &self.outcome_unit(number))
    }

    /// Takes the variables of the formula's lists out of `same`, where a list's name would stand for several.
    fn name_lists(&self, sentence: &mut Sentence, same: &mut Vec<usize>) {
        let model = &self.variables.model;
        for list in &model.spec.formula.lists {
            let Some(terms) = list.terms.iter().map(|term| model.term_index(term)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let coefficients =
                model.coefficients().iter().filter(|it| it.term.is_some_and(|term| terms.contains(&term)));
            let parts = coefficients.flat_map(|coefficient| &coefficient.parts);
            let mut listed: IndexSet<usize> =
                parts.flat_map(|part| self.variables.originals_of(part.regressor)).collect();
            let is_listed = |variable: &usize| self.variables[*variable].originals.iter().all(|it| listed.contains(it));
            let (covered, others): (Vec<usize>, Vec<usize>) = same.iter().copied().partition(is_listed);
            if covered.iter().map(|variable| self.variables[*variable].originals.len()).sum::<usize>() > 1 {
                listed.retain(|original| !covered.iter().any(|it| self.variables[*it].originals.contains(original)));
                sentence.lists_have_others |= !listed.is_empty();
                sentence.same_lists.push(list.name.to_string());
                *same = others;
            }
        }
    }

    fn cutoff(&self, lead: &Lead, claim: &Claim) -> Option<Cutoff> {
        let (index, to) = (claim.varied[0], &claim.profiles[1]);
        let (value, is_above) = match claim.form {
            Form::Jump(cutoff) => (cutoff, Some(to[index].number() > claim.profiles[0][index].number())),
            Form::Step(_, side) => (side?.cutoff, side?.is_above),
            _ => return None,
        };
        Some(Cutoff { at: self.condition(index, Setting::Number(value)), is_above, has_jump: lead.sides.is_some() })
    }

    fn periods_view(&self, Periods { is_after, span, reference, is_gap }: Periods, count: usize) -> PeriodsView {
        // Like years, periods are written without grouping.
        let spell = |period: f64| self.style.exact(period, 1.0, &Unit::of_kind(UnitKind::Year)).number;
        let are_relative = reference.is_none_or(|reference| reference <= 0.0);
        PeriodsView { is_after, count, span: span.map(spell), reference: reference.map(spell), are_relative, is_gap }
    }

    fn outcome_unit(&self, number: &Number) -> Unit {
        let outcome = &self.variables.outcome;
        match (number.scale, &outcome.subject, outcome.measure) {
            (Scale::Percent, ..) => Unit::of_kind(UnitKind::Relative),
            (Scale::PercentagePoints, ..) => Unit::of_kind(UnitKind::Percent),
            (_, Subject::Column(_, codebook), Measure::Units | Measure::Mean) => {
                self.style.unit(codebook.units.as_deref())
            }
            _ => Unit::of_kind(UnitKind::Plain),
        }
    }

    fn prediction(&self, number: &Number) -> Amount {
        let outcome = &self.variables.outcome;
        let convert = |value: f64| (value - outcome.shift) / outcome.slope;
        let width = match number.scale {
            Scale::PercentagePoints => number.value.abs().min((100.0 - number.value).abs()).clamp(0.01, 10.0) * 3.0,
            _ => self.variables.regressand_width() / outcome.slope,
        };
        let interval = number.interval.map(|ends| ends.map(convert));
        self.style.location(convert(number.value), interval, width, &self.outcome_unit(number))
    }

    fn add_turn(&self, sentence: &mut Sentence, index: usize, number: &Number, is_peak: bool) {
        let Some(spread) = self.variables[index].spread() else { return };
        let mut amount = self.style.location(number.value, number.interval, spread.width, &self.unit(index));
        if let Column::Date(_) = self.variables.lead(index).column {
            let day = |value: f64| Cell::Date(value.round()).to_string();
            (amount.number, amount.interval) = (day(number.value), number.interval.map(|ends| ends.map(day)));
        }
        sentence.value = Some(amount);
        let is_vague = number.interval.is_some_and(|[low, high]| high - low > spread.max() - spread.min());
        sentence.turn = Some(Turn { is_peak, share_above: spread.share_above(number.value), is_vague });
    }
}
