//! `{interpret}`: a model's predictions in words, or how they change from one model to the next.

mod keys;
mod request;

use std::sync::Arc;

use self::keys::{COMPARE, MODELS, SHOW, Showing, VARIABLES};
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::{Code, Result};
use crate::exhibit::{Exhibit, Rich, Run, label};
use crate::interpret::{self, Interpreter, Request, Statement};
use crate::model::Model;

pub const KIND: Kind =
    Kind { name: "interpret", bare_key: Some(MODELS.name()), definer: None, show_keys: &[keys::KEYS], show };

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let showings = SHOW.value(&block.body)?;
    let models = context.models(&MODELS.value(&block.body)?)?;
    if models.is_empty() {
        return Err(Code::MissingKey.error("this lists no model").hint("add `model: NAME`"));
    }
    let requests = context.all(models.iter().map(|model| request::request(block, context, model)))?;
    let mut shown = Shown::default();
    for showing in showings {
        match (showing, &models[..]) {
            (Showing::Interpretation, [model]) => add_interpretation(model, &requests[0], context, &mut shown)?,
            (Showing::Interpretation, _) => add_comparison(block, &models, &requests, context, &mut shown)?,
            (Showing::Equation, _) => shown.exhibits.extend(equations(&models)?),
        }
    }
    Ok(shown)
}

fn with_interpreter<T>(context: &Context, speak: impl FnOnce(&Interpreter) -> T) -> T {
    speak(&Interpreter { templates: context.templates(), report: &|diagnostic| context.report(diagnostic) })
}

fn add_interpretation(model: &Arc<Model>, request: &Request, context: &Context, shown: &mut Shown) -> Result<()> {
    let paragraphs = with_interpreter(context, |interpreter| interpreter.interpret(model, request))?;
    if !paragraphs.is_empty() {
        let texts = paragraphs.iter().map(|statements| paragraph(statements, std::slice::from_ref(model)));
        shown.exhibits.push(Exhibit::Interpretation(texts.collect()));
    }
    shown.statements.push((model.clone(), paragraphs.concat()));
    Ok(())
}

fn add_comparison(
    block: &Block,
    models: &[Arc<Model>],
    requests: &[Request],
    context: &Context,
    shown: &mut Shown,
) -> Result<()> {
    let is_several =
        requests[0].variables.as_ref().is_some_and(|names| names.len() > 1 || names.iter().any(|it| it.value == "all"));
    if let Some(field) = COMPARE.field(&block.body).or(VARIABLES.field(&block.body).filter(|_| is_several)) {
        let error = Code::ConflictingKeys.error("several models are compared in one variable's difference");
        return Err(error.at(field.span).hint("name one in `variables`, and give any other a block of its own"));
    }
    let title = |model: &Model| context.model_title(&model.name).map_or(model.name.to_string(), |title| title.plain());
    let titles: Vec<String> = models.iter().map(|model| title(model)).collect();
    let is_distinct = |title: &String| titles.iter().filter(|other| *other == title).count() == 1;
    let named = models
        .iter()
        .zip(&titles)
        .map(|(model, title)| (model.clone(), if is_distinct(title) { title.clone() } else { model.name.to_string() }));
    let statements =
        with_interpreter(context, |interpreter| interpreter.compare(&named.collect::<Vec<_>>(), requests))?;
    if statements.iter().any(|own| !own.is_empty()) {
        shown.exhibits.push(Exhibit::Interpretation(vec![paragraph(&statements.concat(), models)]));
    }
    shown.statements.extend(models.iter().cloned().zip(statements));
    Ok(())
}

fn paragraph(statements: &[Statement], models: &[Arc<Model>]) -> Rich {
    let runs: Vec<Vec<Run>> = statements.iter().map(|statement| statement.styled.0.clone()).collect();
    label::with_math(&Rich(runs.join(&Run::Text(" ".into()))), models.iter().map(|model| &*model.frame))
}

/// Adds the model's default interpretation to `shown`.
pub fn show_interpretation(model: &Arc<Model>, context: &Context, shown: &mut Shown) -> Result<()> {
    let request = Request { kept: request::kept(model, context), ..Request::default() };
    add_interpretation(model, &request, context, shown)
}

/// Each fitted equation. A model that makes no predictions has none.
pub fn equations(models: &[Arc<Model>]) -> Result<Vec<Exhibit>> {
    models.iter().map(|model| model.link().map(|_| Exhibit::Equation(interpret::fitted_equation(model)))).collect()
}
