//! Which comparison the data make for a variable.
//!
//! In `y ~ law | state + year` no state and year has both values of `law`, so no two rows are "the same in state and
//! year". The model compares changes within a state with other states' changes over the same years.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::exprs::evaluate;
use super::model_variables::ModelVariables;
use super::profile::Setting;
use crate::frame::Column;
use crate::syntax::Expr;

/// Rows enough to show a variable varying within some group, if it often does.
const MOST_ROWS: usize = 50_000;
/// How many of the model's factors are tried as fixed effects, from the one with most levels.
const MOST_FACTORS: usize = 6;

/// Parts of column names that mean a time.
const TIMES: [&str; 16] = [
    "year", "yr", "quarter", "qtr", "month", "week", "day", "date", "time", "period", "wave", "round", "trend", "t",
    "decade", "season",
];

/// Groups of rows that each have a level of their own in the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// An index among the formula's absorbed effects.
    Absorbed(usize),
    Variable(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Design {
    /// Groups that agree in everything else, absorbed effects included.
    #[default]
    Alike,
    Panel {
        unit: Effect,
        time: Effect,
    },
    /// Two effects, neither of them a time, as in exporter and importer.
    Crossed([Effect; 2]),
    /// The variable is constant where all the absorbed effects are, in some other way.
    Effects,
    /// Each period has one value of the variable, and this variable is a trend over the periods.
    Trend(usize),
}

impl Design {
    /// Whether the design speaks for this variable, so that the groups compared do not share it.
    pub fn covers(self, index: usize) -> bool {
        match self {
            Design::Panel { unit, time } => [unit, time].contains(&Effect::Variable(index)),
            Design::Crossed(effects) => effects.contains(&Effect::Variable(index)),
            Design::Trend(trend) => trend == index,
            Design::Alike | Design::Effects => false,
        }
    }
}

/// An effect's group for each of the first rows.
struct Grouping {
    effect: Effect,
    codes: Vec<u64>,
    is_time: bool,
    is_single: bool,
}

/// Whether a column's name, its label or its values say that it is a time.
pub fn is_time(name: &str, label: Option<&str>, column: &Column) -> bool {
    let text = format!("{name} {}", label.unwrap_or_default()).to_lowercase();
    let words: Vec<&str> = text.split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let is_year = |value: &f64| value.fract() == 0.0 && (1800.0..=2100.0).contains(value);
    let is_named = |word: &&str| TIMES.contains(word);
    // "Years of schooling" and "birth year" name a time, but are none.
    let is_trait = words.iter().any(|word| ["birth", "born", "of", "full", "part"].contains(word));
    match column {
        Column::Date(_) => true,
        Column::Number(values) if values.iter().take(100).all(is_year) => !is_trait,
        _ => words.iter().any(is_named) && !is_trait,
    }
}

impl ModelVariables {
    /// `moving` are the variables that change with the subject, or that it interacts with.
    pub fn design(&self, subject: usize, moving: &[usize]) -> Design {
        let rows = self.sample.row_count().min(MOST_ROWS);
        let values = self.codes(subject, rows);
        let determine = |groupings: &[&Grouping]| is_constant_within(&values, groupings);
        let absorbed = self.absorbed_groupings(rows);
        let others = || (0..self.len()).filter(|index| *index != subject && !moving.contains(index));
        let mut factors: Vec<(usize, usize)> =
            others().filter_map(|index| Some((index, self[index].levels()?.observed))).collect();
        factors.sort_by_key(|(_, levels)| std::cmp::Reverse(*levels));
        let factors = factors.iter().take(MOST_FACTORS).map(|&(index, _)| self.grouping(index, rows));
        let factors: Vec<Grouping> = factors.collect();

        let all: Vec<&Grouping> = absorbed.iter().chain(&factors).collect();
        let mut pairs: Vec<[&Grouping; 2]> = (0..all.len())
            .flat_map(|second| (0..second).map(move |first| (first, second)))
            .map(|(a, b)| [all[a], all[b]])
            .collect();
        pairs.iter_mut().for_each(|pair| pair.sort_by_key(|grouping| grouping.is_time));
        pairs.sort_by_key(|[first, second]| first.is_time || !second.is_time);
        match pairs.into_iter().find(|pair| determine(pair) && !determine(&pair[..1]) && !determine(&pair[1..])) {
            Some([unit, time]) if unit.is_single && time.is_time && !unit.is_time => {
                return Design::Panel { unit: unit.effect, time: time.effect };
            }
            Some([first, second]) if first.is_single && second.is_single => {
                return Design::Crossed([first.effect, second.effect]);
            }
            _ => {}
        }
        let absorbed: Vec<&Grouping> = absorbed.iter().collect();
        if !absorbed.is_empty() && determine(&absorbed) {
            return Design::Effects;
        }
        let is_trend = |&index: &usize| {
            self[index].spread().is_some()
                && self.is_time(index)
                && determine(&[&absorbed[..], &[&self.grouping(index, rows)]].concat())
        };
        others().find(is_trend).map_or(Design::Alike, Design::Trend)
    }

    /// Whether a variable is a time. A set of dummies is, if they are named for years as `y81` or `d1982` are.
    pub fn is_time(&self, index: usize) -> bool {
        let original = self.lead(index);
        if self[index].originals.len() > 1 {
            let stem = original.name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
            return ["y", "d"].contains(&stem) && original.name.len() > 2 || TIMES.contains(&stem);
        }
        is_time(&original.name, original.codebook.label.as_deref(), &original.column)
    }

    /// Which of an absorbed effect's columns is a time.
    pub fn time_in<'e>(&self, columns: &'e [Expr]) -> Option<&'e Expr> {
        columns.iter().find(|expr| {
            let variable = expr.unfactored().as_name().and_then(|name| self.sample.get_in_any_case(name));
            variable
                .is_some_and(|it| it.column().is_ok_and(|own| is_time(&it.name, it.codebook.label.as_deref(), &own)))
        })
    }

    fn codes(&self, index: usize, rows: usize) -> Vec<u64> {
        let code = |row: usize| match self[index].setting_in(row) {
            Setting::Level(level) => level as u64,
            Setting::Number(value) => value.to_bits(),
        };
        (0..rows).map(code).collect()
    }

    fn grouping(&self, index: usize, rows: usize) -> Grouping {
        let codes = self.codes(index, rows);
        Grouping { effect: Effect::Variable(index), codes, is_time: self.is_time(index), is_single: true }
    }

    fn absorbed_groupings(&self, rows: usize) -> Vec<Grouping> {
        let effects = &self.model.spec.formula.absorbed;
        if effects.is_empty() {
            return Vec::new();
        }
        let first_rows = self.sample.take((0..rows as u32).collect());
        let codes_of = |expr: &Expr| -> Option<Arc<Vec<u32>>> {
            Some(evaluate(&self.model.frozen(expr), &first_rows).ok()?.to_factor().codes)
        };
        let groupings = effects.iter().enumerate().map(|(index, effect)| {
            let mut codes = vec![0; rows];
            for column in effect.variables.iter().filter_map(codes_of) {
                codes.iter_mut().zip(column.iter()).for_each(|(code, own)| *code = combined(*code, u64::from(*own)));
            }
            let is_time = self.time_in(&effect.variables).is_some();
            Grouping { effect: Effect::Absorbed(index), codes, is_time, is_single: effect.variables.len() == 1 }
        });
        groupings.collect()
    }

    /// The other variables that have one value at each of this one's levels, as a region has for each state.
    pub fn followers(&self, index: usize) -> Vec<usize> {
        let rows = self.sample.row_count().min(MOST_ROWS);
        if self[index].levels().is_none_or(|levels| levels.observed < 3 || 2 * levels.observed > rows) {
            return Vec::new();
        }
        let own = self.grouping(index, rows);
        let follows = |&other: &usize| other != index && is_constant_within(&self.codes(other, rows), &[&own]);
        (0..self.len()).filter(follows).collect()
    }
}

fn combined(key: u64, code: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&code.to_le_bytes(), key)
}

fn is_constant_within(values: &[u64], groupings: &[&Grouping]) -> bool {
    let mut first_values: FxHashMap<u64, u64> = FxHashMap::default();
    values.iter().enumerate().all(|(row, value)| {
        let key = groupings.iter().fold(0, |key, grouping| combined(key, grouping.codes[row]));
        first_values.entry(key).or_insert(*value) == value
    })
}
