//! What stands above the text: the title, the authors and the abstract.

use super::tree::{Inline, Inlines, Node, Target};
use crate::words::Words;
use crate::words::book::{JEL, KEYWORDS};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrontMatter {
    pub title: Inlines,
    pub subtitle: Inlines,
    pub authors: Vec<Author>,
    pub date: Option<String>,
    /// The abstract.
    pub summary: Vec<Node>,
    /// A footnote to the title.
    pub thanks: Inlines,
    pub keywords: Vec<String>,
    pub jel: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Author {
    pub name: String,
    pub affiliations: Vec<String>,
    pub email: Option<String>,
    /// The iD alone, without an address.
    pub orcid: Option<String>,
    /// "Corresponding author.", and what else is said of this one.
    pub note: Inlines,
}

impl FrontMatter {
    pub fn names(&self) -> Vec<&str> {
        self.authors.iter().map(|author| author.name.as_str()).collect()
    }

    /// Whether a title block or a title slide has anything to show.
    pub fn has_title_block(&self) -> bool {
        !self.title.is_empty() || !self.subtitle.is_empty() || !self.authors.is_empty() || self.date.is_some()
    }

    /// The lines under the abstract, each as a label such as "Keywords:" and its text.
    pub fn subjects(&self, words: &Words) -> Vec<(String, String)> {
        let lines = [(KEYWORDS, &self.keywords), (JEL, &self.jel)].into_iter().filter(|(_, terms)| !terms.is_empty());
        let separator = |terms: &[String]| if terms.iter().any(|term| term.contains(',')) { "; " } else { ", " };
        lines.map(|(label, terms)| (words.get(label).to_owned(), terms.join(separator(terms)))).collect()
    }
}

impl Author {
    /// Links to the email address and the ORCID record.
    pub fn contacts(&self) -> Inlines {
        let link = |url, text| Inline::Link(Target::Url(url), vec![Inline::Text(text)]);
        let email = self.email.iter().map(|email| link(format!("mailto:{email}"), email.clone()));
        let orcid = self.orcid.iter().map(|id| link(format!("https://orcid.org/{id}"), format!("ORCID\u{a0}{id}")));
        email.chain(orcid).collect()
    }

    /// All but the name, as one paragraph.
    pub fn footnote(&self) -> Inlines {
        let mut text = Vec::new();
        if !self.affiliations.is_empty() {
            text.push(Inline::Text(self.affiliations.join("; ").trim_end_matches('.').to_owned()));
        }
        for contact in self.contacts() {
            text.extend((!text.is_empty()).then(|| Inline::Text(", ".into())));
            text.push(contact);
        }
        if !text.is_empty() {
            text.push(Inline::Text(if self.note.is_empty() { "." } else { ". " }.into()));
        }
        text.extend(self.note.iter().cloned());
        text
    }
}
