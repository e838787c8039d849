//! `tex/`: LaTeX source for a person to edit, which compiles with pdfLaTeX and XeLaTeX.

mod bibliography;
mod characters;
mod citations;
mod counters;
mod escape;
mod labels;
mod math;
mod needs;
mod pictures;
mod pieces;
mod preamble;
mod spec;
pub(super) mod table;
mod text;
mod values;
mod writer;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use self::characters::is_native;
use self::labels::Labels;
use self::pictures::Fonts;
use self::preamble::Contents;
use self::spec::TEX;
pub use self::values::printed_values;
use self::writer::{Picture, Writer};
use super::format::{Format, OutputFile, RenderContext, Renderer};
use super::walk::{Item, Walk};
use crate::book::tree::{Book, Inline};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::math::Formula;

pub const FORMAT: Format = Format { spec: spec::SPEC, renderer: || Box::new(TexRenderer), is_slow: false };

struct TexRenderer;

impl Renderer for TexRenderer {
    fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        let book = &context.book;
        if book.chapters.is_empty() {
            diagnostics.push(Code::Latex.warning("a deck has no LaTeX form").hint("build it with `--to html,pdf`"));
            return Vec::new();
        }
        let (formulas, labels) = (formulas(book), Labels::of(book));
        let mut writer = Writer::new(book, &labels, &formulas.keys().copied().collect());
        let (mut sources, fonts) = (sources(context, &mut writer), Fonts::load(&book.fonts));

        let rare: BTreeSet<char> = sources.texts().flat_map(str::chars).filter(|c| !is_native(*c)).collect();
        let mut files = Vec::new();
        if !rare.is_empty() {
            let (tex, shapes) = fonts.characters(&rare);
            files.extend(shapes.map(|shapes| OutputFile::new("figures/characters.pdf", shapes)));
            files.push(OutputFile::new("characters.tex", tex));
        }
        diagnostics.extend(missing_glyphs(&rare, &writer.pictures, &fonts));
        files.push(OutputFile::new("main.tex", sources.main(context, &writer, !rare.is_empty())));
        files.extend(sources.others.drain(..).map(|(path, text)| OutputFile::new(path, text)));

        let picture = |Picture { path, bytes, span }: &Picture| match fonts.includable(bytes) {
            Ok(bytes) => Ok(OutputFile::new(path, bytes)),
            Err(problem) => Err(Code::File.error(format!("LaTeX cannot be given this image: {problem}")).at(*span)),
        };
        let (pictures, problems): (Vec<_>, Vec<_>) = rayon::join(
            || writer.pictures.par_iter().with_max_len(1).map(picture).collect(),
            || Vec::from_iter(&formulas).into_par_iter().filter_map(|(formula, span)| check(formula, *span)).collect(),
        );
        diagnostics.extend(problems);
        files.extend(pictures.into_iter().filter_map(|picture| picture.map_err(|error| diagnostics.push(error)).ok()));
        files.into_iter().map(|file| OutputFile { path: format!("{TEX}/{}", file.path), ..file }).collect()
    }
}

/// Each with the place where it first stands.
fn formulas(book: &Book) -> IndexMap<&Formula, Span> {
    let mut formulas = IndexMap::new();
    let visit = |item| {
        let formula = match item {
            Item::Inline(Inline::Math(formula)) => formula,
            Item::Inline(Inline::Equation(equation)) => &equation.formula,
            _ => return,
        };
        formulas.entry(&formula.value).or_insert(formula.span);
    };
    let mut walk = Walk { format: TEX, visit };
    walk.front(&book.front);
    book.chapters.iter().for_each(|chapter| walk.chapter(chapter));
    formulas
}

/// What would stop LaTeX.
fn check(formula: &Formula, span: Span) -> Option<Diagnostic> {
    if let Err(error) = formula.parse() {
        return Some(error.at(span));
    }
    let tex = math::inline(formula.tex());
    let is_word = |name: &&str| name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.starts_with("end{");
    let unknown = needs::names(&tex)
        .filter(is_word)
        .find(|name| !needs::is_in_latex(name) && needs::definition(name).is_none())?;
    let warning = Code::Latex.warning(format!("LaTeX has no `\\{unknown}`, so `tex/main.tex` will not compile"));
    Some(warning.at(span).hint("write the formula without it, or define it in `templates/tex/preamble.tex`"))
}

fn missing_glyphs(rare: &BTreeSet<char>, pictures: &[Picture], fonts: &Fonts) -> Option<Diagnostic> {
    let drawings = pictures.iter().filter_map(|picture| str::from_utf8(&picture.bytes).ok());
    let drawn = drawings.flat_map(str::chars).filter(|c| !is_native(*c) && !characters::is_invisible(*c));
    let all: IndexSet<char> = rare.iter().copied().chain(drawn).collect();
    let lacking: Vec<char> = all.into_iter().filter(|c| !fonts.cover(*c)).collect();
    (!lacking.is_empty()).then(|| super::fonts::missing_glyphs("the LaTeX output", &lacking))
}

/// The LaTeX, but for the preamble, which depends on it.
struct Sources {
    title: String,
    document: String,
    /// With their paths.
    others: Vec<(String, String)>,
}

fn sources(context: &RenderContext, writer: &mut Writer) -> Sources {
    let (title, mut document) = (writer.title_block(), writer.document());
    let mut others = std::mem::take(&mut writer.inputs);
    others.push(("values.tex".into(), values::file(&context.values)));
    let references: Vec<_> = writer.citations.entries.values().map(|entry| entry.reference).collect();
    if !references.is_empty() {
        let uncited = writer.citations.entries.values().filter(|entry| !entry.is_cited).map(|entry| &*entry.key);
        let uncited = uncited.collect::<Vec<_>>().join(",");
        if !uncited.is_empty() {
            document = format!("\\nocite{{{uncited}}}\n{document}");
        }
        let shows_markers = writer.citations.numbering.is_none();
        let printed = references.iter().map(|reference| {
            let marker = if shows_markers { writer.phrase(&reference.marker) } else { String::new() };
            format!("{marker} {}", writer.phrase(&reference.text)).trim().to_owned()
        });
        let printed: Vec<String> = printed.collect();
        others.push(("references.bib".into(), bibliography::file(&writer.citations, &printed)));
    }
    Sources { title, document, others }
}

impl Sources {
    fn texts(&self) -> impl Iterator<Item = &str> {
        [&*self.title, &self.document].into_iter().chain(self.others.iter().map(|(_, text)| &**text))
    }

    fn main(&mut self, context: &RenderContext, writer: &Writer, has_rare_characters: bool) -> String {
        let template = |name: &str| context.templates.text(&format!("{TEX}/{name}")).unwrap_or_default();
        let own = template("preamble.tex");
        let texts: Vec<&str> = self.texts().collect();
        let inputs = [("characters", has_rare_characters), ("values", !context.values.is_empty())];
        let inputs: Vec<&str> = inputs.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name).collect();
        let preamble = preamble::write(&context.book, writer, &Contents { texts: &texts, inputs: &inputs, own });
        if !writer.citations.entries.is_empty() {
            self.others.push(("references.bst".into(), template("references.bst").into()));
        }
        // A document with nothing in it would make no PDF.
        let document = Some(self.document.trim()).filter(|document| !document.is_empty()).unwrap_or("\\mbox{}");
        format!("{preamble}{}\n\\begin{{document}}\n\n{document}\n\n\\end{{document}}\n", self.title)
    }
}
