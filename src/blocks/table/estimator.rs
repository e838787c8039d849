//! What a table says of a model's estimator and its standard errors.

use std::sync::Arc;

use crate::exhibit::{label, number};
use crate::model::{Correction, CovarianceLabels, Grouping, Model};
use crate::words::{Words, models, tables};

/// For the "Estimator" row.
pub fn method_name(model: &Model, words: &Words) -> String {
    model.spec.estimator.label(words, model.spec.has_instruments())
}

/// A clause that says what the coefficients are, unless that goes without saying.
pub fn method_note(model: &Model, words: &Words) -> Option<String> {
    model.spec.estimator.note(words, model.spec.has_instruments())
}

/// What can follow "standard errors are".
pub fn describe_errors(model: &Model, words: &Words) -> String {
    describe_errors_among(model, &[], words)
}

/// With the range of the counts of clusters among those of its `peers` that have the same kind.
pub fn describe_errors_among(model: &Model, peers: &[&Arc<Model>], words: &Words) -> String {
    let (errors, frame) = (&model.spec.errors, &*model.frame);
    let counted = |(index, (way, own)): (usize, (&Grouping, usize))| {
        let alike = peers.iter().filter(|peer| peer.spec.errors.clusters() == errors.clusters());
        let counts = alike.filter_map(|peer| peer.cluster_counts().get(index).copied());
        let (fewest, most) = counts.fold((own, own), |(fewest, most), count| (count.min(fewest), count.max(most)));
        let count = if fewest == most { number::count(own) } else { [fewest, most].map(number::count).join("–") };
        let name = label::product(&way.variables, frame);
        words.fill(models::CLUSTER_COUNT, &[("name", &name), ("count", &count)])
    };
    let labels = CovarianceLabels {
        clusters: errors.clusters().iter().zip(model.cluster_counts()).enumerate().map(counted).collect(),
        variables: errors.variables().iter().map(|variable| label::variable(variable, frame)).collect(),
        rows: model.counted_rows(),
        extent: model.extent(),
        count: number::count(model.extent().count),
    };
    let kind = errors.describe(words, &labels);
    let Some(like) = model.spec.errors_like() else { return kind };
    // The command's factor need not be HC1's.
    let kind = if errors.correction() == Some(Correction::Robust) { words.get(tables::ROBUST).into() } else { kind };
    // Stata's other likelihoods share the conventions of its `logit`, under their own names.
    let command = if like.name == "logit" { model.spec.estimator.to_string() } else { like.name.to_owned() };
    words.fill(tables::ERRORS_LIKE, &[("kind", &kind), ("program", &like.program), ("command", &command)])
}
