//! Words a research design's paragraph.

use minijinja::context;
use minijinja::value::Serde;

use super::prose::Prose;
use super::speech::{note, numbered, say};
use crate::diagnostic::Result;
use crate::interpret::compute::as_difference;
use crate::interpret::statement::Statement;
use crate::interpret::variables::ModelVariables;
use crate::syntax::Expr;

impl Prose<'_> {
    /// The difference, and then notes on it. `title` is the model's, where several are compared.
    pub fn design(&self, variables: &ModelVariables, title: Option<&str>) -> Result<Vec<Statement>> {
        let (model, viewer) = (&variables.model, self.viewer(variables));
        let paragraph = (model.findings_of().map(|findings| viewer.did(findings)))
            .or_else(|| model.findings_of().map(|findings| viewer.discontinuity(findings)))
            .or_else(|| model.findings_of().map(|findings| viewer.matching(findings)))
            .or_else(|| model.findings_of().map(|findings| viewer.synthetic(findings)));
        let number = model.estimate(0).and_then(|it| as_difference(&it, variables.outcome.measure));
        let Some((paragraph, number)) = paragraph.zip(number) else { return Ok(Vec::new()) };
        let controls = Vec::from_iter(model.spec.formula.terms.iter().map(|term| viewer.term(term)));
        let view = context! {
            title => title.map(str::to_owned),
            controls => Serde(controls),
            difference => Serde(viewer.difference_of(&number)),
            has_interval => number.interval.is_some(),
            ..paragraph.view
        };
        self.with_macros_of(paragraph.template, &viewer.model_stating(&[]), |state| {
            let variable = paragraph.variable.as_ref().and_then(Expr::as_name).cloned();
            let first = numbered(paragraph.kind, &number, &say(state, paragraph.macros[0], &view)?);
            let mut statements = vec![Statement { variable, ..first }];
            for name in &paragraph.macros[1..] {
                statements.push(note(&say(state, name, &view)?));
            }
            statements.retain(|statement| !statement.text.is_empty());
            Ok(statements)
        })
    }
}
