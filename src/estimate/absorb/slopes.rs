//! Absorbing when groups have slopes of their own, as in `firm[year]`.
//!
//! Within each group, the constant and the slopes' variables are made orthonormal. The factor with the most such
//! columns is eliminated exactly, and conjugate gradients solve for the rest.

use super::effects::{Absorbed, Effects};
use super::gradients::{Descent, Patience, error_squares};
use super::lanes::{LANES, Lanes, ZERO, accumulate, lanes};
use super::panel::for_each_chunk;
use crate::control::Control;
use crate::estimate::dense::{add_scaled, dot, pseudo_random};
use crate::estimate::failure::{Failure, Result};
use crate::estimate::groups::Factor;
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::{Problem, Source};

/// One factor's columns: the constant, and then its slopes' variables.
struct Block<'a> {
    factor: Factor<'a>,
    /// Where each column's effects go among the problem's.
    targets: Vec<usize>,
    /// For each row, its values in its group's orthonormal columns. A column that a group cannot have is zero there.
    values: Vec<f64>,
    /// For each group and orthonormal column, the multipliers of the original columns that make it.
    recipes: Vec<f64>,
}

impl<'a> Block<'a> {
    fn new(problem: &Problem<'a>, index: usize) -> Block<'a> {
        let factor = problem.absorbed[index];
        let own = || problem.slopes.iter().enumerate().filter(|(_, slope)| slope.factor == index);
        let targets: Vec<usize> = [index].into_iter().chain(own().map(|(at, _)| problem.absorbed.len() + at)).collect();
        let width = targets.len();
        let (mut values, mut recipes) = (vec![1.0; problem.rows() * width], vec![0.0; factor.levels * width * width]);
        for (column, (_, slope)) in (1..).zip(own()) {
            values.chunks_exact_mut(width).enumerate().for_each(|(row, values)| values[column] = slope.at(row));
        }
        let products = |values: &[f64], first: usize, second: usize| {
            let mut sums = vec![0.0; factor.levels];
            for (row, (values, &group)) in values.chunks_exact(width).zip(factor.codes).enumerate() {
                sums[group as usize] += problem.weight(row) * values[first] * values[second];
            }
            sums
        };
        for column in 0..width {
            recipes.chunks_exact_mut(width * width).for_each(|recipe| recipe[column * width + column] = 1.0);
            let whole = products(&values, column, column);
            // The second round takes out what rounding left in the first.
            for earlier in (0..column).chain(0..column) {
                let shares = products(&values, earlier, column);
                for (values, &group) in values.chunks_exact_mut(width).zip(factor.codes) {
                    values[column] -= shares[group as usize] * values[earlier];
                }
                for (recipe, share) in recipes.chunks_exact_mut(width * width).zip(shares) {
                    let (before, own) = recipe.split_at_mut(column * width);
                    add_scaled(&mut own[..width], -share, &before[earlier * width..]);
                }
            }
            let scale = |(rest, whole): (f64, f64)| if rest > 1e-20 * whole { rest.sqrt().recip() } else { 0.0 };
            let scales: Vec<f64> = products(&values, column, column).into_iter().zip(whole).map(scale).collect();
            for (values, &group) in values.chunks_exact_mut(width).zip(factor.codes) {
                values[column] *= scales[group as usize];
            }
            for (recipe, scale) in recipes.chunks_exact_mut(width * width).zip(scales) {
                recipe[column * width..][..width].iter_mut().for_each(|multiplier| *multiplier *= scale);
            }
        }
        Block { factor, targets, values, recipes }
    }

    fn width(&self) -> usize {
        self.targets.len()
    }

    fn size(&self) -> usize {
        self.factor.levels * self.width()
    }

    /// Whether this one of its unknowns is a slope that its group has.
    fn is_slope(&self, unknown: usize) -> bool {
        let column = unknown % self.width();
        column > 0 && self.recipes[unknown * self.width() + column] != 0.0
    }

    /// The coefficients that fit these values best.
    fn project(&self, problem: &Problem, rows: &[Lanes]) -> Vec<Lanes> {
        let (width, mut sums) = (self.width(), vec![ZERO; self.size()]);
        for (row, (values, &group)) in self.values.chunks_exact(width).zip(self.factor.codes).enumerate() {
            for (sum, value) in sums[group as usize * width..].iter_mut().zip(values) {
                accumulate(sum, problem.weight(row) * value, rows[row]);
            }
        }
        sums
    }

    fn add_fitted(&self, sign: f64, coefficients: &[Lanes], rows: &mut [Lanes]) {
        let width = self.width();
        for ((values, &group), row) in self.values.chunks_exact(width).zip(self.factor.codes).zip(rows) {
            for (coefficient, value) in coefficients[group as usize * width..].iter().zip(values) {
                accumulate(row, sign * value, *coefficient);
            }
        }
    }

    /// Turns coefficients into the effects of the original columns.
    fn store(&self, coefficients: &[Lanes], effects: &mut [Vec<Lanes>]) {
        let width = self.width();
        self.targets.iter().for_each(|&target| effects[target] = vec![ZERO; self.factor.levels]);
        for (unknown, (recipe, coefficient)) in self.recipes.chunks_exact(width).zip(coefficients).enumerate() {
            for (&target, &multiplier) in self.targets.iter().zip(recipe) {
                accumulate(&mut effects[target][unknown / width], multiplier, *coefficient);
            }
        }
    }
}

struct Blocks<'a> {
    problem: &'a Problem<'a>,
    largest: Block<'a>,
    others: Vec<Block<'a>>,
}

