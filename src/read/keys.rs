//! The keys of `{data}` that say how to read a file. They are also the flags of `repgen inspect`.

use encoding_rs::Encoding;

use super::format::Feature;
use super::line_set::parse_range;
use super::options::{DateOrder, Options};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Absent, AnyKey, Field, Key, Keys, Takes};
use crate::document::boolean;
use crate::frame::composed;

/// Stores one value, or gives `None` for one that the key does not take.
type Set = fn(&mut Options, &str) -> Option<()>;

pub struct ReadKey {
    pub key: Key<Vec<Spanned<String>>>,
    pub is_list: bool,
    feature: Option<Feature>,
    set: Set,
}

const FLAG: &str = "`true` or `false`";
const LINES: &str = "lines or ranges of them";
const COLUMNS: &str = "columns";

pub const READ_KEYS: &[ReadKey] = &[
    ReadKey::one("delimiter", "a mark such as `;`, or `tab` or `space`", "the mark between cells", |options, value| {
        put(&mut options.delimiter, mark(value, b",;\t |:~^!@$&*/\\"))
    })
    .about(Feature::Delimiters),
    ReadKey::one("quotes", FLAG, "`false` reads `\"` as text, which opens no cell", |options, value| {
        boolean(value).map(|has_quotes| options.ignores_quotes = !has_quotes)
    })
    .default("true")
    .about(Feature::Delimiters),
    ReadKey::one("decimal", "`.` or `,`", "the decimal mark", |options, value| {
        put(&mut options.decimal, mark(value, b".,"))
    })
    .about(Feature::Grid),
    ReadKey::one("thousands", "`,`, `.`, `\"'\"`, `_` or `space`", "the mark between thousands", |options, value| {
        put(&mut options.thousands, mark(value, b",. '_"))
    })
    .about(Feature::Grid),
    ReadKey::one(
        "encoding",
        "a name such as `windows-1252`",
        "the encoding of text that is not in UTF-8, or of a Stata, R or SPSS file that does not name its own",
        |options, value| put(&mut options.encoding, encoding(value)),
    )
    .about(Feature::Encoding),
    ReadKey::one("skip", "a whole number", "how many lines stand above the header", |options, value| {
        put(&mut options.skip, value.parse().ok())
    })
    .about(Feature::Grid),
    ReadKey::one(
        "lines",
        "a range such as `1-101` or `102-`",
        "the lines of the table, from its header on, in a file that holds several",
        |options, value| put(&mut options.lines, parse_range(value)),
    )
    .about(Feature::Grid),
    ReadKey::one("sheet", "a name or a number", "the sheet of a workbook", |options, value| {
        put(&mut options.sheet, Some(value.into()))
    })
    .otherwise("the first visible sheet with a table")
    .about(Feature::Sheets),
    ReadKey::one("member", "a name or a path", "the file to read from a `.zip`", |options, value| {
        put(&mut options.member, Some(value.into()))
    })
    .otherwise("its only data file"),
    ReadKey::one("object", "a name", "the data frame to read from an `.rda` or `.RData` file", |options, value| {
        put(&mut options.object, Some(value.into()))
    })
    .otherwise("its only data frame")
    .about(Feature::Objects),
    ReadKey::list("missing", "words or codes", "more cells that mean missing, in every column", |options, value| {
        push(&mut options.missing, value.trim())
    }),
    ReadKey::one(
        "dates",
        "`dmy`, `mdy` or `ymd`",
        "the order of a date's parts, where the cells leave it open. Years `69` to `99` are in the 1900s",
        |options, value| put(&mut options.dates, date_order(value)),
    )
    .about(Feature::Grid),
    ReadKey::list(
        "text",
        COLUMNS,
        "columns to keep as typed: `[zip]` keeps `01001`, `NA`, and both `a` and `A`",
        |options, value| push(&mut options.text, value),
    ),
    ReadKey::list(
        "numbers",
        COLUMNS,
        "columns of numbers, though they look like codes. A time of day becomes seconds since midnight",
        |options, value| push(&mut options.numbers, value),
    ),
    ReadKey::list(
        "ignore_case",
        COLUMNS,
        "columns in which `Male`, `male` and `male.` are one label, spelled the commoner way",
        |options, value| push(&mut options.ignore_case, value),
    ),
    ReadKey::list(
        "drop_lines",
        LINES,
        "lines to leave out, such as units, totals or footnotes: `[2, 40-45, 465-]`",
        |options, value| parse_range(value).map(|lines| options.drop_lines.insert(lines)),
    )
    .about(Feature::Grid),
    ReadKey::list(
        "keep_lines",
        "lines, ranges of them, or `all`",
        "lines that are data, though they look like headings, totals, notes or a cut-off row",
        |options, value| {
            match value {
                "all" => options.keeps_all_lines = true,
                _ => options.keep_lines.insert(parse_range(value)?),
            }
            Some(())
        },
    ),
    ReadKey::one("fill", FLAG, "takes the last cells of a short row for missing", |options, value| {
        boolean(value).map(|fill| options.fill = fill)
    })
    .default("false")
    .about(Feature::Grid),
    ReadKey::one("number_repeats", FLAG, "calls a second column `x` by the name `x_2`", |options, value| {
        boolean(value).map(|numbers| options.number_repeats = numbers)
    })
    .default("false"),
];

