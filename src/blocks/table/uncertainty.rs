//! The sentences of a note that name the standard errors.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Style;
use super::places::Places;
use super::style::Below;
use crate::exhibit::label::{self, listed};
use crate::exhibit::number;
use crate::expr::{Estimate, Value};
use crate::model::{Errors, Model};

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

/// "95%".
pub fn describe_level(model: &Model) -> String {
    format!("{}%", (1e8 * model.spec.level).round() / 1e6)
}

/// The model whose covariance gives the estimate its standard error, or else a sentence on why `subject` has none.
pub fn source_of(estimate: &Estimate, subject: &str) -> Result<Arc<Model>, String> {
    let reason = match estimate.se().map(|_| Model::from_value(&Value::Model(estimate.model().clone()))) {
        Ok(Some(model)) => return Ok(model),
        other => other.err().map(|error| error.message.replace('`', "")).unwrap_or_default(),
    };
    Err(match reason.strip_prefix("this ") {
        Some(predicate) => format!("{subject} {predicate}."),
        None => format!("{subject} has no standard error: {reason}."),
    })
}

pub fn sentences(places: &Places, style: &Style, computed: &[Estimate]) -> Vec<String> {
    let (mut outside, mut absences) = (Vec::new(), IndexSet::new());
    for estimate in computed {
        match source_of(estimate, "A computed value marked n/a") {
            Ok(model) => outside.extend(places.models().all(|own| !Arc::ptr_eq(own, &model)).then_some(model)),
            Err(reason) => absences.extend([reason]),
        }
    }
    let models: Vec<&Arc<Model>> = places.models().chain(&outside).collect();
    let mut sentences: Vec<String> = beneath(places, &models, style.below).into_iter().collect();
    if style.below == Below::Nothing && style.stars.is_empty() {
        return sentences;
    }
    let opening = if style.below == Below::Se { "Standard errors, in parentheses, are" } else { "Standard errors are" };
    let kinds: IndexSet<String> = models.iter().map(|model| describe_errors(model)).collect();
    if kinds.len() == 1 {
        sentences.push(format!("{opening} {}.", kinds[0]));
    } else {
        let own = places.sentence(opening, |model| Some(describe_errors(model)));
        let mut by_kind: IndexMap<String, IndexSet<&str>> = IndexMap::new();
        for model in &outside {
            by_kind.entry(describe_errors(model)).or_default().insert(&model.name);
        }
        let clauses = by_kind.into_iter().map(|(kind, names)| {
            format!("{kind} for {}", listed(&names.into_iter().map(String::from).collect::<Vec<_>>()))
        });
        let clauses = clauses.collect::<Vec<_>>().join("; ");
        let lead = if own.is_some() { "In computed rows they are" } else { opening };
        sentences.extend(own.into_iter().chain((!clauses.is_empty()).then(|| format!("{lead} {clauses}."))));
    }
    let is_plain_sum = |gradient: &[f64]| gradient.iter().all(|entry| [0.0, 1.0, -1.0].contains(entry));
    if computed.iter().any(|estimate| estimate.gradient().is_ok_and(|gradient| !is_plain_sum(gradient))) {
        sentences.push("Computed rows use the delta method.".into());
    }
    sentences.into_iter().chain(absences.into_iter().filter(|_| style.below != Below::Nothing)).collect()
}

/// What stands beneath the estimates, when it is not their standard errors.
fn beneath(places: &Places, models: &[&Arc<Model>], below: Below) -> Option<String> {
    let level = describe_level(models.first()?);
    Some(match below {
        Below::Se | Below::Nothing => return None,
        Below::T if models.iter().all(|model| model.df().is_none()) => "Parentheses hold z statistics.".into(),
        Below::T => "Parentheses hold t statistics.".into(),
        Below::P => "Parentheses hold p-values.".into(),
        Below::Interval if models.iter().all(|model| describe_level(model) == level) => {
            format!("Brackets hold {level} confidence intervals.")
        }
        Below::Interval => places
            .sentence("Brackets hold confidence intervals:", |model| Some(describe_level(model)))
            .unwrap_or("Brackets hold confidence intervals, each at its model's level.".into()),
    })
}
