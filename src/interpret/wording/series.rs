//! One variable's difference in several models, and what changes from each to the next.

use serde::Serialize;

use super::prose::Prose;
use super::speech::{macro_for, note, say, say_briefly};
use super::terms::Term;
use super::viewer::Viewer;
use crate::diagnostic::Result;
use crate::frame::MISSING_CODE;
use crate::interpret::claim::{ESSENTIAL, Form};
use crate::interpret::outline::{Outline, Paragraph};
use crate::interpret::statement::Statement;
use crate::interpret::variables::ModelVariables;
use crate::model::Model;

#[derive(Serialize)]
struct ModelChange<'a> {
    title: &'a str,
    added: Vec<Term>,
    removed: Vec<Term>,
    added_effects: Vec<Vec<Term>>,
    removed_effects: Vec<Vec<Term>>,
    /// `None` where they are those of the model before.
    instruments: Option<Vec<Term>>,
    method: Option<String>,
    has_other_weights: bool,
    has_other_outcome: bool,
    /// The two samples' sizes.
    rows: [String; 2],
    is_same_sample: bool,
}

impl Prose<'_> {
    /// The statements for each model's headline and title. One that has no difference gets none, and the next is set
    /// against the one before it.
    pub fn series(&self, outlines: &[(Outline, &str)]) -> Result<Vec<Vec<Statement>>> {
        let mut all = Vec::new();
        let mut before: Option<(&ModelVariables, Paragraph)> = None;
        for (outline, title) in outlines {
            let Some(paragraph) = outline.paragraphs(ESSENTIAL).into_iter().find(|it| !it.findings.is_empty()) else {
                all.push(Vec::new());
                continue;
            };
            let (viewer, (claim, number)) = (self.viewer(outline.variables), &paragraph.findings[0]);
            let mut statements = self.with_macros(&viewer.model(outline), |state| {
                let (mut sentence, mut name) = (viewer.sentence(&paragraph, 0, true), macro_for(claim.form));
                sentence.lead = None;
                let Some((earlier, its_paragraph)) = &before else {
                    sentence.model_title = Some(title.to_string());
                    return Ok(vec![viewer.statement(claim, number, &say_briefly(state, name, sentence)?)]);
                };
                let change = say(state, "model_change", change(&self.viewer(earlier), &viewer, title))?;
                let is_same = is_same_comparison([earlier, outline.variables], [its_paragraph, &paragraph]);
                if is_same && state.lookup("next_difference").is_some() {
                    name = "next_difference";
                }
                sentence.earlier = self.viewer(earlier).sentence(its_paragraph, 0, true).difference;
                sentence.is_wider = number.value.abs() > its_paragraph.findings[0].1.value.abs();
                Ok(vec![note(&change), viewer.statement(claim, number, &say_briefly(state, name, sentence)?)])
            })?;
            statements.retain(|statement| !statement.text.is_empty());
            all.push(statements);
            before = Some((outline.variables, paragraph));
        }
        Ok(all)
    }
}

/// Whether the second number answers the same question as the first, so that it needs no sentence of its own.
fn is_same_comparison(variables: [&ModelVariables; 2], paragraphs: [&Paragraph; 2]) -> bool {
    let [first, second] = [0, 1].map(|side| {
        let (variables, (claim, number)) = (variables[side], &paragraphs[side].findings[0]);
        let is_named = |index: usize| {
            claim.given.contains(&index) || claim.varied.contains(&index) && !matches!(claim.form, Form::Step(..))
        };
        let groups = Vec::from_iter(claim.profiles.iter().map(|profile| variables.cells(profile, is_named)));
        let design = std::mem::discriminant(&paragraphs[side].lead.design);
        (&variables.model.spec.formula.regressand, number.scale, claim.form, design, groups)
    });
    first == second
}

fn change<'a>(before: &Viewer, after: &Viewer, title: &'a str) -> ModelChange<'a> {
    let (old, new) = (&*before.variables.model, &*after.variables.model);
    let instruments = &new.spec.formula.instruments;
    let same_rows = new.sample_frame().rows().indices_in(old.sample_frame().rows());
    ModelChange {
        title,
        added: only_in(after, before.variables),
        removed: only_in(before, after.variables),
        added_effects: effects_only_in(after, old),
        removed_effects: effects_only_in(before, new),
        instruments: (*instruments != old.spec.formula.instruments)
            .then(|| instruments.iter().map(|it| after.term(it)).collect()),
        method: Some(new.spec.estimator.to_string()).filter(|method| *method != old.spec.estimator.to_string()),
        has_other_weights: old.spec.weights != new.spec.weights,
        has_other_outcome: old.spec.formula.regressand != new.spec.formula.regressand,
        rows: [old, new].map(|model| after.plain(model.nobs() as f64)),
        is_same_sample: old.nobs() == new.nobs() && same_rows.is_some_and(|rows| !rows.contains(&MISSING_CODE)),
    }
}

/// The variables that `other` lacks, and then the terms that it lacks in the variables that both have.
fn only_in(viewer: &Viewer, other: &ModelVariables) -> Vec<Term> {
    let variables = viewer.variables;
    let is_new = |index: &usize| other.find(&variables.lead(*index).name).is_none();
    let mut found: Vec<Term> = (0..variables.len()).filter(is_new).map(|index| viewer.variable(index)).collect();
    let terms: Vec<_> = variables.model.spec.formula.regressor_terms().collect();
    for coefficients in variables.model.coefficients().chunk_by(|a, b| a.term == b.term) {
        let Some(term) = coefficients[0].term.map(|term| terms[term]) else { continue };
        let reads: Vec<usize> =
            coefficients[0].parts.iter().flat_map(|it| variables.variables_of(it.regressor)).collect();
        let is_said = reads.iter().all(is_new) && coefficients[0].parts.len() == 1;
        if !is_said && !other.model.spec.formula.regressor_terms().any(|known| known == term) {
            found.push(viewer.written_term(term));
        }
    }
    found
}

fn effects_only_in(viewer: &Viewer, other: &Model) -> Vec<Vec<Term>> {
    let own = &viewer.variables.model.spec.formula.absorbed;
    let is_new =
        |index: &usize| other.spec.formula.absorbed.iter().all(|known| known.variables != own[*index].variables);
    (0..own.len()).filter(is_new).map(|index| viewer.absorbed(index)).collect()
}
