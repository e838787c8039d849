//! The lines beneath an estimate, and the brackets that tell them apart.

use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Map, Takes, takes};
use crate::estimate::Adjustment;
use crate::words::{Phrase, Words, tables as phrase};

/// In the order in which they are set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Below {
    Se,
    T,
    Interval,
    P,
    AdjustedP,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Brackets {
    ends: [char; 2],
    /// A sentence that says what they hold.
    pub hold: &'static Phrase,
}

const PARENTHESES: Brackets = Brackets { ends: ['(', ')'], hold: phrase::PARENTHESES_HOLD };
pub const SQUARE: Brackets = Brackets { ends: ['[', ']'], hold: phrase::BRACKETS_HOLD };
const BRACES: Brackets = Brackets { ends: ['{', '}'], hold: phrase::BRACES_HOLD };

pub const BELOW: Key<Vec<Below>> = Key::new(
    "below",
    Takes::Value("any of `se`, `t`, `ci` and `p`; or `none`", read),
    "what stands beneath an estimate",
)
.default("se");
pub const ADJUST: Key<Adjustment> = Key::new(
    "adjust",
    takes::choice(&[
        ("holm", Adjustment::Holm),
        ("bonferroni", Adjustment::Bonferroni),
        ("BH", Adjustment::BenjaminiHochberg),
        ("fdr", Adjustment::BenjaminiHochberg),
    ]),
    "adds p-values that are adjusted for all the table's tests",
);

fn read(field: &Field) -> Result<Vec<Below>> {
    const CHOICES: [(&str, Option<Below>); 5] = [
        ("se", Some(Below::Se)),
        ("t", Some(Below::T)),
        ("ci", Some(Below::Interval)),
        ("p", Some(Below::P)),
        ("none", None),
    ];
    field.list()?.iter().filter_map(|item| item.choice(&CHOICES).transpose()).collect()
}

/// What a table's keys ask for. An interval is always in square brackets.
pub fn lines(body: &Map) -> Result<Vec<(Below, Brackets)>> {
    let mut lines = BELOW.value(body)?;
    if ADJUST.is_in(body) && !lines.is_empty() {
        lines.push(Below::AdjustedP);
    }
    lines.sort_unstable();
    lines.dedup();
    let has_interval = lines.contains(&Below::Interval);
    let mut free = [PARENTHESES, SQUARE, BRACES].into_iter().filter(|brackets| !has_interval || *brackets != SQUARE);
    let bracketed = |line| Some((line, if line == Below::Interval { SQUARE } else { free.next()? }));
    lines.into_iter().map(bracketed).collect::<Option<_>>().ok_or_else(|| {
        let error = Code::Limit.error("at most three lines can stand beneath an estimate, adjusted p-values included");
        error.at(BELOW.span(body))
    })
}

impl Brackets {
    pub fn around(self, text: &str) -> String {
        format!("{}{text}{}", self.ends[0], self.ends[1])
    }
}

impl Below {
    /// What a screen reader calls it.
    pub fn name(self, words: &Words) -> &str {
        words.get(match self {
            Below::Se => phrase::STANDARD_ERROR,
            Below::T => phrase::TEST_STATISTIC,
            Below::Interval => phrase::CONFIDENCE_INTERVAL,
            Below::P => phrase::P_VALUE,
            Below::AdjustedP => phrase::ADJUSTED_P_VALUE,
        })
    }
}

/// A table's p-values, each with its adjusted value. Equal ones are adjusted alike, so a p-value is its own key.
#[derive(Clone)]
pub struct AdjustedTests {
    method: Adjustment,
    /// Rising.
    raw: Vec<f64>,
    adjusted: Vec<f64>,
}

impl AdjustedTests {
    pub fn new(method: Adjustment, mut raw: Vec<f64>) -> AdjustedTests {
        raw.retain(|p| p.is_finite());
        raw.sort_by(f64::total_cmp);
        AdjustedTests { method, adjusted: method.apply(&raw), raw }
    }

    /// `None` for a test that is not among them.
    pub fn of(&self, p: f64) -> Option<f64> {
        self.raw.binary_search_by(|other| other.total_cmp(&p)).ok().map(|index| self.adjusted[index])
    }

    /// "p-values adjusted for 6 tests (Holm)".
    pub fn describe(&self, words: &Words) -> String {
        let method = match self.method {
            Adjustment::Holm => "Holm",
            Adjustment::Bonferroni => "Bonferroni",
            Adjustment::BenjaminiHochberg => "Benjamini–Hochberg",
        };
        words.fill_for_count(
            phrase::ADJUSTED_P_VALUES,
            self.raw.len(),
            &[("count", &self.raw.len()), ("method", &method)],
        )
    }
}
