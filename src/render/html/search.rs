//! A chapter's words, section by section, as a script: a page opened from disk may load scripts but not data.

use serde::Serialize;

#[derive(Default, Serialize)]
struct Passage {
    id: String,
    heading: String,
    text: String,
}

#[derive(Default)]
pub struct Index {
    finished: Vec<Passage>,
    current: Passage,
    is_paused: bool,
}

impl Index {
    /// Later words belong to the element `id`.
    pub fn start(&mut self, id: &str, heading: String) {
        let next = Passage { id: id.into(), heading, text: String::new() };
        self.finished.push(std::mem::replace(&mut self.current, next));
    }

    /// While set, words are passed over.
    pub fn unsearched(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    pub fn push(&mut self, words: &str) {
        if !self.is_paused {
            self.current.text.push_str(words);
        }
    }

    pub fn separate(&mut self) {
        if !self.current.text.is_empty() && !self.current.text.ends_with(' ') {
            self.push(" ");
        }
    }

    pub fn script(mut self, url: &str, title: &str) -> String {
        self.finished.push(self.current);
        let chapter = serde_json::json!({ "url": url, "title": title, "passages": self.finished });
        // Markup from the text is then harmless even if the file is opened as a page.
        format!("repgenSearch.push({});\n", chapter.to_string().replace('<', "\\u003c"))
    }
}

pub fn path(stem: &str) -> String {
    format!("assets/search/{stem}.js")
}
