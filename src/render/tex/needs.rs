//! The packages and definitions that some LaTeX needs, found from the commands in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::pieces::{begun, command_length};
use crate::math;

/// In the order in which they load.
static PACKAGES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let heads = listed().filter_map(|word| word.strip_suffix(':'));
    heads.filter(|head| !matches!(*head, "latex" | "other")).collect()
});

/// What defines each name.
static OWNERS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut owner = "";
    let owned = listed().filter_map(|word| match word.strip_suffix(':') {
        Some(head) => {
            owner = head;
            None
        }
        None => Some((word, owner)),
    });
    owned.collect()
});

static DEFINITIONS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("definitions.tex").lines();
    lines.filter_map(|line| Some((line.split(['{', '}']).nth(1)?.trim_start_matches('\\'), line))).collect()
});

fn listed() -> impl Iterator<Item = &'static str> {
    include_str!("commands.txt").lines().filter(|line| !line.starts_with('%')).flat_map(str::split_whitespace)
}

/// The names of the commands and environments in `tex`, with no backslash.
pub fn names(tex: &str) -> impl Iterator<Item = &str> {
    let mut rest = tex;
    let commands = std::iter::from_fn(move || {
        let from = &rest[rest.find('\\')?..];
        let (command, after) = from.split_at(command_length(from));
        rest = after;
        Some(begun(command).unwrap_or(&command[1..]))
    });
    commands.map(|name| if name.ends_with("matrix*") { "multlined" } else { name.trim_end_matches('*') })
}

/// Whether LaTeX, or a package that may be loaded, has a command of this name.
pub fn is_in_latex(name: &str) -> bool {
    OWNERS.contains_key(name)
}

/// How a command that LaTeX lacks is defined.
pub fn definition(name: &str) -> Option<String> {
    if let Some(line) = DEFINITIONS.get(name) {
        return Some((*line).to_owned());
    }
    let body = math::package_command(name).filter(|_| !is_in_latex(name))?;
    let count = (1..=9).rfind(|index| body.contains(&format!("#{index}")));
    Some(format!("\\providecommand{{\\{name}}}{}{{{body}}}", count.map(|n| format!("[{n}]")).unwrap_or_default()))
}

#[derive(Default)]
pub struct Needs {
    packages: BTreeSet<&'static str>,
    pub definitions: BTreeSet<String>,
}

impl Needs {
    /// `is_defined` says which names the author has given a meaning.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>, is_defined: &dyn Fn(&str) -> bool) -> Needs {
        let mut needs = Needs::default();
        let used: BTreeSet<&str> = texts.into_iter().flat_map(names).collect();
        used.into_iter().filter(|name| !is_defined(name)).for_each(|name| needs.add(name));
        needs
    }

    fn add(&mut self, name: &str) {
        self.packages.extend(OWNERS.get(name));
        if let Some(definition) = definition(name)
            && self.definitions.insert(definition.clone())
        {
            names(&definition).for_each(|inner| self.add(inner));
        }
    }

    pub fn packages(&self) -> Vec<&'static str> {
        PACKAGES.iter().copied().filter(|package| self.packages.contains(package)).collect()
    }
}

/// `tex` as a file for any document: under a note of what it needs, and the definitions that no package has.
pub fn self_contained(tex: &str) -> String {
    let needs = Needs::of([tex], &|_| false);
    let mut head = match needs.packages().join(",") {
        none if none.is_empty() => "% Needs no package.\n".to_owned(),
        packages => format!("% Needs \\usepackage{{{packages}}}.\n"),
    };
    if !tex.is_ascii() {
        head += "% With pdfLaTeX, its letters need \\usepackage[T1]{fontenc}.\n";
    }
    if !tex.chars().all(super::characters::is_native) {
        head += "% Some are not Latin: they need \\input{characters} in the preamble, or XeLaTeX and a font that has them.\n";
    }
    head.extend(needs.definitions.iter().map(|definition| format!("{definition}%\n")));
    head + tex
}
