//! The parameters and the profile, as conditions, `{{< meta >}}` and links see them.

use super::numbers::Stage;
use super::resolver::Resolver;
use crate::diagnostic::{Result, Spanned};
use crate::project::{Origin, Param, Params};

/// The name in `params.name` or `params$name`.
pub fn after_params(key: &str) -> Option<&str> {
    key.strip_prefix("params")?.strip_prefix(['.', '$'])
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn params(&self) -> &'a Params {
        self.environment.results.parameters.of(self.plan.position())
    }

    /// As it is at this stage.
    fn param(&mut self, name: &str) -> Option<&'a Param> {
        let (position, history) = (self.plan.position(), self.params().history(name));
        self.dependencies.params.push((position, name.into(), history.to_vec()));
        if self.is_published() {
            self.outline.params.push((position, name.into()));
        }
        self.differs_by_edition |= history.iter().any(|param| param.origin != Origin::Declared);
        history.iter().rfind(|param| match self.numbers.stage {
            Stage::Ordinary => param.origin == Origin::Declared,
            Stage::Handout => param.origin != Origin::Profile,
            Stage::Built => true,
        })
    }

    /// The parameter that a condition's key means. A key of the front matter comes before a default of its name.
    pub(super) fn param_in_condition(&mut self, key: &str) -> Option<&'a Param> {
        let param = self.param(after_params(key).unwrap_or(key))?;
        let is_meant = param.origin != Origin::Declared || after_params(key).is_some() || self.meta_text(key).is_none();
        is_meant.then_some(param)
    }

    /// The text of the parameter that `{{< meta key >}}` means, unless the front matter has it, as Markdown.
    pub(super) fn param_in_meta(&mut self, key: &str) -> Option<String> {
        let is_in_front = self.meta_text(key).is_some();
        let param = self.param(after_params(key).or((!is_in_front).then_some(key))?)?;
        (param.origin != Origin::Declared || !is_in_front).then(|| param.value.printed())
    }

    /// A linked file's name, with its parameters filled in.
    pub(super) fn path_with_params(&mut self, written: &Spanned<String>) -> Result<Spanned<String>> {
        if !written.value.contains(['{', '$']) {
            return Ok(written.clone());
        }
        self.dependencies.has_params_in_paths = true;
        let (path, names) = self.params().in_path(&written.value)?;
        names.iter().for_each(|name| _ = self.param(name));
        Ok(Spanned::new(path, written.span))
    }

    pub(super) fn is_profile(&mut self, name: &str) -> bool {
        self.outline.profiles.push(name.into());
        let is_built = self.plan.settings.profile.as_deref() == Some(name);
        self.differs_by_edition |= is_built;
        is_built && self.numbers.stage == Stage::Built
            || self.plan.settings.default_profiles.iter().any(|own| own == name)
    }
}
