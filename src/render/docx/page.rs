//! The page's set-up. The front matter comes before `reference-doc`, and that before the defaults.

use super::markup::{Twips, put, twips};
use super::reference::SectionProperty;
use crate::book::tree::Book;
use crate::render::xml::Escaped;

/// The properties that are kept, in the schema's order.
const ORDER: [&str; 11] = [
    "pgSz",
    "pgMar",
    "pgBorders",
    "lnNumType",
    "pgNumType",
    "cols",
    "vAlign",
    "titlePg",
    "textDirection",
    "bidi",
    "docGrid",
];
const INCH: Twips = 1440;

#[derive(Clone)]
pub struct Page {
    properties: Vec<SectionProperty>,
    /// The references to them.
    headers_and_footers: String,
    restarts_notes: bool,
}

impl Page {
    pub fn new(book: &Book, properties: Vec<SectionProperty>, headers_and_footers: String) -> Page {
        let mut page = Page { properties, headers_and_footers, restarts_notes: !book.is_article };
        for (key, points) in [("w", book.layout.page_size.0), ("h", book.layout.page_size.1)] {
            page.settle("pgSz", key, book.paper.is_some().then(|| twips(points)), twips(points));
        }
        if book.paper.is_some() {
            page.set("pgSz", "orient", "portrait");
        }
        for (key, points) in book.layout.sides() {
            page.settle("pgMar", key, points.map(twips), INCH);
        }
        for (key, default) in [("header", INCH / 2), ("footer", INCH / 2), ("gutter", 0)] {
            page.settle("pgMar", key, None, default);
        }
        if book.layout.line_numbers {
            page.settle("lnNumType", "countBy", None, 1);
            page.set("lnNumType", "restart", "continuous");
        }
        page
    }

    fn length(&self, name: &str, key: &str) -> Option<Twips> {
        self.properties.iter().find(|property| property.name == name)?.length(key)
    }

    fn settle(&mut self, name: &str, key: &str, asked: Option<Twips>, default: Twips) {
        self.set(name, key, asked.or(self.length(name, key)).unwrap_or(default));
    }

    fn set(&mut self, name: &str, key: &str, value: impl ToString) {
        let at = self.properties.iter().position(|property| property.name == name).unwrap_or_else(|| {
            self.properties.push(SectionProperty { name: name.into(), attributes: Vec::new(), content: String::new() });
            self.properties.len() - 1
        });
        self.properties[at].attributes.retain(|(own, _)| own != key);
        self.properties[at].attributes.push((key.into(), value.to_string()));
    }

    /// With its long side across.
    pub fn landscape(&self) -> Page {
        let (mut page, [width, height]) = (self.clone(), ["w", "h"].map(|key| self.length("pgSz", key).unwrap_or(0)));
        page.set("pgSz", "w", width.max(height));
        page.set("pgSz", "h", width.min(height));
        page.set("pgSz", "orient", "landscape");
        page
    }

    /// The width and the height of a column of text.
    pub fn room(&self) -> [Twips; 2] {
        let within = |side, margins: &[&str]| {
            let margins = margins.iter().filter_map(|key| self.length("pgMar", key)).map(Twips::abs);
            self.length("pgSz", side).unwrap_or(0) - margins.sum::<Twips>()
        };
        let columns = self.length("cols", "num").unwrap_or(1).max(1);
        let gaps = (columns - 1) * self.length("cols", "space").unwrap_or(INCH / 2);
        [(within("w", &["left", "right", "gutter"]) - gaps) / columns, within("h", &["top", "bottom"])]
            .map(|length| length.max(INCH))
    }

    /// Only the first section starts the pages' numbers and has a title page.
    pub fn section(&self, is_first: bool, out: &mut String) {
        put!(*out, "<w:sectPr>{}", self.headers_and_footers);
        if self.restarts_notes {
            out.push_str("<w:footnotePr><w:numRestart w:val=\"eachSect\"/></w:footnotePr>");
        }
        for name in ORDER.into_iter().filter(|name| is_first || *name != "titlePg") {
            let Some(property) = self.properties.iter().find(|property| property.name == name) else { continue };
            put!(*out, "<w:{name}");
            for (key, value) in property.attributes.iter().filter(|(key, _)| is_first || key != "start") {
                put!(*out, " w:{key}=\"{}\"", Escaped(value));
            }
            put!(*out, ">{}</w:{name}>", property.content);
        }
        out.push_str("</w:sectPr>");
    }
}
