//! A table's note: whatever a reader needs in order to trust its numbers.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::coefficients::Selection;
use super::statistics::method_name;
use super::style::Below;
use super::{Panel, Style};
use crate::exhibit::label::{self, listed};
use crate::exhibit::{Rich, Run, number};
use crate::expr::{Estimate, Value};
use crate::model::{Dropped, Errors, Method, Model, Term};

/// Longer lists end in a count of the others.
const MOST_NAMED: usize = 8;

/// A model, and how the note refers to its column.
struct Place<'a> {
    model: &'a Arc<Model>,
    panel: usize,
    column: usize,
}

pub fn write(panels: &[Panel], selection: &Selection, style: &Style, computed: &[Estimate]) -> Vec<Rich> {
    let places = panels.iter().enumerate().flat_map(|(panel, Panel { columns, .. })| {
        columns
            .iter()
            .enumerate()
            .filter_map(move |(column, model)| Some(Place { model: model.as_ref()?, panel, column }))
    });
    let places: Vec<Place> = places.collect();
    let say = |topic: &dyn Fn(&Arc<Model>) -> Vec<String>| by_column(&places, topic);
    let is_uniform = places.iter().all(|place| method_name(place.model) == method_name(places[0].model));
    let sentences = [
        say(&|model| method(model).filter(|_| is_uniform).into_iter().collect()),
        uncertainty(&places, style, computed),
        say(&|model| caveats(model, selection)),
        say(&|model| design(model)),
        say(&|model| references(model, selection)),
        say(&|model| hidden(model, selection).into_iter().collect()),
        say(&|model| dropped(model, selection)),
        say(&|model| losses(model).into_iter().collect()),
    ];
    let has_estimates = !places.is_empty() || !computed.is_empty();
    sentences.concat().into_iter().map(Rich::text).chain(stars(style).filter(|_| has_estimates)).collect()
}

/// Says each thing once, and names the columns when it is not true of all.
fn by_column(places: &[Place], topic: &dyn Fn(&Arc<Model>) -> Vec<String>) -> Vec<String> {
    let mut said: IndexMap<String, Vec<&Place>> = IndexMap::new();
    for place in places {
        topic(place.model).into_iter().for_each(|clause| said.entry(clause).or_default().push(place));
    }
    let sentence = |(clause, of): (String, Vec<&Place>)| match of.len() == places.len() {
        true => format!("{}.", capitalised(&clause)),
        false => format!("In {}, {clause}.", whereabouts(&of, places)),
    };
    said.into_iter().map(sentence).collect()
}

/// Every clause begins with a word of ours, and never with a label.
fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "(1) and (3)", "(2)–(5)", or "(2) of the second panel".
fn whereabouts(of: &[&Place], all: &[Place]) -> String {
    const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let columns: IndexSet<usize> = of.iter().map(|place| place.column).collect();
    if all.iter().filter(|place| columns.contains(&place.column)).count() == of.len() {
        return numbers(columns.into_iter().collect());
    }
    let in_panel = |run: &[&Place]| {
        let panel = run[0].panel;
        let name = ORDINALS.get(panel).map_or_else(|| format!("panel {}", panel + 1), |nth| format!("the {nth} panel"));
        match all.iter().filter(|place| place.panel == panel).count() == run.len() {
            true => name,
            false => format!("{} of {name}", numbers(run.iter().map(|place| place.column).collect())),
        }
    };
    listed(&of.chunk_by(|a, b| a.panel == b.panel).map(in_panel).collect::<Vec<_>>())
}

fn numbers(mut columns: Vec<usize>) -> String {
    columns.sort_unstable();
    let spell = |run: &[usize]| match run {
        [first, _, .., last] => vec![format!("({})–({})", first + 1, last + 1)],
        _ => run.iter().map(|column| format!("({})", column + 1)).collect(),
    };
    listed(&columns.chunk_by(|a, b| a + 1 == *b).flat_map(spell).collect::<Vec<_>>())
}

fn some_of(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > MOST_NAMED + 1 {
        let others = names.drain(MOST_NAMED..).count();
        names.push(format!("{others} others"));
    }
    listed(&names)
}

fn method(model: &Model) -> Option<String> {
    Some(match model.spec.method {
        Method::Ols if model.spec.formula.endogenous.is_empty() => return None,
        Method::Ols => "two-stage least squares".into(),
        Method::Poisson => "Poisson pseudo-likelihood coefficients".into(),
        Method::Logit | Method::Probit => format!("{} coefficients", model.spec.method),
    })
}

