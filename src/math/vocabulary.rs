//! Which commands and environments a formula may use.

use super::packages::{COMMANDS, REWRITES};
use super::parser;
use super::rows::is_display_environment;
use crate::diagnostic::{Code, Diagnostic, Result, nearest};

/// Taken out before the parser sees the formula.
const MARKS: [&str; 3] = ["\\label", "\\intertext", "\\shortintertext"];

/// Read by the parser itself, and so in none of its tables.
const GRAMMAR: [&str; 7] =
    ["\\limits", "\\nolimits", "\\begingroup", "\\endgroup", "\\cr", "\\arraystretch", "\\current@color"];

/// Commands that the parser knows but that would print to the terminal, escape our own expansion, or work in one
/// format only.
const REFUSED: [&str; 17] = [
    "\\message",
    "\\errmessage",
    "\\show",
    "\\edef",
    "\\xdef",
    "\\futurelet",
    "\\def",
    "\\gdef",
    "\\let",
    "\\global",
    "\\href",
    "\\url",
    "\\includegraphics",
    "\\htmlClass",
    "\\htmlId",
    "\\htmlStyle",
    "\\htmlData",
];

/// The parser's own shorthands that LaTeX lacks, and authors therefore provide.
#[rustfmt::skip]
const SHORTHANDS: [&str; 18] = [
    "\\red", "\\green", "\\blue", "\\gray", "\\orange", "\\pink", "\\purple",
    "\\R", "\\N", "\\Z", "\\argmin", "\\argmax", "\\plim", "\\set", "\\Set", "\\reals", "\\real", "\\sub",
];

fn package_commands() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, _)| *name).chain(REWRITES.iter().map(|(name, _)| *name))
}

pub fn is_command(name: &str) -> bool {
    let is_verbatim = name.strip_prefix("\\verb").is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphabetic()));
    let is_defining = name.ends_with("command");
    is_verbatim
        || (parser::knows(name) && !REFUSED.contains(&name) && !is_defining)
        || MARKS.into_iter().chain(GRAMMAR).chain(package_commands()).any(|known| known == name)
}

/// Whether `\providecommand` should leave `name` alone.
pub fn is_latex(name: &str) -> bool {
    parser::knows(name) && !SHORTHANDS.contains(&name)
}

pub fn unknown_command<'a>(name: &str, defined: impl Iterator<Item = &'a str>) -> Diagnostic {
    let unavailable = || Code::Math.error(format!("`{name}` cannot be used in a formula"));
    match name {
        "\\ref" | "\\eqref" | "\\cite" | "\\footnote" | "\\href" | "\\url" => {
            return unavailable().hint("put references, links and notes in the text around it, as in `@eq-name`");
        }
        "\\" => return Code::Math.error("a formula cannot end with a backslash"),
        _ if parser::knows(name) => return unavailable(),
        _ => {}
    }
    let respellings = respellings(name);
    let mut builtin: Vec<&str> = respellings.iter().map(String::as_str).collect();
    builtin.extend(parser::commands().chain(package_commands()).chain(MARKS).map(|known| -> &str { known }));
    builtin.retain(|known| known.starts_with('\\') && !known.contains('@') && is_command(known));
    // Of two names equally near, the one that differs least in letter case.
    builtin.sort_by_cached_key(|known| (strsim::osa_distance(name, known), *known));
    let known = defined.map(|known| -> &str { known }).chain(builtin).map(|known| &known[1..]);
    let guess = nearest(&name[1..], known).map(|near| format!("; did you mean `\\{near}`?")).unwrap_or_default();
    Code::Math
        .error(format!("unknown command `{name}`{guess}"))
        .hint(format!("to define it, write `\\newcommand{{{name}}}{{…}}` above the formula or in the `macros` file"))
}

/// Every name one slip away. The parser's symbols can be looked up, but not listed.
fn respellings(name: &str) -> Vec<String> {
    const LONGEST: usize = 30;
    let mut names = vec![name.to_lowercase()];
    for at in (1..=name.len()).filter(|_| name.is_ascii() && name.len() < LONGEST) {
        let (before, after) = name.split_at(at);
        let rest = after.get(1..).unwrap_or_default();
        names.push(format!("{before}{rest}"));
        names.extend(rest.get(..1).map(|second| format!("{before}{second}{}{}", &after[..1], &rest[1..])));
        for letter in ('a'..='z').chain('A'..='Z') {
            names.extend([format!("{before}{letter}{rest}"), format!("{before}{letter}{after}")]);
        }
    }
    names
}

pub fn check_environment(name: &str) -> Result<()> {
    if parser::environments().any(|known| known == name) || is_display_environment(name) {
        return Ok(());
    }
    let mut known: Vec<&str> = parser::environments().chain(["multline"]).collect();
    known.sort_unstable();
    Err(Code::Math.error(format!("unknown math environment `{name}`")).suggest(name, known))
}
