//! hayagriva's output as inlines.

use hayagriva::citationberg::taxonomy::OtherTerm;
use hayagriva::citationberg::{Display, FontStyle, FontVariant, FontWeight, TextDecoration, VerticalAlign};
use hayagriva::{Elem, ElemChild, ElemMeta, Formatting};

use super::markup::{self, AS_TYPED, INNER_HYPHEN, Markup};
use super::names::OTHERS;
use super::style::Style as CitationStyle;
use super::typography::{Character, capitalise, punctuate};
use crate::book::tree::{Inline, Inlines, Style, Target};
use crate::diagnostic::{Span, Spanned};
use crate::math::{self, Macros};

pub fn inlines(children: &[ElemChild], style: &CitationStyle) -> Inlines {
    let mut reader = Reader { style, characters: Vec::new(), depths: Default::default(), addresses: Vec::new() };
    reader.children(children);
    capitalise(&mut reader.characters);
    let characters = punctuate(reader.characters, style);
    let runs =
        characters.chunk_by(|a, b| styles(*a).eq(styles(*b)) && a.is_prose() == b.is_prose() && a.link == b.link);
    runs.map(|run| inline(run, &reader.addresses)).collect()
}

fn styles(character: Character) -> impl Iterator<Item = Style> {
    markup::ALL.into_iter().filter(move |markup| character.has(*markup)).filter_map(|markup| match markup {
        Markup::Styled(style) => Some(style),
        _ => None,
    })
}

fn inline(run: &[Character], addresses: &[String]) -> Inline {
    let text: String = run.iter().map(|character| character.value).collect();
    let inline = if run[0].has(Markup::Math) {
        formula(&text)
    } else if run[0].has(Markup::Link) {
        Inline::Link(
            Target::Url(run[0].link.map_or(&text, |index| &addresses[index]).clone()),
            vec![Inline::Text(text)],
        )
    } else {
        Inline::Text(text)
    };
    styles(run[0]).fold(inline, |inner, style| Inline::Styled(style, vec![inner]))
}

/// Math in a title. What is not TeX that we know is shown as typed.
pub fn formula(tex: &str) -> Inline {
    match math::prepare(tex, Span::NOWHERE, false, &mut Macros::default()).ok().and_then(|prepared| prepared.formula) {
        Some(formula) => Inline::Math(Spanned::new(formula, Span::NOWHERE)),
        None => Inline::Text(format!("${tex}$")),
    }
}

struct Reader<'a> {
    style: &'a CitationStyle,
    characters: Vec<Character>,
    /// How many of each markup are open.
    depths: [i8; markup::ALL.len()],
    addresses: Vec<String>,
}

impl Reader<'_> {
    fn children(&mut self, children: &[ElemChild]) {
        for (index, child) in children.iter().enumerate() {
            match child {
                // "Ames and others" is "Ames et al.".
                ElemChild::Text(separator)
                    if let Some(before) = children.get(index + 1).and_then(names_before_others) =>
                {
                    let text = format!("{} {}", if before > 1 { "," } else { "" }, self.style.term(OtherTerm::EtAl));
                    self.text(&text, separator.formatting, None);
                }
                ElemChild::Text(text) => self.text(&text.text, text.formatting, None),
                ElemChild::Elem(_) if index > 0 && names_before_others(child).is_some() => {}
                ElemChild::Elem(element) => self.element(element),
                ElemChild::Link { text, url } => {
                    self.addresses.push(url.clone());
                    self.text(&Markup::Link.around(&text.text), text.formatting, Some(self.addresses.len() - 1));
                }
                ElemChild::Markup(_) | ElemChild::Transparent { .. } => {}
            }
        }
    }

    fn element(&mut self, element: &Elem) {
        let is_apart = matches!(element.display, Some(Display::Block | Display::Indent | Display::RightInline));
        if is_apart && !self.characters.is_empty() {
            self.text(" ", Formatting::default(), None);
        }
        let outer = self.depths;
        self.children(&element.children.0);
        // A short title may end inside its italics.
        if element.meta == Some(ElemMeta::Text) {
            self.depths = outer;
        }
    }

    fn text(&mut self, text: &str, formatting: Formatting, link: Option<usize>) {
        for value in text.chars().filter(|c| *c != AS_TYPED) {
            if let Some((markup, step)) = Markup::of(value) {
                self.depths[markup.index()] = self.depths[markup.index()].saturating_add(step);
                continue;
            }
            let markup = markup::ALL.map(|markup| match (markup, self.depths[markup.index()] > 0) {
                // Italics inside italics are upright.
                (Markup::Styled(style), is_open) => is_open != has_style(formatting, style),
                (_, is_open) => is_open,
            });
            self.characters.push(Character { value: if value == INNER_HYPHEN { '-' } else { value }, markup, link });
        }
    }
}

fn has_style(formatting: Formatting, style: Style) -> bool {
    match style {
        Style::Emphasis => formatting.font_style == FontStyle::Italic,
        Style::Strong => formatting.font_weight == FontWeight::Bold,
        Style::SmallCaps => formatting.font_variant == FontVariant::SmallCaps,
        Style::Underline => formatting.text_decoration == TextDecoration::Underline,
        Style::Superscript => formatting.vertical_align == VerticalAlign::Sup,
        Style::Subscript => formatting.vertical_align == VerticalAlign::Sub,
        Style::Strike => false,
    }
}

/// If `child` is the name `others`, its index in its list.
fn names_before_others(child: &ElemChild) -> Option<usize> {
    let ElemChild::Elem(Elem { meta: Some(ElemMeta::Name(_, index)), children, .. }) = child else { return None };
    matches!(&children.0[..], [ElemChild::Text(name)] if name.text == OTHERS).then_some(*index)
}
