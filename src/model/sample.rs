//! Which rows a model uses, and why the others were lost.

use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Sample {
    /// Places in the model's data, ascending. `None` when every row is used.
    rows: Option<Arc<Vec<u32>>>,
    count: usize,
    /// In the order applied, so that no row counts twice. Reasons that lost no row are left out.
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub reason: Reason,
    pub rows: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The subset is false or missing.
    Subset,
    /// Each variable with missing values, and their count. A row may lack several.
    Missing(Vec<(Arc<str>, usize)>),
    ZeroWeight,
    /// Alone in a fixed-effect group.
    Singleton,
    /// Predicted perfectly by a regressor or a fixed effect, in a Poisson, logit or probit model.
    Separated,
}

impl Sample {
    /// Places in the model's data, ascending.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.count).map(|place| self.rows.as_ref().map_or(place, |rows| rows[place] as usize))
    }
}

impl Loss {
    /// Literal text that can follow "Left out: ", such as "12 with a missing value (IQ)".
    pub fn describe(&self) -> String {
        todo!()
    }
}
