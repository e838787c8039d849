//! Lines numbers up on their decimal points without cutting them in two.
//!
//! Each number is padded with the characters that others in its column have and it lacks, set invisibly. All are then
//! equally wide on each side of the point, in any font whose digits are equally wide.

use std::collections::BTreeMap;

use crate::exhibit::table::{Cell, Content, Numeral, Row, Table};

/// How often each character occurs, with every digit counted as `0`.
type Tally = BTreeMap<char, usize>;

pub struct Alignment {
    /// For each column, the most of each character in a whole part, a fraction and the marks.
    columns: Vec<[Tally; 3]>,
}

impl Alignment {
    pub fn of<T>(table: &Table<T>) -> Alignment {
        let mut columns = vec![<[Tally; 3]>::default(); table.columns.len()];
        for (column, cell) in table.sections.iter().flat_map(|section| &section.rows).flat_map(placed) {
            let (Content::Number(numeral), 1, Some(widest)) = (&cell.content, cell.span, columns.get_mut(column))
            else {
                continue;
            };
            for (widest, part) in widest.iter_mut().zip(tallies(numeral)) {
                for (character, count) in part {
                    let most = widest.entry(character).or_default();
                    *most = count.max(*most);
                }
            }
        }
        Alignment { columns }
    }

    pub fn has_numbers(&self, column: usize) -> bool {
        self.columns.get(column).is_some_and(|parts| parts.iter().any(|part| !part.is_empty()))
    }

    /// The invisible characters that go before the whole part, after the fraction and after the marks.
    pub fn padding(&self, column: usize, span: usize, numeral: &Numeral) -> Numeral {
        let Some(widest) = self.columns.get(column).filter(|_| span == 1) else { return Numeral::default() };
        let own = tallies(numeral);
        let [whole, fraction, marks] = std::array::from_fn(|part| {
            let lacking = |(&character, most): (&char, &usize)| {
                std::iter::repeat_n(character, most.saturating_sub(own[part].get(&character).copied().unwrap_or(0)))
            };
            widest[part].iter().flat_map(lacking).collect()
        });
        Numeral { whole, fraction, marks }
    }
}

/// Each cell with the column where it starts.
pub fn placed<T>(row: &Row<T>) -> impl Iterator<Item = (usize, &Cell<T>)> {
    row.cells.iter().scan(0, |next, cell| Some((std::mem::replace(next, *next + cell.span), cell)))
}

fn tallies(numeral: &Numeral) -> [Tally; 3] {
    [&numeral.whole, &numeral.fraction, &numeral.marks].map(|part| {
        let mut tally = Tally::new();
        for character in part.chars() {
            *tally.entry(if character.is_ascii_digit() { '0' } else { character }).or_default() += 1;
        }
        tally
    })
}
