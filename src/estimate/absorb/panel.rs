//! A few columns, after the largest factor has been taken out of them.

use std::ops::Range;

use super::lanes::{Lanes, ZERO, accumulate, added, lanes};
use super::system::System;
use crate::control::Control;
use crate::estimate::dense::vectorised;
use crate::estimate::failure::{Failure, Result, proceed};
use crate::estimate::parallel::{CHUNK_ROWS, map_tasks};
use crate::estimate::problem::{Abreast, Source};

pub struct Panel {
    pub means: Vec<Lanes>,
    pub squares: Lanes,
    /// The sums of squares about those means.
    pub within: Lanes,
    /// The system's right side.
    pub right: Vec<Lanes>,
}

/// Weighted sums of the values less some centres, and of their squares.
struct Sums {
    by_group: Vec<Lanes>,
    by_unknown: Vec<Lanes>,
    squares: Lanes,
}

impl Panel {
    pub fn new(system: &System, sources: &[Source], control: &Control) -> Result<Panel> {
        let Sums { by_group: mut means, squares, .. } = Sums::of(system, sources, None, control)?;
        if !squares.iter().all(|square| square.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        system.divide_by_group_weights(&mut means);
        let Sums { by_group: mut left_over, by_unknown: mut right, squares: within } =
            Sums::of(system, sources, Some(&means), control)?;
        // The means were rounded. Uncorrected, that would leave the singular system without a solution.
        system.divide_by_group_weights(&mut left_over);
        right.iter_mut().zip(system.spread(&left_over)).for_each(|(right, spread)| accumulate(right, -1.0, spread));
        Ok(Panel { means: added(means, left_over), squares, within, right })
    }
}

impl Sums {
    /// Without the groups' `means`, the unknowns get no sums.
    fn of(system: &System, sources: &[Source], means: Option<&[Lanes]>, control: &Control) -> Result<Sums> {
        // Each part has sums of its own, so many groups allow few parts.
        let rows = system.problem.rows();
        let parts = (rows / (4 * (system.largest.levels + system.size)).max(100_000)).clamp(1, 4);
        let part = |part: usize| {
            Sums::of_rows(system, sources, means, rows * part / parts..rows * (part + 1) / parts, control)
        };
        let add = |total: Result<Sums>, part: Result<Sums>| {
            let (total, part) = (total?, part?);
            Ok(Sums {
                by_group: added(total.by_group, part.by_group),
                by_unknown: added(total.by_unknown, part.by_unknown),
                squares: lanes(|lane| total.squares[lane] + part.squares[lane]),
            })
        };
        map_tasks(parts, rows, &part).into_iter().reduce(add).expect("at least one part")
    }

    fn of_rows(
        system: &System,
        sources: &[Source],
        means: Option<&[Lanes]>,
        rows: Range<usize>,
        control: &Control,
    ) -> Result<Sums> {
        let (problem, groups) = (system.problem, system.largest.codes);
        let (mut by_group, mut by_unknown, mut squares) =
            (vec![ZERO; system.largest.levels], vec![ZERO; system.size], ZERO);
        for_each_chunk(
            sources,
            rows,
            control,
            #[inline(always)]
            |start, values| {
                let (mut sum, by_group) = (squares, &mut by_group[..]);
                for ((value, &group), weight) in
                    values.iter_mut().zip(&groups[start..]).zip(problem.weights_from(start))
                {
                    let deviation: Lanes =
                        means.map_or(*value, |means| lanes(|lane| value[lane] - means[group as usize][lane]));
                    *value = lanes(|lane| weight * deviation[lane]);
                    accumulate(&mut by_group[group as usize], 1.0, *value);
                    accumulate(&mut sum, 1.0, lanes(|lane| value[lane] * deviation[lane]));
                }
                squares = sum;
                for (factor, first) in system.others.iter().filter(|_| means.is_some()) {
                    let by_level = &mut by_unknown[*first..];
                    for (value, &code) in values.iter().zip(&factor.codes[start..]) {
                        accumulate(&mut by_level[code as usize], 1.0, *value);
                    }
                }
            },
        )?;
        Ok(Sums { by_group, by_unknown, squares })
    }
}

/// Visits the rows in chunks, with each row's values side by side.
pub fn for_each_chunk(
    sources: &[Source],
    rows: Range<usize>,
    control: &Control,
    mut visit: impl FnMut(usize, &mut [Lanes]),
) -> Result<()> {
    let (mut abreast, mut chunk) = (Abreast::default(), [ZERO; CHUNK_ROWS]);
    for start in rows.clone().step_by(CHUNK_ROWS) {
        proceed(control)?;
        let count = CHUNK_ROWS.min(rows.end - start);
        let columns = abreast.read(sources, start, count);
        vectorised(
            #[inline(always)]
            || {
                let columns = columns.map(|column| &column[..count]);
                for (index, row) in chunk[..count].iter_mut().enumerate() {
                    *row = lanes(|lane| columns[lane][index]);
                }
                visit(start, &mut chunk[..count]);
            },
        );
    }
    Ok(())
}
