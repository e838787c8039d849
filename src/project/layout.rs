//! The settings of the printed page.

use std::ops::RangeInclusive;

use super::yaml::Yaml;
use crate::diagnostic::{Code, Diagnostic, Span, Spanned};

/// What the author set, with lengths in points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayoutSettings {
    pub font_size: Option<f64>,
    pub line_stretch: Option<f64>,
    pub margins: Margins,
    pub line_numbers: Option<bool>,
    pub floats: Option<Placement>,
    /// Where the margins are set.
    pub margins_span: Option<Span>,
    /// Where any of them is.
    pub span: Option<Span>,
}

/// In points. A side that is not set has the format's default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    pub top: Option<f64>,
    pub right: Option<f64>,
    pub bottom: Option<f64>,
    pub left: Option<f64>,
}

/// Where numbered tables and figures go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    Here,
    #[default]
    Float,
    End,
}

const PLACEMENTS: [(&str, Placement); 3] =
    [("here", Placement::Here), ("float", Placement::Float), ("end", Placement::End)];
const MARGIN_KEYS: [&str; 6] = ["geometry", "margin", "margin-top", "margin-right", "margin-bottom", "margin-left"];

/// The points in one of a unit.
pub fn points_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "px" => 0.75,
        "pt" | "bp" => 1.0,
        "in" => 72.0,
        "cm" => 72.0 / 2.54,
        "mm" => 7.2 / 2.54,
        "em" | "rem" => 12.0,
        _ => return None,
    })
}

/// `bare` is the unit of a number that has none.
fn length(typed: &str, bare: &str) -> Option<f64> {
    let (number, unit) = typed.trim().split_at(typed.trim().trim_end_matches(char::is_alphabetic).len());
    Some(number.trim().parse::<f64>().ok()? * points_in(if unit.is_empty() { bare } else { unit })?)
}

impl LayoutSettings {
    pub fn read<'y>(get: impl Fn(&str) -> &'y Yaml, diagnostics: &mut Vec<Diagnostic>) -> LayoutSettings {
        let first_span = |keys: &[&str]| keys.iter().find_map(|key| get(key).span());
        let margins_span = first_span(&MARGIN_KEYS);
        let mut reader = Reader { diagnostics, margins: Margins::default() };
        reader.geometry(get("geometry"));
        reader.margin(get("margin"));
        for key in &MARGIN_KEYS[2..] {
            reader.side(&key["margin-".len()..], get(key));
        }
        let font_size = |typed: &str| match typed.strip_suffix('%') {
            Some(percent) => Some(length(percent, "em")? / 100.0),
            None => length(typed, "pt"),
        };
        let stretch = |typed: &str| typed.trim().parse().ok();
        LayoutSettings {
            font_size: reader.number(get("fontsize"), font_size, 6.0..=24.0, "a size from `6pt` to `24pt`", "12pt"),
            line_stretch: reader.number(get("linestretch"), stretch, 0.8..=3.0, "a number from 0.8 to 3", "2"),
            line_numbers: get("line-numbers").flag(reader.diagnostics),
            floats: reader.placement(get("floats")),
            margins: reader.margins,
            margins_span,
            span: first_span(&["fontsize", "linestretch", "line-numbers", "floats"]).or(margins_span),
        }
    }

    /// With whatever it lacks taken from `other`.
    pub fn or(self, other: LayoutSettings) -> LayoutSettings {
        let (own, others) = (self.margins, other.margins);
        LayoutSettings {
            font_size: self.font_size.or(other.font_size),
            line_stretch: self.line_stretch.or(other.line_stretch),
            margins: Margins {
                top: own.top.or(others.top),
                right: own.right.or(others.right),
                bottom: own.bottom.or(others.bottom),
                left: own.left.or(others.left),
            },
            line_numbers: self.line_numbers.or(other.line_numbers),
            floats: self.floats.or(other.floats),
            margins_span: self.margins_span.or(other.margins_span),
            span: self.span.or(other.span),
        }
    }
}

impl Margins {
    /// The sides that a name of Typst's, or of LaTeX's `geometry`, stands for.
    fn named(&mut self, name: &str) -> Vec<&mut Option<f64>> {
        let Margins { top, right, bottom, left } = self;
        match name {
            "margin" => vec![top, right, bottom, left],
            "x" | "hmargin" => vec![left, right],
            "y" | "vmargin" => vec![top, bottom],
            "top" | "tmargin" => vec![top],
            "right" | "rmargin" => vec![right],
            "bottom" | "bmargin" => vec![bottom],
            "left" | "lmargin" => vec![left],
            _ => Vec::new(),
        }
    }
}

struct Reader<'a> {
    diagnostics: &'a mut Vec<Diagnostic>,
    margins: Margins,
}

impl Reader<'_> {
    fn number(
        &mut self,
        value: &Yaml,
        parse: impl Fn(&str) -> Option<f64>,
        range: RangeInclusive<f64>,
        expected: &str,
        example: &str,
    ) -> Option<f64> {
        let typed = value.scalar(self.diagnostics)?;
        let number = parse(&typed.value).filter(|number| range.contains(number));
        if number.is_none() {
            let error = Code::InvalidValue.error(format!("expected {expected}, but found `{}`", typed.value));
            self.diagnostics.push(error.at(typed.span).hint(format!("for example, `{example}`")));
        }
        number
    }

    fn placement(&mut self, value: &Yaml) -> Option<Placement> {
        let typed = value.scalar(self.diagnostics)?;
        let found = PLACEMENTS.iter().find(|(name, _)| *name == typed.value);
        if found.is_none() {
            let error = Code::InvalidValue.error(format!("`floats` cannot be `{}`", typed.value)).at(typed.span);
            self.diagnostics.push(error.hint("write `here`, `float` or `end`"));
        }
        found.map(|(_, placement)| *placement)
    }

    fn side(&mut self, name: &str, value: &Yaml) {
        if let Some(points) = self.number(value, |typed| length(typed, ""), 0.0..=1e4, "a length", "1in` or `25mm") {
            self.margins.named(name).into_iter().for_each(|side| *side = Some(points));
        }
    }

    fn margin(&mut self, value: &Yaml) {
        let Yaml::Map(sides) = value else { return self.side("margin", value) };
        // `x` and `y` come first, so that a side's own length holds.
        let (both, single): (Vec<_>, Vec<_>) = sides.iter().partition(|(name, _)| name.value.len() == 1);
        for (name, value) in both.into_iter().chain(single) {
            if self.margins.named(&name.value).is_empty() {
                let error = Code::UnknownKey.error(format!("a page has no side `{}`", name.value)).at(name.span);
                self.diagnostics.push(error.hint("write `top`, `right`, `bottom`, `left`, `x` or `y`"));
            }
            self.side(&name.value, value);
        }
    }

    fn geometry(&mut self, value: &Yaml) {
        for item in value.items() {
            let Some(options) = item.scalar(self.diagnostics) else { continue };
            // `heightrounded` only keeps TeX from complaining.
            for option in options.value.split(',').map(str::trim).filter(|o| !matches!(*o, "" | "heightrounded")) {
                match option.split_once('=') {
                    Some((name, length)) if !self.margins.named(name.trim()).is_empty() => {
                        self.side(name.trim(), &Yaml::Text(Spanned::new(length.into(), options.span)));
                    }
                    _ => self.diagnostics.push(
                        Code::Unsupported
                            .warning(format!("the geometry `{option}` has no effect in repgen"))
                            .at(options.span)
                            .hint(
                                "set `margin`, `top`, `right`, `bottom` or `left` here, and the paper with `papersize`",
                            ),
                    ),
                }
            }
        }
    }
}
