//! From a model and a request to paragraphs.

use std::sync::Arc;

use super::choose::{Chooser, subjects};
use super::outline::{Outline, Silence};
use super::request::{Choices, Request, Spoken};
use super::statement::{Paragraphs, Statement};
use super::variables::{ModelVariables, Named};
use super::wording::Prose;
use crate::diagnostic::{Code, Diagnostic, Result, Severity, Spanned};
use crate::model::Model;
use crate::project::Templates;

/// `variables: all` stops here.
const MOST_VARIABLES: usize = 24;

/// Only a request or a project's own template can make its methods fail.
pub struct Interpreter<'a> {
    pub templates: &'a Templates,
    /// Takes errors in the request, and notes that tell the author why something is not said.
    pub report: &'a dyn Fn(Diagnostic),
}

impl Interpreter<'_> {
    /// Without `variables`, `at` or `compare`, one short paragraph on the model's subject.
    pub fn interpret(&self, model: &Arc<Model>, request: &Request) -> Result<Paragraphs> {
        if let Some(statements) = self.design(model, request, None)? {
            return Ok(vec![statements]);
        }
        let (variables, choices) = match self.read(model, request) {
            Err(error) if request.is_default() => {
                (self.report)(
                    unspoken(&model.name, "", &error.message).hint("`show: table` leaves the interpretation out"),
                );
                return Ok(Vec::new());
            }
            read => read?,
        };
        let prose = Prose::of(self.templates)?;
        let mut spoken = choices.variables.clone().unwrap_or_else(|| subjects(&variables, &request.kept));
        if choices.has_all {
            let is_other =
                |index: &usize| variables[*index].uses.estimated && spoken.iter().all(|it| it.index != *index);
            let others: Vec<usize> = (0..variables.len()).filter(is_other).collect();
            spoken.extend(others.into_iter().map(Spoken::whole));
        }
        if spoken.len() > MOST_VARIABLES && choices.variables.is_none() {
            spoken.truncate(MOST_VARIABLES);
            if choices.has_all {
                let message =
                    format!("`variables: all` describes the first {MOST_VARIABLES} variables of `{}`", model.name);
                (self.report)(Code::NoInterpretation.note(message).hint("name others in `variables`"));
            }
        }
        let outline = Outline::new(&Chooser::new(&variables, &choices, prose.repertoire()), &spoken);
        self.explain_silence(&outline);
        let is_brief = choices.variables.is_none() && !choices.has_all && choices.at.is_empty();
        prose.paragraphs(&outline, is_brief)
    }

    /// How one variable's difference changes from each model to the next, as statements for each. `titles` name them.
    pub fn compare(&self, models: &[(Arc<Model>, String)], requests: &[Request]) -> Result<Vec<Vec<Statement>>> {
        let designs = models.iter().zip(requests).map(|((model, title), it)| self.design(model, it, Some(title)));
        if let Some(all) = designs.collect::<Result<Option<Vec<_>>>>()? {
            return Ok(side_by_side(all));
        }
        let read = models.iter().zip(requests).map(|((model, _), request)| self.read(model, request));
        let read: Vec<(ModelVariables, Choices)> = read.collect::<Result<_>>()?;
        let prose = Prose::of(self.templates)?;
        let named = read.iter().map(|(_, choices)| choices.variables.as_ref()?.first().copied());
        let spoken = named.collect::<Option<Vec<Spoken>>>().map_or_else(|| shared_subject(&read, requests), Ok)?;
        let outlines = read.iter().zip(spoken).map(|((variables, choices), spoken)| {
            let outline = Outline::headline(&Chooser::new(variables, choices, prose.repertoire()), spoken);
            self.explain_silence(&outline);
            outline
        });
        let titles = models.iter().map(|(_, title)| title.as_str());
        prose.series(&Vec::from_iter(outlines.zip(titles)))
    }

    /// The main statement on one variable, or on the model's subject, to stand in an author's own paragraph.
    pub fn describe(&self, model: &Arc<Model>, variable: Option<Spanned<String>>) -> Result<String> {
        let request = Request { variables: variable.map(|name| vec![name]), ..Request::default() };
        if let Some(statements) = self.design(model, &request, None)? {
            return Ok(statements.into_iter().next().map(|statement| statement.text).unwrap_or_default());
        }
        let (variables, choices) = self.read(model, &request)?;
        let prose = Prose::of(self.templates)?;
        let spoken = choices.variables.clone().unwrap_or_else(|| subjects(&variables, &[]));
        let nothing = || Code::NoInterpretation.error(format!("`{}` has no variable to describe", model.name));
        let chooser = Chooser::new(&variables, &choices, prose.repertoire());
        let outline = Outline::headline(&chooser, *spoken.first().ok_or_else(nothing)?);
        if let Some(&(index, silence)) = outline.silent.first() {
            return Err(Diagnostic { severity: Severity::Error, ..explained(&variables, index, silence) });
        }
        prose.sentence(&outline)
    }

    /// A research design's statements, which are always of its own comparison. `None` for any other model.
    fn design(&self, model: &Arc<Model>, request: &Request, title: Option<&str>) -> Result<Option<Vec<Statement>>> {
        let Some(design) = model.spec.estimator.design() else { return Ok(None) };
        let is_own = |name: &str| {
            name == &**model.parameter_name(0) || design.variables().iter().any(|it| it.to_string() == name)
        };
        let names_other = request.variables.iter().flatten().any(|name| !is_own(&name.value));
        if names_other || !request.at.is_empty() || request.compare.is_some() || request.rows.is_some() {
            let message = format!("`{}` makes one comparison, of the treated with the rest", model.name);
            return Err(Code::ConflictingKeys.error(message).hint("name only the model"));
        }
        let variables = ModelVariables::new(model, model.sample_frame(), &Named::default())?;
        Prose::of(self.templates)?.design(&variables, title).map(Some)
    }

    fn read(&self, model: &Arc<Model>, request: &Request) -> Result<(ModelVariables, Choices)> {
        model.link()?;
        let sample = request.rows.as_deref().unwrap_or(model.sample_frame());
        let mut variables = ModelVariables::new(model, sample, &request.named(sample))?;
        let choices = request.resolve(&mut variables, self.report)?;
        Ok((variables, choices))
    }

    fn explain_silence(&self, outline: &Outline) {
        for &(index, silence) in &outline.silent {
            (self.report)(explained(outline.variables, index, silence));
        }
    }
}

