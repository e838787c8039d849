//! Functions of a model with instruments.

use super::model_arguments::model;
use crate::expr::Value;
use crate::expr::call::Function;
use crate::expr::call::Kind::Whole;

pub const FUNCTIONS: &[Function] = &[
    Function::new("first_stage", &["model", "term"], Whole, |call| {
        model(call)?.first_stage_model(call.optional("term"), call.env.scope).map(Value::Model)
    }),
    Function::new("reduced_form", &["model"], Whole, |call| {
        model(call)?.reduced_form(call.env.scope).map(Value::Model)
    }),
    Function::new("overid", &["model"], Whole, |call| model(call)?.overidentification(call.env.scope).map(Value::Test)),
    Function::new("anderson_rubin", &["model", "null"], Whole, |call| {
        let null = call.number("null", "a number", |_| true)?.unwrap_or(0.0);
        model(call)?.anderson_rubin(null, call.env.scope).map(Value::Test)
    }),
];
