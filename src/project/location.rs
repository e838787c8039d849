//! Where a project is, and what it may read.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::path::{InputPath, canonical, miscased};
use super::stamp::unreadable;
use super::yaml::Yaml;
use crate::diagnostic::{Code, Diagnostic, Result, Span, nearest};

pub(super) const CONFIG_FILE: &str = "repgen.toml";
const QUARTO_FILES: [&str; 2] = ["_quarto.yml", "_quarto.yaml"];

#[derive(Clone, Debug)]
pub struct Location {
    /// Paths are shown relative to it. Absolute, as is `root`.
    pub folder: PathBuf,
    /// Nothing outside it is read.
    pub root: PathBuf,
    /// The only source, when the folder is no book.
    pub lone_file: Option<InputPath>,
}

impl Location {
    /// The project that a command's PATH means.
    pub fn find(path: &Path, root: Option<&Path>) -> Result<Location> {
        let (folder, lone_file) = match absolute(path)? {
            folder if is_book(&folder) => (folder, None),
            folder if folder.is_dir() => (folder.clone(), Some(only_source(&folder, path)?)),
            _ => {
                let (folder, file) = Location::split(path)?;
                if !(file.is_markdown() || (is_settings(&file) && is_book(&folder))) {
                    return Err(Code::File
                        .error(format!("`{}` is not a source file", path.display()))
                        .hint("give a `.md` or `.qmd` file, or a folder with a repgen.toml"));
                }
                (folder, Some(file).filter(InputPath::is_markdown))
            }
        };
        let root = match root {
            Some(root) => absolute(root)?,
            None => repository_of(&folder).unwrap_or(&folder).to_owned(),
        };
        Ok(Location { folder, root, lone_file })
    }

    /// Whether its folder has the settings of a whole project, whatever the command names.
    pub fn holds_book(&self) -> bool {
        is_book(&self.folder)
    }

    /// The `_quarto.yml` that holds here: the nearest below the root, unless a `repgen.toml` is as near.
    pub(super) fn quarto_file(&self) -> Option<InputPath> {
        let folders = self.folder.ancestors().take_while(|above| above.starts_with(&self.root));
        let file = folders.take_while(|above| !above.join(CONFIG_FILE).exists()).find_map(quarto_file_in)?;
        Some(InputPath::between(&self.folder, &file))
    }

    pub fn repository(&self) -> Option<&Path> {
        repository_of(&self.folder)
    }

    /// Those in the project's folder itself.
    pub fn markdown_files(&self) -> Vec<InputPath> {
        markdown_in(&self.folder)
    }

    /// A file named on the command line, as its folder and its name there.
    fn split(file: &Path) -> Result<(PathBuf, InputPath)> {
        let folder = absolute(&Path::new(".").join(file.parent().unwrap_or(file)))?;
        let name = InputPath::between(&folder, &folder.join(file.file_name().unwrap_or_default()));
        Ok((folder, name))
    }

    /// Where a file really is, links followed.
    pub(super) fn admit(&self, path: &InputPath) -> Result<PathBuf> {
        let refuse = || {
            Code::File.error(format!("`{path}` is outside the project's root")).hint(
                "a document reads only below its git repository, or else its folder: move the file there, \
                 or widen the root with `--root DIR`",
            )
        };
        let written = path.below(&self.folder);
        let real = match canonical(&written) {
            Ok(real) => real,
            Err(_) if !written.starts_with(&self.root) => return Err(refuse()),
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(self.missing(path, &written)),
            Err(error) => return Err(unreadable(path, &error)),
        };
        if let Some((typed, own)) = (real != written).then(|| miscased(&written, &real)).flatten() {
            let error = Code::File.error(format!("no file `{path}`; did you mean `{own}`?"));
            return Err(error.hint(format!("this disk takes `{typed}` for it, but Linux would not")));
        }
        match real.strip_prefix(&self.root) {
            // A checkout's credentials live there.
            Ok(inside) if inside.iter().any(|part| part == ".git") => {
                Err(Code::File.error(format!("`{path}` is one of git's own files, which a document may not read")))
            }
            Ok(_) => Ok(real),
            Err(_) => Err(refuse()),
        }
    }

    fn missing(&self, path: &InputPath, written: &Path) -> Diagnostic {
        let name = path.file_name();
        let names = |folder: &Path| {
            let folder = canonical(folder).ok().filter(|folder| folder.starts_with(&self.root));
            folder.map(|folder| names_in(&folder)).unwrap_or_default()
        };
        let neighbours = written.parent().map(names).unwrap_or_default();
        let longer = neighbours.iter().find(|other| other.rsplit_once('.').is_some_and(|(stem, _)| stem == name));
        if let Some(name) = longer.map(String::as_str).or(nearest(name, neighbours.iter().map(String::as_str))) {
            return Code::File.error(format!("no file `{path}`; did you mean `{name}`?"));
        }
        let error = Code::File.error(format!("no file `{path}`"));
        let holds_it = |folder: &&str| names(&self.folder.join(folder)).iter().any(|other| other == name);
        let relative = "a path is relative to the file that names it";
        match ["", "data/", "images/"].into_iter().find(holds_it) {
            Some(folder) => error.hint(format!("the project has `{folder}{name}`; {relative}")),
            None if name.contains(" #") => error.hint("a comment needs a line of its own"),
            None if name.ends_with(')') => error.hint("give only the path, with no function to read it"),
            None => error.hint(relative),
        }
    }
}

