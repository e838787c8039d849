//! What to say of a model and in which order: the variables, the baseline, and the notes.

use indexmap::IndexMap;

use super::Scale;
use super::choose::{Chooser, Claim, Form, Lead, Plan};
use super::compute::{self, Number};
use super::reading::{Measure, Profile, Reading};
use super::request::Wishes;

/// A long model gets words for this many variables, out of at most this many tried.
const MOST_VARIABLES: usize = 4;
const MOST_ATTEMPTS: usize = 12;
const MOST_DROPPED: usize = 3;

#[derive(Default)]
pub struct Paragraph {
    pub lead: Lead,
    pub findings: Vec<(Claim, Number)>,
    pub notes: Vec<Note>,
}

pub enum Note {
    Instruments,
    /// The predictions are the averages of the groups that the variables make.
    Averages,
    Geometric,
    Means,
    Weights,
    /// The dropped coefficients of one term.
    Dropped(Vec<usize>),
    MoreDropped(usize),
    Inestimable(Vec<usize>),
    /// The sample has no two groups that differ in just one of these.
    Unmatched(Vec<usize>),
    /// The comparison before it rests on changes along the first of these, in groups that differ in the second.
    Bridged(Vec<usize>),
    /// The author's values of these lie beyond the data; with none, it is their combination that never occurs.
    Outside(Vec<usize>),
    NoInterval,
    /// How many variables got no words.
    Omitted(usize),
    Nothing,
}

#[derive(Default)]
struct Draft {
    paragraphs: Vec<Paragraph>,
    /// The variables that a paragraph has dealt with, or tried to.
    covered: Vec<usize>,
    inestimable: Vec<usize>,
    unmatched: Vec<usize>,
}

pub fn outline(reading: &Reading, wishes: &Wishes) -> Vec<Paragraph> {
    let chooser = Chooser::new(reading, wishes);
    let mut draft = Draft::default();
    if let Some(sides) = &wishes.compare {
        draft.add(reading, chooser.custom(sides));
    }
    draft.add_variables(reading, wishes, &chooser);
    draft.add_baseline(reading, wishes, &chooser);
    let closing = draft.closing_notes(reading, wishes);
    draft.add_remarks(reading);
    let of_notes = |notes| Paragraph { notes, ..Paragraph::default() };
    let mut paragraphs = draft.paragraphs;
    if !reading.model.spec.formula.instruments.is_empty() {
        paragraphs.insert(0, of_notes(vec![Note::Instruments]));
    }
    if !closing.is_empty() {
        paragraphs.push(of_notes(closing));
    }
    if paragraphs.is_empty() {
        paragraphs.push(of_notes(vec![Note::Nothing]));
    }
    paragraphs
}

