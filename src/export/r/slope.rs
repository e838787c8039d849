//! Average slopes and differences, as R code.

use super::calls::{required, untranslatable};
use super::expression::{DataFrame, Translator};
use super::script::Attempt;
use crate::diagnostic::Spanned;
use crate::expr::{Arguments, literal};
use crate::interpret::variation;
use crate::syntax::{Expr, ExprKind, r};

impl Translator<'_> {
    pub fn slope(&self, call: &Arguments) -> Attempt<String> {
        let ((model, object), x) = (self.model(required(call, "model")?)?, required(call, "x")?);
        let (ExprKind::Name(name) | ExprKind::Text(name)) = &x.kind else { return Err(untranslatable("slope")) };
        let level = call.optional("level").and_then(|level| self.column_of(level)).map(|it| it.cell(0).to_string());
        let varied = variation(&model, &Spanned::new(name.to_string(), x.span), level.as_deref());
        let varied = varied.ok().filter(|it| model.frame.get(&it.variable).is_some());
        let varied = varied.ok_or_else(|| untranslatable("slope"))?;
        let table = DataFrame::needed(&model.frame, self.site)?;
        table.usable(&varied.variable)?;
        let in_rows = Translator::new(self.site, Some(&table));

        // R's formula follows the variable by itself. Columns that were made from it must be made again.
        let written = model.regressors().iter().map(|regressor| &regressor.expr).chain(&model.spec.formula.offsets);
        let reads_it = |expr: &Expr| expr.names().contains(&varied.variable);
        let mut follow = Vec::new();
        for (written, resolved) in written.zip(&varied.right_side).filter(|(_, resolved)| reads_it(resolved)) {
            let in_r = &object.variables[&written.to_string()];
            match in_r.as_name() {
                Some(column) if *column == varied.variable => {}
                Some(column) if written.indicators().is_none() => {
                    follow.push(format!("{column} = {}", in_rows.code(resolved)?));
                }
                None if *resolved == model.frozen(written) => {}
                _ => return Err(untranslatable("slope")),
            }
        }
        let levels = self.each(&Vec::from_iter(varied.levels.iter().flatten().cloned().map(literal)))?;
        let function = if levels.is_empty() { "average_slope" } else { "average_difference" };
        let follow = (!follow.is_empty()).then(|| r::call("follow = alist", follow));
        let arguments = [object.name.clone(), object.regressors.clone(), r::text(&varied.variable)];
        Ok(r::call(function, arguments.into_iter().chain(levels).chain(follow)))
    }
}
