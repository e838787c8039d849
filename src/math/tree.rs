//! A formula's structure, with no parser and no output format in mind.

use std::ops::Range;

pub type Rgb = [u8; 3];

/// A run of nodes, which TeX calls a math list.
pub type List = Vec<Node>;

/// Lengths are in ems. A delimiter that is `None` is TeX's dot, which shows nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A letter, a digit or a sign.
    Symbol(String, Class),
    /// Words, as in `\text`. Their spaces do not break.
    Text(String),
    Space(f64),
    /// `\\` outside an array.
    LineBreak,
    /// Braces, which make one ordinary atom of what they hold.
    Group(List),
    /// `\mathrel` and its kin.
    Classed(Class, List),
    /// `\sum`.
    LargeOperator(String),
    /// `\log`.
    Function(String),
    OperatorName(List),
    /// `\not`, with the symbol after it.
    Negated(List),
    Scripts(Scripts),
    Fraction(Fraction),
    Root {
        index: Option<List>,
        body: List,
    },
    Array(Array),
    /// `\left` and `\right`.
    Fenced {
        left: Option<String>,
        body: List,
        right: Option<String>,
    },
    Middle(Option<String>),
    /// Its `size` runs from 1 for `\big` to 4 for `\Bigg`.
    Delimiter {
        text: Option<String>,
        size: u8,
        class: Class,
    },
    /// `mark` is a combining character.
    Accent {
        mark: char,
        is_wide: bool,
        is_under: bool,
        base: List,
    },
    Decorated(Decoration, List),
    /// `\overbrace`, `\underbracket` and their kin.
    Brace {
        is_over: bool,
        is_square: bool,
        base: List,
    },
    /// `\xrightarrow` and its kin.
    Arrow {
        symbol: char,
        above: Option<List>,
        below: Option<List>,
    },
    /// A label beside a commutative diagram's vertical arrow.
    ArrowLabel {
        is_left: bool,
        body: List,
    },
    /// A border that has no colour of its own takes the text's.
    Framed {
        has_border: bool,
        border: Option<Rgb>,
        fill: Option<Rgb>,
        body: List,
    },
    MathFont(MathFont, List),
    TextFont(TextFont, List),
    /// `\pmb`, which thickens any symbol.
    Heavy(Class, List),
    Colored(Rgb, List),
    Styled {
        style: Style,
        resets_font: bool,
        body: List,
    },
    /// `\large` and its kin, as a multiple of the normal size.
    Scaled(f64, List),
    /// `\mathchoice`: a list for each [`Style`].
    Choice(Box<[List; 4]>),
    /// Takes room, and shows nothing.
    Phantom {
        has_width: bool,
        has_height: bool,
        body: List,
    },
    /// Takes no width; `share` of it hangs to the left.
    Overlap {
        share: f64,
        body: List,
    },
    Smashed {
        height: bool,
        depth: bool,
        body: List,
    },
    Raised(f64, List),
    /// `\vcenter`.
    Centred(List),
    Mirrored(List),
    Rule {
        width: f64,
        height: f64,
        shift: f64,
    },
    /// A command that only the web page can draw.
    Unsupported {
        command: String,
        body: List,
    },
}

/// The kinds of atom, which decide the spaces between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Ordinary,
    Operator,
    Binary,
    Relation,
    Opening,
    Closing,
    Punctuation,
    Inner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Display,
    Text,
    Script,
    ScriptScript,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scripts {
    pub base: List,
    pub above: Option<List>,
    pub below: Option<List>,
    pub limits: Limits,
}

/// When scripts stand over and under their base, and not beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limits {
    Never,
    InDisplay,
    Always,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fraction {
    pub numerator: List,
    pub denominator: List,
    pub has_bar: bool,
    pub delimiters: [Option<String>; 2],
    /// For `\dfrac` and `\tfrac`.
    pub style: Option<Style>,
}

