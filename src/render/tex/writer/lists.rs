//! Bulleted and numbered lists, and lists of definitions.

use super::nodes::DEEPEST;
use super::{Nesting, Writer};
use crate::book::tree::{Inlines, Node, Numbering};

/// The counters of numbered lists within one another. Bulleted ones may be as deep.
const LEVELS: [&str; 4] = ["enumi", "enumii", "enumiii", "enumiv"];

impl Writer<'_> {
    pub(super) fn list(&mut self, start: Option<u64>, numbering: Numbering, items: &[Vec<Node>]) {
        let Nesting { lists, bulleted, numbered, .. } = self.nesting;
        let counter = LEVELS.get(if start.is_some() { numbered } else { bulleted });
        let last = start.unwrap_or(0).saturating_add(items.len() as u64);
        let Some(counter) = counter.filter(|_| lists < DEEPEST && !items.is_empty() && last < 1 << 31) else {
            for (index, item) in items.iter().enumerate() {
                self.end_paragraph();
                self.push(
                    &start
                        .map_or("\\textbullet{} ".into(), |start| format!("{}. ", start.saturating_add(index as u64))),
                );
                self.nodes(item);
            }
            return;
        };
        let (name, nesting) = match start {
            Some(_) => ("enumerate", Nesting { numbered: numbered + 1, ..self.nesting }),
            None => ("itemize", Nesting { bulleted: bulleted + 1, ..self.nesting }),
        };
        let style = match numbering {
            Numbering::LowerAlpha if last <= 27 => "alph",
            Numbering::UpperAlpha if last <= 27 => "Alph",
            Numbering::LowerRoman => "roman",
            Numbering::UpperRoman => "Roman",
            _ => "arabic",
        };
        self.within(nesting, |writer| {
            writer.indented(name, "", |writer| {
                if start.is_some() && (style != "arabic" || numbered > 0) {
                    writer.line(&format!("\\renewcommand{{\\label{counter}}}{{\\{style}{{{counter}}}.}}"));
                }
                if let Some(start) = start.filter(|start| *start != 1) {
                    writer.line(&format!("\\setcounter{{{counter}}}{{{}}}", start as i64 - 1));
                }
                items.iter().for_each(|item| writer.item("", item));
            })
        });
    }

    pub(super) fn definitions(&mut self, entries: &[(Inlines, Vec<Node>)]) {
        let is_list = self.nesting.lists < DEEPEST;
        self.indented("description", "", |writer| {
            for (term, body) in entries {
                let term = writer.phrase(term);
                if is_list {
                    writer.item(&format!("[{{{term}}}]"), body);
                } else {
                    writer.line(&format!("\\par\\textbf{{{term}}}"));
                    writer.nodes(body);
                }
            }
        });
    }

    fn item(&mut self, term: &str, body: &[Node]) {
        self.line(&format!("\\item{term}"));
        self.tex.pop();
        self.push(" ");
        self.nodes(body);
    }
}
