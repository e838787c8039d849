//! When each unit is first treated, and what is wrong with a panel that cannot say.
//!
//! Rows that lack only an outcome or a control count here. Otherwise a gap in the outcome would delay the treatment.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::did::{NEVER, Timing};
use crate::expr::period_numbers;
use crate::frame::{Cell, Column, Factor, MISSING_CODE};
use crate::model::research_design::Study;
use crate::syntax::Expr;

const MOST_PERIODS: usize = 2000;

pub struct History<'a> {
    study: &'a Study<'a>,
    variables: &'a [Expr; 3],
    /// By row of the data.
    units: Factor,
    /// By row of the data, with a level for each period of the eligible rows.
    periods: Factor,
    positions: Vec<i32>,
    /// For each unit, the first period in which it is treated.
    pub adoptions: Vec<u32>,
    /// For each unit, the last period in which it is untreated.
    pub last_untreated: Vec<Option<u32>>,
}

impl<'a> History<'a> {
    pub fn read(study: &'a Study<'a>, variables: &'a [Expr; 3]) -> Result<History<'a>> {
        let (units, (periods, positions)) = (study.columns[0].to_factor(), periods(study, &variables[1])?);
        let (adoptions, last_untreated) = (vec![NEVER; units.levels.len()], vec![None; units.levels.len()]);
        let mut history = History { study, variables, units, periods, positions, adoptions, last_untreated };
        let treated = study.flags(2, &variables[2])?;
        let is_placed =
            |row: &usize| history.units.codes[*row] != MISSING_CODE && history.periods.codes[*row] != MISSING_CODE;
        let rows: Vec<usize> = study.eligible.iter().map(|&row| row as usize).filter(is_placed).collect();
        history.refuse_repeats(&rows)?;
        for &row in &rows {
            let (unit, period) = (history.units.codes[row] as usize, history.periods.codes[row]);
            if treated[row] == 1.0 {
                history.adoptions[unit] = history.adoptions[unit].min(period);
            } else if treated[row] == 0.0 {
                history.last_untreated[unit] = history.last_untreated[unit].max(Some(period));
            }
        }
        history.refuse_unclear_treatment(&rows, treated)?;
        Ok(history)
    }

    /// A unit first treated after the sample's last period is untreated throughout it.
    pub fn timing(&self) -> Timing {
        let of_sample = |factor: &Factor| Vec::from_iter(self.study.sample.rows().map(|row| factor.codes[row]));
        let periods = of_sample(&self.periods);
        let last = periods.iter().copied().max().unwrap_or(0);
        Timing {
            units: of_sample(&self.units),
            periods,
            cohorts: self.adoptions.iter().map(|&period| if period > last { NEVER } else { period }).collect(),
            positions: self.positions.clone(),
        }
    }

    /// Such as "state = Ohio".
    pub fn unit(&self, unit: u32) -> String {
        format!("{} = {}", self.variables[0], self.units.levels[unit as usize])
    }

    /// What readers see for it.
    pub fn unit_name(&self, unit: u32) -> String {
        let cell = &self.units.levels[unit as usize];
        let column = self.variables[0].as_name().and_then(|name| self.study.data.get_in_any_case(name));
        column.and_then(|column| column.codebook.level_name(cell)).map_or_else(|| cell.to_string(), str::to_owned)
    }

    pub fn period(&self, period: u32) -> &Cell {
        &self.periods.levels[period as usize]
    }

    /// Each period, with its position on the axis that event times count along.
    pub fn calendar(&self) -> Vec<(Cell, i32)> {
        self.periods.levels.iter().cloned().zip(self.positions.iter().copied()).collect()
    }

    /// It points at the treatment.
    pub fn refusal(&self, message: impl Into<String>, hint: &str) -> Diagnostic {
        Code::Estimation.error(message).at(self.variables[2].span).hint(hint)
    }

    pub fn nothing_treated(&self) -> Diagnostic {
        self.refusal("no row of the sample is treated", "`treated` must be true once a row is treated")
    }

    fn refuse_repeats(&self, rows: &[usize]) -> Result<()> {
        let key = |row: usize| u64::from(self.units.codes[row]) << 32 | u64::from(self.periods.codes[row]);
        let mut keys: Vec<u64> = rows.iter().map(|&row| key(row)).collect();
        keys.sort_unstable();
        let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(()) };
        let twins: Vec<usize> = rows.iter().copied().filter(|&row| key(row) == pair[0]).take(2).collect();
        let [unit, time, _] = self.variables;
        let [first, second] = [twins[0], twins[1]].map(|row| self.study.data.rows().describe(row));
        let (which, when) = (self.unit(self.units.codes[twins[0]]), self.period(self.periods.codes[twins[0]]));
        Err(Code::Estimation
            .error(format!("{which} has more than one row where {time} = {when}: {first} and {second}"))
            .at(unit.span)
            .hint("a panel has at most one row for each unit and time; take the mean of each pair's rows first")
            .hint("if the units lie within larger groups, name the units here, and add `se: cluster(group)`"))
    }