/// A matrix, cases, or an alignment of equations.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// `\arraystretch`.
    pub stretch: f64,
    /// Whether its rows are equations, as in `aligned` and `gather`.
    pub is_alignment: bool,
    pub vertical_rules: Vec<Rule>,
    pub horizontal_rules: Vec<Rule>,
    pub partial_rules: Vec<PartialRule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// There may be fewer than there are columns.
    pub cells: Vec<List>,
    /// In order.
    pub spans: Vec<ColumnSpan>,
    pub gap_below: f64,
}

/// `\multicolumn`. Its content is in the cell at `column`, and the other cells that it covers are empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnSpan {
    pub column: usize,
    pub count: usize,
    pub align: Align,
    /// For a rule on its left and one on its right, whether it is dashed.
    pub rules: [Option<bool>; 2],
}

/// `\cline`.
#[derive(Clone, Debug, PartialEq)]
pub struct PartialRule {
    /// How many rows come before it.
    pub after: usize,
    pub columns: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub align: Align,
    /// The space on its left and on its right.
    pub padding: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// How many rows or columns come before it.
    pub after: usize,
    pub is_dashed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoration {
    Overline,
    Underline,
    ArcOver,
    ArcUnder,
    Cancel,
    BackCancel,
    CrossOut,
    StrikeOut,
    /// `\phase`.
    Phase,
    /// `\angl`.
    Actuarial,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MathFont {
    /// Italic letters and upright digits.
    #[default]
    Normal,
    Roman,
    Bold,
    Sans,
    Typewriter,
    Italic,
    SansItalic,
    Blackboard,
    Calligraphic,
    Script,
    Fraktur,
    BoldSymbol,
}

/// A change to the typeface of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFont {
    /// `\text`.
    Unchanged,
    Normal,
    Roman,
    Sans,
    Typewriter,
    Bold,
    Medium,
    Italic,
    Upright,
    Emphasis,
}

impl Align {
    pub fn name(self) -> &'static str {
        match self {
            Align::Left => "left",
            Align::Center => "center",
            Align::Right => "right",
        }
    }
}

/// The typeface of words.
#[derive(Clone, Copy, Default)]
pub struct TextFace {
    pub family: Family,
    pub is_bold: bool,
    pub is_italic: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Family {
    #[default]
    Serif,
    Sans,
    Mono,
}

impl TextFace {
    pub fn with(self, font: TextFont) -> TextFace {
        match font {
            TextFont::Unchanged => self,
            TextFont::Normal => TextFace::default(),
            TextFont::Roman => TextFace { family: Family::Serif, ..self },
            TextFont::Sans => TextFace { family: Family::Sans, ..self },
            TextFont::Typewriter => TextFace { family: Family::Mono, ..self },
            TextFont::Bold | TextFont::Medium => TextFace { is_bold: font == TextFont::Bold, ..self },
            TextFont::Italic | TextFont::Upright => TextFace { is_italic: font == TextFont::Italic, ..self },
            TextFont::Emphasis => TextFace { is_italic: !self.is_italic, ..self },
        }
    }
}

impl Node {
    /// How it is spaced on its left. A space has no class.
    pub fn class(&self) -> Option<Class> {
        match self {
            Node::Space(_) | Node::LineBreak => None,
            Node::Symbol(_, class)
            | Node::Classed(class, _)
            | Node::Heavy(class, _)
            | Node::Delimiter { class, .. } => Some(*class),
            Node::LargeOperator(_) | Node::Function(_) | Node::OperatorName(_) => Some(Class::Operator),
            Node::Negated(_) | Node::Arrow { .. } => Some(Class::Relation),
            Node::Fenced { .. } | Node::Brace { .. } => Some(Class::Inner),
            Node::Scripts(scripts) => first_class(&scripts.base).or(Some(Class::Ordinary)),
            Node::Colored(_, body) | Node::MathFont(_, body) | Node::Styled { body, .. } | Node::Scaled(_, body) => {
                first_class(body)
            }
            Node::Choice(choices) => first_class(&choices[Style::Text as usize]),
            _ => Some(Class::Ordinary),
        }
    }
}

pub fn first_class(nodes: &[Node]) -> Option<Class> {
    nodes.iter().find_map(Node::class)
}

impl Array {
    pub fn is_ruled(&self) -> bool {
        !self.horizontal_rules.is_empty()
    }
}
