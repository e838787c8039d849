//! Calls the macros, and makes statements of what they print.

use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{State, Value};
use serde::Serialize;

use super::sentence::Sentence;
use super::viewer::{EMPHASIS, Viewer};
use crate::exhibit::{Rich, Run};
use crate::interpret::claim::{Claim, Form, Reach, Role};
use crate::interpret::compute::Number;
use crate::interpret::outline::Paragraph;
use crate::interpret::statement::{Kind, Scale, Statement, WeightedProfile};
use crate::interpret::variables::Level;

pub type Rendered<T> = std::result::Result<T, minijinja::Error>;

/// A longer sentence is asked for again in pieces.
const MOST_WORDS: usize = 40;
const MOST_BREVITY: u8 = 3;

/// A macro that the templates lack says nothing. A template's line breaks and indentation mean nothing either.
pub fn say(state: &mut State, name: &str, view: impl Serialize) -> Rendered<String> {
    if state.lookup(name).is_none() {
        return Ok(String::new());
    }
    let text = state.call_macro(name, &[Value::from(Serde(view))])?;
    Ok(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn say_briefly(state: &mut State, name: &str, mut view: Sentence) -> Rendered<String> {
    loop {
        let text = say(state, name, &view)?;
        let words: Vec<&str> = text.split(' ').collect();
        let is_short = words.split_inclusive(|word| word.ends_with('.')).all(|sentence| sentence.len() <= MOST_WORDS);
        if is_short || view.brevity == MOST_BREVITY {
            return Ok(text);
        }
        view.brevity += 1;
    }
}

pub fn macro_for(form: Form) -> &'static str {
    match form {
        Form::Prediction(_) => "prediction",
        Form::Step(..) => "step",
        Form::Contrast => "contrast",
        Form::Range => "extremes",
        Form::Double => "difference_of_differences",
        Form::Turn { .. } => "turning_point",
        Form::Jump(_) => "jump",
        Form::Periods(_) => "periods",
    }
}

pub fn note(marked: &str) -> Statement {
    let pieces = marked.split(EMPHASIS).enumerate().filter(|(_, piece)| !piece.is_empty());
    let runs =
        pieces.map(|(nth, piece)| if nth % 2 == 1 { Run::Emphasis(piece.into()) } else { Run::Text(piece.into()) });
    Statement {
        kind: Kind::Note,
        variable: None,
        scale: Scale::Units,
        profiles: Vec::new(),
        estimate: None,
        low: None,
        high: None,
        text: marked.replace(EMPHASIS, ""),
        styled: Rich(runs.collect()),
    }
}

pub fn numbered(kind: Kind, number: &Number, marked: &str) -> Statement {
    let [low, high] = number.interval.map_or([None; 2], |ends| ends.map(Some));
    Statement { kind, scale: number.scale, estimate: Some(number.value), low, high, ..note(marked) }
}

impl Viewer<'_> {
    /// `is_first` says that no earlier paragraph has made a comparison.
    pub fn paragraph(&self, paragraph: &Paragraph, is_first: bool, state: &mut State) -> Rendered<Vec<Statement>> {
        let mut statements = Vec::new();
        for (position, (claim, number)) in paragraph.findings.iter().enumerate() {
            let text = say_briefly(state, macro_for(claim.form), self.sentence(paragraph, position, is_first))?;
            statements.push(self.statement(claim, number, &text));
        }
        // What a jump's sides are belongs right after it.
        let after_jumps = paragraph.findings.iter().rposition(|(claim, _)| matches!(claim.form, Form::Jump(_)));
        for remark in &paragraph.notes {
            let (name, view) = self.note(remark);
            let position = after_jumps.filter(|_| name == "sides").map_or(statements.len(), |last| last + 1);
            statements.insert(position, note(&say(state, name, view)?));
        }
        statements.retain(|statement| !statement.text.is_empty());
        Ok(statements)
    }

    pub fn statement(&self, claim: &Claim, number: &Number, text: &str) -> Statement {
        let kind = match claim.form {
            _ if claim.reach == Reach::Average => Kind::AverageDifference,
            Form::Prediction(_) => Kind::Prediction,
            Form::Turn { .. } => Kind::TurningPoint,
            form if form.run().len() == 4 => Kind::DifferenceOfDifferences,
            _ => Kind::Difference,
        };
        let index = match claim.form {
            Form::Prediction(Role::Group | Role::Cell) => claim.given.first(),
            _ => claim.varied.first(),
        };
        let variable = index.map(|&index| self.column_varied(claim, index));
        Statement { variable, profiles: self.weighted_profiles(claim), ..numbered(kind, number, text) }
    }

    /// A profile that several runs share is listed once.
    fn weighted_profiles(&self, claim: &Claim) -> Vec<WeightedProfile> {
        let run = claim.form.run();
        let runs = (claim.profiles.len() / run.len()) as f64;
        let mut listed: Vec<WeightedProfile> = Vec::new();
        for (profile, weight) in claim.profiles.iter().zip(run.iter().cycle()) {
            let at = self.variables.cells(profile, |index| claim.lists(index));
            match listed.iter_mut().find(|known| known.at == at) {
                Some(known) => known.weight += weight,
                None => listed.push(WeightedProfile { weight: *weight, at }),
            }
        }
        listed.iter_mut().for_each(|profile| profile.weight /= runs);
        listed
    }

    /// Among a set of dummies, the one that the claim is about; at a jump, the column that marks its sides.
    fn column_varied(&self, claim: &Claim, index: usize) -> Arc<str> {
        let levels = self.variables[index].levels();
        let member = claim.profiles.iter().rev().find_map(|profile| match &levels?.all[profile[index].level()?] {
            Level::Members(members) => members.first(),
            _ => None,
        });
        let own = member.map_or(self.variables.lead(index), |&member| self.variables.original(member));
        let mut indicators = self.variables.indicators(index, &claim.profiles[0]);
        let indicator = matches!(claim.form, Form::Jump(_)).then(|| indicators.next()).flatten();
        indicator.map_or(own, |(indicator, _)| indicator).name.clone()
    }
}
