//! Finds rows that sum up others, by their labels and by their arithmetic.

use std::collections::BTreeMap;

use super::outline::{Grid, MOST_TESTED, Outline};
use super::row::{Row, words};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::read::cells::numbers::looks_numeric;
use crate::read::cells::words::is_among;
use crate::read::hints::quoted;

const TOTALS: &str = "total totals subtotal subtotals sum sums summe gesamt insgesamt totale totaal totalt totales \
                      somme suma summa soma razem итого всего 合计 总计 合計 합계";
/// These count only in the last rows.
const AVERAGES: &str = "mean means average averages avg overall all median mittelwert moyenne promedio";
/// These count only beside one another, as `Max` and `SD` are also names.
const STATISTICS: &str = "sd std stdev stddev standard dev deviation variance min max minimum maximum n count obs";
/// A label that stands in more complete rows than this is a category, unless most of them hold sums.
const MOST_REPEATS: usize = 20;
/// A table with more cells than this is read an extra time only for a row that stands out.
const MANY_CELLS: usize = 100_000;

/// Rows by their number in the table.
pub type Known<'a> = BTreeMap<usize, &'a Row>;

/// The rows of totals among those known, which include the first and the last, each with what gives it away.
pub fn find(outline: &Outline, grid: &dyn Grid, known: &Known, control: &Control) -> Result<BTreeMap<usize, String>> {
    let mut found = BTreeMap::new();
    let Some((&last, _)) = known.iter().rfind(|(_, row)| row.filled().any(looks_numeric)) else { return Ok(found) };
    let (labelled, plain): (Known, Known) = known.iter().partition(|(_, row)| total_label(row).is_some());
    let search =
        Search { outline, grid, known, plain: plain.range(..=last).map(|(_, row)| *row).collect(), last, control };
    let says = |label: &str| format!("it says {}", quoted(label));

    for (at, row) in &labelled {
        let Some((position, label)) = total_label(row) else { continue };
        let is_conspicuous = || *at == 0 || *at == last || search.lacks_label(row) || search.is_mostly_largest(row);
        let is_subtotal = words(label).concat().starts_with("sub");
        if is_plain_total(label) && (is_subtotal || (search.repeats(position, label) == 1 && is_conspicuous())) {
            found.insert(*at, says(label));
        }
    }
    found.extend(search.closing_statistics().into_iter().map(|(at, label)| (at, says(label))));
    if labelled.keys().any(|at| !found.contains_key(at)) {
        let is_skipped = |at: &usize| labelled.contains_key(at) || found.contains_key(at);
        let skipped: Vec<usize> = known.keys().copied().filter(is_skipped).collect();
        let tallies = search.tally(&labelled, &skipped)?;
        let are_mostly_sums =
            tallies.len() > 2 && 2 * tallies.iter().filter(|it| it.is_mostly_sums()).count() > tallies.len();
        for ((at, row), tally) in labelled.iter().zip(&tallies) {
            let Some((position, label)) = total_label(row) else { continue };
            let (repeats, is_incomplete) = (search.repeats(position, label), search.lacks_label(row));
            let fewest = if repeats == 1 || is_incomplete { 1 } else { 2 };
            let is_total = tally.is_telling || (tally.sums >= fewest && tally.is_mostly_sums());
            if (is_total && (repeats <= MOST_REPEATS || is_incomplete)) || (are_mostly_sums && repeats > 2) {
                found.insert(*at, says(label));
            }
        }
    }
    for end in [last, 0] {
        if !found.contains_key(&end) {
            let skipped: Vec<usize> = known.keys().copied().filter(|at| *at == end || found.contains_key(at)).collect();
            found.extend(
                search.summary_at(end, &skipped)?.map(|what| (end, format!("it holds the {what} of the others"))),
            );
        }
    }
    Ok(found)
}

fn labels(row: &Row) -> impl Iterator<Item = (usize, &str)> {
    row.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty() && !looks_numeric(cell))
}

/// A short cell such as `Total` or `North total`, among the first labels of a row with numbers.
pub fn total_label(row: &Row) -> Option<(usize, &str)> {
    let says_total = |label: &str| label.len() < 60 && words(label).iter().any(|word| is_among(TOTALS, word));
    labels(row).take(3).find(|(_, label)| says_total(label)).filter(|_| row.filled().any(looks_numeric))
}

