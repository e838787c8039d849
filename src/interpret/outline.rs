//! What to say of a model and in which order: the subject, the baseline, and the notes.

use indexmap::IndexMap;

use super::choose::Chooser;
use super::claim::{ASIDE, Claim, Comparisons, DETAIL, ESSENTIAL, Form, Lead, Rank, Reach, Sides};
use super::compute::{self, Number};
use super::request::{Choices, Spoken};
use super::statement::Scale;
use super::variables::{Measure, ModelVariables, Profile};

const MOST_DROPPED: usize = 3;
/// With more, only the lowest and the highest are spoken of.
const MOST_CATEGORIES: usize = 5;

#[derive(Clone, Default)]
pub struct Paragraph {
    pub lead: Lead,
    pub findings: Vec<(Claim, Number)>,
    pub notes: Vec<Note>,
}

#[derive(Clone)]
pub enum Note {
    Instruments,
    /// The predictions are the averages of the groups that the variables make.
    Averages,
    Geometric,
    Means,
    Weights,
    /// One of the formula's absorbed slopes.
    Slope(usize),
    /// Predictions are of an ordered outcome's highest category. These are the first comparison's for the lower ones.
    Categories(Vec<f64>),
    Sides(Sides),
    /// How many differences of the same kind were left out for length.
    MoreDifferences(usize),
    /// A predicted probability, or an end of its interval, is not between 0 and 100 percent.
    Unbounded,
    /// The dropped coefficients of one term.
    Dropped(Vec<usize>),
    MoreDropped(usize),
    /// The author's values of these lie beyond the data; with none, it is their combination that never occurs.
    Outside(Vec<usize>),
    NoInterval,
}

/// Why a variable gets no sentence.
#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    /// It cannot be told from other terms.
    Inestimable,
    /// The sample has no two groups that differ in it alone.
    Unmatched,
}

/// Everything that could be said. [`Outline::paragraphs`] cuts it to length.
pub struct Outline<'a> {
    pub variables: &'a ModelVariables,
    choices: &'a Choices,
    paragraphs: Vec<Paragraph>,
    pub silent: Vec<(usize, Silence)>,
}

