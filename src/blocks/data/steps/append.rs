//! `append`: the rows of other data sets below these.

use std::sync::Arc;

use indexmap::IndexMap;

use super::keys::OTHER_DATA;
use super::shared::reserve;
use super::stack::{refuse_other_cases, stack};
use crate::blocks::Context;
use crate::diagnostic::{Result, Spanned};
use crate::document::body::Field;
use crate::exhibit::label;
use crate::frame::{Codebook, Column, Frame, MISSING, Rows, Variable};
use crate::words::steps::{APPENDED_LACK, FIRST_ROWS_LACK};

/// How many of the columns that a data set lacks are named in the remark.
const MOST_NAMED: usize = 8;

/// A name, a list of names, or either under `data`.
pub fn parse(field: &Field) -> Result<Vec<Spanned<String>>> {
    if !field.is_map() {
        return field.texts();
    }
    let map = field.map()?;
    map.only(&[&OTHER_DATA])?;
    OTHER_DATA.value(&map)?.texts()
}

/// Columns are matched by name, and are missing in the rows of a data set that lacks them.
pub fn run(first: &Frame, others: &[Arc<Frame>], context: &Context) -> Result<Frame> {
    let frames: Vec<&Frame> = std::iter::once(first).chain(others.iter().map(|other| &**other)).collect();
    let mut columns: IndexMap<Arc<str>, Vec<Option<&Variable>>> = IndexMap::new();
    for (at, frame) in frames.iter().enumerate() {
        for variable in frame.variables() {
            let earlier = frames[..at].iter().find_map(|earlier| earlier.get_in_any_case(&variable.name));
            let free = earlier
                .filter(|earlier| frame.get_in_any_case(&earlier.name).is_some_and(|it| it.name == variable.name));
            let name = free.filter(|it| columns.contains_key(&it.name)).unwrap_or(variable).name.clone();
            columns.entry(name).or_insert_with(|| vec![None; frames.len()])[at] = Some(variable);
        }
    }
    let row_count: usize = frames.iter().map(|frame| frame.row_count()).sum();
    reserve(context.scope().control(), row_count as f64, 2, "the appended data set")?;

    let variables = columns.iter().map(|(name, parts)| stacked(name, parts, &frames)).collect();
    let mut appended = first.rebuilt(Rows::new(row_count), variables);
    for (at, frame) in frames.iter().enumerate() {
        let lacking: Vec<&str> =
            columns.iter().filter(|(_, parts)| parts[at].is_none()).map(|(name, _)| &**name).collect();
        if !lacking.is_empty() {
            let words = context.words();
            let names = label::first_names(&lacking, MOST_NAMED, words);
            appended.remarks.push(match at {
                0 => words.fill_for_count(
                    FIRST_ROWS_LACK,
                    frame.row_count(),
                    &[("count", &frame.row_count()), ("names", &names)],
                ),
                _ => words.fill(APPENDED_LACK, &[("data", &frame.name), ("names", &names)]),
            });
        }
    }
    Ok(appended)
}

fn stacked(name: &Arc<str>, parts: &[Option<&Variable>], frames: &[&Frame]) -> Variable {
    let present: Vec<&Variable> = parts.iter().flatten().copied().collect();
    let layout: Vec<(String, Option<usize>)> = (frames.iter().zip(parts))
        .map(|(frame, part)| (format!("`{name}` in `{}`", frame.name), part.is_none().then(|| frame.row_count())))
        .collect();
    let mut variable = Variable::combined(name.clone(), &present, move |columns| {
        let mut columns = columns.into_iter();
        let part = |(title, gap): &(String, Option<usize>)| {
            let column = gap.map(|rows| Column::from_numbers(vec![MISSING; rows])).or_else(|| columns.next());
            Some((title.clone(), column?))
        };
        let parts: Vec<(String, Column)> = layout.iter().filter_map(part).collect();
        refuse_other_cases(&parts)?;
        stack(&parts)
    });
    variable.codebook = Arc::new(shared_codebook(&present));
    let is_shared = parts.iter().all(|part| part.is_some_and(|part| part.derivation == present[0].derivation));
    variable.derivation = present[0].derivation.clone().filter(|_| is_shared);
    variable
}

/// The first codebook that says anything. Levels that the parts name differently lose their names.
pub fn shared_codebook(parts: &[&Variable]) -> Codebook {
    let first = parts.iter().map(|part| &*part.codebook).find(|codebook| **codebook != Codebook::default());
    let mut codebook = first.cloned().unwrap_or_default();
    codebook.levels.retain(|(cell, name)| {
        parts.iter().all(|part| part.codebook.level_name(cell).is_none_or(|other| other == name))
    });
    codebook
}
