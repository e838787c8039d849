//! The joint confidence region of two coefficients: the pairs that a Wald test would not reject.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::builder::{FigureBuilder, PanelRows};
use super::keys;
use crate::blocks::keys::SUBSET;
use crate::diagnostic::{At, Code, Result};
use crate::estimate::Distribution;
use crate::exhibit::figure::{Geom, Mark, Point, Scale, Style};
use crate::exhibit::{Rich, label, number};
use crate::expr::{Estimate, parameters_of};
use crate::model::Model;
use crate::syntax::Expr;
use crate::words::plots as say;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.required_models()?;
    if let Some(field) = SUBSET.field(builder.body).or(keys::LOG.field(builder.body)) {
        return Err(Code::ConflictingKeys.error("this does not apply to a confidence region").at(field.span));
    }
    let terms = keys::REGION.value(builder.body)?;
    let (mut marks, mut names) = (Vec::new(), Vec::new());
    for model in &models {
        let [first, second] = [coefficient(model, &terms[0])?, coefficient(model, &terms[1])?];
        names =
            vec![label::coefficient(model, first.0, builder.words), label::coefficient(model, second.0, builder.words)];
        let level = if keys::LEVEL.is_in(builder.body) { keys::LEVEL.value(builder.body)? } else { model.spec.level };
        let ellipse = Ellipse::of([&first.1, &second.1], level).at(terms[0].span)?;
        let series = builder.model_series(model, &models, Geom::Curve)?;
        let (style, outline) = (Style::series(series.unwrap_or(0)), ellipse.outline());
        marks.extend([
            Mark::new(Geom::Band, style, outline.clone()),
            Mark::new(Geom::Curve, style, outline),
            Mark::new(Geom::Estimates, style, vec![ellipse.middle]),
        ]);
        builder.note(say::JOINT_REGION, &[("level", &number::percent(level))]);
        let subject = builder.for_group(builder.words.get(say::THE_ELLIPSE), &Rich::default(), series);
        let [x, y] = ellipse.middle.map(number::plain);
        let phrase = if ellipse.holds_origin() { say::HOLDS_ORIGIN } else { say::EXCLUDES_ORIGIN };
        builder.describe(phrase, &[("subject", &subject), ("x", &x), ("y", &y)]);
    }
    builder.set_subject(say::REGION_PLOT, &builder.words.list(&names));
    let axis = |side: usize| {
        builder.axis(side, builder.words.fill(say::COEFFICIENT_OF, &[("name", &names[side])]), Scale::Linear)
    };
    let axes = [axis(0)?, axis(1)?];
    builder.add_panel(Rich::default(), axes, marks, PanelRows::new(models[0].sample_frame().clone(), None));
    Ok(())
}

fn coefficient(model: &Arc<Model>, term: &Expr) -> Result<(usize, Estimate)> {
    let names = || (0..model.parameter_count()).map(|index| model.parameter_name(index).to_string());
    let error = |problem: &str| Code::Plot.error(format!("`{}` has {problem} `{term}`", model.name)).at(term.span);
    match parameters_of(&**model, term)[..] {
        [index] => Ok((index, model.estimate(index).ok_or_else(|| error("no estimate for"))?)),
        [] => Err(error("no coefficient").suggest(&term.to_string(), names())),
        [first, ..] => {
            Err(error("several coefficients for").hint(format!("name one, such as `{}`", model.parameter_name(first))))
        }
    }
}

struct Ellipse {
    middle: Point,
    /// How far it reaches along each axis.
    reach: [f64; 2],
    correlation: f64,
}

impl Ellipse {
    fn of([first, second]: [&Estimate; 2], level: f64) -> Result<Ellipse> {
        let (middle, errors) = ([first.value, second.value], [first.se()?, second.se()?]);
        let test = first.model().wald(&middle, &[first.gradient()?, second.gradient()?])?;
        if test.restrictions < 2 {
            return Err(Code::Plot.error("these two estimates move as one, so they have no joint region"));
        }
        let critical = 2.0 * Distribution::F(2.0, test.df.unwrap_or(f64::INFINITY)).quantile(level, 0);
        // The sum of the two, each over its standard error, has a variance of 2 + 2ρ.
        let sum = first.combine(second, middle[0] / errors[0] + middle[1] / errors[1], errors.map(f64::recip));
        let correlation = (sum.se()?.powi(2) / 2.0 - 1.0).clamp(-1.0, 1.0);
        Ok(Ellipse { middle, reach: errors.map(|error| error * critical.sqrt()), correlation })
    }

    fn outline(&self) -> Vec<Point> {
        let point = |angle: f64| {
            let turns = [angle, angle + libm::acos(self.correlation)];
            [0, 1].map(|side| self.middle[side] + self.reach[side] * libm::cos(turns[side]))
        };
        (0..=240).map(|step| point(TAU * f64::from(step) / 240.0)).collect()
    }

    fn holds_origin(&self) -> bool {
        let [x, y] = [0, 1].map(|side| self.middle[side] / self.reach[side]);
        x * x - 2.0 * self.correlation * x * y + y * y <= 1.0 - self.correlation.powi(2)
    }
}
