//! Commands and flags, with their help.

use std::path::{Component, Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::inspect;
use crate::build::{Choice, OUTPUT_FOLDER, Options, Output};
use crate::diagnostic::{Code, FileId, Result};
use crate::project::{DataFile, InputPath, Inputs, Location, book_of, canonical, parse_memory, working_folder};
use crate::render::{FORMATS, Format};

/// Markdown with regression blocks in, HTML and PDF reports out.
#[derive(Debug, Parser)]
#[command(
    name = "repgen",
    version,
    after_help = "Start with `repgen new my-book`, then `repgen watch my-book --open`.\n\
                  Exit status: 0 on success, 1 after an error, 2 for wrong usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a small book, paper, deck or problem set to start from. It overwrites nothing
    New {
        /// The folder to make
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// Write a deck of slides instead
        #[arg(long, group = "starter")]
        slides: bool,
        /// Write a problem set instead, with its key and a roster
        #[arg(long, group = "starter")]
        problem_set: bool,
        /// Write a paper instead
        #[arg(long, group = "starter")]
        paper: bool,
    },
    /// Run the blocks, and write the web pages, the PDF and results.json
    #[command(
        after_help = "Examples:\n  repgen build chapter.md\n  repgen build --strict --locked\n  repgen build --to pdf --out print\n  \
                      repgen build --each roster.csv --profile key"
    )]
    #[command(alias = "render")]
    Build(BuildArguments),
    /// Rebuild on every save, and serve the pages on 127.0.0.1
    #[command(after_help = "Example:\n  repgen watch chapter.md --open")]
    #[command(aliases = ["preview", "serve"])]
    Watch(WatchArguments),
    /// Show how a data file is read, and a {data} block to start from
    Inspect {
        /// A CSV, TSV, spreadsheet, Stata, SPSS, R or Parquet file, which may be in a .gz or a .zip
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        #[command(flatten)]
        options: Box<inspect::Options>,
    },
    /// Record each data file's checksum and every result in repgen.lock
    #[command(after_help = "Commit the file. `repgen build --locked` then fails if a data file or a number changes.")]
    Lock(LockArguments),
    /// Write an R script for each chapter, which recomputes its results and compares them with repgen's
    #[command(after_help = "Example:\n  repgen export --to r\n  Rscript _build/r/index.R")]
    Export(ExportArguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  repgen completions bash > ~/.local/share/bash-completion/completions/repgen")]
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
    /// Print every word that repgen adds to a document, as a templates/words.toml to edit
    Words {
        /// The language, such as de
        #[arg(long, default_value = "en")]
        lang: String,
    },
    /// Print repgen's licence, and the notices of the fonts and styles inside it
    #[command(alias = "licenses")]
    Licences,
}

#[derive(Debug, Args)]
pub struct ProjectArguments {
    /// A .md or .qmd file, or a folder with a repgen.toml
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    pub path: PathBuf,
    /// Read files only below DIR [default: the git repository, else the project's folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub root: Option<PathBuf>,
    /// Stop a build that would take more memory than this [default: 4GB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
}

#[derive(Debug, Args)]
pub struct OutputArguments {
    /// The formats to write, with commas between them
    #[arg(long, value_name = "FORMATS", value_delimiter = ',', default_value = "html,pdf,json", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(FORMATS.iter().map(|format| format.spec.name)))]
    to: Vec<String>,
    /// Where to write [default: _build in the project's folder, or _build-NAME for a profile]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub edition: EditionArguments,
}

#[derive(Debug, Args)]
pub struct EditionArguments {
    /// Use this profile's content and settings. `speaker` shows the notes of slides
    #[arg(long, value_name = "NAME", value_parser = parse_profile)]
    profile: Option<String>,
    /// Set a parameter that `params` declares. It may be given several times
    #[arg(long = "param", short = 'P', value_name = "NAME=VALUE", value_parser = parse_param)]
    params: Vec<(String, String)>,
}

#[derive(Debug, Args)]
pub struct RosterArguments {
    /// Make an edition for each row of this table. Its columns are parameters, and the first names the folder
    #[arg(long, value_name = "ROSTER", value_hint = ValueHint::FilePath)]
    pub each: Option<PathBuf>,
}

/// Quarto has a colon for the `=`.
fn parse_param(typed: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = typed.split_once(['=', ':']).ok_or("write it as in `--param threshold=20`")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// The name becomes part of a folder's.
fn parse_profile(name: &str) -> std::result::Result<String, &'static str> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        return Err("a profile's name has only letters, digits, `-` and `_`");
    }
    Ok(name.to_owned())
}

