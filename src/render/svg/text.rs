//! Words, and the room that they take.

use std::sync::LazyLock;

use ttf_parser::{Face, name_id};

use crate::diagnostic::Span;
use crate::exhibit::{Rich, Run};
use crate::math::{self, Macros};
use crate::render::math::plain_text;

/// The size that text is given room for. The stylesheet enlarges all text to it on a phone.
pub const ROOM: f64 = 14.0;
pub const LINE: f64 = 14.5;

#[derive(Clone, Copy)]
pub enum Role {
    Tick,
    Title,
    /// Beside a point. It is never enlarged.
    Label,
}

impl Role {
    pub const fn size(self) -> f64 {
        match self {
            Role::Tick => 11.0,
            Role::Title => 12.0,
            Role::Label => 10.0,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

static FACE: LazyLock<Option<Face<'static>>> = LazyLock::new(|| {
    let is_regular = |name: ttf_parser::name::Name| {
        name.name_id == name_id::POST_SCRIPT_NAME && name.to_string().as_deref() == Some("LibertinusSerif-Regular")
    };
    typst_assets::fonts()
        .filter_map(|data| Face::parse(data, 0).ok())
        .find(|face| face.names().into_iter().any(is_regular))
});

/// At the size [`ROOM`]. A character that the font lacks counts as a square.
pub fn width(text: &str) -> f64 {
    let advance = |character| {
        let face = FACE.as_ref()?;
        Some(f64::from(face.glyph_hor_advance(face.glyph_index(character)?)?) / f64::from(face.units_per_em()))
    };
    ROOM * text.chars().map(|character| advance(character).unwrap_or(1.0)).sum::<f64>()
}

pub fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| width(line)).fold(0.0, f64::max)
}

/// At most `most` lines that fit in `room`, cut short with an ellipsis if need be.
pub fn wrap(text: &str, room: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        let is_full = lines.len() == most;
        match lines.last_mut() {
            Some(line) if is_full || width(line) + width(" ") + width(word) <= room => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| shorten(line, room)).collect()
}

pub fn shorten(text: &str, room: f64) -> String {
    if width(text) <= room + 0.01 {
        return text.into();
    }
    let mut used = width("…");
    let fits = |character: &char| {
        used += width(character.encode_utf8(&mut [0; 4]));
        used <= room
    };
    text.chars().take_while(fits).collect::<String>().trim_end().to_owned() + "…"
}

/// The words alone, with formulas as near as plain text can come.
pub fn plain(rich: &Rich) -> String {
    let words = |run: &Run| match run {
        Run::Text(text) | Run::Emphasis(text) | Run::Strong(text) | Run::Code(text) => text.clone(),
        Run::Math(tex) => formula(tex),
        Run::Markdown(source) => markdown(&source.value),
    };
    rich.0.iter().map(words).collect()
}

fn formula(tex: &str) -> String {
    let prepared = math::prepare(tex, Span::NOWHERE, false, &mut Macros::default());
    prepared.ok().and_then(|prepared| prepared.formula).map_or_else(|| tex.into(), |formula| plain_text(&formula))
}

fn markdown(source: &str) -> String {
    use pulldown_cmark::{Event, Options, Parser};
    // The ends keep a leading `1.` or `>` from starting a block, and spaces from being trimmed.
    let line = format!("\u{3000}{source}\u{3000}");
    let words = Parser::new_ext(&line, Options::ENABLE_MATH).map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => text.into_string(),
        Event::InlineMath(tex) | Event::DisplayMath(tex) => formula(&tex),
        Event::SoftBreak | Event::HardBreak => " ".into(),
        _ => String::new(),
    });
    words.collect::<String>().trim_matches('\u{3000}').into()
}
