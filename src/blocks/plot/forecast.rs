//! A series, and the fan of its forecasts.

use super::builder::{FigureBuilder, PanelRows};
use super::keys::{AT, HISTORY, HORIZON, TIME};
use super::layer::{Datum, Layer, Shape};
use crate::diagnostic::{At, Code, Result};
use crate::exhibit::figure::{Color, Geom, Scale};
use crate::exhibit::{Rich, label, number};
use crate::expr::{Env, Estimate, Forecast, ForecastRequest, Serial, Timing};
use crate::frame::{Column, Frame};
use crate::syntax::Expr;
use crate::words::series as say;

/// The bands within the model's own, when it is alone.
const INNER_LEVELS: [f64; 2] = [0.5, 0.8];

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let (models, scope, time) = (builder.required_models()?, builder.context.scope(), TIME.get(builder.body)?);
    let mut given = Vec::new();
    if let Some(field) = AT.get(builder.body)? {
        for (name, values) in &field.map()?.entries {
            let values = values.list()?.iter().map(|value| value.expr()).collect::<Result<Vec<_>>>()?;
            let values = Env::new(scope, Some(&models[0].frame)).evaluate(&Expr::call("c", values));
            given.push((name.value.as_str().into(), values.and_then(|it| it.into_column()).at(name.span)?));
        }
    }
    let (horizon, timing) = (HORIZON.value(builder.body)?, Timing { time: time.as_ref(), step: None });
    let request = ForecastRequest { horizon, timing, given };
    let forecasts = models.iter().map(|model| model.clone().forecast(&request, scope).at(builder.models_span()));
    let forecasts = forecasts.collect::<Result<Vec<_>>>()?;
    let (first, outcome) = (&forecasts[0], &models[0].spec.formula.regressand);
    if let Some(index) = forecasts.iter().position(|other| !ends_alike(&first.history, &other.history)) {
        return Err(Code::Plot
            .error(format!(
                "`{}` and `{}` do not forecast one series from one date",
                models[0].name, models[index].name
            ))
            .at(builder.models_span()));
    }
    let (title, scale, positions) = time_axis(builder, first, &models[0].frame);
    let name = label::with_units(outcome, &models[0].frame);
    builder.set_subject(say::FORECAST_OF, &name);
    let axes = [builder.axis(0, title, scale)?, builder.axis(1, name, Scale::Linear)?];

    let count = first.history.len();
    let shown = HISTORY.get(builder.body)?.unwrap_or((5 * horizon).max(40)).clamp(1, count);
    let observed = (count - shown..count).map(|period| Datum::new(positions[period], first.history[period]));
    let origin = Datum {
        interval: Some([first.history[count - 1]; 2]),
        ..Datum::new(positions[count - 1], first.history[count - 1])
    };
    let fan = |forecast: &Forecast, level: f64| -> Result<Layer> {
        let datum = |(step, x): (&Estimate, &f64)| {
            let found = step.inference_at(Some(level))?;
            Ok(Datum { x: *x, y: step.value, interval: Some([found.low, found.high]) })
        };
        let ahead = forecast.steps.iter().zip(&positions[count..]).map(datum).collect::<Result<Vec<_>>>()?;
        Ok(Layer::new(Shape::Curve, [origin].into_iter().chain(ahead)))
    };
    let (mut layers, mut levels) = (vec![Layer::new(Shape::Line, observed).colored(Color::Ink)], Vec::new());
    for (model, forecast) in models.iter().zip(&forecasts) {
        let layer = fan(forecast, model.spec.level).at(builder.models_span())?;
        layers.push(Layer { name: builder.model_name(model, &models), ..layer });
        levels.push(model.spec.level);
    }
    let mut inner_bands = Vec::new();
    for level in INNER_LEVELS.into_iter().filter(|level| models.len() == 1 && *level < models[0].spec.level) {
        let marks = builder.layer_marks(&[fan(first, level)?], &axes[0].scale)?;
        inner_bands.extend(marks.into_iter().filter(|mark| mark.geom == Geom::Band));
        levels.push(level);
    }
    let marks = builder.layer_marks(&layers, &axes[0].scale)?;
    builder.describe_layers(&layers[..1], &axes[1].title.plain(), &Rich::default(), [&axes[0], &axes[1]]);
    for layer in &layers[1..] {
        let last = layer.data[horizon];
        let subject = builder.words.get(say::THE_LAST_FORECAST);
        let end = Layer { shape: Shape::Estimates, data: vec![last], ..layer.clone() };
        builder.describe_layers(&[end], subject, &Rich::default(), [&axes[0], &axes[1]]);
    }
    let rows = PanelRows::new(models[0].sample_frame().clone(), None);
    builder.add_panel(Rich::default(), axes, [marks, inner_bands].concat(), rows);
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    builder.note(say::FAN, &[("levels", &builder.words.list(levels.into_iter().map(number::percent)))]);
    Ok(())
}

fn ends_alike(first: &[f64], second: &[f64]) -> bool {
    first.iter().rev().zip(second.iter().rev()).all(|(a, b)| a == b)
}

/// The axis's title and scale, and the position of each period. Codes such as 201812 are not evenly spaced, so they give
/// way to a count of periods.
fn time_axis(builder: &FigureBuilder, forecast: &Forecast, frame: &Frame) -> (String, Scale, Vec<f64>) {
    let is_even = |times: &[f64]| times.windows(2).all(|pair| pair[1] - pair[0] == times[1] - times[0]);
    match &forecast.times {
        Some((time, Column::Date(days))) => (label::with_units(time, frame), Scale::Date, days.to_vec()),
        Some((time, Column::Number(times))) if is_even(times) => {
            (label::with_units(time, frame), Scale::Whole, times.to_vec())
        }
        _ => {
            let periods = 1 - forecast.history.len() as i64..=forecast.steps.len() as i64;
            (builder.words.get(say::PERIODS_AHEAD).into(), Scale::Whole, periods.map(|it| it as f64).collect())
        }
    }
}