/// Each design's difference, and at the end the longest of their assumptions.
fn side_by_side(mut all: Vec<Vec<Statement>>) -> Vec<Vec<Statement>> {
    let assumption = all.iter().filter_map(|own| own.get(1..)?.last()).max_by_key(|it| it.text.len()).cloned();
    all.iter_mut().for_each(|own| own.truncate(1));
    if let Some(last) = all.last_mut() {
        last.extend(assumption);
    }
    all
}

/// The first model's subject, or else the first of its variables, that every model has.
fn shared_subject(read: &[(ModelVariables, Choices)], requests: &[Request]) -> Result<Vec<Spoken>> {
    let first = &read[0].0;
    let every = (0..first.len()).map(Spoken::whole);
    let in_each = |candidate: Spoken| {
        let in_model = |(variables, _): &(ModelVariables, Choices)| {
            let own = |original: &usize| candidate.level.is_none() || Spoken::of(first, *original) == candidate;
            let name = &first.original(first[candidate.index].originals.iter().copied().find(own)?).name;
            let spoken = Spoken::of(variables, variables.find(name)?.0);
            let is_set = candidate.level.is_none() && first[candidate.index].originals.len() > 1;
            Some(if is_set { Spoken { level: None, ..spoken } } else { spoken })
        };
        read.iter().map(in_model).collect::<Option<Vec<Spoken>>>()
    };
    subjects(first, &requests[0].kept).into_iter().chain(every).find_map(in_each).ok_or_else(|| {
        Code::InvalidValue.error("these models have no variable in common to compare").hint("interpret each by itself")
    })
}

fn unspoken(model: &str, subject: &str, reason: &str) -> Diagnostic {
    Code::NoInterpretation.note(format!("nothing is said of {subject}`{model}`: {reason}"))
}

fn explained(variables: &ModelVariables, index: usize, silence: Silence) -> Diagnostic {
    let (model, subject) = (&variables.model.name, format!("`{}` in ", variables.lead(index).name));
    let note = match silence {
        Silence::Inestimable => unspoken(model, &subject, "the data cannot tell it from the model's other terms"),
        Silence::Unmatched => unspoken(model, &subject, "the sample has no two groups that differ in it alone"),
    };
    note.hint(
        "in an `{interpret}` block, `variables` picks another variable, and `compare` sets two groups of your own",
    )
}
