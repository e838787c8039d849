//! Variables and their units, as templates see them.

use std::sync::Arc;

use serde::Serialize;

use super::amounts::{Amount, Unit, UnitKind};
use super::viewer::{Viewer, emphasis};
use crate::diagnostic::Span;
use crate::frame::{Cell, Codebook, Column};
use crate::interpret::variables::{Level, Original, Subject, YEARS, bare};
use crate::model;
use crate::syntax::{self, Argument, Expr, ExprKind};

/// A column, an expression, a ratio or a set of dummies.
#[derive(Default, Serialize)]
pub struct Term {
    /// The label, or else the name.
    title: String,
    /// The name of its column.
    name: String,
    is_labelled: bool,
    /// Whether the document gave the label, and not the data file.
    is_authored: bool,
    is_formula: bool,
    /// Whether the title was made of several words for a lag or the like.
    is_phrase: bool,
    has_groups: bool,
    /// For a variable with two values: what each is called.
    pub pair: Option<[String; 2]>,
    /// A set's dummies, or a ratio's two sides.
    members: Vec<Term>,
}

impl Term {
    pub fn of_formula(text: impl ToString) -> Term {
        Term { title: text.to_string().replace('`', ""), is_formula: true, ..Term::default() }
    }

    /// As it stands inside a phrase.
    fn in_words(&self) -> String {
        if self.is_authored { self.title.clone() } else { emphasis(&self.title) }
    }
}

pub fn name_of(codebook: &Codebook, cell: &Cell) -> String {
    codebook.level_name(cell).map_or_else(|| cell.to_string(), str::to_owned)
}

