//! A `table` environment that needs only the booktabs package, and amsmath and amssymb for an author's formulas.

use super::tex_text::{escaped, inlines};
use crate::book::tree::{Float, Inlines};
use crate::exhibit::table::{Align, Cell, Content, Numeral, Row, Table};
use crate::render::decimal::{Alignment, placed};

pub fn table(label: &str, float: &Float, table: &Table<Inlines>) -> String {
    let mut tex = String::from("% Needs \\usepackage{booktabs}.\n\\begin{table}[htbp]\n\\centering\n");
    tex += &format!("\\caption{{{}}}\n\\label{{{label}}}\n", inlines(&float.caption));
    if float.notes.is_empty() {
        tex += &format!("{}\n", tabular(table));
    } else {
        // The box gives the notes the table's width.
        tex += &format!("\\sbox0{{{}}}\n\\usebox0\\par\\smallskip\n", tabular(table));
        tex += &format!("\\parbox{{\\wd0}}{{\\footnotesize {}}}\n", inlines(&float.notes));
    }
    tex + "\\end{table}\n"
}

fn tabular(table: &Table<Inlines>) -> String {
    let alignment = Alignment::of(table);
    let letter = |(column, align): (usize, &Align)| match align {
        _ if alignment.has_numbers(column) => 'r',
        Align::Left => 'l',
        Align::Center => 'c',
        Align::Right => 'r',
    };
    let columns: String = table.columns.iter().enumerate().map(letter).collect();
    let mut tex = format!("\\begin{{tabular}}{{{columns}}}\n\\toprule\n");
    for (position, row) in table.head.iter().enumerate() {
        tex += &line(row, None);
        if position + 1 < table.head.len() {
            tex += &spanning_rules(row);
        }
    }
    for (position, section) in table.sections.iter().enumerate() {
        if position > 0 || !table.head.is_empty() {
            tex += "\\midrule\n";
        }
        if let Some(heading) = &section.heading {
            tex += &format!("\\multicolumn{{{}}}{{l}}{{\\emph{{{}}}}} \\\\\n", table.columns.len(), inlines(heading));
        }
        tex.extend(section.rows.iter().map(|row| line(row, Some(&alignment))));
    }
    tex + "\\bottomrule\n\\end{tabular}"
}

/// The head's rows have no alignment.
fn line(row: &Row<Inlines>, alignment: Option<&Alignment>) -> String {
    let field = |(column, cell): (usize, &Cell<Inlines>)| {
        let content = match &cell.content {
            Content::Empty => String::new(),
            Content::Text(text) => inlines(text),
            Content::Number(number) => {
                let padding = alignment.map(|alignment| alignment.padding(column, cell.span, number));
                numeral(number, &padding.unwrap_or_default())
            }
        };
        let align = if column == 0 && alignment.is_some() { 'l' } else { 'c' };
        if cell.span > 1 { format!("\\multicolumn{{{}}}{{{align}}}{{{content}}}", cell.span) } else { content }
    };
    let fields = placed(row).map(field).collect::<Vec<_>>().join(" & ");
    // The `\\` or the rule above would take these for its own arguments.
    let guard = if fields.trim_start().starts_with(['[', '*']) { "{}" } else { "" };
    format!("{guard}{fields} \\\\\n")
}

fn spanning_rules(row: &Row<Inlines>) -> String {
    let spanners = placed(row).filter(|(_, cell)| cell.span > 1 && cell.content != Content::Empty);
    spanners.map(|(column, cell)| format!("\\cmidrule(lr){{{}-{}}}\n", column + 1, column + cell.span)).collect()
}

/// Set flush right, with its marks hanging, a number needs padding only after its fraction.
fn numeral(number: &Numeral, padding: &Numeral) -> String {
    let command = |name: &str, tex: String| if tex.is_empty() { tex } else { format!("\\{name}{{{tex}}}") };
    let marks = command("rlap", command("textsuperscript", escaped(&number.marks)));
    [escaped(&number.whole), escaped(&number.fraction), marks, command("phantom", escaped(&padding.fraction))].concat()
}
