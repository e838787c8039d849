//! The words in a book's blocks and inline values: the columns worth loading at once.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::document::Document;
use crate::expr::numbered_names;

pub(super) struct Mentions {
    words: FxHashSet<String>,
}

fn words(text: &str) -> Vec<String> {
    let folded = text.nfc().collect::<String>().to_lowercase();
    let words = folded.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words, and the names that a run such as `x1..x50` stands for.
fn names(text: &str) -> Vec<String> {
    let tokens = text.split(|character: char| !character.is_alphanumeric() && !"_.".contains(character));
    let runs = tokens.filter_map(|token| numbered_names(token).ok()?).flatten();
    runs.flat_map(|name| words(&name)).chain(words(text)).collect()
}

impl Mentions {
    pub fn of(documents: &[Arc<Document>]) -> Mentions {
        let bodies = documents.iter().flat_map(|document| &document.fences).map(|fence| &*fence.body);
        let inline = documents.iter().flat_map(|document| &document.inline_values).map(|value| value.value.as_str());
        Mentions { words: bodies.chain(inline).flat_map(names).collect() }
    }

    pub fn includes(&self, column: &str) -> bool {
        words(column).iter().all(|word| self.words.contains(word))
    }
}