impl Viewer<'_> {
    /// A file's label that describes its column, and does not name it, is kept for the glossary.
    pub(super) fn named(&self, name: &Arc<str>, codebook: &Codebook) -> Term {
        let (is_authored, has_groups) = (codebook.label_is_authored, !codebook.groups.is_empty());
        let unlabelled = Term { title: name.to_string(), name: name.to_string(), has_groups, ..Term::default() };
        match codebook.label.clone().filter(|label| !label.trim().is_empty()) {
            Some(label) if !is_authored && self.style.is_description(&label) => {
                self.glossary.borrow_mut().insert(name.clone(), label);
                unlabelled
            }
            Some(title) => Term { title, is_labelled: true, is_authored, ..unlabelled },
            None => unlabelled,
        }
    }

    pub(super) fn subject(&self, subject: &Subject) -> Term {
        match subject {
            Subject::Column(name, codebook) => self.named(name, codebook),
            Subject::Ratio(sides) => {
                Term { members: sides.iter().map(|side| self.subject(side)).collect(), ..Term::default() }
            }
            Subject::Formula(expr) => self.expression(expr),
        }
    }

    /// A number with no units.
    pub(super) fn plain(&self, value: f64) -> String {
        self.style.exact(value, 1.0, &Unit::of_kind(UnitKind::Plain)).number
    }

    /// A column, perhaps in `factor()`, by its label, and anything else as it is spelled.
    pub(super) fn expression(&self, expr: &Expr) -> Term {
        let inner = expr.unfactored();
        match &inner.kind {
            ExprKind::Name(name) if let Some(column) = self.variables.model.frame.get_in_any_case(name) => {
                self.named(&column.name, &column.codebook)
            }
            _ => self.function(inner).map_or_else(|| Term::of_formula(inner), |(term, _)| term),
        }
    }

    /// A term of one variable by that variable's name, and any other as it is spelled.
    pub(super) fn term(&self, term: &model::Term) -> Term {
        if let [variable] = &term.variables[..] { self.expression(variable) } else { Term::of_formula(term) }
    }

    /// A term by its form: a product of variables has them as its members.
    pub(super) fn written_term(&self, term: &model::Term) -> Term {
        let members =
            term.variables.iter().filter(|_| term.variables.len() > 1).map(|it| self.expression(it)).collect();
        let whole =
            if let [only] = &term.variables[..] { Term::of_formula(bare(only)) } else { Term::of_formula(term) };
        Term { members, ..whole }
    }

    /// A lag or a group mean in words, and the codebook of its column.
    fn function(&self, expr: &Expr) -> Option<(Term, Arc<Codebook>)> {
        let ExprKind::Call(function, arguments) = &expr.kind else { return None };
        let (first, rest) = arguments.split_first()?;
        let named =
            |names: &[&str]| rest.iter().find(|it| it.name.as_deref().is_some_and(|name| names.contains(&name)));
        let pattern = match self.style.shifts.get(&**function) {
            Some(pattern) => {
                let count = named(&["k", "n", "lag"]).or(rest.iter().find(|argument| argument.name.is_none()));
                pattern.replace("{periods}", &self.periods(count, named(&["time", "order_by"]))?)
            }
            None if rest.iter().all(|argument| matches!(argument.name.as_deref(), Some("time" | "by"))) => {
                self.style.functions.get(&**function)?.clone()
            }
            None => return None,
        };
        let by = named(&["by"]).map(|argument| self.expression(&argument.value).in_words()).unwrap_or_default();
        let pieces: Vec<String> = pattern.split("{x}").map(|piece| piece.replace("{by}", &by)).collect();
        let title = pieces.join(&self.expression(&first.value).in_words()).trim().to_owned();
        let source = first.value.as_name().and_then(|name| self.variables.model.frame.get_in_any_case(name));
        let term = Term { title, is_labelled: true, is_authored: true, is_phrase: true, ..Term::default() };
        Some((term, source.map(|source| source.codebook.clone()).unwrap_or_default()))
    }

    /// "Two quarters". The period is named by the time column, by the spacing of its dates, or by what a row is.
    fn periods(&self, count: Option<&Argument>, time: Option<&Argument>) -> Option<String> {
        let count = match count.map(|argument| &argument.value.kind) {
            None => 1.0,
            Some(ExprKind::Number(count)) => *count,
            Some(_) => return None,
        };
        let frame = &self.variables.model.frame;
        let time = time.and_then(|argument| frame.get_in_any_case(argument.value.as_name()?));
        let spacing = time.and_then(|time| {
            let Ok(Column::Date(days)) = time.column() else { return None };
            days.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|gap| *gap > 0.0).reduce(f64::min)
        });
        let row = frame.observation.as_ref().map(|names| names.singular.as_str());
        let names: Vec<String> = time.map(|time| time.label()).into_iter().chain(row).map(str::to_lowercase).collect();
        let periods = || self.style.periods.iter();
        let by_spacing = spacing.and_then(|gap| periods().find(|(.., days)| (gap / days - 1.0).abs() < 0.12));
        let by_name =
            || names.iter().find_map(|name| periods().find(|(singular, ..)| name.contains(singular.as_str())));
        let (singular, plural, _) = by_spacing.or_else(by_name).or(periods().next_back())?;
        let number = self.style.numerals.get(count as usize).cloned().unwrap_or_else(|| self.plain(count));
        Some(format!("{number} {}", if count == 1.0 { singular } else { plural }))
    }

    /// The part of the formula that an original stands for, if it is not a column of the data.
    pub(super) fn spelled(&self, original: &Original) -> Option<Expr> {
        let is_column = self.variables.model.frame.get(&original.name).is_some();
        if is_column { None } else { syntax::parse(&original.name, Span::NOWHERE).ok() }
    }

    fn column(&self, original: &Original) -> Term {
        let plain = || self.named(&original.name, &original.codebook);
        self.spelled(original).map_or_else(plain, |expr| self.expression(&expr))
    }

    pub(super) fn dummy(&self, original: usize) -> Term {
        let original = self.variables.original(original);
        let pair = [0.0, 1.0].map(|value| name_of(&original.codebook, &original.cell_of(value)));
        Term { pair: Some(pair), ..self.column(original) }
    }

    pub(super) fn variable(&self, index: usize) -> Term {
        let (variable, original) = (&self.variables[index], self.variables.lead(index));
        if variable.originals.len() > 1 {
            return Term {
                members: variable.originals.iter().map(|&member| self.dummy(member)).collect(),
                ..Term::default()
            };
        }
        let pair = match variable.levels().map(|levels| &levels.all[..levels.observed]) {
            Some([Level::Value(first), Level::Value(second)]) => {
                Some([first, second].map(|cell| name_of(&original.codebook, cell)))
            }
            _ => None,
        };
        Term { pair, ..self.column(original) }
    }

    pub(super) fn is_called_year(&self, title: &str) -> bool {
        self.style.years.iter().any(|word| title.to_lowercase().contains(word))
    }

    pub(super) fn unit(&self, index: usize) -> Unit {
        let original = self.variables.lead(index);
        let source = self.spelled(original).and_then(|expr| self.function(&expr)).map(|(_, codebook)| codebook);
        let unit = self.style.unit(source.as_ref().unwrap_or(&original.codebook).units.as_deref());
        let is_called_year = self.is_called_year(original.codebook.label.as_deref().unwrap_or(&original.name));
        let looks_like_years = match (self.variables[index].spread(), original.column.cell(0)) {
            (Some(spread), _) => spread.looks_like_years() && (is_called_year || unit.is_blank()),
            (None, first) => is_called_year && first.number().is_some_and(|value| YEARS.contains(&value)),
        };
        match original.column {
            Column::Date(_) => Unit::of_kind(UnitKind::Day),
            _ if looks_like_years => Unit::of_kind(UnitKind::Year),
            _ => unit,
        }
    }

    /// A value of a numeric variable.
    pub(super) fn amount(&self, index: usize, value: f64) -> Amount {
        let width = self.variables[index].spread().map_or(value.abs(), |spread| spread.width);
        let mut amount = self.style.exact(value, width, &self.unit(index));
        if let date @ Cell::Date(_) = self.variables.lead(index).cell_of(value) {
            amount.number = date.to_string();
        }
        amount
    }
}
