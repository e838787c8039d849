//! Tells headings among the rows, such as `North` above its towns, from rows that have a label and no values.

use super::labels::Labels;
use super::outline::{Grid, Outline};
use super::row::Row;
use super::totals::Known;
use crate::diagnostic::Result;

/// How many rows are held at a time, and how many headings are enough for any hint.
const BATCH: usize = 4096;

/// Their lines. The whole file is searched only if one of the known rows gives cause.
pub fn find(outline: &Outline, grid: &dyn Grid, known: &Known) -> Result<Vec<usize>> {
    let is_bare = |row: &Row| {
        let is_year = !row.is_lone_text() && outline.value_positions.contains(&row.extent().saturating_sub(1));
        row.filled().count() == 1 && row.is_words() && !is_year && !row.filled().any(|cell| outline.is_missing(cell))
    };
    let (bare, data): (Known, Known) = known.iter().partition(|(_, row)| is_bare(row));
    let (Some((_, first)), Some((&last, _))) = (bare.first_key_value(), data.last_key_value()) else {
        return Ok(Vec::new());
    };
    if outline.positions.len() < 2 || outline.value_positions.is_empty() {
        return Ok(Vec::new());
    }
    let labels = Labels::of(outline, data.values().copied(), first.extent() - 1);
    let label = |row: &Row| row.cell(labels.position).to_owned();
    let is_close = |at: usize| at == 0 || grid.origin().lines.rows_after_gaps().take(BATCH).all(|gap| gap != at);
    let has_few_gaps = 2 * grid.origin().lines.rows_after_gaps().count() < grid.origin().row_count;
    let is_marked = |at: usize, text: &str| {
        !text.is_empty() && !labels.has(text) && (labels.are_unlike(text) || (has_few_gaps && !is_close(at)))
    };
    let opens = bare.contains_key(&0);
    if !opens && !bare.range(..last).any(|(at, row)| is_marked(*at, &label(row))) {
        return Ok(Vec::new());
    }
    let mut all: Vec<(usize, Row)> = Vec::new();
    for start in (0..last).step_by(BATCH) {
        all.extend((start..).zip(grid.rows(start..last.min(start + BATCH))?).filter(|(_, row)| is_bare(row)));
        if all.len() > BATCH {
            break;
        }
    }
    // Sections start with the first row, and most hold several. A label with no values keeps its place in the alphabet.
    let is_in_order = |(at, row): (&usize, &&Row)| {
        let [above, below] = [data.range(..at).next_back(), data.range(at..).next()].map(|it| it.map(|it| label(it.1)));
        above.is_none_or(|above| above <= label(row)) && below.is_none_or(|below| label(row) <= below)
    };
    let ends = all.iter().map(|(at, _)| *at).skip(1).chain([last + 1]);
    let sections = all.iter().zip(ends).filter(|((at, _), end)| end - at > 2).count();
    let fewest = if outline.positions.len() > 2 || labels.repeat() { all.len().div_ceil(2) } else { all.len() };
    let are_sections = opens
        && sections >= fewest.max(2)
        && !(labels.are_sorted() && bare.range(..last).all(is_in_order))
        && !all.iter().all(|(_, row)| labels.has(&label(row)) || labels.are_numbered_like(&label(row)));
    all.retain(|(at, row)| are_sections || is_marked(*at, &label(row)));
    Ok(all.into_iter().map(|(_, row)| row.line).collect())
}
