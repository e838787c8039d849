//! The tests of a model's instruments, as R code.

use std::sync::Arc;

use super::calls::{required, untranslatable};
use super::expression::Translator;
use super::fit::cluster_keys;
use super::script::{Attempt, RObject};
use crate::expr::{Arguments, TestKind, Value};
use crate::model::Model;
use crate::syntax::{Expr, r};

impl Translator<'_> {
    /// For a test that fits other regressions. R's would lack the small-sample factor that `like` gives each.
    pub fn model_to_test(&self, call: &Arguments) -> Attempt<(Arc<Model>, RObject)> {
        let (model, object) = self.model(required(call, "model")?)?;
        model.spec.errors_like().map_or(Ok((model.clone(), object)), |_| Err(untranslatable(call.function.name)))
    }

    pub fn overidentification(&self, expr: &Expr, call: &Arguments) -> Attempt<String> {
        let (model, object) = self.model(required(call, "model")?)?;
        if matches!(self.value(expr), Some(Value::Test(test)) if matches!(test.kind, TestKind::Sargan)) {
            return Ok(format!("overidentification({}, is_sargan = TRUE)", object.name));
        }
        let ways =
            r::call("ways = list", cluster_keys(&model.spec, &format!("{}$rows", object.name), &object.variables));
        Ok(format!("overidentification({}, is_sargan = FALSE, {ways})", object.name))
    }

    pub fn anderson_rubin(&self, expr: &Expr, call: &Arguments) -> Attempt<String> {
        let (_, object) = self.model_to_test(call)?;
        let null = self.optional(call, "null")?;
        let is_normal = matches!(self.value(expr), Some(Value::Test(test)) if test.df.is_none());
        let reference = is_normal.then(|| "df = Inf".to_owned());
        Ok(r::call("anderson_rubin", [object.name].into_iter().chain(null).chain(reference)))
    }
}