/// Unlike `Total Energies`.
fn is_plain_total(label: &str) -> bool {
    match &words(label)[..] {
        [first, second] if second == "total" => is_among("grand sub overall column", first),
        [first, second, ..] => first == "total" && is_among("all n for sample général general", second),
        _ => true,
    }
}

struct Search<'a> {
    outline: &'a Outline,
    grid: &'a dyn Grid,
    known: &'a Known<'a>,
    /// The known rows that say nothing of totals, down to the last with numbers.
    plain: Vec<&'a Row>,
    last: usize,
    control: &'a Control,
}

/// How many of a row's numbers were tested, and how many of them sum up other rows.
#[derive(Clone, Default)]
struct Tally {
    numbers: usize,
    sums: usize,
    means: usize,
    /// Whether some sum has too many digits to be chance.
    is_telling: bool,
}

impl Tally {
    fn is_mostly_sums(&self) -> bool {
        self.sums > 0 && 2 * self.sums >= self.numbers
    }
}

impl<'a> Search<'a> {
    fn is_large(&self) -> bool {
        self.grid.origin().row_count * self.outline.positions.len() > MANY_CELLS
    }

    fn others(&self, row: &Row) -> impl Iterator<Item = &&'a Row> {
        self.plain.iter().filter(|other| other.line != row.line)
    }

    fn repeats(&self, position: usize, label: &str) -> usize {
        self.known.values().filter(|row| row.cell(position) == label).count()
    }

    fn number(&self, row: &Row, at: usize) -> Option<f64> {
        self.outline.number(row, self.outline.positions[at]).filter(|value| value.is_normal())
    }

    fn numbers(&self, row: &Row) -> impl Iterator<Item = usize> {
        (0..self.outline.positions.len()).filter(|at| self.number(row, *at).is_some())
    }

    /// In how many columns the row outweighs the others.
    fn largest(&self, row: &Row) -> usize {
        // In a large file a sum dwarfs its terms, which the last of sorted rows does not.
        let margin = if self.is_large() { 2.0 } else { 1.0 };
        let size = |row: &Row, at: usize| self.number(row, at).map_or(0.0, f64::abs);
        self.numbers(row).filter(|at| self.others(row).all(|other| margin * size(other, *at) < size(row, *at))).count()
    }

    fn is_mostly_largest(&self, row: &Row) -> bool {
        2 * self.largest(row) > self.numbers(row).count()
    }

    /// Whether it has a gap where no other row has one, or a word where they all have numbers.
    fn lacks_label(&self, row: &Row) -> bool {
        self.outline.positions.iter().any(|position| match row.cell(*position) {
            "" => self.others(row).all(|other| !other.cell(*position).is_empty()),
            label => !looks_numeric(label) && self.others(row).all(|other| looks_numeric(other.cell(*position))),
        })
    }

    /// The last rows, where they are labelled like `Mean` and `Std. dev.`.
    fn closing_statistics(&self) -> Vec<(usize, &'a str)> {
        let statistic = |(at, row): (&usize, &&'a Row)| {
            let (position, label) = labels(row).next()?;
            let words = words(label);
            let is_sure = matches!(&words[..], [only] if is_among(AVERAGES, only) || is_among(TOTALS, only));
            let is_named = is_sure || (!words.is_empty() && words.iter().all(|word| is_among(STATISTICS, word)));
            (is_named && self.repeats(position, label) == 1).then_some((*at, label, is_sure))
        };
        let mut run: Vec<_> = self.known.range(..=self.last).rev().map_while(statistic).collect();
        if let [(_, _, false)] | [.., (_, _, true), (_, _, false)] = run[..] {
            run.pop();
        }
        run.into_iter().map(|(at, label, _)| (at, label)).collect()
    }

    /// What the first or last row holds, if it sums up the others without saying so. The file is read for this
    /// only if the row stands out.
    fn summary_at(&self, end: usize, skipped: &[usize]) -> Result<Option<&'static str>> {
        let Some(&row) = self.known.get(&end).filter(|_| self.grid.origin().row_count > 2) else { return Ok(None) };
        let lacks_label = self.lacks_label(row) || labels(row).any(|(_, label)| label.to_lowercase().contains("total"));
        let is_whole = |row: &Row, at: usize| self.number(row, at).is_none_or(|value| value.fract() == 0.0);
        let has_odd_fraction =
            || self.numbers(row).any(|at| !is_whole(row, at) && self.others(row).all(|other| is_whole(other, at)));
        let may_be_means = end > 0 && (lacks_label || has_odd_fraction());
        let is_cheap = end > 0 && !self.is_large();
        if !(may_be_means || ((lacks_label || is_cheap) && self.largest(row) > 0) || self.is_mostly_largest(row)) {
            return Ok(None);
        }
        let tally = self.tally(&Known::from([(end, row)]), skipped)?.remove(0);
        // In a tiny table one sum, or two, may be chance, and so may sums of one digit in any table.
        let has_digits =
            self.numbers(row).any(|at| self.number(row, at).is_some_and(|it| it.abs() >= 10.0 || it.fract() != 0.0));
        let is_no_chance = |count: usize| count > 1 && has_digits && self.grid.origin().row_count > 5;
        let is_sums = match 2 * tally.sums > tally.numbers {
            true => lacks_label || is_no_chance(tally.sums),
            false => lacks_label && tally.is_telling,
        };
        let is_means = may_be_means && 2 * tally.means > tally.numbers && is_no_chance(tally.means);
        Ok(if is_sums { Some("sums") } else { is_means.then_some("means") })
    }

    /// Compares each row with the run of rows above it, the run below, all above, and all. The runs lie between the
    /// rows in `skipped`, which is sorted and includes `rows`.
    fn tally(&self, rows: &Known, skipped: &[usize]) -> Result<Vec<Tally>> {
        let has_numbers = |at: &usize| rows.values().any(|row| self.number(row, *at).is_some());
        let tested: Vec<usize> = (0..self.outline.positions.len()).filter(has_numbers).take(MOST_TESTED).collect();
        let mut tallies = vec![Tally::default(); rows.len()];
        for values in self.grid.numbers(&tested, self.control)? {
            let running = running_sums(&values, skipped);
            for (at, tally) in rows.keys().zip(&mut tallies).filter(|(at, _)| values[**at].is_normal()) {
                let (value, next, end) = (values[*at], 1 + skipped.partition_point(|it| it < at), skipped.len() + 1);
                let between =
                    |(from, to): (usize, usize)| (running[to].0 - running[from].0, running[to].1 - running[from].1);
                let runs = [(next - 1, next), (next, next + 1), (0, next), (0, end)].map(between);
                let is_sum = runs.iter().any(|(sum, count)| *count > 1.0 && (sum - value).abs() <= 1e-3 * value.abs());
                let (sum, count) = runs[3];
                tally.numbers += 1;
                tally.sums += usize::from(is_sum);
                tally.means += usize::from(is_rounded(sum / count, value) && values.iter().any(|it| *it > value));
                tally.is_telling |= is_sum && (value.abs() >= 100.0 || value.fract() != 0.0);
            }
        }
        Ok(tallies)
    }
}

/// The sum and the count of the values at the start, above each skipped row, and at the end.
fn running_sums(values: &[f64], skipped: &[usize]) -> Vec<(f64, f64)> {
    let (mut running, mut start) = (vec![(0.0, 0.0)], 0);
    for end in skipped.iter().copied().chain([values.len()]) {
        let present = values[start..end].iter().filter(|value| !value.is_nan());
        running.push(present.fold(running[running.len() - 1], |(sum, count), value| (sum + value, count + 1.0)));
        start = end + 1;
    }
    running
}

/// Whether `shown` is `exact` to the digits that it has, which are enough to tell.
fn is_rounded(exact: f64, shown: f64) -> bool {
    let decimals = shown.to_string().split_once('.').map_or(0, |(_, digits)| digits.len().min(9));
    (decimals > 0 || shown.abs() >= 100.0) && (exact - shown).abs() <= 0.51 / 10_f64.powi(decimals as i32)
}