impl<'a> Outline<'a> {
    fn empty(&Chooser { variables, choices, .. }: &Chooser<'a>) -> Outline<'a> {
        Outline { variables, choices, paragraphs: Vec::new(), silent: Vec::new() }
    }

    pub fn new(chooser: &Chooser<'a>, spoken: &[Spoken]) -> Outline<'a> {
        let mut outline = Outline::empty(chooser);
        if let Some(sides) = &chooser.choices.compare {
            let custom = chooser.custom(sides);
            let varied = custom.claims[0].varied[0];
            if !outline.add(custom) {
                outline.silent.push((varied, Silence::Inestimable));
            }
        }
        for subject in spoken {
            outline.add_subject(*subject, |spoken, may_tabulate| chooser.comparisons(spoken, may_tabulate));
        }
        outline.add_baseline(chooser);
        outline
    }

    /// Just the one difference that stands for a variable.
    pub fn headline(chooser: &Chooser<'a>, spoken: Spoken) -> Outline<'a> {
        let mut outline = Outline::empty(chooser);
        outline.add_subject(spoken, |spoken, _| chooser.headline(spoken));
        outline
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.paragraphs.iter().flat_map(|paragraph| &paragraph.findings).map(|(claim, _)| claim)
    }

    fn has_prediction(&self) -> bool {
        self.claims().any(|claim| matches!(claim.form, Form::Prediction(_)))
    }

    /// Computes the claims, and says whether they came to anything.
    fn add(&mut self, Comparisons { claims, lead }: Comparisons) -> bool {
        let should_compare = claims.iter().any(Claim::compares);
        let computed =
            claims.into_iter().filter_map(|claim| compute::number(self.variables, &claim).map(|it| (claim, it)));
        let mut findings: Vec<(Claim, Number)> = computed.collect();
        if findings.is_empty() || should_compare && !findings.iter().any(|(claim, _)| claim.compares()) {
            return false;
        }
        if should_compare {
            findings[0].0.rank = ESSENTIAL;
            // Each later subject is left out sooner than the one before it.
            findings.iter_mut().for_each(|(claim, _)| claim.rank += self.paragraphs.len().min(8) as Rank);
        }
        self.paragraphs.push(Paragraph { lead, findings, notes: Vec::new() });
        true
    }

    /// Where the subject's own differences are absorbed, those of what it interacts with still show it.
    fn add_subject(&mut self, subject: Spoken, comparisons: impl Fn(Spoken, bool) -> Comparisons) {
        let is_said = |claim: &Claim| {
            claim.varied.len() > 1 && claim.form != Form::Contrast && claim.varied.contains(&subject.index)
        };
        if self.claims().any(is_said) {
            return;
        }
        let own = comparisons(subject, !self.has_prediction());
        let silence = if own.claims.is_empty() { Silence::Unmatched } else { Silence::Inestimable };
        let mut partners = self.variables[subject.index].partners.iter().copied().map(Spoken::whole);
        if !self.add(own) && (self.choices.has_all || !partners.any(|partner| self.add(comparisons(partner, false)))) {
            self.silent.push((subject.index, silence));
        }
    }

    /// It comes first where the comparisons lean on it. Otherwise it comes last, if it names no further variable.
    fn add_baseline(&mut self, chooser: &Chooser) {
        let leans = |claim: &Claim| claim.compares() && claim.given.len() + claim.varied.len() < self.variables.len();
        let leads = !self.choices.at.is_empty()
            || self.variables.needs_profile()
                && self.claims().any(|claim| claim.reach != Reach::Average && leans(claim));
        let is_brief = !self.claims().any(leans) && !self.claims().any(|claim| matches!(claim.form, Form::Jump(_)));
        let is_open = self.choices.variables.is_none() && self.silent.is_empty() && !self.has_prediction();
        if !leads && !(is_open && (is_brief || self.choices.has_all)) {
            return;
        }
        let mut baseline = chooser.baseline();
        if leads {
            baseline.claims.iter_mut().for_each(|claim| claim.rank = ESSENTIAL);
        }
        if self.add(baseline) && leads {
            self.paragraphs.rotate_right(1);
        }
    }

    /// The ranks at which [`Outline::paragraphs`] differs, from the fullest down.
    pub fn ranks(&self) -> Vec<Rank> {
        let mut ranks: Vec<Rank> = self.claims().map(|claim| claim.rank).chain([Rank::MAX, ASIDE, ESSENTIAL]).collect();
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        ranks.dedup();
        ranks
    }

    /// The statements up to a rank, with the notes that they need.
    pub fn paragraphs(&self, most: Rank) -> Vec<Paragraph> {
        let mut paragraphs: Vec<Paragraph> = self.paragraphs.iter().map(|paragraph| cut(paragraph, most)).collect();
        paragraphs.retain(|paragraph| !paragraph.findings.is_empty());
        self.add_remarks(&mut paragraphs, most);
        let notes = self.closing_notes(&paragraphs, most);
        paragraphs.extend((!notes.is_empty()).then(|| Paragraph { notes, ..Paragraph::default() }));
        paragraphs
    }

    /// The notes that belong at the end of a paragraph of numbers.
    fn add_remarks(&self, paragraphs: &mut [Paragraph], most: Rank) {
        let variables = self.variables;
        let predicts_means = variables.model.spec.estimator.quantile().is_none();
        let says_averages = most >= ASIDE && !variables.is_empty() && variables.is_saturated();
        let has_percent = |it: &&mut Paragraph| it.findings.iter().any(|(_, number)| number.scale == Scale::Percent);
        if let Some(paragraph) = paragraphs.iter_mut().find(has_percent).filter(|_| !says_averages && predicts_means) {
            let is_mean = variables.outcome.measure == Measure::Mean;
            paragraph.notes.push(if is_mean { Note::Means } else { Note::Geometric });
        }
        let categories = (variables.model.categories().len() > 2).then(|| self.categories(paragraphs));
        let Some(last) = paragraphs.last_mut() else { return };
        if says_averages {
            last.notes.push(Note::Averages);
        }
        last.notes.extend((0..variables.model.spec.formula.slopes.len()).map(Note::Slope));
        last.notes.extend(categories);
        if variables.model.spec.weights.is_some() && most >= DETAIL {
            last.notes.push(Note::Weights);
        }
    }

    fn categories(&self, paragraphs: &[Paragraph]) -> Note {
        let first = paragraphs.iter().flat_map(|paragraph| &paragraph.findings).find(|(claim, _)| claim.compares());
        let first = first.filter(|(_, number)| number.scale == Scale::PercentagePoints);
        let all = self.variables.model.categories().len();
        let count = if all <= MOST_CATEGORIES { all - 1 } else { 1 };
        let lower = first.and_then(|(claim, _)| compute::lower_categories(self.variables, claim, count));
        Note::Categories(lower.unwrap_or_default())
    }

    fn closing_notes(&self, paragraphs: &[Paragraph], most: Rank) -> Vec<Note> {
        let findings = || paragraphs.iter().flat_map(|paragraph| &paragraph.findings);
        let mut notes = Vec::new();
        let is_authored = |claim: &Claim| {
            let has_own_step = claim.varied.iter().any(|&index| self.variables.lead(index).codebook.step.is_some());
            claim.reach == Reach::Whole
                && (has_own_step || !self.choices.at.is_empty() || self.choices.compare.is_some())
        };
        let authored = findings().filter(|(claim, _)| is_authored(claim)).flat_map(|(claim, _)| &claim.profiles);
        notes.extend(outside(self.variables, &authored.collect::<Vec<_>>()));
        if findings().any(|(_, number)| number.interval.is_none() && number.value != 0.0) {
            notes.push(Note::NoInterval);
        }
        if !self.variables.model.spec.formula.instruments.is_empty() && !paragraphs.is_empty() {
            notes.push(Note::Instruments);
        }
        if self.silent.iter().any(|(_, silence)| *silence == Silence::Inestimable) {
            let of_silent = |index: usize| self.silent.iter().any(|(silent, _)| *silent == index);
            notes.extend(dropped_notes(self.variables, &of_silent));
        } else if self.choices.has_all {
            notes.extend(dropped_notes(self.variables, &|_| true));
        } else if most > ASIDE && self.choices.variables.is_none() {
            let is_varied = |index: usize| findings().any(|(claim, _)| claim.varied.contains(&index));
            if findings().all(|(claim, _)| claim.form == Form::Contrast || !claim.compares()) {
                notes.extend(dropped_notes(self.variables, &is_varied));
            }
        }
        notes
    }
}

fn cut(paragraph: &Paragraph, most: Rank) -> Paragraph {
    let (findings, left_out): (Vec<_>, Vec<_>) = paragraph.findings.iter().cloned().partition(|it| it.0.rank <= most);
    let mut notes = Vec::from_iter(paragraph.lead.sides.map(Note::Sides));
    let is_peer = |(claim, _): &&(Claim, Number)| claim.rank < DETAIL && claim.compares();
    let (lead, peers) = (&paragraph.lead, left_out.iter().filter(is_peer).count());
    if peers > 0 && (lead.has_reference || lead.depends_on.len() == 1 && lead.sides.is_none()) {
        notes.push(Note::MoreDifferences(peers));
    }
    let is_unbounded = |(claim, number): &(Claim, Number)| {
        let mut values = [number.value].into_iter().chain(number.interval.into_iter().flatten());
        let is_level = matches!(claim.form, Form::Prediction(_)) && number.scale == Scale::PercentagePoints;
        is_level && values.any(|value| !(-1e-9..=100.0 + 1e-9).contains(&value))
    };
    if findings.iter().any(is_unbounded) {
        notes.push(Note::Unbounded);
    }
    Paragraph { lead: lead.clone(), findings, notes }
}

/// For the dropped terms that read a `wanted` variable, or that could not be told from one that does.
fn dropped_notes(variables: &ModelVariables, wanted: &dyn Fn(usize) -> bool) -> Vec<Note> {
    let (model, mut by_term) = (&variables.model, IndexMap::<Option<usize>, Vec<usize>>::new());
    for index in (0..model.coefficients().len()).filter(|&index| model.dropped(index).is_some()) {
        if variables.entangled(index).into_iter().any(wanted) {
            by_term.entry(model.coefficients()[index].term).or_default().push(index);
        }
    }
    let more = by_term.values().skip(MOST_DROPPED).count();
    let named = by_term.into_values().take(MOST_DROPPED).map(Note::Dropped);
    named.chain((more > 0).then_some(Note::MoreDropped(more))).collect()
}

fn outside(variables: &ModelVariables, profiles: &[&Profile]) -> Option<Note> {
    let is_beyond = |index: &usize| {
        let Some(spread) = variables[*index].spread() else { return false };
        let leaves = |(min, max): (f64, f64)| {
            profiles.iter().filter_map(|profile| profile[*index].number()).any(|value| value < min || max < value)
        };
        leaves((spread.min(), spread.max())) && leaves(spread.range())
    };
    let beyond: Vec<usize> = (0..variables.len()).filter(is_beyond).collect();
    (!beyond.is_empty() || !profiles.iter().all(|profile| variables.occurs(profile))).then_some(Note::Outside(beyond))
}