/// A few columns' fit.
struct Solved {
    /// For the largest block, and then for each of the others.
    coefficients: Vec<Vec<Lanes>>,
    squares: Lanes,
    error_squares: Lanes,
}

impl<'a> Blocks<'a> {
    fn new(problem: &'a Problem<'a>) -> Blocks<'a> {
        let mut others: Vec<Block> = (0..problem.absorbed.len()).map(|index| Block::new(problem, index)).collect();
        let largest = (0..others.len()).max_by_key(|&index| others[index].size()).unwrap_or(0);
        Blocks { problem, largest: others.remove(largest), others }
    }

    fn all(&self) -> impl Iterator<Item = &Block<'a>> {
        [&self.largest].into_iter().chain(&self.others)
    }

    /// Takes the largest block's fit out of `rows`, and returns its coefficients.
    fn eliminate(&self, rows: &mut [Lanes]) -> Vec<Lanes> {
        let coefficients = self.largest.project(self.problem, rows);
        self.largest.add_fitted(-1.0, &coefficients, rows);
        coefficients
    }

    fn project_on_others(&self, rows: &[Lanes]) -> Vec<Lanes> {
        self.others.iter().flat_map(|block| block.project(self.problem, rows)).collect()
    }

    /// Each of the other blocks, with its part of a vector of all their unknowns.
    fn parts<'v>(&self, mut unknowns: &'v [Lanes]) -> impl Iterator<Item = (&Block<'a>, &'v [Lanes])> {
        self.others.iter().filter_map(move |block| Some((block, unknowns.split_off(..block.size())?)))
    }

    /// Sets `rows` to what the largest block leaves of the others' fit, and returns its coefficients for that fit.
    fn remainder_of(&self, unknowns: &[Lanes], rows: &mut [Lanes]) -> Vec<Lanes> {
        rows.fill(ZERO);
        self.parts(unknowns).for_each(|(block, part)| block.add_fitted(1.0, part, rows));
        self.eliminate(rows)
    }

    fn squares(&self, rows: &[Lanes]) -> Lanes {
        let weight = |row: usize| self.problem.weight(row);
        rows.iter().enumerate().fold(ZERO, |sum, (row, it)| lanes(|lane| sum[lane] + weight(row) * it[lane] * it[lane]))
    }

    fn solve(&self, mut rows: Vec<Lanes>, accuracy: f64, control: &Control) -> Result<Solved> {
        let squares = self.squares(&rows);
        if !squares.iter().all(|square| square.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        let mut own = self.eliminate(&mut rows);
        // What rounding left would leave the singular system without a solution.
        own.iter_mut().zip(self.eliminate(&mut rows)).for_each(|(own, correction)| accumulate(own, 1.0, correction));
        let within = self.squares(&rows);
        let goal = lanes(|lane| accuracy * accuracy * within[lane] + 1e-30 * squares[lane]);
        let mut descent = Descent::new(self.project_on_others(&rows), goal);
        let multiply = |direction: &[Lanes]| {
            self.remainder_of(direction, &mut rows);
            self.project_on_others(&rows)
        };
        // Orthonormal columns need no preconditioner.
        if !descent.run(multiply, |_| {}, Patience::Full, control)? {
            return Err(Failure::AbsorptionDiverged);
        }
        if !self.others.is_empty() {
            let shared = self.remainder_of(&descent.solution, &mut rows);
            own.iter_mut().zip(shared).for_each(|(own, shared)| accumulate(own, -1.0, shared));
        }
        let coefficients = [own].into_iter().chain(self.parts(&descent.solution).map(|(_, part)| part.to_vec()));
        let error_squares = lanes(|lane| match self.others[..] {
            [] => 1e-24 * within[lane],
            _ => error_squares(accuracy, within[lane], descent.shortfall[lane]),
        });
        Ok(Solved { coefficients: coefficients.collect(), squares, error_squares })
    }
}

