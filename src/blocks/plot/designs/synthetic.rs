//! The treated unit's path beside its synthetic control's, and its gap among those of the placebos.

use crate::blocks::plot::builder::FigureBuilder;
use crate::blocks::plot::layer::{Datum, Layer, Shape};
use crate::blocks::plot::quantity::Quantity;
use crate::blocks::{Block, Context};
use crate::diagnostic::Result;
use crate::exhibit::figure::{Axis, BREAK, Color, Geom, Mark, Scale, Style};
use crate::exhibit::{Exhibit, Rich, label};
use crate::model::Model;
use crate::model::designs::synth::SynthFindings;
use crate::words::comparisons as say;

pub fn synthetic_control(model: &Model, findings: &SynthFindings, block: &Block, context: &Context) -> Result<Exhibit> {
    let (mut builder, words) = (FigureBuilder::new(block, context)?, context.words());
    let time = Quantity::of(&builder, 0, &findings.settings.variables[1], model.sample_frame())?;
    let times = Vec::from_iter(findings.periods.iter().map(|period| time.value_of(period).unwrap_or(f64::NAN)));
    let line = |values: &[f64], name: &str| {
        Layer::new(Shape::Line, times.iter().zip(values).map(|(x, y)| Datum::new(*x, *y))).named(Rich::text(name))
    };
    let (unit, gaps) = (&findings.units[0], &findings.fit.gaps);
    let synthetic = Vec::from_iter(findings.outcomes.iter().zip(&gaps[0]).map(|(outcome, gap)| outcome - gap));
    let name = label::with_units(&model.spec.formula.regressand, &model.frame);
    builder.set_subject(say::SYNTH_PLOT, &name);
    builder.is_free[1] = true;

    let axes = [time.axis.clone(), builder.axis(1, name, Scale::Linear)?];
    let paths = [line(&findings.outcomes, unit), line(&synthetic, words.get(say::SYNTHETIC))];
    builder.add_layers(Rich::text(words.get(say::PATHS)), axes, &paths)?;
    let axes = [time.axis.clone(), Axis::new(Rich::text(words.get(say::GAP)), Scale::Linear)];
    builder.add_layers(Rich::text(words.get(say::GAPS)), axes, &[line(&gaps[0], unit)])?;
    let placebos = gaps[1..].iter().flat_map(|gaps| times.iter().zip(gaps).map(|(x, y)| [*x, *y]).chain([BREAK]));
    builder.panels[1].marks.insert(0, Mark::new(Geom::Backdrop, Style::plain(Color::Muted), placebos.collect()));
    builder.add_rule(0, times[findings.fit.earlier]);
    builder.note(say::PLACEBO_LINES, &[]);
    builder.finish()
}
