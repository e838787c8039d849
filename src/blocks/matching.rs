//! `{match}`: weighting or matching on the propensity score.

use std::sync::Arc;

use super::design::{self, Design, DesignBlock, Settings};
use super::regress::WEIGHTS;
use super::{Block, Context, Kind, plot};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Map, Takes, takes};
use crate::estimate::designs::Estimand;
use crate::exhibit::Exhibit;
use crate::model::designs::matching::{Match, MatchFindings, MatchMethod};
use crate::model::{CovarianceKind, HC1, Model};
use crate::syntax::Expr;

/// With fewer in a group, normal intervals are too short.
const ENOUGH_ROWS: f64 = 10.0;
const ENOUGH_CLUSTERS: usize = 6;
/// A gap of more standard deviations than this is no balance at all.
const MOST_IMBALANCE: f64 = 0.5;

const TREATED: Key<Expr> = Key::new("treated", takes::EXPRESSION, "true, or 1, for a treated row");
const METHOD: Key<MatchMethod> = Key::new("method", takes::choice(&Match::METHODS), "the estimator").default("aipw");
const ESTIMAND: Key<Estimand> = Key::new(
    "estimand",
    takes::choice(&Match::ESTIMANDS),
    "whether both groups are made like the treated, or like the whole sample",
)
.default("att");
const TRIM: Key<f64> = Key::new(
    "trim",
    Takes::Value("0 to 0.5", trim),
    "rows whose score is nearer than this to 0 or 1 are left out, and the score is fitted again",
)
.otherwise("none");
const SE: Key<Expr> =
    Key::new("se", Takes::Value("`hc1` or `cluster(group)`", Field::expr), "the standard errors").otherwise("`hc1`");

pub const DESIGN: Design = Design { name: "match", keys: &[&TREATED, &METHOD, &ESTIMAND, &TRIM, &SE], read };

pub const KIND: Kind = design::kind::<MatchFindings>();

fn trim(field: &Field) -> Result<f64> {
    let error = || Code::InvalidValue.error("`trim` must lie between 0 and 0.5").at(field.span);
    Some(field.number()?)
        .filter(|trim| (0.0..0.5).contains(trim))
        .ok_or_else(|| error().hint("0.1 keeps scores from 0.1 to 0.9"))
}

fn read(body: &Map, context: &Context) -> Result<Settings> {
    let (method, estimand) = (METHOD.value(body)?, ESTIMAND.value(body)?);
    let settings =
        Match { treated: [TREATED.value(body)?], method, estimand, trim: TRIM.get(body)?.filter(|trim| *trim > 0.0) };
    design::CONTROLS.value(body)?;
    let matches_all = method == MatchMethod::Nearest && estimand == Estimand::All;
    if let Some(field) = WEIGHTS.field(body).filter(|field| matches_all && field.source() != "none") {
        return Err(Code::ConflictingKeys
            .error("`method: nearest` cannot take both `weights` and `estimand: ate`")
            .at(field.span)
            .hint("a row that stands in for another could have its own weight or the other's, and either can be biased")
            .hint("`aipw` and `ipw` take both"));
    }
    let errors: Arc<dyn CovarianceKind> = match SE.get(body)? {
        Some(written) => design::errors(&written, &["hc1"], context)?,
        None => Arc::new(HC1),
    };
    Ok((Arc::new(settings), errors))
}

impl DesignBlock for MatchFindings {
    const DESIGN: Design = DESIGN;

    fn warn(&self, model: &Model, context: &Context) {
        let name = &model.name;
        let report = |message: String, hint: &str| {
            context.report(Code::ThinComparison.warning(message).at(self.settings.treated[0].span).hint(hint));
        };
        let fewest = self.effective_rows[0].min(self.effective_rows[1]);
        let [_, imbalance] = self.largest_imbalance();
        let poor_overlap =
            "the groups may barely overlap; `trim: 0.1` keeps the rows that have their like in the other group";
        if fewest < ENOUGH_ROWS {
            report(
                format!("in `{name}`, one group is worth only {fewest:.1} rows, so the interval is likely too short"),
                poor_overlap,
            );
        } else if imbalance > MOST_IMBALANCE {
            report(
                format!("in `{name}`, the groups still differ by {imbalance:.2} standard deviations in a control"),
                poor_overlap,
            );
        }
        if let Some(count @ 2..ENOUGH_CLUSTERS) = self.fewest_clusters {
            report(
                format!("in `{name}`, one group has only {count} clusters"),
                "its standard error is then likely to be far too small",
            );
        }
        if let Some(pairs) = self.pairs.filter(|pairs| *pairs < self.rows[1]) {
            let message = format!("in `{name}`, {} treated rows have no partner", self.rows[1] - pairs);
            report(message, "the untreated rows ran out; `method: aipw` uses every row");
        }
    }

    fn figure(&self, model: &Arc<Model>, block: &Block, context: &Context) -> Result<Option<Exhibit>> {
        plot::balance(model, self, block, context).map(Some)
    }
}
