//! A table with booktabs rules, as a file that any document can `\input`.

use super::escape::escaped;
use super::needs::self_contained;
use super::text::inlines;
use crate::book::tree::{Float, Inlines};
use crate::exhibit::table::{Align, Content, Numeral, Table};
use crate::render::plain;
use crate::render::table::{Role, Slot, TableLayout};

/// About how many characters fit across a page, and how many lines down it.
const PAGE_WIDTH: usize = 84;
const PAGE_HEIGHT: usize = 42;
/// The room between two columns, in characters.
const GAP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Fitting {
    /// At its natural size, so that it needs only booktabs.
    None,
    /// Long cells wrap, and a table that is still too wide shrinks.
    Width,
    /// It also runs over several pages if it must.
    Page,
}

/// With a `label` it is a float with its caption, and without one only the rows and the notes.
pub fn file(format: &str, label: Option<&str>, float: &Float, table: &Table<Inlines>, fitting: Fitting) -> String {
    let layout = TableLayout::of(table);
    // A table with no columns still needs one.
    let columns = if table.columns.is_empty() { vec![Align::Left] } else { table.columns.clone() };
    let wraps = fitting != Fitting::None;
    let grid = Grid { format, widths: widths(format, &layout, columns.len(), wraps), columns, wraps };
    let head = grid.head(&layout);
    let (body, letters) = (grid.body(&layout), grid.columns.iter().map(letter).collect::<String>());

    let caption = label.map(|label| format!("\\caption{{{}}}\n\\label{{{label}}}", inlines(format, &float.caption)));
    let (notes, width) = (inlines(format, &float.notes), grid.width(0, grid.columns.len()));
    if fitting == Fitting::Page && grid.height(&layout) + notes.len() / (2 * PAGE_WIDTH) > PAGE_HEIGHT {
        return self_contained(&long(&letters, caption, &head, &body, &notes, width));
    }
    let mut tex = format!("\\begin{{tabular}}{{{letters}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}");
    if wraps && 4 * width > 3 * PAGE_WIDTH {
        tex = format!("\\fitted{{{tex}}}");
    }
    if !notes.is_empty() && 2 * width < PAGE_WIDTH {
        tex += &format!("\n\\floatnotes[0.6\\linewidth]{{{notes}}}");
    } else if !notes.is_empty() {
        // The box gives the notes the table's width.
        tex = format!("\\sbox0{{{tex}}}\n\\usebox0\n\\floatnotes[\\wd0]{{{notes}}}");
    }
    if let Some(caption) = caption {
        let placement = if fitting == Fitting::None { "[htbp]" } else { "" };
        tex = format!("\\begin{{table}}{placement}\n\\centering\n{caption}\n{tex}\n\\end{{table}}");
    }
    self_contained(&(tex + "\n"))
}

/// It cannot be scaled, so a wide one gets smaller type.
fn long(letters: &str, caption: Option<String>, head: &str, body: &str, notes: &str, width: usize) -> String {
    let size = match 100 * width / PAGE_WIDTH {
        ..90 => "",
        90..110 => "\\footnotesize",
        110..135 => "\\scriptsize\\setlength{\\tabcolsep}{4pt}",
        _ => "\\tiny\\setlength{\\tabcolsep}{2pt}",
    };
    // It takes a number even with no caption.
    let uncounted = if caption.is_none() { "\\addtocounter{table}{-1}\n" } else { "" };
    let caption = caption.map(|caption| caption + "\\\\\n").unwrap_or_default();
    let notes = if notes.is_empty() { String::new() } else { format!("\\noindent{{\\footnotesize {notes}\\par}}\n") };
    format!(
        "\\begingroup{size}\n\\begin{{longtable}}{{{letters}}}\n{caption}{head}\\endfirsthead\n{head}\\endhead\n\
         \\bottomrule\n\\endfoot\n{body}\\end{{longtable}}\n\\endgroup\n{uncounted}{notes}"
    )
}

fn words(format: &str, slot: &Slot) -> String {
    match &slot.cell.content {
        Content::Empty => String::new(),
        Content::Text(text) => plain::text(format, text),
        Content::Number(number) => {
            let padding = slot.padding.clone().unwrap_or_default();
            // A number never wraps.
            [&*padding.whole, &number.whole, &number.fraction, &padding.fraction].concat().replace(' ', "0")
        }
    }
}

/// In characters. With `wraps`, the widest columns give way until the table fits the page, or only words are left.
fn widths(format: &str, layout: &TableLayout, count: usize, wraps: bool) -> Vec<usize> {
    const NARROWEST: usize = 12;
    // The longest word and the longest cell.
    let mut extremes = vec![(0, 0); count];
    for slot in layout.slots().filter(|slot| slot.cell.span == 1 && slot.column < count) {
        let (text, (word, cell)) = (words(format, slot), &mut extremes[slot.column]);
        *word = text.split(' ').map(|word| word.chars().count()).fold(*word, usize::max);
        *cell = text.chars().count().max(*cell);
    }
    // The names of rows get twice the room of a column of numbers.
    let capped = |cap: usize| {
        let share = |index| if index == 0 && layout.has_numbers { 2 * cap } else { cap };
        let width = |(index, &(word, cell)): (usize, &(usize, usize))| share(index).clamp(word, cell);
        extremes.iter().enumerate().map(width).collect::<Vec<_>>()
    };
    if !wraps {
        return extremes.iter().map(|(_, cell)| *cell).collect();
    }
    let fits = |widths: &Vec<usize>| widths.iter().map(|width| width + GAP).sum::<usize>() <= PAGE_WIDTH;
    (NARROWEST..PAGE_WIDTH).rev().map(capped).find(fits).unwrap_or_else(|| capped(NARROWEST))
}

