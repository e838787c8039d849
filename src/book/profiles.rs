//! The profiles that a project has: the built-in ones, the declared ones, and any that a condition names.

use super::resolve::ResolvedChapter;
use crate::diagnostic::{Code, Diagnostic};
use crate::project::{KEY, Parameters, SPEAKER};

pub struct Profiles<'a>(indexmap::IndexSet<&'a str>);

impl<'a> Profiles<'a> {
    pub fn of(parameters: &'a Parameters, chapters: &'a [ResolvedChapter]) -> Profiles<'a> {
        let named = chapters.iter().flat_map(|chapter| &chapter.outline.profiles);
        Profiles(parameters.profiles.iter().chain(named).map(String::as_str).collect())
    }

    pub fn has_key(&self) -> bool {
        self.0.contains(KEY)
    }

    /// The error for a `--profile` that would change nothing.
    pub fn refusal(&self, profile: &str) -> Option<Diagnostic> {
        let mut known = self.0.clone();
        known.extend([KEY, SPEAKER]);
        (!known.contains(profile)).then(|| {
            let error = Code::UnknownName.error(format!("there is no profile `{profile}`")).suggest(profile, &known);
            error.hint("a profile is declared under `profiles`, or named by a `when-profile` condition")
        })
    }
}
