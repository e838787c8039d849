//! Finds the conventions, or the kind of standard errors, under which a failed comparison would match.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compared::{Compared, Pair};
use crate::blocks::setting::Setting;
use crate::exhibit::table::Verdict;
use crate::expr::Value;
use crate::model::{CONVENTIONS, Convention, Correction, Model, Scale, Spec, parse_covariance_kind};
use crate::syntax::Expr;

/// Each try is a fit, so a large sample gets none.
const MOST_ROWS: usize = 500_000;

/// Another way to estimate a model.
#[derive(Clone, Copy)]
struct Variant {
    like: Option<&'static Convention>,
    /// Another value of `se`.
    errors: Option<&'static str>,
}

/// A model's name, a convention's, and a kind of errors.
type Key = (Arc<str>, Option<&'static str>, Option<&'static str>);

struct Refits<'a> {
    setting: Setting<'a>,
    fitted: FxHashMap<Key, Option<Arc<Model>>>,
}

/// For each cell, a hint if it has one. A variant that suits every cell is preferred to one that suits some.
pub fn hints(cells: &[&Compared], setting: Setting) -> Vec<Option<String>> {
    let mut refits = Refits { setting, fitted: FxHashMap::default() };
    let found: Vec<Vec<String>> = cells.iter().map(|cell| refits.matching(cell)).collect();
    let suits_all = |keys: &&String| found.iter().all(|others| others.is_empty() || others.contains(keys));
    let hint = |own: &Vec<String>| {
        let common: Vec<&String> = own.iter().filter(suits_all).collect();
        let best: Vec<&str> =
            if common.is_empty() { own.iter().collect() } else { common }.into_iter().map(String::as_str).collect();
        (!best.is_empty()).then(|| format!("it would match with {}", best.join(", or with ")))
    };
    found.iter().map(hint).collect()
}

/// Whether a paper could have fitted this model with that command.
fn could_fit(like: &Convention, model: &Model) -> bool {
    let spec = &model.spec;
    // A negative binomial has the Poisson's link, but also a parameter that is no coefficient.
    let has_dispersion = model.parameter_count() > model.coefficients().len();
    let is_log_linear = spec.estimator.link().is_some_and(|link| link.scale == Scale::Log);
    let (is_instrumented, absorbs) = (spec.has_instruments(), !spec.formula.absorbed.is_empty());
    like.for_estimator(&*spec.estimator) == Some(like)
        && match like.name {
            "ivregress" | "ivreg2" => is_instrumented,
            "regress" | "lm" => !is_instrumented || absorbs,
            "areg" | "xtreg" | "reghdfe" => absorbs,
            "ppmlhdfe" => absorbs && is_log_linear && !has_dispersion,
            _ => true,
        }
}

impl Refits<'_> {
    /// The keys that would make it match, as the author would type them.
    fn matching(&mut self, cell: &Compared) -> Vec<String> {
        let can_vary = |model: &Arc<Model>| model.spec.errors.correction().is_some() && model.nobs() <= MOST_ROWS;
        // No convention moves an estimate.
        let is_estimate_wrong = cell.own_se.is_some() && cell.value.verdict == Verdict::Differs;
        let Some(first) = cell.models.first().filter(|_| cell.models.iter().all(can_vary) && !is_estimate_wrong) else {
            return Vec::new();
        };
        let spec = &first.spec;
        let likes = CONVENTIONS.iter().filter(|like| could_fit(like, first)).map(Some).chain([None]);
        let likes: Vec<_> = likes.filter(|like| *like != spec.like).collect();
        let kinds: &[&str] = match spec.errors.correction() {
            Some(Correction::Clustered | Correction::Serial) => &[],
            _ => &["classical", "hc1", "hc0", "hc2", "hc3"],
        };
        // The fewest changes come first.
        let stages: [Vec<Variant>; 3] = [
            likes.iter().map(|&like| Variant { like, errors: None }).collect(),
            kinds.iter().map(|&kind| Variant { like: spec.like, errors: Some(kind) }).collect(),
            kinds
                .iter()
                .take(2)
                .flat_map(|&kind| likes.iter().map(move |&like| Variant { like, errors: Some(kind) }))
                .collect(),
        ];
        for stage in stages {
            let matching = stage.into_iter().filter(|variant| self.matches(cell, *variant) == Some(true));
            let typed: Vec<String> = matching.map(|variant| variant.as_typed(spec)).collect();
            if !typed.is_empty() {
                return typed;
            }
        }
        Vec::new()
    }

    fn matches(&mut self, cell: &Compared, variant: Variant) -> Option<bool> {
        let replaced = cell.models.iter().map(|model| self.refit(model, variant)).collect::<Option<Vec<_>>>()?;
        let value = Setting { replaced: &replaced, ..self.setting }.evaluate(&cell.expression).ok()?;
        let holds = |pair: &Pair, result| pair.printed.verdict(result, 0) == Verdict::Matches;
        let has_se = match (&cell.se, &value) {
            (Some(published), Value::Estimate(estimate)) => holds(published, estimate.se().ok()?),
            (published, _) => published.is_none(),
        };
        let result = value.to_number().ok()?;
        Some(has_se && (holds(&cell.value, result) || cell.se.is_some()))
    }

    fn refit(&mut self, model: &Model, Variant { like, errors }: Variant) -> Option<Arc<Model>> {
        let scope = self.setting.context.scope();
        let fit = || {
            let mut spec = Spec::clone(&model.spec);
            if let Some(kind) = errors {
                spec.errors = parse_covariance_kind(&Expr::name(kind), scope).ok()?;
            }
            Model::fit(model.name.clone(), spec.following(like), model.frame.clone(), scope).ok()
        };
        self.fitted.entry((model.name.clone(), like.map(|like| like.name), errors)).or_insert_with(fit).clone()
    }
}

impl Variant {
    fn as_typed(self, spec: &Spec) -> String {
        let like = (self.like != spec.like).then(|| format!("`like: {}`", self.like.map_or("none", |like| like.name)));
        let keys: Vec<String> = self.errors.map(|kind| format!("`se: {kind}`")).into_iter().chain(like).collect();
        keys.join(" and ")
    }
}
