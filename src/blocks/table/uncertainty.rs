//! The sentences of a note that name the standard errors, or say why some are missing.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::beneath::{Below, Brackets};
use super::estimator::{describe_errors, describe_errors_among};
use super::facts::{ModelColumns, some_of};
use super::style::Style;
use crate::estimate::Unsupported;
use crate::exhibit::number;
use crate::expr::Estimate;
use crate::model::Model;
use crate::words::{Phrase, Words, comparisons, resampling, tables as phrase};

/// Past this many, a note gives a range of cluster counts and not each one, and counts models instead of naming them.
const MOST_SPELT_OUT: usize = 3;

/// The model whose covariance gives the estimate its standard error, or else a sentence on why `subject` has none.
pub fn source_of(estimate: &Estimate, subject: &str, words: &Words) -> Result<Arc<Model>, String> {
    let since = |sentence, reason: &str| words.fill(sentence, &[("subject", &subject), ("reason", &reason)]);
    let (Ok(gradient), Some(model)) = (estimate.gradient(), Model::of(estimate.model().clone())) else {
        return Err(since(phrase::SINCE_MODELS_ARE_MIXED, ""));
    };
    if estimate.se().is_ok() {
        return Ok(model);
    }
    let is_finite = estimate.value.is_finite() && gradient.iter().all(|slope| slope.is_finite());
    let reason = if is_finite { missing_errors(&model, [estimate.clone()], words).pop() } else { None };
    Err(reason.map_or_else(|| since(phrase::SINCE_SLOPE_IS_INFINITE, ""), |reason| since(phrase::SINCE, &reason)))
}

