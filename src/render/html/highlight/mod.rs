//! Listings with their parts in spans, which the stylesheet colours for either theme.

mod grammar;
mod lexer;

use super::escape::{escaped, push_escaped};

/// Text with the class that colours it, if any.
pub type Token<'a> = (Option<&'static str>, &'a str);

/// Longer listings and lines stay plain, as grammars can take seconds over them.
const LONGEST_LISTING: usize = 100_000;
const LONGEST_LINE: usize = 1_000;

pub fn html(language: Option<&str>, code: &str) -> String {
    let code = code.strip_suffix('\n').unwrap_or(code);
    tokens(language, code).map_or_else(|| escaped(code), |tokens| spans(&tokens))
}

/// `None` for a listing that stays plain.
pub fn tokens<'a>(language: Option<&str>, code: &'a str) -> Option<Vec<Token<'a>>> {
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

fn spans(tokens: &[Token]) -> String {
    let mut html = String::new();
    for run in tokens.chunk_by(|one, next| one.0 == next.0) {
        if let Some(class) = run[0].0 {
            html.extend(["<span class=\"", class, "\">"]);
        }
        run.iter().for_each(|(_, text)| push_escaped(&mut html, text));
        html.extend(run[0].0.map(|_| "</span>"));
    }
    html
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn grammars_and_lexers_give_the_same_classes() {
        for (language, code) in
            [("python", "f(\"a\", 2) # why"), ("R", "f(\"a\", 2) # why"), ("stata", "display f(\"a\", 2) // why")]
        {
            let html = html(Some(language), code);
            for part in ["\"function\">f<", "\"string\">&quot;a&quot;<", "\"constant\">2<", "\"comment\">"] {
                assert!(html.contains(part), "no {part} in {html}");
            }
        }
    }

    #[test]
    fn a_block_shows_its_kind_and_keys() {
        let html = html(Some("repgen"), "```{regress m}\ncaption: model #1 isn't: x\n```\n");
        assert!(html.contains("\"keyword\">{regress m}") && html.contains("\"key\">caption<"), "{html}");
        assert!(html.contains("isn't: x"), "{html}");
    }

    #[test]
    fn a_string_in_r_hides_comments_and_escaped_quotes() {
        let html = html(Some("r"), "if (a == b) f(sep = 'it\\'s #')");
        for part in ["\"keyword\">if</span> (a == b)", "\"key\">sep<", "\"string\">'it\\'s #'</span>)"] {
            assert!(html.contains(part), "no {part} in {html}");
        }
    }

    #[test]
    fn an_unknown_language_is_only_escaped() {
        assert_eq!(html(Some("no-such-language"), "a < b\n"), "a &lt; b");
    }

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
