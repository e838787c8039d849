//! What an expression evaluates to.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::Estimate;
use crate::frame::{Column, Frame};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub enum Value {
    /// A scalar is a column of one row.
    Column(Column),
    Estimate(Estimate),
    Frame(Arc<Frame>),
    Model(Arc<dyn Fitted>),
    Test(Test),
}

/// What expressions need of a model.
pub trait Fitted: Any + Debug + Send + Sync {}

/// A joint Wald test.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub statistic: f64,
    pub p: f64,
    pub restrictions: usize,
    /// The denominator degrees of freedom of an F test; `None` for χ².
    pub df: Option<f64>,
}
