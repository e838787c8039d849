//! Says what a figure shows, for readers who cannot see it.

use super::Draft;
use crate::exhibit::figure::{Axis, Scale, extent};
use crate::exhibit::{Rich, Run, label, number};
use crate::frame::date;

const MOST_FINDINGS: usize = 8;

pub fn describe(draft: &Draft) -> String {
    let mut text = draft.subject.clone();
    if !draft.faceted_by.is_empty() {
        text += &format!(", in {} panels by {}", draft.panels.len(), label::listed(&draft.faceted_by));
    }
    let series: Vec<String> = draft.colors.keys.iter().map(|key| words(&key.label)).collect();
    match draft.colors.title.as_str() {
        _ if series.is_empty() => {}
        "" if series.iter().all(|name| text.contains(name)) => {}
        "" => text += &format!(", for {}", label::listed(&series)),
        title => text += &format!(", by {title}: {}", label::listed(&series)),
    }
    text += ".";
    for side in [0, 1].into_iter().filter(|side| draft.logs[*side]) {
        text += &format!(" The {} axis has a log scale.", ["horizontal", "vertical"][side]);
    }
    for finding in draft.findings.iter().take(MOST_FINDINGS) {
        let mut letters = finding.chars();
        text += &format!(" {}{}.", letters.next().unwrap_or(' ').to_uppercase(), letters.as_str());
    }
    text
}

/// Markdown is left as typed.
pub fn words(rich: &Rich) -> String {
    let words = |run| match run {
        Run::Text(text) | Run::Emphasis(text) | Run::Strong(text) | Run::Code(text) | Run::Math(text) => text,
        Run::Markdown(source) => source.value,
    };
    rich.0.iter().cloned().map(words).collect()
}

/// A place on an axis.
pub fn value(value: f64, axis: &Axis) -> String {
    match &axis.scale {
        Scale::Levels(levels) if let Some((_, name)) = levels.iter().find(|(place, _)| *place == value) => words(name),
        Scale::Date => date::spell(value),
        _ => number::plain(value),
    }
}

/// "from 1 to 5".
pub fn span([low, high]: [f64; 2], axis: &Axis) -> String {
    format!("from {} to {}", value(low, axis), value(high, axis))
}

/// "rises from 3.7 to 4.3", with any peak or trough between. `heights` run from left to right.
pub fn course(heights: &[f64], axis: &Axis) -> String {
    let heights: Vec<f64> = heights.iter().copied().filter(|height| height.is_finite()).collect();
    let (Some(&first), Some(&last)) = (heights.first(), heights.last()) else { return "is empty".into() };
    let [low, high] = extent(heights).unwrap_or_default();
    let [from, to, lowest, highest] = [first, last, low, high].map(|height| value(height, axis));
    let is_end = |extreme: &String| *extreme == from || *extreme == to;
    match (is_end(&lowest), is_end(&highest)) {
        _ if lowest == highest => format!("is flat at {from}"),
        (true, true) => format!("{} from {from} to {to}", if last > first { "rises" } else { "falls" }),
        (true, false) => format!("starts at {from}, peaks at {highest} and ends at {to}"),
        (false, true) => format!("starts at {from}, dips to {lowest} and ends at {to}"),
        (false, false) => format!("starts at {from}, moves between {lowest} and {highest}, and ends at {to}"),
    }
}

impl Draft<'_> {
    /// " for women, 1985", or nothing where there is one panel and one series.
    pub fn whose(&self, panel: &Rich, series: Option<usize>) -> String {
        let series = series.map(|place| words(&self.colors.keys[place].label));
        let parts: Vec<String> = series.into_iter().chain([words(panel)]).filter(|part| !part.is_empty()).collect();
        if parts.is_empty() { String::new() } else { format!(" for {}", parts.join(", ")) }
    }
}
