//! The rank of the absorbed factors' dummies, which is the number of parameters that they use up.
//!
//! It is the number of levels less the dimension of the *null space*: the effects that sum to zero in every row.
//! Two factors have one such direction for each connected set. More have no formula, so we merge the levels that no
//! such direction tells apart, and then eliminate exactly in what is left.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::LANES;
use super::slopes::rank_of_slopes;
use super::solve::absorb;
use crate::control::Control;
use crate::estimate::dense::pseudo_random;
use crate::estimate::failure::{Result, proceed};
use crate::estimate::groups::{Factor, Members};
use crate::estimate::problem::{Fill, Problem, Source};

/// Of the dummies and the slopes.
pub fn absorbed_rank(problem: &Problem, control: &Control) -> Result<usize> {
    Ok(rank(&problem.absorbed, control)? + rank_of_slopes(problem, control)?)
}

pub fn rank(factors: &[Factor], control: &Control) -> Result<usize> {
    if let Some(smallest) = (0..factors.len()).min_by_key(|&index| factors[index].levels).filter(|_| factors.len() > 2)
    {
        let others = [&factors[..smallest], &factors[smallest + 1..]].concat();
        if is_told_apart(factors[smallest], &others) {
            return Ok(factors[smallest].levels_in_use() - 1 + rank(&others, control)?);
        }
    }
    let levels: usize = factors.iter().map(|factor| factor.levels_in_use()).sum();
    let nullity = match factors {
        [] | [_] => 0,
        [first, second] => {
            let unused = first.levels + second.levels - levels;
            let sets = first.connected_sets(*second);
            sets.iter().enumerate().filter(|(level, set)| level == *set).count() - unused
        }
        _ => Equations::merged(factors, control)?.nullity(control)?,
    };
    Ok(levels - nullity)
}

/// Whether early rows that differ in nothing but this factor link all its levels, as the years of a worker who stays
/// at one firm do. The others then share only the constant with it. That spares most panels the general method.
fn is_told_apart(factor: Factor, others: &[Factor]) -> bool {
    const MOST_ROWS: usize = 50_000;
    if others.iter().try_fold(1_usize, |cells, other| cells.checked_mul(other.levels)).is_none() {
        return false;
    }
    let (mut level_in_cell, mut links) = (FxHashMap::default(), [Vec::new(), Vec::new()]);
    for (row, &level) in factor.codes.iter().enumerate().take(MOST_ROWS) {
        let cell = others.iter().fold(0, |cell, other| cell * other.levels + other.codes[row] as usize);
        let earlier = *level_in_cell.entry(cell).or_insert(level);
        // A level is linked to itself too, so that it joins the two sides.
        links[0].extend([level, level]);
        links[1].extend([earlier, level]);
    }
    let [from, to] = links.each_ref().map(|codes| Factor { codes, ..factor });
    let sets = from.connected_sets(to);
    let is_linked = |(level, size): (usize, u32)| size == 0 || sets[level] == sets[factor.codes[0] as usize];
    !factor.codes.is_empty() && factor.sizes().into_iter().enumerate().all(is_linked)
}

/// Each row's sum of some effects.
struct EffectSums<'a> {
    factors: &'a [Factor<'a>],
    effects: Vec<Vec<f64>>,
}

impl Fill for EffectSums<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        out.fill(0.0);
        for (factor, effects) in self.factors.iter().zip(&self.effects) {
            out.iter_mut().zip(&factor.codes[start..]).for_each(|(sum, &code)| *sum += effects[code as usize]);
        }
    }
}

/// A few random members of the null space, each by factor and level: random effects, less those that absorbing
/// recovers from their sums.
fn null_vectors(factors: &[Factor], control: &Control) -> Result<Vec<Vec<Vec<f64>>>> {
    let random_sums = |lane: usize| {
        let effects = factors.iter().enumerate().map(|(index, factor)| {
            (0..factor.levels).map(|level| pseudo_random(index * LANES + lane, level)).collect()
        });
        EffectSums { factors, effects: effects.collect() }
    };
    let sums: Vec<EffectSums> = (0..LANES).map(random_sums).collect();
    let columns: Vec<Source> = sums.iter().map(|sums| Source::Computed(sums)).collect();
    let outcome = vec![0.0; factors[0].codes.len()];
    let problem = Problem { absorbed: factors.to_vec(), ..Problem::new(&outcome, Vec::new()) };
    let recovered = absorb(&problem, &columns, control)?.effects;
    let mut vectors = Vec::new();
    for (lane, EffectSums { mut effects, .. }) in sums.into_iter().enumerate() {
        let recovered = recovered.column(lane);
        effects.iter_mut().flatten().zip(recovered.iter().flatten()).for_each(|(effect, other)| *effect -= other);
        vectors.push(effects);
    }
    Ok(vectors)
}

/// Each equation says that `width` unknowns, one of each factor, sum to zero.
struct Equations {
    terms: Vec<u32>,
    width: usize,
    unknowns: usize,
}