/// The declarations of [`READ_KEYS`].
pub const KEYS: Keys = &{
    let mut keys: [&dyn AnyKey; READ_KEYS.len()] = [&READ_KEYS[0].key; READ_KEYS.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = &READ_KEYS[index].key;
        index += 1;
    }
    keys
};

impl ReadKey {
    const fn one(name: &'static str, takes: &'static str, help: &'static str, set: Set) -> ReadKey {
        let key = Key::new(name, Takes::Value(takes, |field| Ok(vec![field.text()?])), help);
        ReadKey { key, is_list: false, feature: None, set }
    }

    const fn list(name: &'static str, takes: &'static str, help: &'static str, set: Set) -> ReadKey {
        ReadKey { key: Key::new(name, Takes::Value(takes, Field::texts), help), is_list: true, feature: None, set }
    }

    const fn about(self, feature: Feature) -> ReadKey {
        ReadKey { feature: Some(feature), ..self }
    }

    const fn default(self, text: &'static str) -> ReadKey {
        ReadKey { key: self.key.default(text), ..self }
    }

    const fn otherwise(self, description: &'static str) -> ReadKey {
        ReadKey { key: self.key.otherwise(description), ..self }
    }

    pub fn is_off_by_default(&self) -> bool {
        self.key.declaration().absent == Absent::Value("false")
    }

    /// Sets the key, or adds to its list.
    pub fn set(&self, options: &mut Options, value: &str) -> Result<()> {
        let name = self.key.name();
        if (self.set)(options, value).is_none() {
            return Err(Code::InvalidValue.error(format!("`{name}` must be {}, not `{value}`", self.key.takes())));
        }
        if options.decimal.is_some() && options.decimal == options.thousands {
            return Err(Code::ConflictingKeys.error("`decimal` and `thousands` cannot be the same mark"));
        }
        options.given.push(name);
        Ok(())
    }
}

/// Refuses a key about a feature that a format lacks.
pub fn refuse_others(options: &Options, features: &[Feature], format: &str) -> Result<()> {
    let is_useless = |key: &&ReadKey| key.feature.is_some_and(|feature| !features.contains(&feature));
    match READ_KEYS.iter().filter(is_useless).map(|key| key.key.name()).find(|name| options.given.contains(name)) {
        Some(name) => {
            Err(Code::ConflictingKeys.error(format!("`{name}` does not apply to {format}")).hint("remove it"))
        }
        None => Ok(()),
    }
}

fn put<T>(option: &mut Option<T>, value: Option<T>) -> Option<()> {
    value.map(|value| *option = Some(value))
}

fn push(list: &mut Vec<String>, value: &str) -> Option<()> {
    list.push(composed(value).into());
    Some(())
}

fn mark(value: &str, allowed: &[u8]) -> Option<u8> {
    let mark = match (value.to_lowercase().as_str(), value.as_bytes()) {
        (_, [only]) => *only,
        ("tab" | "\\t", _) => b'\t',
        ("space", _) => b' ',
        ("comma", _) => b',',
        ("semicolon", _) => b';',
        ("point" | "period" | "dot", _) => b'.',
        _ => return None,
    };
    allowed.contains(&mark).then_some(mark)
}

fn date_order(name: &str) -> Option<DateOrder> {
    match name.to_lowercase().as_str() {
        "dmy" => Some(DateOrder::DayMonthYear),
        "mdy" => Some(DateOrder::MonthDayYear),
        "ymd" => Some(DateOrder::YearMonthDay),
        _ => None,
    }
}

/// Takes `latin-1` and `shift-jis` as well as the standard labels.
fn encoding(label: &str) -> Option<&'static Encoding> {
    let spellings = [label.to_owned(), label.replace(['-', '_'], ""), label.replace('_', "-")];
    spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}
