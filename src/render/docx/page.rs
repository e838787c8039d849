//! The page's set-up. The front matter comes before `reference-doc`, and that before the defaults.

use super::markup::{Twips, put, twips};
use super::reference::Setting;
use crate::book::tree::Book;
use crate::render::xml::Escaped;

/// The settings that are kept, in the schema's order.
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
    settings: Vec<Setting>,
    /// The references to headers and footers.
    furniture: String,
    restarts_notes: bool,
}

impl Page {
    pub fn new(book: &Book, settings: Vec<Setting>, furniture: String) -> Page {
        let mut page = Page { settings, furniture, restarts_notes: !book.is_article };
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
        self.settings.iter().find(|setting| setting.name == name)?.length(key)
    }

    fn settle(&mut self, name: &str, key: &str, asked: Option<Twips>, default: Twips) {
        self.set(name, key, asked.or(self.length(name, key)).unwrap_or(default));
    }

    fn set(&mut self, name: &str, key: &str, value: impl ToString) {
        let at = self.settings.iter().position(|setting| setting.name == name).unwrap_or_else(|| {
            self.settings.push(Setting { name: name.into(), attributes: Vec::new(), content: String::new() });
            self.settings.len() - 1
        });
        self.settings[at].attributes.retain(|(own, _)| own != key);
        self.settings[at].attributes.push((key.into(), value.to_string()));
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
        put!(*out, "<w:sectPr>{}", self.furniture);
        if self.restarts_notes {
            out.push_str("<w:footnotePr><w:numRestart w:val=\"eachSect\"/></w:footnotePr>");
        }
        for name in ORDER.into_iter().filter(|name| is_first || *name != "titlePg") {
            let Some(setting) = self.settings.iter().find(|setting| setting.name == name) else { continue };
            put!(*out, "<w:{name}");
            for (key, value) in setting.attributes.iter().filter(|(key, _)| is_first || key != "start") {
                put!(*out, " w:{key}=\"{}\"", Escaped(value));
            }
            put!(*out, ">{}</w:{name}>", setting.content);
        }
        out.push_str("</w:sectPr>");
    }
}
