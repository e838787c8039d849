//! Formula and frame → design → fitted model; predictions and contrasts.

use std::any::Any;
use std::sync::Arc;

use crate::expr::{Fitted, Value};
use crate::frame::Frame;

#[derive(Debug)]
pub struct Model {
    pub name: Arc<str>,
    /// The whole data set, before any subset.
    pub frame: Arc<Frame>,
}

impl Fitted for Model {}

impl Model {
    pub fn from_value(value: &Value) -> Option<Arc<Model>> {
        let Value::Model(fitted) = value else { return None };
        (fitted.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}