struct Grid<'a> {
    format: &'a str,
    columns: Vec<Align>,
    widths: Vec<usize>,
    wraps: bool,
}

impl Grid<'_> {
    fn width(&self, column: usize, span: usize) -> usize {
        self.widths.iter().skip(column).take(span).map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
    }

    /// The characters that a line of the cell may have. One over several columns may widen them a little.
    fn room(&self, column: usize, span: usize) -> usize {
        self.width(column, span).max(if span > 1 { PAGE_WIDTH * span / self.columns.len() } else { 1 })
    }

    fn lines(&self, slot: &Slot) -> usize {
        words(self.format, slot).chars().count().div_ceil(self.room(slot.column, slot.cell.span).max(1))
    }

    fn height(&self, layout: &TableLayout) -> usize {
        let lines = layout.rows().map(|row| row.iter().map(|slot| self.lines(slot)).fold(1, usize::max));
        lines.sum::<usize>() + layout.sections.len()
    }

    fn head(&self, layout: &TableLayout) -> String {
        let rows: Vec<_> = layout.head.iter().flatten().collect();
        let mut tex = String::from("\\toprule\n");
        for (position, row) in rows.iter().enumerate() {
            tex += &self.line(row);
            tex += &if position + 1 < rows.len() { spanning_rules(row) } else { "\\midrule\n".into() };
        }
        tex
    }

    fn body(&self, layout: &TableLayout) -> String {
        let sections = layout.sections.iter().map(|section| {
            let heading = section.heading.map(|heading| {
                let (count, mut text) = (self.columns.len(), format!("\\emph{{{}}}", inlines(self.format, heading)));
                if self.wraps && plain::text(self.format, heading).chars().count() > PAGE_WIDTH {
                    text = format!("\\wrapped{{{}}}{{{text}}}", length(self.width(0, count).max(PAGE_WIDTH / 2)));
                }
                format!("\\multicolumn{{{count}}}{{l}}{{{text}}} \\\\\n")
            });
            heading.into_iter().chain(section.bands.iter().flatten().map(|row| self.line(row))).collect::<String>()
        });
        sections.collect::<Vec<_>>().join("\\midrule\n")
    }

    fn line(&self, row: &[Slot]) -> String {
        let fields = row.iter().map(|slot| self.field(slot)).collect::<Vec<_>>().join(" & ");
        // The `\\` or the rule above would take these for its own arguments.
        let guard = if fields.trim_start().starts_with(['[', '*', '(']) { "{}" } else { "" };
        format!("{guard}{fields} \\\\\n")
    }

    fn field(&self, slot: &Slot) -> String {
        let column = self.columns.get(slot.column).copied().unwrap_or(Align::Left);
        let content = match &slot.cell.content {
            Content::Empty => String::new(),
            Content::Text(text) if self.wraps && self.lines(slot) > 1 => {
                let is_head = matches!(slot.role, Role::ColumnHeader | Role::Spanner);
                let command = match slot.align {
                    Align::Left if is_head => "wrapped[b]",
                    _ if is_head => "wrappedhead",
                    _ => "wrapped",
                };
                let width = length(self.room(slot.column, slot.cell.span));
                format!("\\{command}{{{width}}}{{{}}}", inlines(self.format, text))
            }
            Content::Text(text) => inlines(self.format, text),
            Content::Number(number) => numeral(number, &slot.padding.clone().unwrap_or_default(), column),
        };
        if slot.cell.span == 1 && (content.is_empty() || slot.padding.is_some() || column == slot.align) {
            return content;
        }
        format!("\\multicolumn{{{}}}{{{}}}{{{content}}}", slot.cell.span, letter(&slot.align))
    }
}

fn length(characters: usize) -> String {
    format!("{}em", characters.div_ceil(2))
}

fn letter(align: &Align) -> char {
    match align {
        Align::Left => 'l',
        Align::Center => 'c',
        Align::Right => 'r',
    }
}

fn spanning_rules(row: &[Slot]) -> String {
    let spanners = row.iter().filter(|slot| slot.role == Role::Spanner);
    spanners.map(|slot| format!("\\cmidrule(lr){{{}-{}}}\n", slot.column + 1, slot.column + slot.cell.span)).collect()
}

/// Padded to the width of the others in its column, with its marks hanging.
fn numeral(number: &Numeral, padding: &Numeral, column: Align) -> String {
    let command = |name: &str, tex: String| if tex.is_empty() { tex } else { format!("\\{name}{{{tex}}}") };
    let marks = command("rlap", command("textsuperscript", escaped(&number.marks)));
    let before = command("phantom", if column == Align::Right { String::new() } else { escaped(&padding.whole) });
    let after = command("phantom", escaped(&padding.fraction));
    [before, escaped(&number.whole), escaped(&number.fraction), marks, after].concat()
}
