//! The fonts that come with Typst, and what to say of a character that none has.

use ttf_parser::{Face, name_id};

use crate::diagnostic::{Code, Diagnostic};

/// The only call for them, since each other one would put another copy in the binary.
#[inline(never)]
pub fn embedded_fonts() -> std::vec::IntoIter<&'static [u8]> {
    Vec::from_iter(typst_assets::fonts()).into_iter()
}

/// By its PostScript name.
pub fn embedded_font(name: &str) -> Option<&'static [u8]> {
    let is_it = |own: ttf_parser::name::Name| {
        own.name_id == name_id::POST_SCRIPT_NAME && own.to_string().as_deref() == Some(name)
    };
    embedded_fonts().find(|data| Face::parse(data, 0).is_ok_and(|face| face.names().into_iter().any(is_it)))
}

/// `output` is "the PDF" or the like.
pub fn missing_glyphs(output: &str, characters: &[char]) -> Diagnostic {
    const MOST_NAMED: usize = 6;
    let named: Vec<String> =
        characters.iter().take(MOST_NAMED).map(|c| format!("`{c}` (U+{:04X})", *c as u32)).collect();
    let more = if characters.len() > MOST_NAMED { " and others" } else { "" };
    Code::MissingGlyph
        .warning(format!("no font of {output} has a glyph for {}{more}", named.join(", ")))
        .hint("put a font that has it in the project, and list it in repgen.toml: `fonts = [\"fonts/NotoSans.ttf\"]`")
}
