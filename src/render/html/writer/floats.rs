//! Tables and figures with their captions and notes.

use super::state::Writer;
use crate::book::tree::{Float, FloatContent};
use crate::diagnostic::Span;
use crate::render::html::escape::attribute;
use crate::render::html::fragments::{FragmentKey, SameFigure};

impl<'a> Writer<'a> {
    pub(super) fn float(&mut self, float: &'a Float, span: Span) {
        let class = if matches!(float.content, FloatContent::Table(_)) { "float float-table" } else { "float" };
        self.markup(&format!("<figure class=\"{class}\"{}>\n", attribute("id", float.id.as_deref())));
        let id = float.name.as_ref().and(float.id.as_deref());
        self.passage(id, float.name.clone().unwrap_or_default(), |writer| writer.float_parts(float, span));
        self.end_block("figure");
    }

    fn float_parts(&mut self, float: &'a Float, span: Span) {
        if float.caption_first {
            self.caption(float);
        }
        self.float_content(float, span);
        if !float.caption_first {
            self.caption(float);
        }
        if !float.notes.is_empty() {
            self.text_block("p", " class=\"float-notes\"", &float.notes);
        }
    }

    fn float_content(&mut self, float: &'a Float, span: Span) {
        match &float.content {
            FloatContent::Table(table) => self.table(table, float.name.as_deref()),
            FloatContent::Figure(figure) => {
                self.markup("<div class=\"drawing\">");
                self.fragment(&FragmentKey::Figure(SameFigure(figure.clone())), span);
                self.end_block("div");
            }
            FloatContent::Image(image) => self.image(image),
            FloatContent::Nodes { columns: 0 | 1, body } => self.nodes(body),
            FloatContent::Nodes { columns, body } => {
                self.block("div", &format!(" class=\"float-grid\" style=\"--columns:{columns}\""), body);
            }
        }
    }

    fn caption(&mut self, float: &'a Float) {
        if float.name.is_none() && float.caption.is_empty() {
            return;
        }
        self.markup("<figcaption>");
        if let Some(name) = &float.name {
            let name = format!("{name}{}", float.stop());
            self.unsearched(|writer| writer.tag("float-name", &name));
        }
        self.inlines(&float.caption);
        self.end_block("figcaption");
    }
}
