//! What the blocks of research designs share: their common keys, and showing a figure, a table and a paragraph.

use std::sync::Arc;

use super::keys::{SUBSET, TITLE, showings};
use super::regress::{LEVEL, WEIGHTS, is_none, unless_none, warn};
use super::{Block, Context, Shown, compute, interpret, table};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};
use crate::exhibit::Exhibit;
use crate::frame::Frame;
use crate::model::{CovarianceKind, Estimator, Formula, Model, Plan, Spec, parse_covariance_kind};
use crate::syntax::{BinaryOp, Expr};

pub const Y: Key<Expr> = Key::new("y", takes::EXPRESSION, "the outcome");
pub const CONTROLS: Key<Vec<Expr>> = Key::new(
    "controls",
    Takes::Value("terms", |field| field.list()?.iter().map(Field::expr).collect()),
    "what the comparison adjusts for, as on the right of a formula",
);
const SHOW: Key<Vec<Showing>> = Key::new(
    "show",
    Takes::Value("any of `figure`, `table` and `interpretation`; or `none`", |field| showings(field, &SHOWINGS)),
    "what to show, in order",
)
.otherwise("all three");

/// Those that [`Design::plan`] reads.
pub const KEYS: Keys = &[&Y, &CONTROLS, &WEIGHTS, &LEVEL];
/// Those that [`show`] reads, besides the table's.
pub const SHOW_KEYS: Keys = &[&SHOW, &TITLE];

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Figure,
    Table,
    Interpretation,
}

const SHOWINGS: [(&str, Showing); 3] =
    [("figure", Showing::Figure), ("table", Showing::Table), ("interpretation", Showing::Interpretation)];

/// The block's own name.
pub fn names(block: &Block) -> Result<Vec<Spanned<String>>> {
    let unnamed =
        || Code::MissingKey.error("this model has no name").hint("name it in the opening line, as in `{did NAME}`");
    Ok(vec![block.name.clone().ok_or_else(unnamed)?])
}

/// The kind that `se` names, which must be clustered one way or be one of `others`.
pub fn errors(written: &Expr, others: &[&str], context: &Context) -> Result<Arc<dyn CovarianceKind>> {
    let errors = parse_covariance_kind(written, context.scope())?;
    let name = errors.to_string();
    if others.contains(&name.as_str()) || (name.starts_with("cluster(") && errors.clusters().len() == 1) {
        return Ok(errors);
    }
    let others: String = others.iter().map(|other| format!("`{other}`, ")).collect();
    let error = Code::InvalidValue.error(format!("this design has no standard errors of the kind `{name}`"));
    Err(error
        .at(written.span)
        .hint(format!("write {others}`cluster(group)` to have them clustered one way, or leave `se` out")))
}

/// One kind of research design, as its own block and `{simulate}` read it.
pub struct Design {
    pub name: &'static str,
    /// Besides [`KEYS`].
    pub keys: Keys,
    pub read: fn(&Map, &Context) -> Result<Settings>,
}

pub type Settings = (Arc<dyn Estimator>, Arc<dyn CovarianceKind>);

impl Design {
    pub fn plan(&self, block: &Block, subset: Option<&Field>, frame: &Frame, context: &Context) -> Result<Arc<Plan>> {
        let (body, scope) = (&block.body, context.scope());
        let (estimator, errors) = (self.read)(body, context)?;
        let controls = CONTROLS.get(body)?.into_iter().flatten().filter(|expr| !is_none(expr, frame));
        let right = controls.reduce(|sum, term| Expr::binary(BinaryOp::Add, sum, term)).unwrap_or(Expr::number(1.0));
        let formula = Formula::extending(&[], &Expr::binary(BinaryOp::Tilde, Y.value(body)?, right), frame, scope)?;
        let is_plain = formula.absorbed.is_empty() && formula.endogenous.is_empty() && formula.offsets.is_empty();
        if let Some(field) = CONTROLS.field(body).filter(|_| !is_plain) {
            let error = Code::Formula.error("controls are plain terms, with no `|` part or offset");
            return Err(error.at(field.span).hint("for groups, write `factor(region)`"));
        }
        compute::refuse_lists_of_terms(&formula, frame, scope)?;
        let spec = Spec {
            subset: unless_none(subset, frame)?,
            weights: unless_none(WEIGHTS.field(body), frame)?,
            level: LEVEL.value(body)?,
            estimator,
            errors,
            ..Spec::new(formula)
        };
        Plan::new(names(block)?[0].value.as_str(), spec)
    }

    /// Fits the block's model, and warns of too few clusters.
    pub fn fit(&self, block: &Block, context: &Context) -> Result<Arc<Model>> {
        let frame = context.data(block, &[])?;
        let model = self.plan(block, SUBSET.field(&block.body), &frame, context)?.fit(frame, context.scope())?;
        warn(&model, context)?;
        Ok(model)
    }
}

/// `figure` draws the design's own, if the model has one.
pub fn show(
    block: &Block,
    context: &Context,
    figure: impl Fn(&Arc<Model>) -> Result<Option<Exhibit>>,
) -> Result<Shown> {
    let showings = SHOW.get(&block.body)?.unwrap_or_else(|| SHOWINGS.map(|(_, showing)| showing).into());
    let (model, mut shown) = (context.model(&names(block)?[0])?, Shown::default());
    for showing in &showings {
        match showing {
            Showing::Figure => shown.exhibits.extend(figure(&model)?),
            Showing::Table => shown.exhibits.push(table::of_models(std::slice::from_ref(&model), block, context)?),
            Showing::Interpretation => interpret::show_interpretation(&model, context, &mut shown)?,
        }
    }
    if !showings.is_empty() && !showings.contains(&Showing::Table) {
        shown.exhibits.extend(super::regress::sample_note(&model, false, context.words()));
    }
    Ok(shown)
}
