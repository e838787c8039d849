//! Inline values, in prose and in the words of a figure.

use super::context::{Context, Host, as_frame};
use crate::control::Control;
use crate::diagnostic::{At, Result, Severity, Span, Spanned};
use crate::document::body::{param_name, with_params};
use crate::exhibit::{Rich, Run, number};
use crate::expr::{Env, Scope, SlopeFinder, Value};
use crate::interpret::{Interpreter, average_slope};
use crate::model::Model;
use crate::project::ParamValue;
use crate::syntax;

impl Context<'_> {
    /// An inline value, and what it prints. Prose belongs to no data set, so the chapter's only one is tried just
    /// when the expression fails without it.
    pub fn inline_value(&self, expression: &str, span: Span) -> Result<(Value, String)> {
        let mut expr = syntax::parse(expression, span)?;
        let is_free = |name: &str| self.host.role_of(name).is_none();
        let bare_param = |name: &str| is_free(name).then(|| self.host.param(name).ok())?;
        let mut alone = expr.as_name().and_then(|name| bare_param(name));
        if expression.contains("params") && is_free("params") {
            alone = alone.or(param_name(&expr).and_then(|name| self.host.param(name).ok()));
            expr = with_params(&expr, |name| self.host.param(name))?;
        }
        let (expr, scope) = (number::as_printed(expr), ProseScope(self.host));
        if let Some(value) = alone.filter(|value| matches!(value, ParamValue::Number(_) | ParamValue::Text(_))) {
            return Ok((Env::new(&scope, None).evaluate(&expr)?, value.printed()));
        }
        let only_data = || self.host.only_data().ok().flatten().and_then(as_frame);
        // A roster may have any columns, and they must not pass for the data's.
        let mut params = expr.names().into_iter().filter(|name| bare_param(name).is_some());
        let rows = params.find_map(|name| only_data().filter(|frame| frame.get(&name).is_some()));
        let value = match Env::new(&scope, rows.as_deref()).evaluate(&expr) {
            Err(error) if error.severity == Severity::Error => {
                let frame = only_data().ok_or(error)?;
                Env::new(&scope, Some(&frame)).evaluate(&expr)?
            }
            outcome => outcome?,
        };
        let value = Env::new(self.scope(), None).printable(&expr, value);
        let printed = number::inline(&value).at(span)?;
        Ok((value, printed))
    }

    /// An author's words, with each inline value replaced by what it prints.
    pub fn with_values(&self, text: Spanned<String>) -> Result<Rich> {
        let mut runs = Vec::new();
        let mut done = 0;
        let mut is_in_math = false;
        let mut pending = String::new();
        while let Some(start) = text.value[done..].find("`= ").map(|offset| done + offset)
            && let Some(end) = text.value[start + 1..].find('`').map(|length| start + 1 + length)
        {
            let span = text.span.slice(start + 3..end);
            let (value, printed) = self.inline_value(&text.value[start + 3..end], span)?;
            pending += &text.value[done..start];
            is_in_math ^= text.value[done..start].matches('$').count() % 2 == 1;
            if is_in_math && value.as_number().is_some() {
                pending += &printed;
            } else {
                runs.extend([Run::Markdown(Spanned::new(std::mem::take(&mut pending), text.span)), Run::Text(printed)]);
            }
            done = end + 1;
        }
        Ok(Rich(runs).then(Run::Markdown(Spanned::new(pending + &text.value[done..], text.span))))
    }
}

/// The names that an inline value can use, and the sentences that it can ask for.
struct ProseScope<'a>(&'a dyn Host);

impl Scope for ProseScope<'_> {
    fn lookup(&self, name: &str) -> Result<Option<Value>> {
        self.0.lookup(name)
    }

    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    fn control(&self) -> &Control {
        self.0.control()
    }

    fn slope_finder(&self) -> Option<SlopeFinder> {
        Some(average_slope)
    }

    fn describe(&self, model: &Value, variable: Option<Spanned<String>>) -> Result<String> {
        let model = Model::from_value(model).ok_or_else(|| model.mismatch("a model"))?;
        Interpreter { templates: self.0.templates(), report: &|it| self.0.report(it) }.describe(&model, variable)
    }
}
