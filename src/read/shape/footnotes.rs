//! Tells notes below a table from last rows that have a label and no values.

use super::labels::Labels;
use super::outline::Outline;
use super::row::{Row, words};
use super::totals::Known;
use crate::read::cells::words::is_among;
use crate::read::origin::Origin;

/// Words that start a note, and seldom a label.
const OPENINGS: &str = "source sources note notes quelle fuente provisional preliminary estimated revised rounded \
                        updated generated exported copyright confidential estimate estimates figures values data excludes \
                        excluding includes including see footnote footnotes nb unaudited projected forecast";

/// The last rows of `tail`, from the first that reads as a note.
pub fn find<'a>(outline: &Outline, origin: &Origin, known: &Known, tail: &'a [Row]) -> &'a [Row] {
    let has_no_values = |row: &Row| {
        let is_text = row.is_lone_text() || (row.is_words() && !outline.value_positions.is_empty() && opens_note(row));
        is_text && !row.filled().any(|cell| outline.is_missing(cell))
    };
    let Some(last_data) = tail.iter().rposition(|row| !has_no_values(row)).filter(|_| outline.positions.len() > 1)
    else {
        return &[];
    };
    let data: Vec<&Row> = known.values().copied().filter(|row| row.line <= tail[last_data].line).collect();
    let are_rows_adjacent = last_data == 0 || tail[..=last_data].array_windows().any(|[a, b]| a.next_line == b.line);
    // In a table of two columns, or one that is typed in plain sight, a gap at the end is no surprise.
    let are_others_filled =
        outline.positions.len() > 2 && origin.file.is_some() && !data.iter().any(|row| has_no_values(row));
    let is_note = |at: &usize| {
        let (row, position) = (&tail[*at], tail[*at].extent() - 1);
        let (text, labels) = (row.cell(position), Labels::of(outline, data.iter().copied(), position));
        let word_count = words(text).len();
        let is_unlike_labels = labels.are_unlike(text)
            || labels.all(|label| words(label).len() + 1 < word_count)
            || labels.none_shares(text, |text| !text.starts_with(char::is_uppercase))
            || labels.none_shares(text, |text| text.ends_with('.'));
        let is_set_apart = are_rows_adjacent && row.line > tail[at - 1].next_line;
        let reads_as_note = opens_note(row) || word_count > 7 || text.contains(": ") || text.contains('=');
        !labels.has(text) && (reads_as_note || is_unlike_labels || is_set_apart || are_others_filled)
    };
    (last_data + 1..tail.len()).find(is_note).map_or(&[], |at| &tail[at..])
}

fn opens_note(row: &Row) -> bool {
    let first = row.filled().next().unwrap_or("");
    let is_lettered = first.char_indices().nth(1).is_some_and(|(_, second)| second == ')');
    row.is_remark()
        || is_lettered
        || first.starts_with(['*', '©', '†', '‡', '§', '¹', '(', '['])
        || words(first).first().is_some_and(|word| is_among(OPENINGS, word))
}
