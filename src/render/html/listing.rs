//! Listings with their tokens in spans, which the stylesheet colours for either theme.

use super::escape::escaped;
use crate::render::highlight;

pub fn html(language: Option<&str>, code: &str) -> String {
    let span = |(class, text): (Option<&str>, String)| match class {
        Some(class) => format!("<span class=\"{class}\">{}</span>", escaped(&text)),
        None => escaped(&text),
    };
    highlight::runs(language, code.strip_suffix('\n').unwrap_or(code)).into_iter().map(span).collect()
}

#[cfg(test)]
mod tests {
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
}
