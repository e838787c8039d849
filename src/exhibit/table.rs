//! A table in the manner of a journal: a head, sections between rules, and notes.

use super::Rich;
use super::number;
pub use super::number::Numeral;
pub use crate::math::tree::Align;

/// `T` is the kind of text: `Rich` from blocks, and resolved inlines in the book.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T> {
    /// How text is set in each column. Numbers line up on their decimal points.
    pub columns: Vec<Align>,
    /// A cell here that spans columns gets a rule beneath it.
    pub head: Vec<Row<T>>,
    pub sections: Vec<Section<T>>,
    /// Sentences for one paragraph of small print.
    pub notes: Vec<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section<T> {
    /// A panel's heading, across the table.
    pub heading: Option<T>,
    pub rows: Vec<Row<T>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row<T> {
    /// Their spans add up to the number of columns.
    pub cells: Vec<Cell<T>>,
    /// Set close under the row above and never parted from it, as standard errors are.
    pub continues: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell<T> {
    pub content: Content<T>,
    pub span: usize,
    pub verdict: Option<Verdict>,
    pub number_kind: NumberKind,
    /// What a screen reader says first, where the eye goes by position or by brackets.
    pub spoken: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// Lined up with the others of its column on the decimal point.
    Quantity,
    /// A count, an R² or an interval, which would look askew on the decimal point.
    Centred,
    /// Lined up, but never given a comma.
    Year,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content<T> {
    Empty,
    Text(T),
    Number(Numeral),
}

/// How a reproduced value compares with the published one. It tints a cell whose text says the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Matches,
    Close,
    Differs,
}

impl Verdict {
    /// What stylesheets and templates call it.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Matches => "matches",
            Verdict::Close => "close",
            Verdict::Differs => "differs",
        }
    }
}

impl<T> Section<T> {
    pub fn new(rows: Vec<Row<T>>) -> Self {
        Section { heading: None, rows }
    }
}

impl<T> Cell<T> {
    pub fn new(content: Content<T>) -> Self {
        Cell { content, span: 1, verdict: None, number_kind: NumberKind::Quantity, spoken: None }
    }

    pub fn empty() -> Self {
        Cell::new(Content::Empty)
    }

    /// A number that is already formatted, with any brackets around it.
    pub fn number(formatted: &str) -> Self {
        Cell::new(Content::Number(number::numeral(formatted)))
    }

    pub fn count(count: usize) -> Self {
        Cell::number(&number::count(count))
    }

    /// `[low, high]`, from numbers that are already formatted.
    pub fn interval(low: &str, high: &str) -> Self {
        Cell::number(&format!("[{low},\u{a0}{high}]")).centred()
    }

    pub fn centred(self) -> Self {
        Cell { number_kind: NumberKind::Centred, ..self }
    }

    pub fn spoken_as(self, name: &str) -> Self {
        Cell { spoken: Some(name.to_owned()), ..self }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    pub fn spanning(self, span: usize) -> Self {
        Cell { span, ..self }
    }
}

impl Cell<Rich> {
    pub fn rich(text: Rich) -> Self {
        Cell::new(Content::Text(text))
    }

    /// Its text, if it has any.
    pub fn plain(&self) -> String {
        if let Content::Text(text) = &self.content { text.plain() } else { String::new() }
    }

    /// Literal text.
    pub fn text(text: impl Into<String>) -> Self {
        Cell::rich(Rich::text(text))
    }
}

impl<T> Row<T> {
    pub fn new(cells: Vec<Cell<T>>) -> Self {
        Row { cells, continues: false }
    }

    pub fn labelled(label: Cell<T>, cells: impl IntoIterator<Item = Cell<T>>) -> Self {
        Row::new([label].into_iter().chain(cells).collect())
    }

    /// An unlabelled row that continues the one above.
    pub fn beneath(cells: impl IntoIterator<Item = Cell<T>>) -> Self {
        Row { continues: true, ..Row::labelled(Cell::empty(), cells) }
    }

    fn map<U>(&self, convert: &mut impl FnMut(&T) -> U) -> Row<U> {
        let cells = self.cells.iter().map(|cell| Cell {
            content: match &cell.content {
                Content::Empty => Content::Empty,
                Content::Text(text) => Content::Text(convert(text)),
                Content::Number(numeral) => Content::Number(numeral.clone()),
            },
            span: cell.span,
            verdict: cell.verdict,
            number_kind: cell.number_kind,
            spoken: cell.spoken.clone(),
        });
        Row { cells: cells.collect(), continues: self.continues }
    }
}

impl<T> Table<T> {
    /// A column of labels, and then `count` centred ones that are alike. Sections with no rows are left out.
    pub fn labelled(count: usize, head: Vec<Row<T>>, mut sections: Vec<Section<T>>, notes: Vec<T>) -> Self {
        sections.retain(|section| !section.rows.is_empty());
        match_commas(sections.iter_mut().flat_map(|section| &mut section.rows).flat_map(|row| &mut row.cells));
        Table { columns: [vec![Align::Left], vec![Align::Center; count]].concat(), head, sections, notes }
    }

    /// Converts every text, in reading order.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Table<U> {
        let head = self.head.iter().map(|row| row.map(&mut convert)).collect();
        let sections = self.sections.iter().map(|section| Section {
            heading: section.heading.as_ref().map(&mut convert),
            rows: section.rows.iter().map(|row| row.map(&mut convert)).collect(),
        });
        let sections = sections.collect();
        Table { columns: self.columns.clone(), head, sections, notes: self.notes.iter().map(convert).collect() }
    }
}

/// If any of these numbers has a comma, four digits get one too, so that `7177` does not stand beside `13,293`.
pub fn match_commas<'a, T: 'a>(cells: impl Iterator<Item = &'a mut Cell<T>>) {
    let mut numerals = Vec::new();
    for cell in cells.filter(|cell| cell.number_kind != NumberKind::Year) {
        if let Content::Number(numeral) = &mut cell.content {
            numerals.push(numeral);
        }
    }
    if numerals.iter().any(|numeral| numeral.has_comma()) {
        numerals.into_iter().for_each(Numeral::add_commas);
    }
}

/// Gives a spoken name to each number in the rows that continue another.
pub fn name_continuations<T>(rows: &mut [Row<T>], name: &str) {
    let cells = rows.iter_mut().filter(|row| row.continues).flat_map(|row| &mut row.cells);
    for cell in cells.filter(|cell| matches!(cell.content, Content::Number(_))) {
        cell.spoken = Some(name.to_owned());
    }
}
