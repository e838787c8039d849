//! Absorbed columns that later models reuse. The models of one table mostly have the same rows, effects and regressors.
//!
//! A column is known by a hash of its values. Absorbing it again would give the same bits, so reuse changes no result.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use pulp::bytemuck::{bytes_of, cast_slice};
use xxhash_rust::xxh3::Xxh3;

use super::cells::Cells;
use super::effects::{Absorbed, Effects};
use super::solve::{absorb, absorb_to, accuracy_for};
use crate::control::{Control, locked};
use crate::estimate::failure::Result;
use crate::estimate::parallel::{CHUNK_ROWS, both, map_tasks};
use crate::estimate::problem::{Problem, Source};

/// Fewer rows are absorbed in a moment.
const LEAST_ROWS: usize = 50_000;
/// The oldest columns are forgotten past this many effects in all, or past this many columns.
const MOST_EFFECTS: usize = 4_000_000;
const MOST_COLUMNS: usize = 500;

struct Column {
    key: u128,
    /// By factor or slope, and then by level.
    effects: Vec<Vec<f64>>,
    squares: f64,
    error_squares: f64,
}

/// The latest come first.
static KNOWN: Mutex<VecDeque<Arc<Column>>> = Mutex::new(VecDeque::new());

/// Gives what [`absorb`] would.
pub fn absorb_shared(problem: &Problem, sources: &[Source], control: &Control) -> Result<Absorbed> {
    if problem.absorbed.is_empty() || problem.rows() < LEAST_ROWS {
        return absorb(problem, sources, control);
    }
    let (cells, keys) = both(problem.rows(), || Cells::of(problem), || keys(problem, sources));
    let find = |key: &u128| locked(&KNOWN).iter().find(|column| column.key == *key).cloned();
    let found: Vec<Option<Arc<Column>>> = keys.iter().map(find).collect();
    let new: Vec<usize> = (0..sources.len()).filter(|&index| found[index].is_none()).collect();
    let unknown = Vec::from_iter(new.iter().map(|&index| sources[index]));
    let fresh = absorb_to(problem, &cells, &unknown, accuracy_for(problem), control)?;
    let made = map_tasks(new.len(), problem.rows(), &|at| {
        let (squares, error_squares) = (fresh.squares[at], fresh.error_squares[at]);
        Arc::new(Column { key: keys[new[at]], effects: fresh.effects.column(at), squares, error_squares })
    });
    let mut made = made.into_iter();
    let columns: Vec<Arc<Column>> = found.into_iter().filter_map(|column| column.or_else(|| made.next())).collect();
    remember(&columns);
    let effects = || Effects::of_columns(&Vec::from_iter(columns.iter().map(|column| &column.effects[..])));
    Ok(Absorbed {
        effects: if new.len() == sources.len() { fresh.effects } else { effects() },
        squares: columns.iter().map(|column| column.squares).collect(),
        error_squares: columns.iter().map(|column| column.error_squares).collect(),
    })
}

fn remember(columns: &[Arc<Column>]) {
    let (mut known, mut effects) = (locked(&KNOWN), 0);
    known.retain(|old| columns.iter().all(|column| column.key != old.key));
    columns.iter().for_each(|column| known.push_front(column.clone()));
    known.truncate(MOST_COLUMNS);
    known.retain(|column| {
        effects += column.effects.iter().map(Vec::len).sum::<usize>();
        effects <= MOST_EFFECTS
    });
}

/// Each column's covers its values, and all that they are absorbed with.
fn keys(problem: &Problem, sources: &[Source]) -> Vec<u128> {
    let mut setting = Xxh3::new();
    setting.update(bytes_of(&[problem.rows(), problem.absorbed.len(), problem.slopes.len()]));
    setting.update(bytes_of(&problem.tolerance));
    for factor in &problem.absorbed {
        setting.update(bytes_of(&factor.levels));
        setting.update(cast_slice(factor.codes));
    }
    for slope in &problem.slopes {
        setting.update(bytes_of(&slope.factor));
        setting.update(cast_slice(slope.values));
    }
    setting.update(cast_slice(problem.weights.unwrap_or_default()));
    map_tasks(sources.len(), problem.rows() * sources.len(), &|index| {
        let (mut hasher, mut buffer) = (setting.clone(), [0.0; CHUNK_ROWS]);
        for start in (0..problem.rows()).step_by(CHUNK_ROWS) {
            let count = CHUNK_ROWS.min(problem.rows() - start);
            hasher.update(cast_slice(sources[index].values(start, &mut buffer[..count])));
        }
        hasher.digest128()
    })
}
