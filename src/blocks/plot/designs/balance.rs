//! Each control's gap between the groups before and after, and each group's scores.

use crate::blocks::plot::bins::Bins;
use crate::blocks::plot::builder::{FigureBuilder, PanelRows};
use crate::blocks::plot::layer::{Datum, Layer, Shape};
use crate::blocks::{Block, Context};
use crate::diagnostic::Result;
use crate::estimate::designs::Balance;
use crate::exhibit::figure::{Axis, Scale, extent, round_step};
use crate::exhibit::{Exhibit, Rich, label, number};
use crate::frame::Frame;
use crate::model::Model;
use crate::model::designs::matching::MatchFindings;
use crate::words::{Phrase, comparisons as say};

const MOST_CONTROLS: usize = 25;

pub fn balance(model: &Model, findings: &MatchFindings, block: &Block, context: &Context) -> Result<Exhibit> {
    let (mut builder, words) = (FigureBuilder::new(block, context)?, context.words());
    let text = |phrase: &Phrase| Rich::text(words.get(phrase));
    builder.set_subject(say::BALANCE_PLOT, &label::variable(&findings.settings.treated[0], &model.frame));
    builder.is_free = [true; 2];

    let mut controls = findings.balance.clone();
    if controls.len() > MOST_CONTROLS {
        controls.sort_by(|a, b| b.1.after.abs().total_cmp(&a.1.after.abs()));
        controls.truncate(MOST_CONTROLS);
        builder.note(say::WORST_CONTROLS, &[("count", &MOST_CONTROLS)]);
    }
    // The first control stands at the top.
    let rows = || controls.iter().rev().zip(0..).map(|((column, balance), row)| (f64::from(row), *column, balance));
    let names = rows().map(|(row, column, _)| (row, Rich::text(label::column(model, column, words)))).collect();
    let gaps = |name: &Phrase, gap: fn(&Balance) -> f64| {
        Layer::new(Shape::Dots, rows().map(|(row, _, balance)| Datum::new(gap(balance), row))).named(text(name))
    };
    if !controls.is_empty() {
        let axes =
            [Axis::new(text(say::STANDARDISED_GAP), Scale::Linear), Axis::new(Rich::default(), Scale::Levels(names))];
        let layers = [gaps(say::BEFORE, |it| it.before), gaps(say::AFTER, |it| it.after)];
        let marks = builder.layer_marks(&layers, &Scale::Linear)?;
        builder.add_panel(text(say::BALANCE), axes, marks, PanelRows::new(Frame::new("", 1), None));
        let [before, after] = findings.largest_imbalance().map(|size| number::fixed(size, 2));
        builder.findings.push(words.fill(say::BALANCE_NOTE, &[("before", &before), ("after", &after)]) + ".");
    }

    let [_, highest] = extent(findings.scores.iter().flatten().copied()).unwrap_or_default();
    let width = round_step(highest / 12.0);
    let bins = Bins { start: 0.0, width, count: ((highest / width).ceil() as usize).max(1) };
    let shares = |group: usize, name: &Phrase| {
        let share = |(count, index): (usize, u32)| {
            Datum::new(bins.edge(f64::from(index) + 0.5), 100.0 * count as f64 / findings.rows[group] as f64)
        };
        Layer::new(Shape::Bars, bins.counts(&findings.scores[group]).into_iter().zip(0..).map(share)).named(text(name))
    };
    let axes = [say::SCORE, say::SHARE_OF_GROUP].map(|title| Axis::new(text(title), Scale::Linear));
    builder.add_layers(text(say::OVERLAP), axes, &[shares(0, say::UNTREATED), shares(1, say::TREATED)])?;
    builder.add_rule(0, 0.0);
    builder.finish()
}
