//! Pandoc's `{#id .class key="value"}`, and the same in an HTML tag.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes {
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub pairs: Vec<(String, String)>,
}

/// The key under which `{=html}` keeps its format.
pub(super) const RAW_FORMAT: &str = "=";

impl Attributes {
    pub fn has(&self, class: &str) -> bool {
        self.classes.iter().any(|own| own == class)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// Reads the braces that `text` starts with, and gives their length.
    pub(super) fn parse(text: &str) -> Option<(Attributes, usize)> {
        let mut attributes = Attributes::default();
        let mut rest = text.strip_prefix('{')?;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\n', ',']);
            let (word, mut after) = match rest.chars().next()? {
                '}' => return Some((attributes, text.len() - rest.len() + 1)),
                '#' | '.' | '=' | '-' => split_name(&rest[1..]),
                _ => split_name(rest),
            };
            match (rest.as_bytes()[0], word) {
                (b'-', "") => attributes.classes.push("unnumbered".into()),
                (_, "") | (b'-', _) => return None,
                (b'#', _) => attributes.id = Some(word.into()),
                (b'.', _) => attributes.classes.push(word.into()),
                (b'=', _) => attributes.pairs.push((RAW_FORMAT.into(), word.to_lowercase())),
                _ => after = attributes.read_pair(word, after.trim_start_matches(' ').strip_prefix('=')?)?,
            }
            rest = after;
        }
    }

    /// Parts a title or caption from the attributes that end it, if any do.
    pub(super) fn split_from_end(text: &str) -> (&str, Attributes) {
        let text = text.trim_end();
        let ending = |at: usize| Attributes::parse(&text[at..]).filter(|(_, length)| at + length == text.len());
        let found = text.rmatch_indices('{').take(8).find_map(|(at, _)| Some((&text[..at], ending(at)?.0)));
        found.filter(|(before, _)| !before.ends_with([']', '\\'])).unwrap_or((text, Attributes::default()))
    }

    /// Reads the attributes of an HTML tag, from after its name, and gives their length with the closing `>`.
    pub fn parse_html(text: &str) -> Option<(Attributes, usize)> {
        let mut attributes = Attributes::default();
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\n', '/']);
            if rest.starts_with('>') {
                return Some((attributes, text.len() - rest.len() + 1));
            }
            let (key, after) = Some(split_name(rest)).filter(|(key, _)| !key.is_empty())?;
            rest = match after.trim_start_matches(' ').strip_prefix('=') {
                Some(value) => attributes.read_pair(key, value)?,
                None => after,
            };
        }
    }

    fn read_pair<'a>(&mut self, key: &str, text: &'a str) -> Option<&'a str> {
        let (value, rest) = split_value(text.trim_start_matches(' '))?;
        match key {
            "id" => self.id = Some(value),
            "class" => self.classes.extend(value.split_whitespace().map(String::from)),
            _ => self.pairs.push((key.into(), value)),
        }
        Some(rest)
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"-_:.".contains(c)).unwrap_or(text.len()))
}

fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        let (value, rest) = text.split_at(text.find([' ', '\t', '\n', '{', '}', '<', '>'])?);
        return Some((value.trim_end_matches(',').into(), rest));
    };
    let end = text.match_indices(quote).skip(1).find(|(at, _)| !text[..*at].ends_with('\\'))?.0;
    let value = text[1..end].replace(&format!("\\{quote}"), &quote.to_string()).replace('\n', " ");
    Some((value, &text[end + 1..]))
}

pub struct HtmlTag {
    pub name: String,
    /// +1 for an opening tag, −1 for a closing one, and 0 for a whole element.
    pub nesting: isize,
    pub attributes: Attributes,
}

/// The tag that `html` starts with.
pub(super) fn html_tag(html: &str) -> Option<HtmlTag> {
    let named = html.strip_prefix("</").or(html.strip_prefix('<'))?;
    let (name, rest) = named.split_at(named.find(|c: char| !c.is_ascii_alphanumeric())?);
    let (attributes, length) = Attributes::parse_html(rest)?;
    let name = name.to_ascii_lowercase();
    let is_void = html.ends_with("/>") || matches!(name.as_str(), "img" | "input" | "hr" | "embed" | "source");
    let is_whole = is_void || length < rest.len();
    let nesting = if html.starts_with("</") { -1 } else { isize::from(!is_whole) };
    Some(HtmlTag { name, nesting, attributes })
}
