//! WordprocessingML's own syntax. Word refuses properties that are not in the order of ECMA-376's schema.

use crate::math::hex;
use crate::math::tree::Rgb;
use crate::render::xml::Escaped;

/// Twentieths of a point.
pub type Twips = i32;

pub fn twips(points: f64) -> Twips {
    (20.0 * points).round() as Twips
}

pub const MAIN: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
pub const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// Appends formatted markup to a `String`.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
pub(super) use put;

/// A whole part. It declares the prefixes that pandoc does, since raw blocks count on them.
pub fn part(root: &str, content: &str) -> String {
    const OPEN_XML: &str = "http://schemas.openxmlformats.org";
    const OFFICE: &str = "urn:schemas-microsoft-com";
    format!(
        "{DECLARATION}<w:{root} xmlns:w=\"{MAIN}\" xmlns:r=\"{RELATIONSHIPS}\" \
         xmlns:m=\"{OPEN_XML}/officeDocument/2006/math\" xmlns:a=\"{OPEN_XML}/drawingml/2006/main\" \
         xmlns:pic=\"{OPEN_XML}/drawingml/2006/picture\" xmlns:wp=\"{OPEN_XML}/drawingml/2006/wordprocessingDrawing\" \
         xmlns:o=\"{OFFICE}:office:office\" xmlns:v=\"{OFFICE}:vml\" xmlns:w10=\"{OFFICE}:office:word\">\
         {content}</w:{root}>"
    )
}

fn switches(out: &mut String, switches: &[(bool, &str)]) {
    out.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, markup)| *markup));
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub style: String,
    pub keeps_with_next: bool,
    /// A list's id, and the level in it. The id 0 turns off the style's own numbers.
    pub numbering: Option<(usize, usize)>,
    pub decimal_tab: Option<Twips>,
    pub space_before: Option<Twips>,
    /// On the left and on the right.
    pub indent: Option<[Twips; 2]>,
    pub align: Option<&'static str>,
    /// Of its mark, which sets the height of an empty one.
    pub half_points: Option<u32>,
}

impl Paragraph {
    pub fn new(style: &str) -> Paragraph {
        Paragraph { style: style.into(), ..Paragraph::default() }
    }

    pub fn kept(self, keeps_with_next: bool) -> Paragraph {
        Paragraph { keeps_with_next, ..self }
    }

    pub fn open(&self, out: &mut String) {
        put!(*out, "<w:p><w:pPr><w:pStyle w:val=\"{}\"/>", self.style);
        switches(out, &[(self.keeps_with_next, "<w:keepNext/>")]);
        if let Some((list, level)) = self.numbering {
            put!(*out, "<w:numPr><w:ilvl w:val=\"{level}\"/><w:numId w:val=\"{list}\"/></w:numPr>");
        }
        if let Some(position) = self.decimal_tab {
            put!(*out, "<w:tabs><w:tab w:val=\"decimal\" w:pos=\"{position}\"/></w:tabs>");
        }
        if let Some(space) = self.space_before {
            put!(*out, "<w:spacing w:before=\"{space}\"/>");
        }
        if let Some([left, right]) = self.indent {
            put!(*out, "<w:ind w:left=\"{left}\" w:right=\"{right}\"/>");
        }
        if let Some(align) = self.align {
            put!(*out, "<w:jc w:val=\"{align}\"/>");
        }
        Run { half_points: self.half_points, ..Run::default() }.properties(out);
        out.push_str("</w:pPr>");
    }
}

/// How a run of text looks.
#[derive(Clone, Default, PartialEq)]
pub struct Run {
    pub style: Option<String>,
    pub font: Option<&'static str>,
    pub is_bold: bool,
    pub is_italic: bool,
    /// Whatever its paragraph's style says.
    pub is_upright: bool,
    pub is_small_caps: bool,
    pub is_struck: bool,
    pub color: Option<Rgb>,
    pub half_points: Option<u32>,
    pub is_marked: bool,
    pub is_underlined: bool,
    /// `superscript` or `subscript`.
    pub baseline: Option<&'static str>,
}

impl Run {
    pub fn in_style(&self, style: &str) -> Run {
        Run { style: Some(style.into()), ..self.clone() }
    }

    pub fn properties(&self, out: &mut String) {
        if *self == Run::default() {
            return;
        }
        out.push_str("<w:rPr>");
        if let Some(style) = &self.style {
            put!(*out, "<w:rStyle w:val=\"{style}\"/>");
        }
        if let Some(font) = self.font {
            put!(*out, "<w:rFonts w:ascii=\"{font}\" w:hAnsi=\"{font}\"/>");
        }
        switches(out, &[(self.is_bold, "<w:b/><w:bCs/>"), (self.is_italic, "<w:i/><w:iCs/>")]);
        switches(out, &[(self.is_upright && !self.is_italic, "<w:i w:val=\"0\"/><w:iCs w:val=\"0\"/>")]);
        switches(out, &[(self.is_small_caps, "<w:smallCaps/>"), (self.is_struck, "<w:strike/>")]);
        if let Some(color) = self.color {
            put!(*out, "<w:color w:val=\"{}\"/>", hex(color));
        }
        if let Some(size) = self.half_points {
            put!(*out, "<w:sz w:val=\"{size}\"/><w:szCs w:val=\"{size}\"/>");
        }
        switches(out, &[(self.is_marked, "<w:highlight w:val=\"yellow\"/>")]);
        switches(out, &[(self.is_underlined, "<w:u w:val=\"single\"/>")]);
        if let Some(baseline) = self.baseline {
            put!(*out, "<w:vertAlign w:val=\"{baseline}\"/>");
        }
        out.push_str("</w:rPr>");
    }

