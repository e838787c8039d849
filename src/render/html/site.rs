//! What surrounds every chapter: the book's title, its contents and the way from page to page.

use minijinja::{Environment, Value, context};

use super::content::{ContentsEntry, PageContent, html, text};
use super::escape::{file_url, page_url};
use super::search;
use crate::words::Words;

pub const HOME: &str = "index";

/// Bytes enough for the title, the contents and the notes of most pages.
const AROUND_BODY: usize = 1 << 16;

/// A page is rendered again only when this or its content changes.
#[derive(PartialEq)]
pub struct Site {
    pub is_article: bool,
    pub lang: String,
    pub words: Words,
    /// The PDF's file.
    pub pdf: Option<String>,
    pub front: Value,
    pub entries: Vec<ContentsEntry>,
    pub templates: u64,
}

impl Site {
    /// The chapter that opens the site. Some file systems cannot tell `Index.html` from `index.html`.
    fn home(&self) -> Option<usize> {
        self.entries.iter().position(|entry| self.is_article || entry.stem.eq_ignore_ascii_case(HOME))
    }

    pub fn needs_title_page(&self) -> bool {
        !self.entries.is_empty() && self.home().is_none()
    }

    /// The variables that are the same on every page.
    pub fn variables(&self) -> Value {
        let home = self.home().map_or(HOME, |home| &self.entries[home].stem);
        let indexes: Vec<_> = self.entries.iter().map(|entry| file_url(&search::path(&entry.stem))).collect();
        context! {
            is_article => self.is_article,
            lang => text(&self.lang),
            words => Value::from_pairs(["chapter", "appendix", "references"].map(|noun| (noun, self.words.noun(noun)))),
            home => html(page_url(home)),
            pdf => self.pdf.as_deref().map(|pdf| html(file_url(pdf))),
            chapters => self.entries.iter().map(link).collect::<Vec<_>>(),
            search_indexes => html(indexes.join(" ")),
        }
    }

    /// The page of the chapter at `position`, or the title page. `site` is [`Site::variables`].
    pub fn page(
        &self,
        environment: &Environment,
        site: &Value,
        chapter: Option<(usize, &Value)>,
    ) -> Result<Vec<u8>, minijinja::Error> {
        let position = chapter.map(|(position, _)| position);
        let neighbour = |position: Option<usize>| self.entries.get(position?).map(link);
        let variables = context! {
            site => site.clone(),
            book => self.front.clone(),
            page => chapter.map(|(_, page)| page.clone()),
            is_home => position == self.home(),
            previous => neighbour(position.and_then(|position| position.checked_sub(1))),
            next => neighbour(Some(position.map_or(0, |position| position + 1))),
        };
        // Formulas make a body of megabytes, which a buffer that grew would copy again.
        let body = chapter.and_then(|(_, page)| Some(page.get_attr("body").ok()?.as_str()?.len()));
        let mut page = Vec::with_capacity(body.unwrap_or(0) + AROUND_BODY);
        environment.get_template("html/page.html")?.render_captured_to(variables, &mut page)?;
        Ok(page)
    }

    /// `site` is [`Site::variables`].
    pub fn deck(
        &self,
        environment: &Environment,
        site: &Value,
        deck: &PageContent,
    ) -> Result<String, minijinja::Error> {
        let pdf = self.pdf.as_ref().map(|_| html(file_url(&deck.chapter.stem) + ".pdf"));
        let variables =
            context! { site => site.clone(), book => self.front.clone(), page => deck.variables.clone(), pdf };
        environment.get_template("html/deck.html")?.render(variables)
    }
}

fn link(entry: &ContentsEntry) -> Value {
    context! {
        stem => text(&entry.stem),
        url => html(page_url(&entry.stem)),
        part => entry.part.clone().map(html),
        number => entry.number.clone().map(html),
        title => if entry.title.is_empty() { text(&entry.stem) } else { html(entry.title.clone()) },
    }
}