/// What can follow "standard errors are".
pub fn describe_errors(model: &Model) -> String {
    match &model.spec.errors {
        Errors::Classical => "classical".into(),
        Errors::Cluster(ways) => {
            let ways = ways.iter().zip(model.error_facts().clusters).map(|(way, count)| {
                format!("{} ({} clusters)", label::product(&way.variables, &model.frame), number::count(count))
            });
            format!("clustered by {}", listed(&ways.collect::<Vec<_>>()))
        }
        Errors::NeweyWest { time, lag } => {
            let time = label::variable(time, &model.frame);
            format!("Newey–West, with {lag} lag{} in {time}", if *lag == 1 { "" } else { "s" })
        }
        robust => format!("heteroskedasticity-robust ({})", robust.to_string().to_uppercase()),
    }
}

fn uncertainty(places: &[Place], style: &Style, computed: &[Estimate]) -> Vec<String> {
    let (with_errors, without): (Vec<&Estimate>, Vec<&Estimate>) = computed.iter().partition(|each| each.se().is_ok());
    let sources = with_errors.iter().filter_map(|each| Model::from_value(&Value::Model(each.model().clone())));
    let outside: Vec<Arc<Model>> =
        sources.filter(|model| places.iter().all(|place| !Arc::ptr_eq(place.model, model))).collect();
    let models: Vec<&Arc<Model>> = places.iter().map(|place| place.model).chain(&outside).collect();
    let kinds: IndexSet<String> = models.iter().map(|model| describe_errors(model)).collect();
    let levels: IndexSet<String> = models.iter().map(|model| number::plain(100.0 * model.spec.level) + "%").collect();
    let beneath = match style.below {
        Below::T if models.iter().all(|model| model.df().is_none()) => Some("z statistics are in parentheses.".into()),
        Below::T => Some("t statistics are in parentheses.".into()),
        Below::P => Some("p-values are in parentheses.".into()),
        Below::Interval if levels.len() == 1 => Some(format!("{} confidence intervals are in brackets.", levels[0])),
        Below::Interval => Some("Confidence intervals are in brackets.".to_owned()),
        Below::Se if kinds.len() > 1 => Some("Standard errors are in parentheses.".into()),
        Below::Se | Below::Nothing => None,
    };
    let mut sentences: Vec<String> = beneath.into_iter().filter(|_| !models.is_empty()).collect();
    if style.below == Below::Interval && levels.len() > 1 {
        sentences.extend(by_column(places, &|model| {
            vec![format!("the level is {}%", number::plain(100.0 * model.spec.level))]
        }));
    }
    match kinds.len() {
        _ if style.below == Below::Nothing && style.stars.is_empty() => return sentences,
        0 => {}
        1 if style.below == Below::Se => sentences.push(format!("Standard errors, in parentheses, are {}.", kinds[0])),
        1 => sentences.push(format!("Standard errors are {}.", kinds[0])),
        _ => {
            sentences
                .extend(by_column(places, &|model| vec![format!("standard errors are {}", describe_errors(model))]));
            let from_outside =
                outside.iter().map(|model| format!("Those from {} are {}.", model.name, describe_errors(model)));
            sentences.extend(from_outside.collect::<IndexSet<_>>());
        }
    }
    let is_derived = |each: &&Estimate| {
        each.gradient().is_ok_and(|gradient| gradient.iter().any(|entry| ![0.0, 1.0, -1.0].contains(entry)))
    };
    if with_errors.iter().any(is_derived) {
        sentences.push("Computed rows use the delta method.".into());
    }
    let reasons = without.iter().filter_map(|each| each.se().err()).map(|error| error.message.replace('`', ""));
    sentences.extend(reasons.map(|reason| format!("Where a computed row has n/a, {reason}.")).collect::<IndexSet<_>>());
    sentences
}

fn shown_places<'a>(model: &'a Model, selection: &'a Selection) -> impl Iterator<Item = usize> + 'a {
    (0..model.coefficients().len()).filter(|place| selection.shows(model, *place))
}

/// Why some standard errors are absent or altered.
fn caveats(model: &Arc<Model>, selection: &Selection) -> Vec<String> {
    let facts = model.error_facts();
    let lacking = shown_places(model, selection).find_map(|place| model.estimate(place)?.se().err());
    let rows = some_of(facts.unit_leverage.iter().map(|row| model.frame.rows().describe(*row)));
    let absence = lacking.map(|reason| match facts.unit_leverage.len() {
        0 => format!("there are no standard errors (n/a): {}", reason.message.replace('`', "")),
        count => {
            let whose = if count == 1 { "whose leverage is 1" } else { "whose leverages are 1" };
            format!("estimates that rest on {rows}, {whose}, have no robust standard error (n/a)")
        }
    });
    let repair =
        "the two-way covariance matrix was not positive semi-definite, so its negative eigenvalues were set to zero";
    absence.into_iter().chain(facts.repaired.then(|| repair.into())).collect()
}

