//! Splits a listing into tokens, which each format colours in its own way.

mod grammar;
mod lexer;
mod token;

use token::Token;

/// Longer listings and lines stay plain, as grammars can take seconds over them.
const LONGEST_LISTING: usize = 100_000;
const LONGEST_LINE: usize = 1_000;

/// The code in runs that each have one class, or none.
pub fn runs(language: Option<&str>, code: &str) -> Vec<(Option<&'static str>, String)> {
    let tokens = tokens(language, code).unwrap_or_else(|| vec![(None, code)]);
    let runs = tokens.chunk_by(|one, next| one.0 == next.0);
    runs.map(|run| (run[0].0, run.iter().map(|(_, text)| *text).collect())).collect()
}

/// For formats that have no tab stops, and would show a last empty line.
pub fn for_print(code: &str) -> String {
    code.trim_end_matches('\n').replace('\t', "    ")
}

/// `None` for a listing that stays plain.
fn tokens<'a>(language: Option<&str>, code: &'a str) -> Option<Vec<Token<'a>>> {
    let is_small = code.len() <= LONGEST_LISTING && code.lines().all(|line| line.len() <= LONGEST_LINE);
    match language.map(str::to_lowercase).as_deref() {
        _ if !is_small => None,
        None | Some("" | "text" | "txt" | "plain" | "default" | "output") => None,
        Some("repgen") => Some(lexer::block(code)),
        Some("markdown" | "md" | "qmd") => Some(lexer::markdown(code)),
        Some("r") => Some(lexer::r(code)),
        Some("stata" | "do") => Some(lexer::stata(code)),
        Some(language) => grammar::tokens(language, code),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn lexers_lose_no_text(code in "(```|\\{a\\}|[-a1é\\\\=#*/\"'(:.$ \n`]){0,40}") {
            for lexer in [lexer::block, lexer::markdown, lexer::r, lexer::stata] {
                prop_assert_eq!(&lexer(&code).iter().map(|token| token.1).collect::<String>(), &code);
            }
        }
    }
}
