//! What the functions of a model share: finding it, and placing its sample's values.

use std::sync::Arc;

use crate::diagnostic::{Code, Result};
use crate::expr::call::Call;
use crate::expr::vector::Numbers;
use crate::expr::{Env, Fitted, ModelValue, Purpose, Value};
use crate::frame::Column;
use crate::syntax::Expr;

pub fn model_in(env: &Env, expr: &Expr) -> Result<Arc<dyn ModelValue>> {
    match env.object(expr)? {
        Value::Model(model) => Ok(model),
        other => Err(other.mismatch("a model").at(expr.span)),
    }
}

pub fn model(call: &Call) -> Result<Arc<dyn ModelValue>> {
    model_in(&call.env, call.expr("model")?)
}

/// Places the sample's values in the frame's rows, or else in those of the model's data.
pub fn in_rows(env: &Env, model: &dyn Fitted, values: Numbers) -> Result<Value> {
    let sample = model.sample_rows();
    let indices = match env.frame.map(|frame| (frame, frame.rows().indices_in(sample))) {
        Some((_, Some(indices))) => Some(indices),
        Some((frame, None)) if env.purpose == Purpose::Data && !env.is_summarised => {
            let (name, data) = (model.name(), &model.data().name);
            return Err(Code::Expression
                .error(format!("the rows of `{}` are not those that `{name}` was fitted to", frame.name))
                .hint(format!("start from them with `from: {data}`, or use `predict({name}, x = x)` on other rows")));
        }
        _ => model.data().rows().indices_in(sample),
    };
    Ok(Value::Column(Column::Number(values).take(&indices.unwrap_or_default())))
}