    pub fn around(&self, content: impl std::fmt::Display, out: &mut String) {
        out.push_str("<w:r>");
        self.properties(out);
        put!(*out, "{content}</w:r>");
    }

    pub fn text(&self, text: &str, out: &mut String) {
        if !text.is_empty() {
            self.around(format_args!("<w:t xml:space=\"preserve\">{}</w:t>", Escaped(text)), out);
        }
    }

    /// A field up to its result, which [`Run::end_field`] follows.
    pub fn begin_field(&self, instruction: &str, out: &mut String) {
        self.around("<w:fldChar w:fldCharType=\"begin\"/>", out);
        self.around(format_args!("<w:instrText xml:space=\"preserve\"> {} </w:instrText>", Escaped(instruction)), out);
        self.around("<w:fldChar w:fldCharType=\"separate\"/>", out);
    }

    pub fn end_field(&self, out: &mut String) {
        self.around("<w:fldChar w:fldCharType=\"end\"/>", out);
    }

    /// A field that shows `result` until it is updated.
    pub fn field(&self, instruction: &str, result: &str, out: &mut String) {
        self.begin_field(instruction, out);
        self.text(result, out);
        self.end_field(out);
    }
}

/// A line along one side of a cell.
#[derive(Clone, Copy)]
pub struct Border {
    pub eighths_of_point: u8,
    pub is_dashed: bool,
}

impl Border {
    pub const fn solid(eighths_of_point: u8) -> Border {
        Border { eighths_of_point, is_dashed: false }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub width: Twips,
    /// How many columns it takes. 0 counts as 1.
    pub span: usize,
    /// `restart` for a cell that reaches down, and `continue` for those that it reaches over.
    pub merge: Option<&'static str>,
    /// Top, left, bottom and right.
    pub borders: [Option<Border>; 4],
    pub fill: Option<&'static str>,
    pub vertical_align: Option<&'static str>,
}

impl Cell {
    pub fn open(&self, out: &mut String) {
        put!(*out, "<w:tc><w:tcPr><w:tcW w:w=\"{}\" w:type=\"dxa\"/>", self.width);
        if self.span > 1 {
            put!(*out, "<w:gridSpan w:val=\"{}\"/>", self.span);
        }
        if let Some(merge) = self.merge {
            put!(*out, "<w:vMerge w:val=\"{merge}\"/>");
        }
        if self.borders.iter().any(Option::is_some) {
            out.push_str("<w:tcBorders>");
            for (side, border) in ["top", "left", "bottom", "right"].into_iter().zip(self.borders) {
                let Some(Border { eighths_of_point, is_dashed }) = border else { continue };
                let line = if is_dashed { "dashed" } else { "single" };
                put!(*out, "<w:{side} w:val=\"{line}\" w:sz=\"{eighths_of_point}\" w:space=\"0\" w:color=\"auto\"/>");
            }
            out.push_str("</w:tcBorders>");
        }
        if let Some(fill) = self.fill {
            put!(*out, "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"{fill}\"/>");
        }
        if let Some(align) = self.vertical_align {
            put!(*out, "<w:vAlign w:val=\"{align}\"/>");
        }
        out.push_str("</w:tcPr>");
    }
}

/// What comes before a table's rows.
pub struct Grid<'a> {
    pub style: &'a str,
    pub widths: &'a [Twips],
    /// Within each cell, on its left and on its right.
    pub padding: Twips,
    pub has_head: bool,
}

impl Grid<'_> {
    /// Without an indent it is centred.
    pub fn open(&self, indent: Option<Twips>, out: &mut String) {
        let (Grid { style, padding, .. }, width) = (self, self.widths.iter().sum::<Twips>());
        put!(*out, "<w:tbl><w:tblPr><w:tblStyle w:val=\"{style}\"/><w:tblW w:w=\"{width}\" w:type=\"dxa\"/>");
        match indent {
            Some(indent) => put!(*out, "<w:tblInd w:w=\"{indent}\" w:type=\"dxa\"/>"),
            None => out.push_str("<w:jc w:val=\"center\"/>"),
        }
        let look = if self.has_head { "w:val=\"0620\" w:firstRow=\"1\"" } else { "w:val=\"0600\" w:firstRow=\"0\"" };
        put!(
            *out,
            "<w:tblLayout w:type=\"fixed\"/><w:tblCellMar><w:left w:w=\"{padding}\" w:type=\"dxa\"/>\
             <w:right w:w=\"{padding}\" w:type=\"dxa\"/></w:tblCellMar>\
             <w:tblLook {look} w:noHBand=\"1\" w:noVBand=\"1\"/></w:tblPr><w:tblGrid>"
        );
        self.widths.iter().for_each(|width| put!(*out, "<w:gridCol w:w=\"{width}\"/>"));
        out.push_str("</w:tblGrid>");
    }
}
