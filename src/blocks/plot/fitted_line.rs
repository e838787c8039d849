//! Predictions along the horizontal axis, with their intervals, as marks.

use super::alt;
use super::builder::FigureBuilder;
use super::data::PlotData;
use super::layer::{Datum, Layer, Shape, Slot};
use super::quantity::least_gap;
use crate::exhibit::figure::{Geom, Mark, Scale, Style};
use crate::expr::Estimate;
use crate::model::Model;
use crate::words::plots as say;

pub struct FittedLine {
    /// From left to right. A `y` is NaN where the data cannot determine it.
    pub predictions: Vec<Datum>,
    /// Whether there are no values between the predictions.
    pub is_discrete: bool,
}

impl Datum {
    /// The prediction whose value on the scale of the link is `link`.
    pub fn from_link(x: f64, link: &Estimate, model: &Model) -> Datum {
        let response = |value: f64| model.response(&link.chain(value, 1.0)).value;
        let interval = Datum::of_estimate(x, link).interval.map(|ends| ends.map(response));
        Datum { x, y: if link.is_estimable() { response(link.value) } else { f64::NAN }, interval }
    }
}

impl FittedLine {
    /// Shifts a discrete line sideways, so that its points do not cover those of the other `count` lines.
    pub fn dodge(&mut self, index: usize, count: usize) {
        if self.is_discrete {
            let (index, count) = (index as f64, count as f64);
            let gap =
                least_gap(&self.predictions.iter().map(|prediction| prediction.x).collect::<Vec<_>>()).unwrap_or(1.0);
            let shift = (index - (count - 1.0) / 2.0) * gap * f64::min(0.14, 0.7 / count);
            self.predictions.iter_mut().for_each(|prediction| prediction.x += shift);
        }
    }

    /// How it shows in a legend.
    pub fn geom(&self) -> Geom {
        if self.is_discrete { Geom::Estimates } else { Geom::Curve }
    }

    /// The predictions come first. `level` is that of the intervals, if they are wanted.
    pub fn marks(&self, builder: &mut FigureBuilder, style: Style, level: Option<f64>) -> Vec<Mark> {
        let shown = |datum: &Datum| Datum { interval: level.and(datum.interval), ..*datum };
        let shape = if self.is_discrete { Shape::Estimates } else { Shape::Curve };
        let layer = Layer { level, ..Layer::new(shape, self.predictions.iter().map(shown)) };
        layer.explain(builder);
        layer.marks(style, Slot::WHOLE, &Scale::Linear)
    }

    /// Adds a sentence on its shape to the description, or its values if it has few.
    pub fn describe(&self, builder: &mut FigureBuilder, subject: &str, plot: &PlotData) {
        let known = self.predictions.iter().filter(|prediction| prediction.y.is_finite());
        if !self.is_discrete || self.predictions.len() > 8 {
            return alt::describe_shape(builder, subject, known.map(|prediction| prediction.y), &plot.y.axis);
        }
        let values = known.map(|prediction| {
            let (x, y) = (alt::value(prediction.x, &plot.x.axis), alt::value(prediction.y, &plot.y.axis));
            builder.words.fill(say::VALUE_AT, &[("y", &y), ("x", &x)])
        });
        let values = builder.words.list(values);
        builder.describe(say::TAKES_VALUES, &[("subject", &subject), ("values", &values)]);
    }
}
