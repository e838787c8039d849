//! A displayed formula in the environment that gives its rows their numbers.

use super::translate::{self, is_row_end};
use crate::render::tex::pieces::{begun, group_length, is_space, joined, outermost, pieces};

#[derive(Default)]
pub struct Row {
    /// Whether LaTeX's counter gives its number.
    pub is_counted: bool,
    /// Its `\tag` and `\label`.
    pub marks: String,
}

/// `None` if the formula does not show that it has so many rows.
pub fn display(tex: &str, rows: &[Row]) -> Option<String> {
    let tex = translate::formula(tex);
    let all = pieces(&tex);
    let (whole, after) = all.split_at(group_length(&all));
    let stop = joined(after);
    let outer = whole.first().and_then(|first| begun(first)).filter(|_| matches!(stop.trim(), "" | "." | "," | ";"));
    let star = if rows.iter().any(|row| row.is_counted) { "" } else { "*" };
    let within = |name: &str, body: &str| format!("\\begin{{{name}{star}}}{body}\n\\end{{{name}{star}}}");
    let inner = whole.get(1..whole.len().saturating_sub(1)).unwrap_or_default();
    let name = match (outer, rows) {
        (Some("multlined"), [row]) => {
            return Some(within("multline", &format!("{}\n{}{stop}", row.marks, trimmed(inner))));
        }
        (_, [row]) if row.is_counted || !row.marks.is_empty() => {
            return Some(within("equation", &format!("{}\n{}", row.marks, or_group(&tex))));
        }
        (_, [] | [_]) => return Some(format!("\\[\n{}\n\\]", or_group(&tex))),
        (Some("aligned"), _) => "align",
        (Some("alignedat"), _) => "alignat",
        (Some("gathered"), _) => "gather",
        _ => return None,
    };
    let (columns, inner) = inner.split_at(if name == "alignat" { group_length(inner) } else { 0 });
    let mut lines = lines(inner);
    lines.pop_if(|(line, _)| line.is_empty() && outermost(inner, is_row_end).len() == rows.len());
    if lines.len() != rows.len() {
        return None;
    }
    let mut body = joined(columns);
    for (index, ((line, gap), row)) in lines.iter().zip(rows).enumerate() {
        let is_last = index + 1 == rows.len();
        let unnumbered =
            if star.is_empty() && !row.is_counted && !row.marks.contains("\\tag") { "\\notag" } else { "" };
        let (line, end) =
            if is_last { (format!("{line}{stop}"), String::new()) } else { (line.clone(), format!("\\\\{gap}")) };
        let parts = [&*line, unnumbered, &row.marks, &end];
        body += &format!("\n  {}", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "));
    }
    Some(within(name, &body))
}

/// An empty line would end the paragraph.
fn or_group(tex: &str) -> &str {
    if tex.is_empty() { "{}" } else { tex }
}

fn trimmed(pieces: &[&str]) -> String {
    let start = pieces.iter().take_while(|piece| is_space(piece)).count();
    joined(&pieces[start..pieces.iter().rposition(|piece| !is_space(piece)).map_or(start, |last| last + 1)])
}

/// Each row, with the `[2pt]` after its end.
fn lines(body: &[&str]) -> Vec<(String, String)> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for end in outermost(body, is_row_end) {
        let after = &body[end + 1..];
        let mut length = usize::from(after.first() == Some(&"*"));
        if after.get(length) == Some(&"[") {
            length = after.iter().position(|piece| *piece == "]").map_or(length, |close| close + 1);
        }
        lines.push((trimmed(&body[start.min(end)..end]), joined(&after[..length])));
        start = end + 1 + length;
    }
    lines.push((trimmed(&body[start..]), String::new()));
    lines
}
