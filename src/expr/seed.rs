//! The seed that an expression stands for.

use xxhash_rust::xxh3::xxh3_64;

use super::{Env, Value};
use crate::diagnostic::{Code, Result};
use crate::frame::Cell;
use crate::syntax::Expr;

/// Every seed up to this is exact as a float.
const LARGEST: u64 = 1_000_000_000_000_000;

impl Env<'_> {
    /// A whole number, or one made from text such as a student's id. `"17"` gives what 17 does, so that a student's
    /// data stay the same whether the roster's other ids make its column numbers or text.
    pub fn seed(&self, expr: &Expr) -> Result<u64> {
        let value = self.evaluate(expr)?;
        let seed = match &value {
            Value::Column(column)
                if column.len() == 1
                    && let Cell::Text(text) = column.cell(0) =>
            {
                let number = text.parse().ok().filter(|number: &u64| *number <= LARGEST && number.to_string() == *text);
                (!text.is_empty()).then(|| number.unwrap_or_else(|| xxh3_64(text.as_bytes()) % LARGEST))
            }
            _ => {
                let is_whole = |number: &f64| (0.0..=LARGEST as f64).contains(number) && number.fract() == 0.0;
                value.as_number().filter(is_whole).map(|number| number as u64)
            }
        };
        let rule = "`seed` must be a whole number, 0 or more, of at most 15 digits, or text that is not empty";
        seed.ok_or_else(|| Code::InvalidValue.error(rule).at(expr.span))
    }
}
