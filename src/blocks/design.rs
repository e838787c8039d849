//! What the blocks of research designs share: their common keys, and showing a figure, a table and a paragraph.

use std::sync::Arc;

use super::keys::{SUBSET, TITLE, showings};
use super::regress::{self, LEVEL, WEIGHTS, is_none, unless_none};
use super::{Block, Context, Definer, Kind, Role, Shown, compute, interpret, plot, table};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};
use crate::exhibit::Exhibit;
use crate::expr::Value;
use crate::frame::Frame;
use crate::model::{
    Correction, CovarianceKind, Estimator, Findings, Formula, Model, Plan, Spec, parse_covariance_kind,
};
use crate::syntax::{BinaryOp, Expr};

pub const Y: Key<Expr> = Key::new("y", takes::EXPRESSION, "the outcome");
pub const CONTROLS: Key<Vec<Expr>> = Key::new(
    "controls",
    Takes::Value("terms", |field| field.list()?.iter().map(Field::expr).collect()),
    "what the comparison adjusts for, as on the right of a formula",
);
pub const UNIT: Key<Expr> = Key::new("unit", takes::EXPRESSION, "what is followed over time, such as a state");
pub const TIME: Key<Expr> = Key::new("time", takes::EXPRESSION, "the period, as a number or a date");
pub const TREATED: Key<Expr> = Key::new("treated", takes::EXPRESSION, "true, or 1, once a row is treated");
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
fn names(block: &Block) -> Result<Vec<Spanned<String>>> {
    let unnamed =
        || Code::MissingKey.error("this model has no name").hint("name it in the opening line, as in `{did NAME}`");
    Ok(vec![block.name.clone().ok_or_else(unnamed)?])
}

/// A panel's unit, time and treatment. Each that is wrong is reported.
pub fn panel_variables(body: &Map, context: &Context) -> Result<[Expr; 3]> {
    let [unit, time, treated] = [UNIT, TIME, TREATED].map(|key| context.noting(key.value(body)));
    Ok([unit?, time?, treated?])
}

/// The kind that `se` names, which must be clustered one way or be one of `others`.
pub fn errors(written: &Expr, others: &[&str], context: &Context) -> Result<Arc<dyn CovarianceKind>> {
    let errors = parse_covariance_kind(written, context.scope())?;
    let name = errors.to_string();
    let is_one_way = errors.correction() == Some(Correction::Clustered) && errors.clusters().len() == 1;
    if is_one_way || others.contains(&name.as_str()) {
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
        let formula = Formula::new(&Expr::binary(BinaryOp::Tilde, Y.value(body)?, right), frame, scope)?;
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
}

/// What a design's block makes of that design's findings.
pub trait DesignBlock: Findings {
    const DESIGN: Design;
    const SHOW_KEYS: &'static [Keys] = &[SHOW_KEYS, table::KEYS, plot::FIGURE];

    /// Besides the warnings that any model can draw.
    fn warn(&self, _model: &Model, _context: &Context) {}

    fn figure(&self, model: &Arc<Model>, block: &Block, context: &Context) -> Result<Option<Exhibit>>;
}

pub const fn kind<F: DesignBlock>() -> Kind {
    let keys = const { &[KEYS, F::DESIGN.keys] };
    Kind {
        name: F::DESIGN.name,
        bare_key: None,
        definer: Some(Definer { role: Role::Model, keys, names, define: define::<F> }),
        show_keys: F::SHOW_KEYS,
        show: show::<F>,
    }
}

fn define<F: DesignBlock>(block: &Block, _: &str, context: &Context) -> Result<Value> {
    let frame = context.data(block, &[])?;
    let model = F::DESIGN.plan(block, SUBSET.field(&block.body), &frame, context)?.fit(frame, context.scope())?;
    regress::warn(&model, context)?;
    if let Some(findings) = model.findings_of::<F>() {
        findings.warn(&model, context);
    }
    Ok(Value::Model(model))
}

fn show<F: DesignBlock>(block: &Block, context: &Context) -> Result<Shown> {
    let showings = SHOW.get(&block.body)?.unwrap_or_else(|| SHOWINGS.map(|(_, showing)| showing).into());
    let (model, mut shown) = (context.model(&names(block)?[0])?, Shown::default());
    for showing in &showings {
        match showing {
            Showing::Figure => {
                if let Some(findings) = model.findings_of::<F>() {
                    shown.exhibits.extend(findings.figure(&model, block, context)?);
                }
            }
            Showing::Table => shown.exhibits.push(table::of_models(std::slice::from_ref(&model), block, context)?),
            Showing::Interpretation => interpret::show_interpretation(&model, context, &mut shown)?,
        }
    }
    if !showings.is_empty() && !showings.contains(&Showing::Table) {
        shown.exhibits.extend(regress::sample_note(&model, false, context.words()));
    }
    Ok(shown)
}
