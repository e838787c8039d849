//! Figures and images, and the captions and notes around them and around tables.

use bytes::Bytes;

use super::floating::may_break;
use super::markup::{Writer, optional};
use crate::book::tree::{Float, FloatContent, Image, Inline, Inlines, Length, Style};
use crate::diagnostic::Span;
use crate::render::math::typst::string;
use crate::render::pdf::files::File;
use crate::render::pdf::spec::PDF;
use crate::render::plain;
use crate::render::svg;

impl Writer<'_> {
    pub(super) fn float(&mut self, float: &Float) {
        let (anchor, name) = (self.anchor(float.id.as_deref()), optional(float.name.as_deref()));
        let kind = if float.caption_first { "table" } else { "image" };
        let pages =
            if let FloatContent::Figure(figure) = &float.content { svg::draw_pages(figure) } else { Vec::new() };
        let (is_first, may_break) = (float.caption_first, pages.len() > 1 || may_break(float));
        let floating = self.floating(float, pages.len());
        self.push(floating.as_deref().unwrap_or_default());
        let notes = &self.labelled_notes(float);
        self.push(&format!("#exhibit(kind: {kind}, anchor: {anchor}, name: {name}, "));
        self.push(&format!("caption-first: {is_first}, breakable: {may_break}, "));
        self.argument("caption", &float.caption);
        if !matches!(float.content, FloatContent::Table(_)) {
            self.argument("notes", notes);
        }
        self.push(")[");
        match &float.content {
            FloatContent::Table(table) => self.table(table, notes),
            FloatContent::Image(image) => self.image("picture", image),
            FloatContent::Figure(figure) => {
                let units = if self.is_on_slide {
                    format!(", units: {:.0}", svg::printed_units(figure))
                } else {
                    String::new()
                };
                for page in pages {
                    let path = self.store(page.into(), self.span);
                    self.push(&format!("#picture(image({path}, alt: {}, width: 100%){units})", string(&figure.alt)));
                }
            }
            FloatContent::Nodes { columns: columns @ 2.., body } => {
                self.side_by_side(&vec![1; body.len().clamp(1, *columns)], body)
            }
            FloatContent::Nodes { body, .. } => {
                self.push("#set align(start)\n");
                self.nodes(body);
            }
        }
        self.push(if floating.is_some() { "]]" } else { "]" });
    }

    /// A journal starts them with "Notes:", unless they have such a word of their own.
    fn labelled_notes(&self, float: &Float) -> Inlines {
        let text = plain::text(PDF, &float.notes);
        let has_label = text.split_whitespace().take(2).any(|word| word.ends_with(':')) || text.starts_with("Note");
        let label = self.notes_label.filter(|_| float.name.is_some() && !text.is_empty() && !has_label);
        let label = label
            .map(|label| [Inline::Styled(Style::Emphasis, vec![Inline::Text(label.into())]), Inline::Text(" ".into())]);
        label.into_iter().flatten().chain(float.notes.iter().cloned()).collect()
    }

    /// `function` is `box`, or `picture` for one that stands alone.
    pub(super) fn image(&mut self, function: &str, image: &Image) {
        let path = self.store(image.asset.bytes.clone(), image.span);
        let mut call = format!("#{function}(image({path}, fit: \"contain\"");
        if !image.alt.is_empty() {
            call += &format!(", alt: {}", string(&image.alt));
        }
        for (name, length) in [("width", image.width), ("height", image.height)] {
            match length {
                Some(Length::Percent(percent)) if percent > 0.0 => call += &format!(", {name}: {percent:.2}%"),
                Some(Length::Points(points)) if points > 0.0 => call += &format!(", {name}: {points:.2}pt"),
                _ => {}
            }
        }
        self.marked(image.span, false, |writer| writer.push(&(call + "))")));
    }

    /// The name has no extension, so that Typst goes by what the file holds.
    fn store(&mut self, bytes: Bytes, span: Span) -> String {
        let name = format!("image-{}-{}", self.file, self.written.images.len());
        let path = string(&format!("/{name}"));
        self.written.images.insert(name, File::Image { bytes, span });
        path
    }
}