/// Spelled as a [`Location`]'s folders are.
pub fn working_folder() -> PathBuf {
    canonical(".").unwrap_or_default()
}

fn is_settings(file: &InputPath) -> bool {
    file.as_str() == CONFIG_FILE || QUARTO_FILES.contains(&file.as_str())
}

fn quarto_file_in(folder: &Path) -> Option<PathBuf> {
    QUARTO_FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// The profiles that have a `_quarto-NAME.yml` in the folder.
pub(super) fn quarto_profiles_in(folder: &Path) -> Vec<String> {
    let profile = |name: &String| Some(name.strip_prefix("_quarto-")?.strip_suffix(".yml")?.to_owned());
    names_in(folder).iter().filter_map(profile).collect()
}

/// Reads Quarto's settings only to tell what kind of project it is. The build reads them again.
fn peek_at(file: PathBuf) -> Result<Yaml> {
    Yaml::parse(&encoding_rs::UTF_8.decode(&fs::read(file).unwrap_or_default()).0, Span::NOWHERE)
}

fn has_type(settings: &Yaml, kind: &str) -> bool {
    settings.get("project").get("type").text().is_some_and(|written| written.value == kind)
}

/// Settings that cannot be read count as a book's, so that the build points at the mistake in them.
pub(super) fn is_book(folder: &Path) -> bool {
    let says_so = |settings: Yaml| settings.keys().contains(&"book") || has_type(&settings, "book");
    let of_profile = |name: String| peek_at(folder.join(format!("_quarto-{name}.yml")));
    folder.join(CONFIG_FILE).exists()
        || quarto_file_in(folder).is_some_and(|file| {
            peek_at(file).map_or(true, says_so)
                || quarto_profiles_in(folder).into_iter().flat_map(of_profile).any(says_so)
        })
}

/// The source of a Quarto project of the type `manuscript`.
fn manuscript(folder: &Path) -> Option<InputPath> {
    let settings = peek_at(quarto_file_in(folder)?).ok().filter(|settings| has_type(settings, "manuscript"))?;
    let article = settings.get("manuscript").get("article").text().map_or("index.qmd", |article| &article.value);
    Some(InputPath::between(folder, &folder.join(article))).filter(InputPath::is_markdown)
}

fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Sorted, and without hidden files.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

fn absolute(path: &Path) -> Result<PathBuf> {
    canonical(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Code::File.error(format!("no file or folder `{}`", path.display())),
        _ => Code::File.error(format!("cannot open `{}`: {error}", path.display())),
    })
}

/// The files that may be chapters: not parts to include, nor such as README.md and CHANGELOG.md.
pub(super) fn sources_in(folder: &Path) -> Vec<InputPath> {
    const ABOUT_THE_PROJECT: [&str; 6] = ["README", "CHANGELOG", "CONTRIBUTING", "LICENSE", "LICENCE", "NOTICE"];
    let mut files = markdown_in(folder);
    files.retain(|path| !path.stem().starts_with('_') && !ABOUT_THE_PROJECT.contains(&&*path.stem().to_uppercase()));
    files
}

fn markdown_in(folder: &Path) -> Vec<InputPath> {
    let paths = names_in(folder).into_iter().map(|name| InputPath::between(folder, &folder.join(name)));
    paths.filter(InputPath::is_markdown).collect()
}

fn only_source(folder: &Path, typed: &Path) -> Result<InputPath> {
    let error = Code::File.error(format!("there is no {CONFIG_FILE} in `{}`", typed.display()));
    match sources_in(folder).as_slice() {
        [only] => Ok(only.clone()),
        _ if let Some(article) = manuscript(folder) => Ok(article),
        _ if quarto_file_in(folder).is_some() => Err(Code::File
            .error(format!("the Quarto project in `{}` is not a book or a manuscript", typed.display()))
            .hint(format!("name one of its sources, or list them as `chapters` in a {CONFIG_FILE}"))),
        _ if folder.ancestors().any(is_book) => {
            Err(error.hint("a folder above this one holds a book: give that folder"))
        }
        [] => Err(error.hint("name a source file, or start a project with `repgen new DIR`")),
        [first, ..] => Err(error.hint(format!(
            "name one source, such as `{}`, or list them as `chapters` in a {CONFIG_FILE}",
            typed.join(first.as_str()).display()
        ))),
    }
}
