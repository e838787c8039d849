//! The values of variables, as templates see them.

use std::sync::Arc;

use serde::Serialize;

use super::amounts::{Amount, Unit, UnitKind};
use super::terms::{Term, name_of};
use super::viewer::Viewer;
use crate::frame::{Cell, Codebook};
use crate::interpret::variables::{Bound, Class, Level, Setting, YEARS, tidy};
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// One variable's value in a profile.
#[derive(Serialize)]
pub struct Condition {
    pub variable: Term,
    #[serde(flatten)]
    value: Value,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Value {
    Number {
        amount: Amount,
    },
    Level {
        code: String,
        name: Option<String>,
        group: Option<String>,
    },
    Between {
        lower: Option<Edge>,
        upper: Option<Edge>,
    },
    Among {
        names: Vec<String>,
    },
    Rest {
        names: Vec<String>,
    },
    Like {
        example: String,
    },
    Missing,
    /// None of a set's dummies is 1.
    Neither,
    /// Several of them are.
    Several {
        names: Vec<Term>,
    },
}

#[derive(Serialize)]
struct Edge {
    amount: Amount,
    included: bool,
}

fn level_of(codebook: &Codebook, cell: &Cell) -> Value {
    let find =
        |cell: &Cell| (codebook.level_name(cell).map(str::to_owned), codebook.group_phrase(cell).map(str::to_owned));
    let (name, group) = match (find(cell), cell.number()) {
        ((None, None), Some(number)) => find(&Cell::Number(number)),
        (found, _) => found,
    };
    if *cell == Cell::Missing { Value::Missing } else { Value::Level { code: cell.to_string(), name, group } }
}

impl Viewer<'_> {
    /// A column that has one value.
    pub(super) fn equal_to(&self, name: &Arc<str>, codebook: &Codebook, cell: &Cell) -> Condition {
        let mut variable = self.named(name, codebook);
        if cell.number().is_some_and(|value| value == 0.0 || value == 1.0) {
            variable.pair = Some([0.0, 1.0].map(|value| name_of(codebook, &Cell::Number(value))));
        }
        Condition { variable, value: level_of(codebook, cell) }
    }

    /// A comparison of a column with a constant, such as `wage > 10`, where it holds or where it does not.
    pub(super) fn test(&self, expr: &Expr, holds: bool) -> Option<Condition> {
        use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let ExprKind::Binary(op, left, right) = &expr.unfactored().kind else { return None };
        let column = self.variables.model.frame.get_in_any_case(left.as_name()?)?;
        let cell = match &right.kind {
            ExprKind::Number(value) => Cell::Number(*value),
            ExprKind::Text(text) => Cell::Text(text.clone()),
            _ => return None,
        };
        let variable = self.named(&column.name, &column.codebook);
        let edge = |included: bool| {
            let unit = match cell.number() {
                Some(value) if YEARS.contains(&value) && self.is_called_year(column.label()) => {
                    Unit::of_kind(UnitKind::Year)
                }
                _ => self.style.unit(column.codebook.units.as_deref()),
            };
            let mut amount =
                self.style.exact(cell.number().unwrap_or_default(), cell.number().unwrap_or(1.0).abs(), &unit);
            if let Cell::Text(text) = &cell {
                amount.number = text.to_string();
            }
            Some(Edge { amount, included })
        };
        let value = match (op, holds) {
            (Equal, true) | (NotEqual, false) => level_of(&column.codebook, &cell),
            (Equal, false) | (NotEqual, true) => Value::Rest { names: vec![name_of(&column.codebook, &cell)] },
            (Greater, true) | (LessOrEqual, false) => Value::Between { lower: edge(false), upper: None },
            (GreaterOrEqual, true) | (Less, false) => Value::Between { lower: edge(true), upper: None },
            (Less, true) | (GreaterOrEqual, false) => Value::Between { lower: None, upper: edge(false) },
            (LessOrEqual, true) | (Greater, false) => Value::Between { lower: None, upper: edge(true) },
            _ => return None,
        };
        Some(Condition { variable, value })
    }

    pub(super) fn condition(&self, index: usize, setting: Setting) -> Condition {
        let codebook = &self.variables.lead(index).codebook;
        let edge = |bound: &Option<Bound>| {
            bound.map(|Bound { value, included }| Edge { amount: self.amount(index, value), included })
        };
        let level = self.variables[index].levels().zip(setting.level()).map(|(levels, level)| &levels.all[level]);
        let names = |cells: &[Cell]| cells.iter().map(|cell| name_of(codebook, cell)).collect();
        // A value with many decimals, such as a group's mean, is no code, and must be rounded.
        let is_measured = |value: f64| codebook.units.is_some() || (value.fract() != 0.0 && tidy(value, 6) != value);
        if let Some(Level::Value(cell)) = level
            && let Some(test) = self.spelled(self.variables.lead(index))
            && let Some(condition) = self.test(&test, cell.number() == Some(1.0))
        {
            return condition;
        }
        let value = match level {
            None => Value::Number { amount: self.amount(index, setting.number().unwrap_or_default()) },
            Some(Level::Value(Cell::Number(value)))
                if is_measured(*value) && codebook.levels.is_empty() && codebook.groups.is_empty() =>
            {
                Value::Number { amount: self.amount(index, *value) }
            }
            Some(Level::Value(cell)) => level_of(codebook, cell),
            Some(Level::Bin(Class::Between(lower, upper), _)) => {
                Value::Between { lower: edge(lower), upper: edge(upper) }
            }
            Some(Level::Bin(Class::Among(cells), _)) => Value::Among { names: names(cells) },
            Some(Level::Bin(Class::Rest(cells), _)) => Value::Rest { names: names(cells) },
            Some(Level::Bin(Class::Like, cell)) => Value::Like { example: name_of(codebook, cell) },
            Some(Level::Members(members)) => match members[..] {
                [] => Value::Neither,
                [member] => {
                    let original = self.variables.original(member);
                    return Condition {
                        variable: self.dummy(member),
                        value: level_of(&original.codebook, &original.cell_of(1.0)),
                    };
                }
                _ => Value::Several { names: members.iter().map(|&member| self.dummy(member)).collect() },
            },
        };
        Condition { variable: self.variable(index), value }
    }
}
