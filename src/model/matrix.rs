//! A design's columns over some rows. They are shared with the data; dummies and products are made a chunk at a time.

use std::ops::Range;
use std::sync::Arc;

use super::layout::{Coefficient, Part};
use crate::estimate::{Factor, Fill, Source};
use crate::expr::Groups;
use crate::frame::Column;

#[derive(Debug)]
pub struct DesignMatrix {
    variables: Vec<Vec<Column>>,
    /// The columns that are products, or are read at picked rows, each with its index, in order.
    computed: Vec<(usize, Product)>,
}

impl DesignMatrix {
    /// Each factor among `variables` has the levels of its coding. A numeric one is read at the rows `picked` for it,
    /// if any.
    pub fn new<'a>(
        columns: &[Coefficient],
        variables: Vec<Vec<Column>>,
        picked: impl Fn(usize) -> Option<&'a Arc<Vec<u32>>>,
    ) -> DesignMatrix {
        let operand = |part: &Part| Operand {
            column: column_of(&variables, part).clone(),
            level: part.slot as u32,
            picked: picked(part.regressor).cloned(),
        };
        let is_computed = |parts: &[Part]| parts.len() > 1 || parts.iter().any(|part| picked(part.regressor).is_some());
        let computed = columns.iter().enumerate().filter(|(_, column)| is_computed(&column.parts));
        let computed = computed.map(|(index, column)| (index, Product(column.parts.iter().map(operand).collect())));
        DesignMatrix { computed: computed.collect(), variables }
    }

    /// `columns` are those that it was made with.
    pub fn sources(&self, columns: &[Coefficient]) -> Vec<Source<'_>> {
        let mut computed = self.computed.iter().peekable();
        let sources = columns.iter().enumerate().map(|(index, column)| {
            if let Some((_, product)) = computed.next_if(|(own, _)| *own == index) {
                return Source::Computed(product);
            }
            column.parts.first().map_or(Source::Ones, |part| match column_of(&self.variables, part) {
                Column::Factor(factor) => Source::Indicator { codes: &factor.codes, level: part.slot as u32 },
                Column::Number(values) | Column::Logical(values) | Column::Date(values) => Source::Values(values),
            })
        });
        sources.collect()
    }
}

fn column_of<'a>(variables: &'a [Vec<Column>], part: &Part) -> &'a Column {
    match &variables[part.regressor][..] {
        [only] => only,
        polynomial => &polynomial[part.slot],
    }
}

#[derive(Debug)]
struct Product(Vec<Operand>);

#[derive(Debug)]
struct Operand {
    column: Column,
    level: u32,
    picked: Option<Arc<Vec<u32>>>,
}

impl Fill for Product {
    fn fill(&self, start: usize, out: &mut [f64]) {
        out.fill(1.0);
        for Operand { column, level, picked } in &self.0 {
            let out = out.iter_mut();
            match column {
                Column::Factor(factor) => {
                    out.zip(&factor.codes[start..]).for_each(|(out, code)| *out *= f64::from(code == level));
                }
                Column::Number(values) | Column::Logical(values) | Column::Date(values) => match picked {
                    Some(rows) => out.zip(&rows[start..]).for_each(|(out, &row)| *out *= values[row as usize]),
                    None => out.zip(&values[start..]).for_each(|(out, value)| *out *= value),
                },
            }
        }
    }

    /// A sample's rows rise, and mostly come in long runs.
    fn stored(&self, rows: Range<usize>) -> Option<&[f64]> {
        let [Operand { column: Column::Number(values), picked: Some(picked), .. }] = &self.0[..] else { return None };
        let run = *picked[rows.clone()].first()? as usize..*picked[rows.clone()].last()? as usize + 1;
        (run.len() == rows.len()).then(|| &values[run])
    }
}

pub fn factor_of(groups: &Groups) -> Factor<'_> {
    Factor { codes: groups.ids(), levels: groups.count() }
}