impl Draft {
    fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.paragraphs.iter().flat_map(|paragraph| &paragraph.findings).map(|(claim, _)| claim)
    }

    fn has_prediction(&self) -> bool {
        self.claims().any(|claim| matches!(claim.form, Form::Prediction(_)))
    }

    /// Computes a plan's claims, and says whether any of them is estimable.
    fn add(&mut self, reading: &Reading, plan: Plan) -> bool {
        let wanted = plan.claims.iter().chain(&plan.unmatched).find(|claim| !claim.varied.is_empty()).cloned();
        let computed = plan.claims.into_iter().filter_map(|claim| compute::number(reading, &claim).map(|n| (claim, n)));
        let findings: Vec<(Claim, Number)> = computed.collect();
        let compares = findings.iter().any(|(claim, _)| !claim.varied.is_empty());
        if let Some(claim) = wanted.filter(|_| !compares) {
            let is_estimable = compute::number(reading, &claim).is_some();
            if is_estimable { &mut self.unmatched } else { &mut self.inestimable }.extend(claim.varied);
            return false;
        }
        let is_empty = findings.is_empty();
        let notes = findings.iter().filter_map(|(claim, _)| bridged(claim)).collect();
        self.paragraphs.extend((!is_empty).then_some(Paragraph { lead: plan.lead, findings, notes }));
        !is_empty
    }

    fn add_variables(&mut self, reading: &Reading, wishes: &Wishes, chooser: &Chooser) {
        let all = || estimated(reading).map(|place| (place, None)).take(MOST_ATTEMPTS).collect();
        // Leaving out just one variable would save no words.
        let most = MOST_VARIABLES + usize::from(estimated(reading).count() == MOST_VARIABLES + 1);
        for (place, only) in wishes.variables.clone().unwrap_or_else(all) {
            if wishes.variables.is_none() && self.paragraphs.len() == most {
                break;
            }
            let in_double = |claim: &Claim| claim.form == Form::Double && claim.varied.contains(&place);
            if !self.claims().any(in_double) {
                self.add(reading, chooser.variable(place, only, !self.has_prediction()));
            }
            self.covered.push(place);
        }
        let doubles: Vec<usize> =
            self.claims().filter(|claim| claim.form == Form::Double).flat_map(|claim| claim.varied.clone()).collect();
        self.inestimable.retain(|place| !doubles.contains(place));
        self.covered.extend(doubles);
    }

    /// It comes first where the comparisons lean on it, and else last.
    fn add_baseline(&mut self, reading: &Reading, wishes: &Wishes, chooser: &Chooser) {
        let leads = !wishes.at.is_empty() || (reading.needs_profile() && reading.variables.len() > 1);
        let says_all = |claim: &Claim| claim.form == Form::Double && reading.variables.len() == 2;
        let is_needed = match wishes.at.is_empty() {
            true if leads => !self.claims().any(says_all),
            true => wishes.variables.is_none() && !self.has_prediction(),
            false => true,
        };
        if is_needed && self.add(reading, chooser.baseline()) && leads {
            self.paragraphs.rotate_right(1);
        }
    }

    /// The notes that belong at the end of a paragraph of numbers.
    fn add_remarks(&mut self, reading: &Reading) {
        let is_saturated = !reading.variables.is_empty() && reading.is_saturated();
        let has_percent =
            |paragraph: &&mut Paragraph| paragraph.findings.iter().any(|(_, n)| n.scale == Scale::Percent);
        if let Some(paragraph) = self.paragraphs.iter_mut().find(has_percent).filter(|_| !is_saturated) {
            paragraph.notes.push(if reading.outcome.measure == Measure::Mean { Note::Means } else { Note::Geometric });
        }
        let Some(last) = self.paragraphs.last_mut() else { return };
        if is_saturated {
            last.notes.push(Note::Averages);
        }
        if reading.model.spec.weights.is_some() {
            last.notes.push(Note::Weights);
        }
    }

    fn closing_notes(&self, reading: &Reading, wishes: &Wishes) -> Vec<Note> {
        let mut notes = Vec::new();
        if wishes.variables.is_none() || !self.inestimable.is_empty() {
            notes.extend(dropped_notes(reading));
        }
        notes.extend((!self.inestimable.is_empty()).then(|| Note::Inestimable(self.inestimable.clone())));
        notes.extend((!self.unmatched.is_empty()).then(|| Note::Unmatched(self.unmatched.clone())));
        let is_authored = !wishes.at.is_empty() || wishes.compare.is_some();
        let has_own_step = |place: &usize| reading.lead(*place).codebook.step.is_some();
        if is_authored || self.covered.iter().any(has_own_step) {
            notes.extend(outside(reading, &self.claims().flat_map(Claim::groups).collect::<Vec<_>>()));
        }
        let mut numbers = self.paragraphs.iter().flat_map(|paragraph| &paragraph.findings);
        notes.extend(
            numbers.any(|(_, number)| number.interval.is_none() && number.value != 0.0).then_some(Note::NoInterval),
        );
        let omitted = estimated(reading).filter(|place| !self.covered.contains(place)).count();
        notes.extend((wishes.variables.is_none() && omitted > 0).then_some(Note::Omitted(omitted)));
        notes
    }
}

fn bridged(claim: &Claim) -> Option<Note> {
    let four = claim.bridge.as_ref()?;
    let differing =
        |other: usize| (0..four[0].len()).find(|it| *it != claim.varied[0] && four[0][*it] != four[other][*it]);
    Some(Note::Bridged(vec![differing(1)?, differing(2)?]))
}

/// The variables with coefficients of their own, which one that is only in an offset lacks.
fn estimated(reading: &Reading) -> impl Iterator<Item = usize> {
    (0..reading.variables.len()).filter(|&place| reading.variables[place].uses.estimated)
}

fn dropped_notes(reading: &Reading) -> Vec<Note> {
    let model = &reading.model;
    let mut by_term: IndexMap<Option<usize>, Vec<usize>> = IndexMap::new();
    for place in (0..model.coefficients().len()).filter(|&place| model.dropped(place).is_some()) {
        by_term.entry(model.coefficients()[place].term).or_default().push(place);
    }
    let more = by_term.values().skip(MOST_DROPPED).count();
    let named = by_term.into_values().take(MOST_DROPPED).map(Note::Dropped);
    named.chain((more > 0).then_some(Note::MoreDropped(more))).collect()
}

fn outside(reading: &Reading, profiles: &[&Profile]) -> Option<Note> {
    let is_beyond = |place: &usize| {
        let Some(spread) = reading.variables[*place].spread() else { return false };
        let leaves = |(min, max): (f64, f64)| {
            profiles.iter().filter_map(|profile| profile[*place].number()).any(|value| value < min || max < value)
        };
        leaves((spread.quantile(0.0), spread.quantile(1.0))) && leaves(spread.range())
    };
    let beyond: Vec<usize> = (0..reading.variables.len()).filter(is_beyond).collect();
    (!beyond.is_empty() || !profiles.iter().all(|profile| reading.occurs(profile))).then_some(Note::Outside(beyond))
}
