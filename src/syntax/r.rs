//! Text, names and numbers as R reads them. Whatever came from a user passes through here.

const RESERVED: &str = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA NA_integer_ NA_real_ \
                        NA_character_ NA_complex_";
const WIDTH: usize = 110;

/// R's parser refuses the marks that turn text around, and the others would break a line.
fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn quoted(text: &str, quote: char, needs_escape: fn(char) -> bool) -> String {
    let mut code = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' => code.push_str("\\n"),
            '\r' => code.push_str("\\r"),
            '\t' => code.push_str("\\t"),
            _ if letter == quote || letter == '\\' => code.extend(['\\', letter]),
            _ if !needs_escape(letter) => code.push(letter),
            _ if quote == '"' => code.push_str(&format!("\\u{{{:x}}}", u32::from(letter))),
            // Backticks take no `\u`.
            _ => code.extend(letter.to_string().bytes().map(|byte| format!("\\x{byte:02x}"))),
        }
    }
    code.push(quote);
    code
}

pub fn text(text: &str) -> String {
    quoted(text, '"', is_unprintable)
}

/// Whether it needs no backticks, in any locale.
pub fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._".contains(letter))
        && RESERVED.split(' ').all(|word| word != name)
}

pub fn name(name: &str) -> String {
    if is_plain(name) { name.to_owned() } else { quoted(name, '`', is_unprintable) }
}

/// A plain name made of the words in `text`, which `is_taken` does not refuse.
pub fn fresh_name(text: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = if is_plain(text) { text.to_owned() } else { words.take(5).collect::<Vec<_>>().join("_") };
    let stem = if is_plain(&joined) { joined } else { format!("x_{joined}") };
    let candidates = std::iter::once(stem.clone()).chain((2..).map(|count| format!("{stem}_{count}")));
    candidates.into_iter().find(|name| !is_taken(name)).expect("there is no end of candidates")
}

/// With every digit that it has.
pub fn number(value: f64) -> String {
    let short = super::deparse_number(value);
    match value {
        _ if value.is_nan() => "NA".into(),
        _ if short.parse() == Ok(value) => short,
        _ => format!("{value:?}"),
    }
}

pub fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(is_unprintable, " "))
}

/// A call whose arguments fill as many lines as they need.
pub fn call(function: &str, arguments: impl IntoIterator<Item = String>) -> String {
    let mut code = format!("{function}(");
    for (index, argument) in arguments.into_iter().enumerate() {
        let used = code.len() - code.rfind('\n').unwrap_or(0);
        let needed = argument.find('\n').unwrap_or(argument.len());
        code.push_str(match index {
            0 => "",
            _ if used + needed > WIDTH - 20 => ",\n  ",
            _ => ", ",
        });
        code.push_str(&argument);
    }
    code + ")"
}

pub fn texts(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut code: Vec<String> = items.into_iter().map(|item| text(item.as_ref())).collect();
    match code.len() {
        0 => "character()".into(),
        1 => code.remove(0),
        _ => call("c", code),
    }
}