    fn refuse_unclear_treatment(&self, rows: &[usize], treated: &[f64]) -> Result<()> {
        let [_, time, expr] = self.variables;
        for &row in rows {
            let (unit, period) = (self.units.codes[row], self.periods.codes[row]);
            let adoption = self.adoptions[unit as usize];
            if treated[row] == 0.0 && period > adoption {
                let (which, row) = (self.unit(unit), self.study.data.rows().describe(row));
                let (start, end) = (self.period(adoption), self.period(period));
                let message = format!(
                    "the treatment switches off: {which} is treated where {time} = {start}, but not at {end} ({row})"
                );
                let hint = "`treated` must stay true from a unit's first treated period on; leave out the later rows, \
                            or the unit, with `subset`";
                return Err(self.refusal(message, hint));
            }
            if adoption == NEVER && self.last_untreated[unit as usize].is_none() {
                let hint = format!(
                    "if a missing date means never, write `!is.na(start) & {time} >= start`; or leave the unit out \
                     with `subset`"
                );
                let message = format!("`{expr}` is missing in every row of {}", self.unit(unit));
                return Err(self.refusal(message, &hint));
            }
        }
        Ok(())
    }
}

/// Each row's period, and each period's number.
fn periods(study: &Study, time: &Expr) -> Result<(Factor, Vec<i32>)> {
    let all = study.columns[1].to_factor();
    let mut is_used = vec![false; all.levels.len()];
    let codes = study.eligible.iter().map(|&row| all.codes[row as usize]).filter(|code| *code != MISSING_CODE);
    codes.for_each(|code| is_used[code as usize] = true);
    let used: Vec<usize> = (0..is_used.len()).filter(|&level| is_used[level]).collect();
    if used.len() > MOST_PERIODS {
        let message = format!("`{time}` has {} values, and a panel can have {MOST_PERIODS} periods", used.len());
        return Err(Code::Limit.error(message).at(time.span).hint("take the means of longer periods first"));
    }
    let distinct: Vec<Cell> = used.iter().map(|&level| all.levels[level].clone()).collect();
    let numbers = period_numbers(&Column::from_cells(&distinct)).ok_or_else(|| {
        let hint = match distinct[0].to_string().parse::<f64>() {
            Ok(_) => format!("if it holds only numerals, write `time: as.numeric({time})`"),
            Err(_) => "give a number or a date; a step of the `{data}` block can make one from the text".into(),
        };
        Code::Estimation
            .error(format!("`{time}` holds text, such as \"{}\", which does not say what comes first", distinct[0]))
            .at(time.span)
            .hint(hint)
    })?;
    let mut order: Vec<(i32, usize)> = numbers.into_iter().zip(used).collect();
    order.sort_unstable();
    let mut ranks = vec![MISSING_CODE; all.levels.len()];
    (0..).zip(&order).for_each(|(rank, &(_, level))| ranks[level] = rank);
    let codes: Vec<u32> = all.codes.iter().map(|&code| *ranks.get(code as usize).unwrap_or(&MISSING_CODE)).collect();
    let (positions, levels): (Vec<i32>, Vec<Cell>) =
        order.into_iter().map(|(number, level)| (number, all.levels[level].clone())).unzip();
    Ok((Factor { codes: codes.into(), levels: levels.into() }, positions))
}