#[derive(Debug, Args)]
pub struct BuildArguments {
    #[command(flatten)]
    pub output: OutputArguments,
    /// Fail on a warning too
    #[arg(long)]
    pub strict: bool,
    /// Fail if a data file or a result differs from repgen.lock
    #[arg(long)]
    pub locked: bool,
    #[command(flatten)]
    pub roster: RosterArguments,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Debug, Args)]
pub struct LockArguments {
    #[command(flatten)]
    pub edition: EditionArguments,
    #[command(flatten)]
    pub roster: RosterArguments,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Debug, Args)]
pub struct WatchArguments {
    /// The port to serve on [default: the first free one from 4600]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Open the first page in a browser
    #[arg(long)]
    pub open: bool,
    /// Look for changes five times a second, for file systems that send no events
    #[arg(long)]
    pub poll: bool,
    #[command(flatten)]
    pub output: OutputArguments,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Debug, Args)]
pub struct ExportArguments {
    /// The language of the scripts
    #[arg(long, value_name = "LANGUAGE", default_value = "r", ignore_case = true)]
    pub to: Language,
    /// Where to write [default: _build/r in the project's folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Language {
    R,
}

impl ProjectArguments {
    /// For a run that writes no format.
    pub fn options(&self) -> Options {
        Options { memory: self.memory, ..Options::default() }
    }

    pub fn locate(&self) -> Result<Location> {
        let target = self.target();
        if target != self.path {
            anstream::eprintln!("{} is a chapter, so its whole book is built.", self.path.display());
        }
        Location::find(&target, self.root.as_deref())
    }

    /// PATH, or the book of which it is a chapter: alone, it would lack the book's data, labels and bibliography.
    fn target(&self) -> PathBuf {
        let Some(book) = book_of(&self.path, self.root.as_deref()) else { return self.path.clone() };
        let relative = InputPath::between(&working_folder(), &book);
        PathBuf::from(if relative.as_str().is_empty() { "." } else { relative.as_str() })
    }

    /// A path in the project's folder, spelled from what the user typed.
    pub fn inside(&self, name: &str) -> PathBuf {
        let target = self.target();
        let folder = if target.is_dir() { &target } else { target.parent().unwrap_or(Path::new("")) };
        folder.strip_prefix(".").unwrap_or(folder).join(name)
    }
}

impl EditionArguments {
    pub fn options(&self, project: &ProjectArguments) -> Options {
        let choice = Choice { profile: self.profile.clone(), params: self.params.clone(), student: None };
        Options { choice, ..project.options() }
    }
}

impl OutputArguments {
    pub fn destination(&self, project: &ProjectArguments, location: &Location) -> Result<Output> {
        let profile = self.edition.profile.as_ref();
        let name = profile.map_or(OUTPUT_FOLDER.into(), |profile| format!("{OUTPUT_FOLDER}-{profile}"));
        let folder = self.out.clone().unwrap_or_else(|| project.inside(&name));
        if profile.is_some() && real_path(&folder).starts_with(real_path(&location.folder.join(OUTPUT_FOLDER))) {
            let error =
                Code::Output.error(format!("a profile is never written into `{OUTPUT_FOLDER}`, which is for everyone"));
            return Err(error.hint(format!("leave out `--out`, and it goes to `{name}`")));
        }
        Ok(Output::new(folder, location))
    }

    pub fn options(&self, project: &ProjectArguments) -> Options {
        Options { formats: self.formats(), ..self.edition.options(project) }
    }

    fn formats(&self) -> Vec<&'static Format> {
        let is_named = |format: &&Format| self.to.iter().any(|name| name.eq_ignore_ascii_case(format.spec.name));
        FORMATS.iter().copied().filter(is_named).collect()
    }
}

/// A data file that the user names, and not a document, so it may be anywhere.
pub fn named_file(path: &Path) -> Result<DataFile> {
    let here = working_folder();
    let root = here.ancestors().last().unwrap_or(&here).to_owned();
    let inputs = Inputs::of(Location { folder: here, root, lone_file: None }, false);
    inputs.data_file(&inputs.resolve(FileId::NOWHERE, &path.to_string_lossy())?)
}

/// Where a folder is, or will be once it is made, without links or `..`.
pub fn real_path(folder: &Path) -> PathBuf {
    working_folder().join(folder).components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
        canonical(&path).unwrap_or(path)
    })
}
