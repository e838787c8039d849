//! Says what a figure shows, for readers who cannot see it.

use indexmap::IndexSet;

use super::builder::FigureBuilder;
use super::keys;
use crate::exhibit::figure::{Axis, Scale, extent};
use crate::exhibit::{label, number};
use crate::frame::date;
use crate::words::{Words, plots as say};

const MOST_FINDINGS: usize = 8;

pub fn description(builder: &FigureBuilder) -> String {
    let words = builder.words;
    let mut sentences = vec![opening(builder) + "."];
    for side in [0, 1] {
        let titles: IndexSet<String> = builder.panels.iter().map(|panel| panel.axes[side].title.plain()).collect();
        if keys::TITLES[side].is_in(builder.body) && titles.iter().any(|title| !sentences[0].contains(title)) {
            let phrase = [say::HORIZONTAL_SHOWS, say::VERTICAL_SHOWS][builder.drawn_side(side)];
            sentences.push(words.fill(phrase, &[("what", &words.list(titles))]));
        }
        if builder.logs[side] {
            sentences.push(words.get([say::HORIZONTAL_LOG, say::VERTICAL_LOG][builder.drawn_side(side)]).into());
        }
    }
    let sentences = sentences.iter().chain(builder.findings.iter().take(MOST_FINDINGS));
    sentences.map(|sentence| label::capitalized(sentence)).collect::<Vec<_>>().join(" ")
}

/// What the figure is, with its panels and series.
fn opening(builder: &FigureBuilder) -> String {
    let (words, mut subject) = (builder.words, builder.subject.clone());
    if !builder.faceted_by.is_empty() {
        let (count, names) = (builder.panels.len(), words.list(&builder.faceted_by));
        subject = words.fill(say::IN_PANELS, &[("subject", &subject), ("count", &count), ("names", &names)]);
    }
    let series: Vec<String> = builder.colors.entries.iter().map(|entry| entry.label.plain()).collect();
    let name = builder.colors.title.plain();
    if series.is_empty() || (name.is_empty() && series.iter().all(|name| subject.contains(name))) {
        return subject;
    }
    let phrase = if name.is_empty() { say::FOR_SERIES } else { say::BY_SERIES };
    words.fill(phrase, &[("subject", &subject), ("name", &name), ("series", &words.list(&series))])
}

/// A value as its axis would name it.
pub fn value(value: f64, axis: &Axis) -> String {
    match &axis.scale {
        Scale::Levels(levels) if let Some((_, name)) = levels.iter().find(|(level, _)| *level == value) => name.plain(),
        Scale::Date => date::spell(value),
        _ => number::plain(value),
    }
}

/// "from 1 to 5".
pub fn range([low, high]: [f64; 2], axis: &Axis, words: &Words) -> String {
    words.fill(say::FROM_TO, &[("from", &value(low, axis)), ("to", &value(high, axis))])
}

/// Adds a sentence such as "The mean rises from 3.7 to 4.3", with any peak or trough. `heights` run from left to right.
pub fn describe_shape(builder: &mut FigureBuilder, subject: &str, heights: impl Iterator<Item = f64>, axis: &Axis) {
    let heights: Vec<f64> = heights.filter(|height| height.is_finite()).collect();
    let (Some(&first), Some(&last)) = (heights.first(), heights.last()) else {
        return builder.describe(say::EMPTY, &[("subject", &subject)]);
    };
    let [low, high] = extent(heights).unwrap_or_default();
    let [from, to, low, high] = [first, last, low, high].map(|height| value(height, axis));
    let is_end = |extreme: &String| *extreme == from || *extreme == to;
    let phrase = match (is_end(&low), is_end(&high)) {
        _ if low == high => say::FLAT,
        (true, true) if last > first => say::RISES,
        (true, true) => say::FALLS,
        (true, false) => say::PEAKS,
        (false, true) => say::DIPS,
        (false, false) => say::WANDERS,
    };
    builder.describe(phrase, &[("subject", &subject), ("from", &from), ("to", &to), ("low", &low), ("high", &high)]);
}
