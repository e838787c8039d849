//! Shortcodes in text that is not Markdown: code, addresses and formulas.

/// The text with each `{{< name key >}}` replaced by its value, if it has one. `{{{< … >}}}` loses a brace each side.
pub fn fill_shortcodes(text: &str, mut value: impl FnMut(&str, &str) -> Option<String>) -> String {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, opened)) = rest.split_once("{{<")
        && let Some((inner, after)) = opened.split_once(">}}")
    {
        let escaped = before.strip_suffix('{').zip(after.strip_prefix('}'));
        let words = inner.trim().split_once(' ').filter(|_| escaped.is_none());
        let found = words.and_then(|(name, key)| value(name, key.trim_matches([' ', '"'])));
        let (before, after) = escaped.unwrap_or((before, after));
        filled.extend([before, &found.unwrap_or_else(|| ["{{<", inner, ">}}"].concat())]);
        rest = after;
    }
    filled + rest
}