pub fn absorb_with_slopes(problem: &Problem, columns: &[Source], accuracy: f64, control: &Control) -> Result<Absorbed> {
    let (blocks, panels): (_, Vec<&[Source]>) = (Blocks::new(problem), columns.chunks(LANES).collect());
    let solved = map_tasks(panels.len(), problem.rows() * columns.len(), &|panel| {
        let mut rows = Vec::with_capacity(problem.rows());
        for_each_chunk(panels[panel], 0..problem.rows(), control, |_, values| rows.extend_from_slice(values))?;
        blocks.solve(rows, accuracy, control)
    });
    let solved: Vec<Solved> = solved.into_iter().collect::<Result<_>>()?;
    let effects_of = |panel: &Solved| {
        let mut effects = vec![Vec::new(); problem.absorbed.len() + problem.slopes.len()];
        blocks.all().zip(&panel.coefficients).for_each(|(block, own)| block.store(own, &mut effects));
        effects
    };
    Ok(Absorbed {
        effects: Effects(solved.iter().map(effects_of).collect()),
        squares: solved.iter().flat_map(|panel| panel.squares).take(columns.len()).collect(),
        error_squares: solved.iter().flat_map(|panel| panel.error_squares).take(columns.len()).collect(),
    })
}

/// What the slopes add to the rank of the factors' dummies.
///
/// Random coefficients, less those that absorbing recovers from their fit, give a fit of zero. The slopes among such
/// differences span the redundant ones, so we draw until one adds nothing new.
pub fn rank_of_slopes(problem: &Problem, control: &Control) -> Result<usize> {
    if problem.slopes.is_empty() {
        return Ok(0);
    }
    let blocks = Blocks::new(problem);
    let count: usize =
        blocks.all().map(|block| (0..block.size()).filter(|&unknown| block.is_slope(unknown)).count()).sum();
    let mut redundant: Vec<Vec<f64>> = Vec::new();
    while !blocks.others.is_empty() {
        let (mut rows, mut drawn) = (vec![ZERO; problem.rows()], Vec::new());
        for (index, block) in blocks.all().enumerate() {
            let stream = |lane: usize| (redundant.len() + lane) * problem.absorbed.len() + index;
            let random = (0..block.size()).map(|unknown| lanes(|lane| pseudo_random(stream(lane), unknown)));
            drawn.push(random.collect::<Vec<Lanes>>());
            block.add_fitted(1.0, &drawn[index], &mut rows);
        }
        let recovered = blocks.solve(rows, 1e-12, control)?.coefficients;
        for lane in 0..LANES {
            let mut vector = Vec::new();
            for ((block, drawn), recovered) in blocks.all().zip(&drawn).zip(&recovered) {
                let slopes = (0..block.size()).filter(|&unknown| block.is_slope(unknown));
                vector.extend(slopes.map(|unknown| drawn[unknown][lane] - recovered[unknown][lane]));
            }
            for earlier in redundant.iter().chain(&redundant) {
                let overlap = dot(&vector, earlier);
                add_scaled(&mut vector, -overlap, earlier);
            }
            let norm = dot(&vector, &vector).sqrt();
            if norm < 1e-6 {
                return Ok(count - redundant.len());
            }
            redundant.push(vector.iter().map(|value| value / norm).collect());
        }
    }
    Ok(count)
}
