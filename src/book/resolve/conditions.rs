//! Whether conditional content is shown. In doubt, it is not.

use super::numbers::Stage;
use super::params::after_params;
use super::resolver::Resolver;
use crate::book::formats::{FormatSpec, Formats};
use crate::book::tree::{Attributes, Node, NodeKind};
use crate::diagnostic::{Code, Diagnostic, Result, Span, nearest};
use crate::document::conditional::{CONDITION_KEYS, HIDDEN_IF, VISIBLE_IF};
use crate::document::{DECK_FORMATS, boolean};
use crate::project::{KEY, SPEAKER};

/// The other formats of Quarto, which a condition may name without being a slip.
const OTHER_FORMATS: &str = "asciidoc asciidoctor beamer commonmark confluence context dashboard docbook docusaurus \
    dzslides email epub epub2 epub3 gfm hugo hugo-md ipynb jats markdown md mediawiki native odt opendocument org \
    plain powerpoint pptx revealjs rst rtf s5 slides slideous slidy texinfo";

pub enum Shown {
    /// In every format that shows what is around it.
    Everywhere,
    Only(Formats),
    Nowhere,
}

/// One `when-…` or `unless-…`.
struct Condition {
    holds: bool,
    /// Why `holds` is only a guess: the condition names something that is defined nowhere, which counts as false.
    doubt: Option<Diagnostic>,
    /// Whether a parameter or a profile has a name like the one in doubt.
    is_slip: bool,
}

impl Resolver<'_, '_> {
    pub(super) fn shown(&mut self, attributes: &Attributes, span: Span) -> Shown {
        if attributes.is_never_shown() {
            return Shown::Nowhere;
        }
        if !attributes.is_conditional() {
            return Shown::Everywhere;
        }
        let around = self.formats.clone();
        let formats = around.filter(|format| {
            self.is_shown(attributes, format, span).unwrap_or_else(|error| {
                self.report(error.at(span));
                false
            })
        });
        if formats.is_empty() {
            Shown::Nowhere
        } else if formats == around {
            Shown::Everywhere
        } else {
            Shown::Only(formats)
        }
    }

    /// Adds the nodes that `resolve` makes, in the formats that `shown` allows.
    pub(super) fn show(
        &mut self,
        shown: Shown,
        span: Span,
        nodes: &mut Vec<Node>,
        resolve: impl FnOnce(&mut Self) -> Vec<Node>,
    ) {
        match shown {
            Shown::Nowhere => {}
            Shown::Everywhere => nodes.extend(resolve(self)),
            Shown::Only(formats) => {
                let body = self.only_in(&formats, resolve);
                nodes.push(Node { span, kind: NodeKind::Only(formats, body) });
            }
        }
    }

    /// It is an error if a guess would show the content.
    fn is_shown(&mut self, attributes: &Attributes, format: &FormatSpec, span: Span) -> Result<bool> {
        let written = attributes.conditions();
        check_spelling(attributes, &written)?;
        let conditions: Vec<Condition> =
            written.pairs.iter().map(|(key, value)| self.condition(key, value, format, span)).collect();
        let all_hold = conditions.iter().all(|condition| condition.holds);
        if attributes.has(if all_hold { HIDDEN_IF } else { VISIBLE_IF }) {
            let slips = conditions.into_iter().filter(|it| it.is_slip).filter_map(|it| it.doubt);
            for Diagnostic { message, .. } in slips {
                self.report(Code::MisspeltName.warning(message).at(span).hint("as it stands, this content is hidden"));
            }
            return Ok(false);
        }
        let surely_fails = conditions.iter().any(|condition| !condition.holds && condition.doubt.is_none());
        match conditions.into_iter().find_map(|condition| condition.doubt) {
            Some(doubt) if !surely_fails => Err(doubt.hint("as it stands, the condition would show this content")),
            _ => Ok(true),
        }
    }