/// Clauses on why some of the model's `estimates` have no standard error.
pub fn missing_errors(model: &Model, estimates: impl IntoIterator<Item = Estimate>, words: &Words) -> Vec<String> {
    let mark = words.get(phrase::NOT_AVAILABLE);
    if model.residual_df() == 0.0 {
        return vec![words.fill(phrase::NO_ERRORS_AT_ALL, &[("mark", &mark)])];
    }
    let reasons: BTreeSet<_> =
        estimates.into_iter().filter_map(|estimate| model.unsupported(estimate.gradient().ok()?)).collect();
    let (mut rows, mut clusters, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for reason in reasons {
        match reason {
            Unsupported::Row(row) => rows.push(model.sample_frame().rows().describe_in(row, words)),
            Unsupported::Cluster { way, row } => clusters.push((way, row)),
            Unsupported::Rounding => others.push(phrase::NO_ERROR_BY_ROUNDING),
            Unsupported::Unreported => others.push(phrase::NO_ERROR_IN_FILE),
            Unsupported::OneUnit => others.push(comparisons::P_IN_BRACKETS),
            Unsupported::Negative => others.push(phrase::NO_ERROR_BY_NEGATIVE_VARIANCE),
            Unsupported::Resamples => others.push(resampling::NO_ERROR_BY_RESAMPLES),
        }
    }
    let mut clauses = Vec::new();
    if let count @ 1.. = rows.len() {
        clauses.push(words.fill_for_count(
            phrase::NO_ERROR_BY_LEVERAGE,
            count,
            &[("rows", &some_of(rows, words)), ("mark", &mark)],
        ));
    }
    if let Some(&(way, row)) = clusters.first() {
        let mut cluster = model.describe_cluster(way, row);
        if clusters.len() > 1 {
            cluster = words.fill(phrase::SUCH_AS, &[("example", &cluster)]);
        }
        clauses.push(words.fill(phrase::NO_ERROR_BY_CLUSTER, &[("cluster", &cluster), ("mark", &mark)]));
    }
    clauses.extend(others.into_iter().map(|clause| words.fill(clause, &[("mark", &mark)])));
    clauses
}

/// `computed` are the estimates in computed rows.
pub fn sentences(columns: &ModelColumns, style: &Style, computed: &[Estimate]) -> Vec<String> {
    let (words, own) = (columns.words, columns.models());
    let subject = words.fill(phrase::COMPUTED_VALUE, &[("mark", &words.get(phrase::NOT_AVAILABLE))]);
    // The models that only computed rows draw on, and why other computed values have no standard error.
    let (mut others, mut missing) = (Vec::new(), IndexSet::new());
    for estimate in computed {
        match source_of(estimate, &subject, words) {
            Ok(model) if own.iter().any(|own| Arc::ptr_eq(own, &model)) => {}
            Ok(model) => others.push(model),
            Err(reason) => missing.extend([reason]),
        }
    }
    let models: Vec<&Arc<Model>> = own.into_iter().chain(&others).collect();
    let mut sentences = Vec::from_iter(style.below.iter().filter_map(|line| beneath(columns, &models, *line, style)));
    if let Some(tests) = style.adjusted.as_ref().filter(|_| !style.stars.is_empty()) {
        sentences.push(match style.shows(Below::AdjustedP) {
            true => words.get(phrase::STARS_ARE_ADJUSTED).into(),
            false => words.fill(phrase::STARS_GO_BY, &[("what", &tests.describe(words))]),
        });
    }
    let has_placebos = |model: &&Arc<Model>| model.estimate(0).is_some_and(|it| it.placebo_p().is_some());
    if (style.below.is_empty() && style.stars.is_empty()) || (!models.is_empty() && models.iter().all(has_placebos)) {
        return sentences;
    }
    let opening = if style.shows(Below::Se) { phrase::ERRORS_IN_PARENTHESES } else { phrase::ERRORS_ARE };
    let are_many =
        IndexSet::<String>::from_iter(models.iter().map(|model| describe_errors(model, words))).len() > MOST_SPELT_OUT;
    let peers: &[&Arc<Model>] = if are_many { &models } else { &[] };
    let describe = |model: &Model| describe_errors_among(model, peers, words);
    let kinds: IndexSet<String> = models.iter().map(|model| describe(model)).collect();
    let described = if kinds.len() == 1 {
        vec![words.fill(opening, &[("kinds", &kinds[0])])]
    } else {
        mixed_kinds(opening, columns, &others, &describe)
    };
    // The sentences follow the order of the lines.
    let position = if style.shows(Below::Se) { 0 } else { sentences.len() };
    sentences.splice(position..position, described);
    let is_plain_sum = |gradient: &[f64]| gradient.iter().all(|entry| [0.0, 1.0, -1.0].contains(entry));
    if computed.iter().any(|estimate| estimate.gradient().is_ok_and(|gradient| !is_plain_sum(gradient))) {
        sentences.push(words.get(phrase::DELTA_METHOD).into());
    }
    if (style.below.iter().any(|(line, _)| *line != Below::Se) || !style.stars.is_empty())
        && computed.iter().any(Estimate::is_transformed)
    {
        sentences.push(words.get(phrase::TRANSFORMED).into());
    }
    if !style.below.is_empty() {
        sentences.extend(missing);
    }
    sentences
}

/// The kinds of standard error by column, and then by name for the `others`, which have no column.
fn mixed_kinds(
    opening: &Phrase,
    columns: &ModelColumns,
    others: &[Arc<Model>],
    describe: &dyn Fn(&Model) -> String,
) -> Vec<String> {
    let words = columns.words;
    let own = columns.list(columns.facts(|model| Some(describe(model))));
    let mut sentences = Vec::from_iter(own.map(|kinds| words.fill(opening, &[("kinds", &kinds)])));
    let mut by_kind: IndexMap<String, IndexSet<&str>> = IndexMap::new();
    for model in others {
        by_kind.entry(describe(model)).or_default().insert(&model.name);
    }
    let kinds = by_kind.into_iter().map(|(kind, names)| {
        let models = match names.len() {
            ..=MOST_SPELT_OUT => words.list(names),
            count => words.fill(phrase::SOME_MODELS, &[("count", &count)]),
        };
        words.fill(phrase::KIND_FOR_MODELS, &[("kind", &kind), ("models", &models)])
    });
    if !others.is_empty() {
        let sentence = if sentences.is_empty() { opening } else { phrase::ERRORS_IN_COMPUTED_ROWS };
        sentences.push(words.fill(sentence, &[("kinds", &kinds.collect::<Vec<_>>().join("; "))]));
    }
    sentences
}

/// What stands beneath the estimates, when it is not their standard errors.
fn beneath(
    columns: &ModelColumns,
    models: &[&Arc<Model>],
    (below, brackets): (Below, Brackets),
    style: &Style,
) -> Option<String> {
    let (words, level) = (columns.words, number::percent(models.first()?.spec.level));
    let hold = |what: &str| words.fill(brackets.hold, &[("what", &what)]);
    Some(match below {
        Below::Se => return None,
        Below::T => {
            let letter = if models.iter().all(|model| model.df().is_none()) { "z" } else { "t" };
            hold(&words.fill(phrase::TEST_STATISTICS, &[("letter", &letter)]))
        }
        Below::P => hold(words.get(phrase::P_VALUES)),
        Below::AdjustedP => hold(&style.adjusted.as_ref()?.describe(words)),
        Below::Interval if models.iter().all(|model| number::percent(model.spec.level) == level) => {
            words.fill(phrase::INTERVALS_BENEATH, &[("level", &level)])
        }
        Below::Interval => match columns.list(columns.facts(|model| Some(number::percent(model.spec.level)))) {
            Some(levels) => words.fill(phrase::INTERVALS_BY_COLUMN, &[("levels", &levels)]),
            None => words.get(phrase::INTERVALS_BY_MODEL).into(),
        },
    })
}