/// Arithmetic modulo a prime is exact.
const PRIME: u64 = (1 << 31) - 1;

impl Equations {
    /// Levels that are equal in random null vectors are equal in all of them, and become one unknown. Missing such a
    /// pair costs only time.
    fn merged(factors: &[Factor], control: &Control) -> Result<Equations> {
        const EQUAL: f64 = 1e-7;
        let vectors = null_vectors(factors, control)?;
        let (mut unknown_of, mut unknowns) = (Vec::new(), 0);
        for (index, factor) in factors.iter().enumerate() {
            let sizes = factor.sizes();
            let mut levels: Vec<usize> = (0..factor.levels).filter(|&level| sizes[level] > 0).collect();
            levels.sort_by(|&a, &b| vectors[0][index][a].total_cmp(&vectors[0][index][b]));
            let are_equal = |&a: &usize, &b: &usize| vectors.iter().all(|v| (v[index][a] - v[index][b]).abs() < EQUAL);
            let mut numbers = vec![0; factor.levels];
            for run in levels.chunk_by(are_equal) {
                run.iter().for_each(|&level| numbers[level] = unknowns as u32);
                unknowns += 1;
            }
            unknown_of.push(numbers);
        }
        let width = factors.len();
        let rows = if unknowns == width { 1 } else { factors[0].codes.len() };
        let mut terms = Vec::with_capacity(rows * width);
        for row in 0..rows {
            terms.extend(factors.iter().zip(&unknown_of).map(|(factor, numbers)| numbers[factor.codes[row] as usize]));
        }
        let mut seen = FxHashSet::default();
        let terms = terms.chunks(width).filter(|equation| seen.insert(*equation)).flatten().copied().collect();
        Ok(Equations { terms, width, unknowns })
    }

    fn equation(&self, index: usize) -> impl Iterator<Item = usize> {
        self.terms[index * self.width..][..self.width].iter().map(|&unknown| unknown as usize)
    }

    fn sum(&self, equation: usize, values: &[u64]) -> u64 {
        self.equation(equation).map(|unknown| values[unknown]).sum::<u64>() % PRIME
    }

    /// Every unknown in turn, with the equation that gives it from those before it. Where none does, one is left free.
    fn substitution_order(&self) -> Vec<(usize, Option<usize>)> {
        let uses = Members::of(Factor { codes: &self.terms, levels: self.unknowns });
        let (mut open, mut is_known) = (vec![self.width; self.terms.len() / self.width], vec![false; self.unknowns]);
        let (mut with_one_open, mut with_two_open) = (Vec::new(), VecDeque::new());
        let (mut order, mut unvisited) = (Vec::new(), 0..self.unknowns);
        loop {
            let ready = std::iter::from_fn(|| with_one_open.pop()).find(|&equation: &usize| open[equation] == 1);
            let nearest =
                ready.or_else(|| std::iter::from_fn(|| with_two_open.pop_front()).find(|&at: &usize| open[at] == 2));
            let next = match nearest {
                Some(at) => self.equation(at).filter(|&it| !is_known[it]).max_by_key(|&it| uses.get(it).len()),
                None => unvisited.find(|&unknown| !is_known[unknown]),
            };
            let Some(unknown) = next else { return order };
            is_known[unknown] = true;
            order.push((unknown, ready));
            for equation in uses.get(unknown).iter().map(|&position| position as usize / self.width) {
                open[equation] -= 1;
                match open[equation] {
                    1 => with_one_open.push(equation),
                    2 => with_two_open.push_back(equation),
                    _ => {}
                }
            }
        }
    }

    /// The free unknowns, less the independent constraints that the other equations put on them. Each round makes a
    /// random solution of the constraints found so far, and looks for an equation that it breaks.
    fn nullity(&self, control: &Control) -> Result<usize> {
        let order = self.substitution_order();
        let free = order.iter().filter(|(_, equation)| equation.is_none()).count();
        let mut constraints: Vec<(usize, Vec<u64>)> = Vec::new();
        let mut unchecked = 0..self.terms.len() / self.width;
        loop {
            proceed(control)?;
            let mut values = vec![0; self.unknowns];
            for &(unknown, equation) in &order {
                values[unknown] = match equation {
                    Some(equation) => (PRIME - self.sum(equation, &values)) % PRIME,
                    None => pseudo_random(constraints.len(), unknown).to_bits() % PRIME,
                };
            }
            for (equation, breaker) in &constraints {
                let (own, other) = (self.sum(*equation, &values), self.sum(*equation, breaker));
                values.iter_mut().zip(breaker).for_each(|(v, b)| *v = (*v * other + b * (PRIME - own)) % PRIME);
            }
            match unchecked.find(|&equation| self.sum(equation, &values) != 0) {
                Some(equation) => constraints.push((equation, values)),
                None => return Ok(free - constraints.len()),
            }
        }
    }
}
