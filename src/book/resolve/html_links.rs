//! The addresses in raw HTML. They pass to the page as typed, so each must be a part of the output already.

use super::resolver::Resolver;
use crate::book::index::Lookup;
use crate::diagnostic::{Code, Span};
use crate::document::Attributes;

/// What repgen writes beside the pages of the chapters.
const WRITTEN: [&str; 3] = ["index.html", "references.html", "provenance.html"];
const FOLDERS: [&str; 4] = ["files/", "figures/", "tables/", "assets/"];

impl Resolver<'_, '_> {
    pub(super) fn check_html_links(&mut self, html: &str, span: Span) {
        let markup = if html.starts_with("<script") { html.split_inclusive('>').next().unwrap_or(html) } else { html };
        for tag in markup.split('<').skip(1) {
            let Some((attributes, _)) = Attributes::parse_html(tag) else { continue };
            if let Some(address) = attributes.get("href").or(attributes.get("src")) {
                self.check_address(address, span);
            }
        }
    }

    fn check_address(&mut self, address: &str, span: Span) {
        let (path, id) = address.split_once('#').unwrap_or((address, ""));
        let path = super::files::decoded(path.split('?').next().unwrap_or(path));
        let (path, settings) = (path.trim_start_matches("./"), &self.plan.settings);
        let chapter = path.strip_suffix(".html").and_then(|stem| settings.page_of(stem));
        if let Some(stem) = chapter.or(path.is_empty().then_some(&self.plan.stem)) {
            // The page has ids of its own, for its top, its footnotes and the works that it cites.
            if !matches!(id, "" | "top") && !id.contains(':') && !id.starts_with("ref-") {
                self.find(Lookup::HtmlAnchor { stem: stem.into(), id: super::files::decoded(id) }, span);
            }
            return;
        }
        // What lies outside the output's folder cannot be known.
        let is_elsewhere = path.contains(':') || path.starts_with('/') || path.starts_with("../");
        let is_written = WRITTEN.contains(&path)
            || settings.formats.writes(&settings.name, path)
            || FOLDERS.iter().any(|folder| path.starts_with(folder));
        if !is_elsewhere && !is_written {
            let warning = Code::DeadLink.warning(format!("`{path}` is not in the output, so this HTML leads nowhere"));
            self.report(warning.at(span).hint("a Markdown link, `[text](path)`, finds a chapter or copies a file"));
        }
    }
}