/// Weights, offsets and instruments.
fn design(model: &Model) -> Vec<String> {
    let (formula, frame) = (&model.spec.formula, &*model.frame);
    let terms = |terms: &[Term]| some_of(terms.iter().map(|term| label::product(&term.variables, frame)));
    let weights =
        model.spec.weights.as_ref().map(|weights| format!("rows are weighted by {}", label::variable(weights, frame)));
    let offsets =
        formula.offsets.iter().map(|offset| format!("the model has the offset {}", label::variable(offset, frame)));
    let instruments = (!formula.endogenous.is_empty()).then(|| {
        let (noun, verb) = if formula.instruments.len() == 1 { ("instrument", "is") } else { ("instruments", "are") };
        format!("the {noun} for {} {verb} {}", terms(&formula.endogenous), terms(&formula.instruments))
    });
    weights.into_iter().chain(offsets).chain(instruments).collect()
}

fn references(model: &Model, selection: &Selection) -> Vec<String> {
    let parts = shown_places(model, selection).flat_map(|place| &model.coefficients()[place].parts);
    let regressors: IndexSet<usize> = parts.map(|part| part.regressor).collect();
    let references = regressors.into_iter().filter_map(|regressor| label::reference(model, regressor));
    references.map(|(name, level)| format!("the reference for {name} is {level}")).collect()
}

/// The terms that `keep` and `drop` leave out of sight.
fn hidden(model: &Model, selection: &Selection) -> Option<String> {
    let seen: IndexSet<Option<usize>> =
        shown_places(model, selection).map(|place| model.coefficients()[place].term).collect();
    let terms = model.spec.formula.regressor_terms().enumerate().filter(|(place, _)| !seen.contains(&Some(*place)));
    let names: Vec<String> = terms.map(|(_, term)| label::product(&term.variables, &model.frame)).collect();
    (!names.is_empty()).then(|| format!("the model also includes {}", some_of(names)))
}

fn dropped(model: &Model, selection: &Selection) -> Vec<String> {
    let name = |place: &usize| {
        if model.coefficients()[*place].term.is_none() {
            "the intercept".into()
        } else {
            label::coefficient(model, *place)
        }
    };
    let mut by_reason: IndexMap<String, Vec<String>> = IndexMap::new();
    for place in shown_places(model, selection) {
        let reason = match model.dropped(place) {
            None => continue,
            Some(Dropped::Separated) => "for predicting the outcome perfectly".into(),
            Some(Dropped::Collinear { with, absorbed: false }) if with.is_empty() => {
                "as zero throughout the sample".into()
            }
            Some(Dropped::Collinear { with, absorbed }) => {
                let effects = absorbed.then(|| "the fixed effects".to_owned());
                format!("as collinear with {}", some_of(effects.into_iter().chain(with.iter().map(name))))
            }
        };
        by_reason.entry(reason).or_default().push(name(&place));
    }
    let clause = |(reason, names): (String, Vec<String>)| {
        let (noun, verb) = if names.len() == 1 { ("term", "is") } else { ("terms", "are") };
        format!("the {noun} {} {verb} dropped {reason}", some_of(names))
    };
    by_reason.into_iter().take(MOST_NAMED).map(clause).collect()
}

fn losses(model: &Model) -> Option<String> {
    let losses = model.sample.losses.iter().map(|loss| {
        format!("{} row{} {}", number::count(loss.rows), if loss.rows == 1 { "" } else { "s" }, loss.reason.describe())
    });
    let losses: Vec<String> = losses.collect();
    (!losses.is_empty()).then(|| format!("the sample leaves out {}", listed(&losses)))
}

fn stars(style: &Style) -> Option<Rich> {
    let mut runs = Vec::new();
    for (place, limit) in style.stars.iter().enumerate() {
        let ending = if place + 1 == style.stars.len() { "." } else { ", " };
        runs.push(Run::Text(format!("{}\u{a0}", "*".repeat(place + 1))));
        runs.extend([Run::Emphasis("p".into()), Run::Text(format!("\u{a0}<\u{a0}{limit}{ending}"))]);
    }
    (!runs.is_empty()).then_some(Rich(runs))
}
