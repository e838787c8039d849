//! Reads `differs`: which values of a row are known to differ, why, and what they come to here.

use super::keys::{COLUMN, DIFFERS, OF, OURS, Part, REASON};
use super::published::{Printed, Published};
use crate::blocks::table::{Columns, miscount};
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::document::body::{Field, Map};

pub struct Excuse {
    pub span: Span,
    pub reason: Spanned<String>,
    /// `None` for every column.
    columns: Option<Vec<usize>>,
    /// `None` for both.
    part: Option<Part>,
    ours: Vec<Ours>,
}

/// What the author says that a result is.
pub struct Ours {
    column: usize,
    part: Part,
    /// `None` for a result that is missing.
    pub value: Option<Printed>,
    pub span: Span,
}

impl Excuse {
    /// A reason, a map of keys, or a list of such maps.
    pub fn list(field: &Field, span: Span, columns: &Columns) -> Result<Vec<Excuse>> {
        let items = if field.is_list() { field.list()? } else { vec![field.clone()] };
        if items.is_empty() || !items.iter().all(Field::is_map) {
            return Ok(vec![Excuse {
                span,
                reason: reason(Some(field), span)?,
                columns: None,
                part: None,
                ours: Vec::new(),
            }]);
        }
        items
            .iter()
            .map(|item| {
                Excuse::read(&DIFFERS.inner_map(item)?, if items.len() > 1 { item.span } else { span }, columns)
            })
            .collect()
    }

    fn read(keys: &Map, span: Span, all: &Columns) -> Result<Excuse> {
        let named =
            |names: Vec<Spanned<String>>| names.iter().map(|name| column(name, all)).collect::<Result<Vec<_>>>();
        let (columns, part) = (COLUMN.get(keys)?.map(named).transpose()?, OF.get(keys)?);
        let mut ours = Vec::new();
        if let Some(field) = OURS.field(keys) {
            let (texts, covered) = (field.texts()?, columns.clone().unwrap_or_else(|| (0..all.len()).collect()));
            if texts.len() != covered.len() {
                let error =
                    Code::InvalidValue.error(miscount(texts.len(), ["value", "values"], &vec![None; covered.len()]));
                return Err(error.at(field.span).hint("`column` says which columns are meant, and `NA` skips one"));
            }
            for (text, column) in texts.iter().zip(covered) {
                ours.extend(read_ours(text, column, part)?);
            }
        }
        Ok(Excuse { span, reason: reason(REASON.field(keys), span)?, columns, part, ours })
    }

    pub fn covers(&self, column: usize, part: Part) -> bool {
        self.columns.as_ref().is_none_or(|own| own.contains(&column)) && self.part.is_none_or(|own| own == part)
    }

    pub fn is_for_whole_row(&self) -> bool {
        self.columns.is_none() && self.part.is_none()
    }

    pub fn ours(&self, column: usize, part: Part) -> Option<&Ours> {
        self.ours.iter().find(|ours| (ours.column, ours.part) == (column, part))
    }
}

fn reason(field: Option<&Field>, span: Span) -> Result<Spanned<String>> {
    let text = field.and_then(|field| field.text().ok()).filter(|text| !text.value.trim().is_empty());
    text.ok_or_else(|| Code::Check.error("a known difference needs its reason, as text").at(span))
}

/// By its model's name, or by its number.
fn column(typed: &Spanned<String>, columns: &Columns) -> Result<usize> {
    let by_name = columns.iter().position(|model| model.as_ref().is_some_and(|model| *model.name == *typed.value));
    let number = typed.value.trim_matches(['(', ')']).parse::<usize>().ok();
    by_name.or(number.and_then(|number| number.checked_sub(1)).filter(|index| *index < columns.len())).ok_or_else(
        || {
            let error = Code::UnknownName.error(format!("this check has no column `{}`", typed.value)).at(typed.span);
            error.suggest(&typed.value, columns.iter().flatten().map(|model| &*model.name))
        },
    )
}

fn read_ours(text: &Spanned<String>, column: usize, part: Option<Part>) -> Result<Vec<Ours>> {
    let of = |part, value| Ours { column, part, value, span: text.span };
    let first = part.unwrap_or(Part::Estimate);
    if text.value == "none" {
        return Ok(vec![of(first, None), of(Part::Se, None)]);
    }
    match Published::read(text)? {
        None => Ok(Vec::new()),
        Some(Published { value, se: None }) => Ok(vec![of(first, Some(value))]),
        Some(Published { value, se }) if part.is_none() => Ok(vec![of(Part::Estimate, Some(value)), of(Part::Se, se)]),
        Some(_) => Err(Code::InvalidValue.error("with `of`, our value is one number").at(text.span)),
    }
}
