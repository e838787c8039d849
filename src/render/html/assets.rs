//! The stylesheets, scripts and fonts that all pages share.

use serde_json::json;

use crate::project::Templates;
use crate::render::OutputFile;
use crate::render::fonts::embedded_font;
use crate::words::{Words, site};

/// Each file below `assets/`, and the files below `templates/html/` that are joined to make it.
const BUNDLES: [(&str, &[&str]); 5] = [
    (
        "site.css",
        &["theme.css", "layout.css", "text.css", "table.css", "listing.css", "math.css", "figure.css", "print.css"],
    ),
    ("custom.css", &["custom.css"]),
    ("site.js", &["page.js", "preview.js", "matching.js", "search.js", "found.js"]),
    ("icon.svg", &["icon.svg"]),
    ("fonts/LibertinusSerif-LICENSE.txt", &["font-license.txt"]),
];

/// Only for a site with slides.
const DECK_BUNDLES: [(&str, &[&str]); 2] =
    [("deck.css", &["deck.css"]), ("deck.js", &["deck-fit.js", "deck-steps.js", "deck.js"])];

/// The faces that `theme.css` names.
const FACES: [&str; 4] =
    ["LibertinusSerif-Regular", "LibertinusSerif-Italic", "LibertinusSerif-Semibold", "LibertinusSerif-SemiboldItalic"];

pub fn bundles(templates: &Templates, has_decks: bool) -> impl Iterator<Item = OutputFile> {
    BUNDLES.iter().chain(DECK_BUNDLES.iter().filter(move |_| has_decks)).map(|(name, parts)| {
        let parts: Vec<_> = parts.iter().filter_map(|part| templates.text(&format!("html/{part}"))).collect();
        OutputFile::new(format!("assets/{name}"), with_words(name, parts.join("\n"), templates.words()))
    })
}

/// Gives a bundle its words from the catalogue, since its parts are not templates.
fn with_words(bundle: &str, text: String, words: &Words) -> String {
    match bundle {
        "site.js" => format!("const repgenWords = {};\n{text}", json!(words.by_area()["site"])),
        "site.css" => format!("{text}\n:root {{ --end-of-proof: {}; }}\n", json!(words.get(site::END_OF_PROOF))),
        _ => text,
    }
}

pub fn text_fonts() -> impl Iterator<Item = OutputFile> {
    FACES.iter().filter_map(|name| Some(OutputFile::new(format!("assets/fonts/{name}.otf"), embedded_font(name)?)))
}
