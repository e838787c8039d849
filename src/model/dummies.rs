//! The factors whose dummies are among the regressors, however they are written.

use super::selection::Selection;
use crate::expr::Groups;
use crate::frame::Column;

/// Fewer columns of 0 and 1 are no factor.
const FEWEST_COLUMNS: usize = 3;

pub struct Dummies {
    /// The plan's variables whose combinations are the groups.
    pub variables: Vec<usize>,
    pub groups: Groups,
}

impl Selection<'_> {
    /// Each term of factors alone; each run of 0/1 columns that are never 1 together; and the columns that are zero in
    /// all rows but one.
    pub fn dummies(&self, coded: &[Vec<Column>]) -> Vec<Dummies> {
        let [_, exogenous, _] = self.plan.sections();
        let terms = &self.plan.terms[exogenous];
        let is_factor = |&variable: &usize| matches!(coded[variable][..], [Column::Factor(_)]);
        let of_factors = terms.iter().filter(|term| term.iter().all(is_factor));
        let mut all: Vec<Dummies> =
            of_factors.map(|term| Dummies { variables: term.clone(), groups: self.groups(term) }).collect();

        let single = terms.iter().filter_map(|term| if let [only] = term[..] { Some(only) } else { None });
        let (pulses, others): (Vec<_>, Vec<_>) =
            single.filter_map(|it| Some((it, self.marked_rows(it)?))).partition(|(_, rows)| rows.len() == 1);
        let mut runs = vec![&pulses[..]];
        if others.len() >= FEWEST_COLUMNS {
            // For each row, one past the latest column that marks it.
            let (mut latest, mut start) = (vec![0; self.count()], 0);
            for (index, (_, rows)) in others.iter().enumerate() {
                let marks = rows.iter().map(|&row| std::mem::replace(&mut latest[row as usize], index as u32 + 1));
                let clear = marks.fold(0, u32::max) as usize;
                if clear > start {
                    runs.extend(Some(&others[start..index]).filter(|run| run.len() >= FEWEST_COLUMNS));
                    start = clear;
                }
            }
            runs.extend(Some(&others[start..]).filter(|run| run.len() >= FEWEST_COLUMNS));
        }
        for run in runs.into_iter().filter(|run| !run.is_empty()) {
            let mut numbers = vec![0.0; self.count()];
            for (number, (_, rows)) in (1..).zip(run) {
                rows.iter().for_each(|&row| numbers[row as usize] = f64::from(number));
            }
            let groups = Groups::of(&[Column::from_numbers(numbers)], self.count());
            all.push(Dummies { variables: run.iter().map(|(variable, _)| *variable).collect(), groups });
        }
        all
    }

    /// The rows in which a number is not zero, if it has one value there, and they are at most half of all.
    fn marked_rows(&self, variable: usize) -> Option<Vec<u32>> {
        let variable = &self.variables[variable];
        let [column] = &variable.columns[..] else { return None };
        let (values, mut marked, mut mark) = (column.numbers()?, Vec::new(), None);
        let picked = if variable.is_whole { self.sample.list() } else { None };
        for row in 0..self.count() {
            let value = values[picked.as_ref().map_or(row, |rows| rows[row] as usize)];
            if value != 0.0 {
                if *mark.get_or_insert(value) != value || 2 * marked.len() >= self.count() {
                    return None;
                }
                marked.push(row as u32);
            }
        }
        mark.map(|_| marked)
    }
}
