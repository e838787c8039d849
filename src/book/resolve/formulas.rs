//! Math: macros, inline values and references inside it, and the numbers of equations.

use super::resolver::Resolver;
use crate::book::tree::{Equation, EquationRow, Inline};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{self, Block, BlockKind};
use crate::document::{Substitution, labels, substitutions_in};
use crate::math::{self, RowMarks};

impl Resolver<'_, '_> {
    pub(super) fn math(&mut self, math: &ast::Math) -> Option<Inline> {
        let span = math.tex.span;
        let quoted = self.with_quoted_values(&math.tex);
        let filled = self.fill(quoted.as_ref().unwrap_or(&math.tex)).or(quoted.map(|tex| tex.value));
        let tex = filled.as_deref().unwrap_or(&math.tex.value);
        let prepared = self.environment.formulas.borrow_mut().prepare(tex, span, math.display, &mut self.macros);
        let Ok(prepared) = prepared.map_err(|error| self.report(error.at(span))) else {
            self.keep_labels(math);
            return None;
        };
        let formula = Spanned::new(prepared.formula?, span);
        Some(match math.display {
            true => {
                Inline::Equation(Box::new(Equation { formula, rows: self.rows(prepared.rows, math.id.as_ref(), span) }))
            }
            false => Inline::Math(formula),
        })
    }

    /// TeX that repgen wrote, which the author's macros must not change.
    pub(super) fn generated_math(
        &mut self,
        tex: &str,
        display: bool,
        id: Option<Spanned<String>>,
        span: Span,
    ) -> Option<Inline> {
        let own = std::mem::take(&mut self.macros);
        let inline = self.math(&ast::Math { tex: Spanned::new(tex.into(), span), display, id });
        self.macros = own;
        inline
    }

    /// The formula with its inline values and references in place, if it has any.
    fn fill(&mut self, tex: &Spanned<String>) -> Option<String> {
        let substitutions = substitutions_in(tex);
        if substitutions.is_empty() {
            return None;
        }
        let (mut filled, mut done) = (String::new(), 0);
        for (range, substitution) in substitutions {
            filled += &tex.value[done..range.start];
            filled += &match substitution {
                Substitution::Value(expression) => {
                    math::inline_value(self.value(&expression).as_deref().unwrap_or("0"))
                }
                Substitution::Code(code, _) => format!("\\texttt{{{}}}", math::literal(&code.value)),
                Substitution::Label(id) => format!("\\label{{{id}}}"),
                Substitution::Reference(id, form) => math::literal(&self.reference_text(&id, form).0),
            };
            done = range.end;
        }
        Some(filled + &tex.value[done..])
    }

    /// Defines the labels of a formula that has an error, so that references to it add no further errors.
    fn keep_labels(&mut self, math: &ast::Math) {
        let inner = math.tex.value.split("\\label{").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for id in inner.map(|id| Spanned::new(id.into(), math.tex.span)).chain(math.id.clone()) {
            self.enumerate(labels::EQUATION, Some(&id), id.span);
        }
    }

    /// `{#eq-x}` numbers the display as a whole: it goes to the last row, and only labelled rows keep their own.
    fn rows(&mut self, marks: Vec<RowMarks>, whole: Option<&Spanned<String>>, span: Span) -> Vec<EquationRow> {
        if let Some(id) = whole.filter(|id| labels::kind_of(&id.value) != Some(labels::EQUATION)) {
            let warning = Code::EquationId.warning(format!("`@{}` will not refer to this equation", id.value));
            self.report(warning.at(id.span).hint("an equation's id starts with `eq-`"));
        }
        let numbered_row =
            marks.iter().rposition(|row| row.tag.is_some()).or(marks.iter().rposition(|row| row.numbered));
        let numbered_row = numbered_row.unwrap_or(marks.len().saturating_sub(1));
        let rows = marks.into_iter().enumerate().map(|(index, row)| {
            let own = row.label.clone().map(|label| Spanned::new(label, span));
            let mut ids: Vec<Spanned<String>> =
                whole.filter(|_| index == numbered_row).cloned().into_iter().chain(own).collect();
            ids.dedup_by(|first, second| first.value == second.value);
            self.row(&row, &ids, row.numbered && whole.is_none(), span)
        });
        rows.collect()
    }

    fn row(&mut self, marks: &RowMarks, ids: &[Spanned<String>], is_numbered: bool, span: Span) -> EquationRow {
        let id = ids.first().map(|id| id.value.as_str());
        let number = marks
            .tag
            .clone()
            .or_else(|| (is_numbered || id.is_some()).then(|| self.next_number(labels::EQUATION, id, span)));
        let Some(number) = number else { return EquationRow::default() };
        for name in ids {
            self.define(name, self.anchor_here(id, self.label(labels::EQUATION, &number)));
        }
        EquationRow {
            id: id.map(String::from),
            number: Some(if marks.is_tag_bare { number } else { format!("({number})") }),
        }
    }

    pub(super) fn define_macro(&mut self, definition: &Spanned<String>) {
        let outcome = self.macros.define(&definition.value, definition.span);
        self.diagnostics.extend(outcome.err().map(|error| error.at(definition.span)));
    }

    /// Reads the definitions in blocks that are not shown.
    pub(super) fn take_macros(&mut self, blocks: &[Block]) {
        for block in blocks {
            match &block.kind {
                BlockKind::Paragraph(text) | BlockKind::Plain(text) => self.take_inline_macros(text),
                BlockKind::Div(_, body) => self.take_macros(body),
                _ => {}
            }
        }
    }

    pub(super) fn take_inline_macros(&mut self, inlines: &[ast::Inline]) {
        let defines = |tex: &str| ["\\new", "command", "def", "let", "\\Declare"].iter().any(|sign| tex.contains(sign));
        for inline in inlines {
            match inline {
                ast::Inline::Macro(definition) => self.define_macro(definition),
                ast::Inline::Math(math) if defines(&math.tex.value) => {
                    let outcome = math::prepare(&math.tex.value, math.tex.span, math.display, &mut self.macros);
                    self.diagnostics.extend(outcome.err().map(|error| error.at(math.tex.span)));
                }
                ast::Inline::Span(_, inner) => self.take_inline_macros(inner),
                _ => {}
            }
        }
    }
}
