//! `{rd}`: a regression discontinuity, sharp or fuzzy.

use std::sync::Arc;

use super::design::{self, Design, DesignBlock, Settings};
use super::{Block, Context, Kind, plot};
use crate::diagnostic::{At, Code, Result};
use crate::document::body::{Field, Key, Map, Takes, takes};
use crate::estimate::designs::discontinuity::{Kernel, Noise};
use crate::exhibit::Exhibit;
use crate::expr::Env;
use crate::frame::{Cell, date};
use crate::model::designs::own_errors::NEIGHBOURS;
use crate::model::designs::rd::{Rd, RdFindings};
use crate::model::{Correction, CovarianceKind, Model};
use crate::syntax::Expr;

const MOST_DEGREE: usize = 4;
/// With fewer on a side, normal intervals are too short.
const ENOUGH_ROWS: usize = 10;

const RUNNING: Key<Expr> = Key::new("running", takes::EXPRESSION, "the number or date that the cutoff applies to");
const CUTOFF: Key<Field> =
    Key::new("cutoff", takes::field("a number or a date"), "the least value that counts as above").default("0");
const TREATED: Key<Expr> = Key::new("treated", takes::EXPRESSION, "the treatment of a fuzzy design: 0 or 1, or a dose")
    .otherwise("a sharp design");
const BANDWIDTH: Key<Vec<Field>> =
    Key::new("bandwidth", takes::list("a number, or `[jump, bias]`"), "how far from the cutoff rows have weight")
        .otherwise("those with the least mean squared error");
const KERNEL: Key<Kernel> =
    Key::new("kernel", takes::choice(&Rd::KERNELS), "how weight falls with distance").default("triangular");
const DEGREE: Key<usize> = Key::new("degree", Takes::Value("0 to 4", degree), "of each side's polynomial").default("1");
const SE: Key<Expr> =
    Key::new("se", Takes::Value("`hc0`, `hc1` or `cluster(group)`", Field::expr), "the standard errors")
        .otherwise("from three nearest neighbours");

pub const DESIGN: Design =
    Design { name: "rd", keys: &[&RUNNING, &CUTOFF, &TREATED, &BANDWIDTH, &KERNEL, &DEGREE, &SE], read };

pub const KIND: Kind = design::kind::<RdFindings>();

fn degree(field: &Field) -> Result<usize> {
    let error = || Code::Limit.error(format!("`degree` can be at most {MOST_DEGREE}")).at(field.span);
    Some(field.count()?).filter(|degree| *degree <= MOST_DEGREE).ok_or_else(|| error().hint("1 is usual"))
}

fn read(body: &Map, context: &Context) -> Result<Settings> {
    let (errors, noise): (Arc<dyn CovarianceKind>, Noise) = match SE.get(body)? {
        Some(written) => {
            let errors = design::errors(&written, &["hc0", "hc1"], context)?;
            let is_uncorrected = errors.correction() == Some(Correction::Named);
            (errors, if is_uncorrected { Noise::Residuals } else { Noise::CorrectedResiduals })
        }
        None => (Arc::new(NEIGHBOURS), Noise::Neighbours),
    };
    let cutoff = CUTOFF.value(body)?;
    let settings = Rd {
        variables: [RUNNING.value(body)?].into_iter().chain(TREATED.get(body)?).collect(),
        cutoff: match date::parse(&cutoff.text()?.value) {
            Some(day) => Cell::Date(day),
            None => constant(&cutoff, context)?,
        },
        kernel: KERNEL.value(body)?,
        degree: DEGREE.value(body)?,
        bandwidths: bandwidths(body, context)?,
        noise,
    };
    Ok((Arc::new(settings), errors))
}

/// One finite number or date, which may be computed from other blocks' values.
fn constant(field: &Field, context: &Context) -> Result<Cell> {
    let column = Env::new(context.scope(), None).column(&field.expr()?).at(field.span)?;
    let cell = (column.len() == 1).then(|| column.cell(0)).filter(|cell| cell.number().is_some_and(f64::is_finite));
    cell.ok_or_else(|| Code::InvalidValue.error("this must be one number").at(field.span))
}

fn bandwidths(body: &Map, context: &Context) -> Result<Option<[f64; 2]>> {
    let Some(field) = BANDWIDTH.field(body) else { return Ok(None) };
    let widths = field.list()?.into_iter().map(|item| Ok(constant(&item, context)?.number().unwrap_or_default()));
    match widths.collect::<Result<Vec<f64>>>()?[..] {
        [both] if both > 0.0 => Ok(Some([both; 2])),
        [main, bias] if main > 0.0 && bias > 0.0 => Ok(Some([main, bias])),
        _ => Err(Code::InvalidValue
            .error("a bandwidth is a number above zero")
            .at(field.span)
            .hint("write `5`, or `[5, 8]` to estimate the bias from a wider one")),
    }
}

impl DesignBlock for RdFindings {
    const DESIGN: Design = DESIGN;

    fn warn(&self, model: &Model, context: &Context) {
        let (name, variables, jump) = (&model.name, &self.settings.variables, &self.jump);
        let (counts, noun) = jump.clusters.map_or((jump.near, "rows"), |clusters| (clusters, "clusters"));
        if let fewest @ ..ENOUGH_ROWS = counts[0].min(counts[1]) {
            let message = format!("in `{name}`, one side has only {fewest} {noun} within the bandwidth");
            let hint = "its standard errors are then likely to be too small; try a wider `bandwidth`";
            context.report(Code::ThinComparison.warning(message).at(variables[0].span).hint(hint));
        }
        let first_stage = (jump.estimates.len() > 2).then(|| jump.estimates[2].powi(2) / jump.covariance[2][2]);
        if let Some(f) = first_stage.filter(|f| *f < 10.0) {
            let message =
                format!("in `{name}`, `{}` barely jumps at the cutoff: its F statistic is {f:.1}", variables[1]);
            let hint =
                "a ratio with so noisy a divisor has no trustworthy interval; without `treated`, the jump has one";
            context.report(Code::ThinComparison.warning(message).at(variables[1].span).hint(hint));
        }
    }

    fn figure(&self, model: &Arc<Model>, block: &Block, context: &Context) -> Result<Option<Exhibit>> {
        plot::discontinuity(model, self, block, context).map(Some)
    }
}