    fn condition(&mut self, key: &str, value: &str, format: &FormatSpec, span: Span) -> Condition {
        let (sense, subject) = key.split_once('-').unwrap_or_default();
        let matches = match subject {
            "format" if self.plan.is_deck() && value.split([',', ' ']).any(|name| DECK_FORMATS.contains(&name)) => {
                Ok(true)
            }
            "format" => matches_format(value, format, &self.plan.settings.formats.known),
            "meta" => self.meta_flag(value.trim(), span),
            _ => self.matches_profile(value.trim()),
        };
        // An earlier stage may lack what only the command or the roster names.
        let is_built = self.numbers.stage == Stage::Built;
        let is_slip = match (subject, after_params(value.trim())) {
            ("meta", name) => is_misspelt(name.unwrap_or(value.trim()), self.params().names()),
            ("profile", _) => is_misspelt(value.trim(), self.profiles()),
            _ => false,
        };
        let holds = (matches == Ok(true)) == (sense == "when");
        Condition { holds, doubt: matches.err().filter(|_| is_built), is_slip }
    }

    fn profiles(&self) -> impl Iterator<Item = &str> {
        self.plan.settings.profiles.iter().map(String::as_str).chain([KEY, SPEAKER])
    }

    fn matches_profile(&mut self, name: &str) -> Result<bool> {
        let is_built = self.is_profile(name);
        if is_built || self.profiles().any(|known| known == name) {
            return Ok(is_built);
        }
        let error = Code::Condition.error(format!("there is no profile `{name}`")).suggest(name, self.profiles());
        Err(error.hint("declare it under `profiles`, in repgen.toml or the front matter"))
    }

    fn meta_flag(&mut self, key: &str, span: Span) -> Result<bool> {
        let Some(value) = self.param_in_condition(key).map(|param| param.value.text()).or(self.meta_text(key)) else {
            if let Some(name) = after_params(key) {
                return Err(Diagnostic { code: Code::Condition, ..self.params().unknown(name) });
            }
            let mut known = self.document.map(|document| document.front.keys()).unwrap_or_default();
            known.extend(self.params().names());
            let error = Code::Condition.error(format!("the front matter has no `{key}`")).suggest(key, known);
            return Err(error.hint(format!("or set it there, as `{key}: true` or `{key}: false`")));
        };
        boolean(&value).ok_or_else(|| {
            let message = format!("`{key}` is `{value}`, which is neither `true` nor `false`");
            self.report(Code::TextAsCondition.warning(format!("{message}, so it counts as `false`")).at(span));
            Code::Condition.error(message)
        })
    }
}

fn is_misspelt<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> bool {
    nearest(typed, known).is_some_and(|near| near != typed)
}

fn matches_format(written: &str, format: &FormatSpec, known: &Formats) -> Result<bool> {
    let mut listed = written.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_lowercase);
    if listed.clone().any(|name| format.condition_names.contains(&name.as_str())) {
        return Ok(true);
    }
    let ours: Vec<&str> = known.iter().flat_map(|format| format.condition_names).copied().collect();
    let is_known = |name: &str| ours.contains(&name) || OTHER_FORMATS.split_whitespace().any(|other| other == name);
    match listed.find(|name| !is_known(name)) {
        Some(name) => Err(Code::Condition.error(format!("there is no format `{name}`")).suggest(&name, ours)),
        None => Ok(false),
    }
}

/// `conditions` are those among `attributes`.
fn check_spelling(attributes: &Attributes, conditions: &Attributes) -> Result<()> {
    if let Some(class) = conditions.classes.iter().find(|class| ![VISIBLE_IF, HIDDEN_IF].contains(&class.as_str())) {
        let error = Code::Condition.error(format!("there is no class `{class}`"));
        return Err(error.suggest(class, [VISIBLE_IF, HIDDEN_IF]));
    }
    if conditions.classes.is_empty() {
        let error = Code::Condition.error("this condition does not say whether it shows or hides");
        return Err(error.hint(format!("add the class `.{VISIBLE_IF}` or `.{HIDDEN_IF}`")));
    }
    // With no condition, `.content-visible` shows to everyone: any attribute that it has was meant to be one.
    let is_bare = conditions.pairs.is_empty() && attributes.has(VISIBLE_IF);
    let meant = if is_bare { &attributes.pairs } else { &conditions.pairs };
    match meant.iter().find(|(key, _)| !CONDITION_KEYS.contains(&key.as_str())) {
        Some((key, _)) => {
            Err(Code::Condition.error(format!("there is no condition `{key}`")).suggest(key, CONDITION_KEYS))
        }
        None => Ok(()),
    }
}
