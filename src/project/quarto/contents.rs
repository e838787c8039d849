//! A Quarto book's chapters, parts and appendices.

use std::collections::BTreeMap;

use crate::diagnostic::{At, Code, Diagnostic, Result, Span, Spanned};
use crate::project::config::{Config, ContentsEntry};
use crate::project::inputs::Inputs;
use crate::project::path::InputPath;
use crate::project::yaml::Yaml;

/// `start` is where a book with no chapters is reported.
pub fn read(
    book: &Yaml,
    start: Span,
    config: &mut Config,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    let mut reader = Reader { config, inputs, diagnostics };
    reader.list(book.get("chapters"), ContentsEntry::Chapter)?;
    reader.list(book.get("references"), ContentsEntry::Chapter)?;
    reader.list(book.get("appendices"), ContentsEntry::Appendix)?;
    if config.sources().is_empty() {
        let error = Code::MissingKey.error("the book has no chapters").at(book.span().unwrap_or(start));
        return Err(
            error.hint("list them below `book:`, as `chapters: [index.qmd]`, or name the `--profile` whose file does")
        );
    }
    config.long_stems = long_stems(&config.sources());
    Ok(())
}

struct Reader<'a> {
    config: &'a mut Config,
    inputs: &'a Inputs,
    diagnostics: &'a mut Vec<Diagnostic>,
}

type Entry = fn(Spanned<InputPath>) -> ContentsEntry;

impl Reader<'_> {
    fn list(&mut self, items: &Yaml, entry: Entry) -> Result<()> {
        for item in items.items() {
            let file = item.text().or(item.get("href").text()).or(item.get("file").text());
            match (item.get("part").text(), file) {
                (Some(part), file) => {
                    self.part(part, file, entry)?;
                    self.list(item.get("chapters"), entry)?;
                }
                // A line in the sidebar, or a link to another site.
                (None, Some(file)) if file.value.starts_with("---") || file.value.contains("://") => {}
                (None, Some(file)) => _ = self.source(file, entry)?,
                (None, None) if item.keys() == ["text"] || item.span().is_none() => {}
                (None, None) => {
                    let error =
                        Code::InvalidValue.error("expected a file or a part").at(item.span().unwrap_or(Span::NOWHERE));
                    return Err(error.hint("write `- intro.qmd`, or `- part: \"Title\"` with `chapters:` below it"));
                }
            }
        }
        Ok(())
    }

    /// A part is a title, or a file that has one.
    fn part(&mut self, part: &Spanned<String>, file: Option<&Spanned<String>>, entry: Entry) -> Result<()> {
        let is_file = [".qmd", ".md", ".rmd", ".ipynb"].iter().any(|end| part.value.to_lowercase().ends_with(end));
        match file.or(is_file.then_some(part)) {
            Some(file) => {
                let page = self.source(file, entry)?;
                self.config.part_pages.extend(page);
            }
            None => self.config.contents.push(ContentsEntry::Part(part.clone())),
        }
        Ok(())
    }

    /// Its path, unless it is left out.
    fn source(&mut self, written: &Spanned<String>, entry: Entry) -> Result<Option<InputPath>> {
        let path = self.inputs.resolve_link(written).at(written.span)?;
        if matches!(path.extension().as_str(), "ipynb" | "py" | "r" | "jl") {
            let warning =
                Code::Unsupported.warning(format!("`{path}` is left out, as repgen reads no notebooks or scripts"));
            self.diagnostics.push(warning.at(written.span).hint("`quarto convert` turns a notebook into a .qmd file"));
            return Ok(None);
        }
        self.config.contents.push(entry(Spanned::new(path.clone(), written.span)));
        Ok(Some(path))
    }
}

/// Quarto keeps a page in its source's folder, so each chapter may be an `index.qmd`. Here the folders join its name.
fn long_stems(sources: &[Spanned<InputPath>]) -> BTreeMap<InputPath, String> {
    let mut by_stem: BTreeMap<String, Vec<&InputPath>> = BTreeMap::new();
    sources.iter().for_each(|path| by_stem.entry(path.value.stem().to_lowercase()).or_default().push(&path.value));
    let clashing = by_stem.into_values().filter(|paths| paths.len() > 1).flatten();
    clashing.map(|path| (path.clone(), path.folder().replace("../", "").replace('/', "-") + path.stem())).collect()
}
