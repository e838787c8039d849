//! `{{< meta key >}}` and `{{< var key >}}`, which quote a value of the settings.

use super::inlines::{append, push_text};
use super::params::after_params;
use super::resolver::{Nesting, Resolver};
use crate::book::tree::Inlines;
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::fill_shortcodes;
use crate::project::VARIABLES_FILE;

/// A value may quote another, but not for ever.
const DEEPEST: usize = 2;

impl Resolver<'_, '_> {
    /// `name` is the shortcode's.
    fn quoted(&self, name: &str, key: &str) -> Result<String> {
        if name == "var" {
            let variables = &self.plan.settings.metadata.variables;
            let error =
                || Code::Reference.error(format!("{VARIABLES_FILE} has no `{key}`")).suggest(key, variables.keys());
            return variables.quoted(key).ok_or_else(error);
        }
        self.meta_text(key).ok_or_else(|| {
            if let Some(name) = after_params(key) {
                return self.params().unknown(name);
            }
            let known = self.document.map(|document| document.front.keys()).unwrap_or_default();
            Code::Reference.error(format!("the front matter has no `{key}`")).suggest(key, known)
        })
    }

    pub(super) fn quote(&mut self, name: &str, key: &Spanned<String>, out: &mut Inlines) {
        if let Some(text) = (name == "meta").then(|| self.param_in_meta(&key.value)).flatten() {
            return push_text(out, &text);
        }
        let error = match self.quoted(name, &key.value) {
            Ok(_) if self.nesting.meta_depth >= DEEPEST => Code::Cycle
                .error(format!("`{}` is quoted in a value that is itself quoted", key.value))
                .hint("write its text out"),
            Ok(text) => {
                let nesting = Nesting { meta_depth: self.nesting.meta_depth + 1, ..self.nesting };
                let resolve = if key.value.ends_with("title") { Self::title_phrase } else { Self::phrase };
                return append(out, self.within(nesting, |resolver| resolve(resolver, &Spanned::new(text, key.span))));
            }
            Err(error) => error,
        };
        self.report(error.at(key.span));
    }

    /// An address or a formula with its values in place, if it quotes any.
    pub(super) fn with_quoted_values(&mut self, text: &Spanned<String>) -> Option<Spanned<String>> {
        let value = |name: &str, key: &str| {
            let found = match name {
                "meta" if let Some(text) = self.param_in_meta(key) => Ok(text),
                "meta" | "var" => self.quoted(name, key),
                _ => Err(Code::Reference.error(format!("the shortcode `{name}` gives nothing here"))),
            };
            found.map_err(|error| self.report(error.at(text.span))).ok()
        };
        text.value.contains("{{<").then(|| Spanned::new(fill_shortcodes(&text.value, value), text.span))
    }
}
