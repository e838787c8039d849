//! Numbers as readers see them. Minus signs are U+2212.

use crate::diagnostic::Result;
use crate::expr::Value;

/// That many significant digits, but every digit before the point; never `1e-04` or `-0.00`.
pub fn significant(_value: f64, _digits: usize) -> String {
    todo!()
}

pub fn fixed(_value: f64, _decimals: usize) -> String {
    todo!()
}

/// What an inline value prints, as literal text.
pub fn inline(_value: &Value) -> Result<String> {
    todo!()
}
