//! A value as a number, a flag, a choice or an expression.

use super::binding::substitute;
use super::{Field, advice, flow, suggest_word, with_params};
use crate::diagnostic::{At, Code, Diagnostic, Result, Spanned};
use crate::document::boolean;
use crate::syntax::{self, BinaryOp, Expr, ExprKind, UnaryOp};

impl Field {
    /// Its text, or that of the parameter which is all of it.
    fn setting(&self) -> Result<Spanned<String>> {
        let text = self.text()?;
        let Some(params) = &self.params else { return Ok(text) };
        let param = params.standing_for(&text.value).at(text.span)?;
        Ok(param.map(|param| Spanned::new(param.value.text(), text.span)).unwrap_or(text))
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64> {
        let text = self.setting()?;
        let number = text.value.replace('_', "").replace('−', "-").parse::<f64>();
        number.ok().filter(|number| number.is_finite()).ok_or_else(|| expected("a number", &text, "such as `0.95`"))
    }

    /// A whole number that is not negative; `1e6` and `10_000` will do.
    pub fn count(&self) -> Result<usize> {
        let text = self.setting()?;
        let whole = |number: &f64| *number >= 0.0 && number.fract() == 0.0;
        let count = text.value.parse().ok().or_else(|| self.number().ok().filter(whole).map(|number| number as usize));
        count.ok_or_else(|| expected("a whole number", &text, "such as `3` or `10000`, with no commas"))
    }

    pub fn flag(&self) -> Result<bool> {
        let text = self.setting()?;
        boolean(&text.value).ok_or_else(|| expected("`true` or `false`", &text, "`yes` and `no` will do too"))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let find = |text: &str| choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let typed = self.text()?;
        let text = if find(&typed.value).is_some() { typed } else { self.setting()? };
        let chosen = find(&text.value);
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let error =
                Code::InvalidValue.error(format!("`{}` is not one of the choices here", text.value)).at(text.span);
            suggest_word(error, &text.value, &Vec::from_iter(choices.iter().map(|(name, _)| name)))
        })
    }

    /// Quotes around the whole are dropped first.
    pub fn expr(&self) -> Result<Expr> {
        let text = self.typed_text()?;
        let expr = match self.is_quoted() {
            true => syntax::parse(&text.value, text.span),
            // Not `text`, whose joined lines would move the spans.
            false => syntax::parse(&self.without_comments().replace('\n', " "), self.span),
        };
        let expr = expr.map_err(|error| {
            match self.body().get(error.span.range()) == Some(",") && flow::has_comma(&text.value) {
                true => error.hint(format!("where a key takes a list, it goes in brackets: `[{}]`", text.value)),
                false => error,
            }
        })?;
        let expr = match self.params.as_ref().filter(|_| text.value.contains("params")) {
            Some(params) => with_params(&expr, |name| params.value(name))?,
            None => expr,
        };
        if self.bindings().is_empty() { Ok(expr) } else { substitute(&expr, self.bindings()) }
    }

    /// Like [`Field::expr`], with advice for those who wrote an R call or a Stata command.
    pub fn formula(&self) -> Result<Expr> {
        let has_tilde = |expr: &Expr| {
            matches!(expr.kind, ExprKind::Binary(BinaryOp::Tilde, ..) | ExprKind::Unary(UnaryOp::Tilde, _))
        };
        match (self.expr(), advice::for_formula(self.source())) {
            (Err(error), Some(advice)) => Err(Diagnostic { hints: vec![advice], ..error }),
            (Ok(expr), Some(advice)) if !has_tilde(expr.without_parens()) => {
                Err(Code::InvalidValue.error("expected a formula, such as `y ~ x`").at(self.span).hint(advice))
            }
            (expr, _) => expr,
        }
    }

    /// Like [`Field::expr`], but quoted words such as `"before"` are text: for values that may be text.
    pub fn expr_or_text(&self) -> Result<Expr> {
        let expr = self.expr();
        // `"normal(0, 1)"` is a call, though it names no column; `"Model (1)"` is words.
        let is_typed_tight =
            |function: &str| self.text().is_ok_and(|text| text.value.contains(&format!("{function}(")));
        let is_call = |part: &Expr| matches!(&part.kind, ExprKind::Call(function, _) if is_typed_tight(function));
        let computes =
            |expr: &Expr| expr.as_name().is_none() && (!expr.names().is_empty() || expr.parts().any(is_call));
        if !self.is_quoted() || expr.as_ref().is_ok_and(computes) {
            return expr;
        }
        Ok(Expr { kind: ExprKind::Text(self.text()?.value.into()), span: self.span })
    }
}

fn expected(what: &str, found: &Spanned<String>, hint: &str) -> Diagnostic {
    let described = if found.value.is_empty() { "nothing".to_owned() } else { format!("`{}`", found.value) };
    let hint = if found.value.contains(" #") { "a comment needs a line of its own" } else { hint };
    Code::InvalidValue.error(format!("expected {what}, found {described}")).at(found.span).hint(hint)
}
