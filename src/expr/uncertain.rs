//! Numbers that carry their uncertainty, by the delta method.

/// A function of one model's coefficients, with its gradient.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inference {
    pub se: f64,
    /// t or z, against zero.
    pub statistic: f64,
    pub p: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Fails with the reason when there is no standard error.
    pub fn inference(&self) -> crate::diagnostic::Result<Inference> {
        todo!()
    }
}
