//! The files that Quarto merges into a project's settings.

use std::collections::BTreeSet;

use crate::diagnostic::{At, Result, Span, Spanned};
use crate::project::inputs::Inputs;
use crate::project::location::quarto_profiles_in;
use crate::project::metadata::{optional_file, parse_file};
use crate::project::path::InputPath;
use crate::project::yaml::Yaml;

pub struct Settings {
    pub values: Yaml,
    /// Of `_quarto.yml`.
    pub start: Span,
    /// Every profile that has a file or is named.
    pub profiles: BTreeSet<String>,
    /// In force though the command does not name them: the default, and the first of each group that has no other.
    pub default_profiles: Vec<String>,
}

/// `_quarto.yml`, under the files of the profiles and under the `metadata-files` of each.
pub fn read(file: &InputPath, profile: Option<&str>, inputs: &Inputs) -> Result<Settings> {
    let source = inputs.source(file)?;
    let mut values = with_metadata_files(parse_file(&source)?, inputs)?;
    let names = |list: &Yaml| Vec::from_iter(list.texts().into_iter().map(|name| name.value));
    let (default, groups) = (names(values.get("profile").get("default")), values.get("profile").get("group"));
    // One group, or a list of them.
    let inner = groups.items().iter().filter(|group| group.text().is_none());
    let groups = Vec::from_iter([groups].into_iter().chain(inner).map(names));
    let with_files = quarto_profiles_in(&inputs.location().folder.join(file.folder()));
    let profiles = BTreeSet::from_iter([with_files, groups.concat(), default.clone()].concat());

    let asked = profile.filter(|name| profiles.contains(*name));
    let mut in_force = asked.map_or(default, |name| vec![name.to_owned()]);
    for group in &groups {
        in_force.extend(group.first().filter(|_| !group.iter().any(|name| in_force.contains(name))).cloned());
    }
    for name in in_force.iter().rev() {
        let own = optional_file(&format!("{}_quarto-{name}.yml", file.folder()), inputs)?;
        values = with_metadata_files(own, inputs)?.over(&values);
    }
    in_force.retain(|name| Some(name.as_str()) != profile);
    Ok(Settings { values, start: Span::new(source.id, 0..0), profiles, default_profiles: in_force })
}

fn with_metadata_files(own: Yaml, inputs: &Inputs) -> Result<Yaml> {
    let files = [own.get("metadata-file").texts(), own.get("metadata-files").texts()].concat();
    let entries = own.entries().filter(|(key, _)| !key.value.starts_with("metadata-file"));
    let own = Yaml::Map(entries.map(|(key, value)| (key.clone(), value.clone())).collect());
    files.iter().try_fold(own, |values, written| {
        let source = inputs.resolve_link(written).and_then(|path| inputs.source(&path)).at(written.span)?;
        Ok(parse_file(&source)?.over(&values))
    })
}

/// The `_metadata.yml` of each folder from that of `file` down to a source's.
pub fn of_folders(file: &InputPath, sources: &[Spanned<InputPath>], inputs: &Inputs) -> Result<Vec<(String, Yaml)>> {
    let mut folders: Vec<String> =
        (0..=file.folder().matches("../").count()).rev().map(|up| "../".repeat(up)).collect();
    let paths = sources.iter().map(|source| source.value.as_str()).filter(|path| !path.starts_with("../"));
    let below: BTreeSet<&str> = paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at])).collect();
    folders.extend(below.into_iter().map(String::from));
    let read = |folder: &String| {
        let values = optional_file(&format!("{folder}_metadata.yml"), inputs)?;
        Ok((folder.replace("../", ""), values))
    };
    folders.iter().map(read).collect()
}
