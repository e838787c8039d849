//! Settles an edition's parameters, from the settings, the front matter, the profile, the command and the roster.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::document::Document;
use crate::lock;
use crate::project::{Assignments, Config, Declared, Origin, ParamValue, Parameters, Params};

/// What tells one edition from another.
#[derive(Clone, Debug, Default, Hash)]
pub struct Choice {
    pub profile: Option<String>,
    /// From `--param`: names, and values as typed.
    pub params: Vec<(String, String)>,
    pub student: Option<Student>,
}

/// A row of a roster.
#[derive(Clone, Debug, Hash)]
pub struct Student {
    /// Names the folder.
    pub id: String,
    /// The name of the file that has the row.
    pub roster: String,
    /// The id's first.
    pub cells: Assignments,
}

impl Choice {
    pub fn edition(&self) -> lock::Edition<'_> {
        lock::Edition { profile: self.profile.as_deref(), student: self.student.as_ref().map(|it| it.id.as_str()) }
    }

    /// As a command has them, but for `--param`, whose values may be secret.
    pub(super) fn flags(&self) -> String {
        let profile = self.profile.iter().map(|profile| format!(" --profile {profile}"));
        profile.chain(self.student.iter().map(|student| format!(" --each {}", student.roster))).collect()
    }

    pub(super) fn parameters(
        &self,
        config: &Config,
        documents: &[Arc<Document>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Parameters> {
        let fronts = Vec::from_iter(documents.iter().map(|document| document.front.declared(diagnostics)));
        let all = Vec::from_iter([&config.declared].into_iter().chain(&fronts));
        let (of_command, of_roster) = self.given(&all)?;
        let given = [(&of_command, Origin::Command), (&of_roster, Origin::Roster)];
        // A lone file's front matter is the project's settings, and so is that of an article's first file.
        let shared = &all[..if config.is_book { 1 } else { all.len().min(2) }];
        let project = Arc::new(self.settled(shared, &given));
        let of_chapter = |front: &Declared| match *front == Declared::default() {
            true => project.clone(),
            false => Arc::new(self.settled(&[shared, &[front]].concat(), &given)),
        };
        let chapters = fronts.iter().map(of_chapter).collect();
        let profiles = Vec::from_iter(all.iter().flat_map(|declared| &declared.profiles));
        let cells = of_roster.iter().map(|(name, _)| (name, "the roster's column".to_owned(), &of_roster));
        let of_profiles = profiles.iter().flat_map(|(profile, own)| {
            own.iter().map(move |(name, _)| (name, format!("in the profile `{profile}`, the parameter"), own))
        });
        diagnostics.extend(cells.chain(of_profiles).filter_map(|(name, what, own)| misspelt(name, &what, own, &all)));
        Ok(Parameters { project, chapters, profiles: profiles.iter().map(|(name, _)| name.clone()).collect() })
    }

    /// The values of `--param` and of the roster, each in the type of its default.
    fn given(&self, all: &[&Declared]) -> Result<(Assignments, Assignments)> {
        let of_profiles = all.iter().flat_map(|declared| &declared.profiles).flat_map(|(_, params)| params);
        let known = Vec::from_iter(all.iter().flat_map(|declared| &declared.params).chain(of_profiles));
        let default = |name: &str| known.iter().find(|(known, _)| known == name).map(|(_, value)| value);
        let cells = self.student.as_ref().map_or(&[][..], |student| &student.cells);
        let of_command = self.params.iter().map(|(name, typed)| {
            if cells.iter().any(|(column, _)| column == name) {
                let error = Code::ConflictingKeys.error(format!("both `--param` and the roster set `{name}`"));
                return Err(error.hint("leave out the `--param`, or rename the column"));
            }
            let Some(default) = default(name) else {
                let mut params = Params::default();
                params.set(&known.iter().copied().cloned().collect(), Origin::Declared);
                return Err(params.unknown(name));
            };
            Ok((name.clone(), default.retyped(name, typed)?))
        });
        let of_roster = cells.iter().enumerate().map(|(column, (name, cell))| {
            // A spreadsheet's heading `ID` is meant for the parameter `id`, which must not keep its default.
            let alike = known.iter().map(|(known, _)| known).find(|known| normalised(known) == normalised(name));
            let name = alike.filter(|_| default(name).is_none()).unwrap_or(name);
            let value = match default(name) {
                Some(ParamValue::Number(_)) if column == 0 => cell.clone(),
                Some(default) => default.retyped(name, &cell.text())?,
                None => cell.clone(),
            };
            Ok((name.clone(), value))
        });
        Ok((of_command.collect::<Result<_>>()?, of_roster.collect::<Result<_>>()?))
    }

    fn settled(&self, declared: &[&Declared], given: &[(&Assignments, Origin)]) -> Params {
        let mut params = Params::default();
        let profiles = || declared.iter().flat_map(|declared| &declared.profiles);
        // A switch that only a profile has is off in the others.
        let switches = profiles().flat_map(|(_, params)| params).filter(|(_, it)| matches!(it, ParamValue::Flag(_)));
        params.set(&switches.map(|(name, _)| (name.clone(), ParamValue::Flag(false))).collect(), Origin::Declared);
        declared.iter().for_each(|declared| params.set(&declared.params, Origin::Declared));
        for (_, own) in profiles().filter(|(name, _)| Some(name) == self.profile.as_ref()) {
            params.set(own, Origin::Profile);
        }
        given.iter().for_each(|(assignments, origin)| params.set(assignments, *origin));
        params
    }
}

/// Warns of a name that has no default, and is spelt like a parameter that `own` does not set.
fn misspelt(name: &str, what: &str, own: &Assignments, all: &[&Declared]) -> Option<Diagnostic> {
    let defaults = all.iter().flat_map(|declared| &declared.params).map(|(name, _)| name.as_str());
    let unset = defaults.clone().filter(|default| own.iter().all(|(name, _)| name != default));
    let meant = nearest(name, unset).filter(|_| defaults.clone().all(|default| default != name))?;
    let warning = Code::MisspeltName.warning(format!("{what} `{name}` has no default; did you mean `{meant}`?"));
    Some(warning.hint(format!("`{meant}` keeps its default. If both are meant, give `{name}` one under `params`")))
}

/// So that the heading `Student ID` matches the parameter `student_id`.
pub(super) fn normalised(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}
