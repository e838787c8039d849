//! What Quarto or R Markdown would act on and repgen does not. Each draws a warning.
//!
//! Settings that only say how code runs or how an editor behaves change nothing here, and are not listed.

use indexmap::IndexSet;

use super::attributes::Attributes;
use super::front::DECK_FORMATS;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::project::{Inputs, Metadata, PRINTED, Yaml, boolean};

/// Names, parted by spaces, and what to do instead. One that ends in `*` stands for all that start so.
type AdviceTable = &'static [(&'static str, &'static str)];

const TEMPLATES: &str = "the look of the pages and the PDF is set in `templates/`";
const REMOVE: &str = "remove it, or accept the warning with `allow: [unsupported]`";

const SETTINGS: AdviceTable = &[
    (
        "theme css highlight-style syntax-highlighting template template-partials \
         include-after-body include-before include-after title-block-* page-layout grid max-width brand \
         backgroundcolor fontcolor linkcolor urlcolor citecolor colorlinks mainfont* sansfont* monofont* mathfont* \
         fontfamily* documentclass classoption margin-header margin-footer columns pagestyle page-numbering \
         indent logo footer",
        TEMPLATES,
    ),
    (
        "filters shortcodes metadata-file metadata-files from",
        "repgen runs no filters, and reads only this front matter",
    ),
    ("fonts", "list the font files under `fonts` in repgen.toml"),
    ("references", "put the works in a .bib file, and name it with `bibliography`"),
    (
        "biblio-style bibliographystyle cite-method citation-package biblatexoptions natbiboptions citation-abbreviations",
        "choose a style with `csl`",
    ),
    ("reference-section-title biblio-title", "end the text with a heading for the references"),
    ("date-format date-modified", "write the date as it is to be shown"),
    ("output-file output-ext aliases", "a page is named after its source file"),
    (
        "toc-depth toc-title toc-location toc-expand toc_depth toc_float lof lot number-depth number-offset secnumdepth \
         section-numbering shift-heading-level-by top-level-division crossref language abstract-title description \
         categories doi citation license copyright funding \
         reference-location citation-location suppress-bibliography notes-after-punctuation cap-location fig-cap-location \
         tbl-cap-location fig-align fig-pos tbl-colwidths lightbox code-fold code-tools code-line-numbers code-summary \
         code-overflow embed-resources self-contained self_contained keep-tex keep_tex keep-typ \
         html-math-method link-external-* listing comments draft resources incremental slide-level \
         appendix-style callout-appearance callout-icon format-links other-links code-links google-scholar code_folding",
        REMOVE,
    ),
];

/// Those that are on in Quarto and in repgen alike, so that only turning them off is not honoured.
const ALWAYS_ON: &str =
    "link-citations link-bibliography citeproc citations-hover footnotes-hover crossrefs-hover smart";

const HEADERS: &str = "include-in-header include-before-body header-includes includes";

const DECK_CLASSES: &str = "incremental fragment smaller r-stretch";
const DECK_SETTINGS: &str = "incremental smaller";
/// Those that only a chapter or an article honours.
const NOT_FOR_DECKS: &str = "toc number-sections provenance abstract thanks keywords jel institute affiliation \
    affiliations";
/// Those of the printed page.
const LAYOUT: &str =
    "fontsize linestretch geometry margin margin-top margin-right margin-bottom margin-left line-numbers floats";

/// With any other value, `paper` is the author's own key.
const SHEETS: &str = "a3* a4* a5* b5* letter letterpaper legal legalpaper us-*";

const CLASSES: AdviceTable = &[
    ("panel-tabset tabset", "its parts are shown one after another"),
    (DECK_CLASSES, "it is for slides, which `format: revealjs` or a book's `slides` makes"),
    ("scrollable r-fit-text r-stack absolute", "repgen fits what a slide holds by itself"),
    ("column-body-outset* column-page* column-screen* margin-caption grid g-col-* panel-sidebar panel-fill", TEMPLATES),
    ("lightbox number-lines numberLines callout-margin", REMOVE),
];

/// Of images, tables, listings, callouts and chunks.
const OPTIONS: AdviceTable = &[
    ("fig-subcap tbl-subcap", "put the parts in a div such as `::: {#fig-x}`, each with its own caption"),
    (
        "fig-align fig-pos fig-env fig-scap fig-link tbl-colwidths tbl-pos cap-location fig-cap-location tbl-cap-location \
      layout-align layout-valign column fig-column tbl-column appearance icon filename code-fold code-summary \
      code-line-numbers code-overflow startFrom",
        REMOVE,
    ),
    ("background-* transition transition-speed auto-animate fragment-index", REMOVE),
    ("child file ref.label", "bring in another file with `{{< include path >}}`"),
];

/// A setting with this value asks for what repgen does anyway.
const AS_IT_IS: [(&str, &str); 11] = [
    ("slide-level", "2"),
    ("slide-number", "true"),
    ("fig-align", "center"),
    ("fig-align", "default"),
    ("fig-cap-location", "bottom"),
    ("tbl-cap-location", "top"),
    ("html-math-method", "katex"),
    ("cite-method", "citeproc"),
    ("reference-location", "document"),
    ("theme", "default"),
    ("appearance", "default"),
];

/// Every option of a format is Quarto's, so only these pass there: those that repgen reads, and those of running code.
const FORMAT_OPTIONS: &str = "title subtitle abstract author authors thanks keywords jel anonymous date lang papersize bibliography csl nocite toc \
    number-sections number_sections macros provenance allow like echo include execute knitr eval warning message error cache \
    df-print df_print fig-width fig_width fig-height fig_height fig-dpi fig-format fig_caption pdf-engine latex_engine \
    reference-doc reference_docx";

const FORMATS: &str = "html html4 html5 pdf typst docx latex default";
/// R Markdown's, less a package such as `bookdown::`.
const OUTPUTS: &str = "html_document html_document2 html_notebook pdf_document pdf_document2 pdf_book gitbook bs4_book html_book word_document word_document2";

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start)))
}

fn advice(table: AdviceTable, name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| is_among(name, names)).map(|(_, advice)| *advice)
}

fn changes_nothing(key: &str, value: &str) -> bool {
    AS_IT_IS.contains(&(key, value)) || boolean(value) == Some(false) && key != "icon"
}

fn warning(what: String, advice: &str, span: Span) -> Diagnostic {
    Code::Unsupported.warning(format!("{what} has no effect in repgen")).at(span).hint(advice)
}

/// The warnings for a chapter's front matter.
pub fn in_front_matter(front: &Yaml, is_deck: bool) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(settings(front, None, is_deck));
    for (key, known) in [("format", FORMATS), ("output", OUTPUTS)] {
        for format in front.get(key).items() {
            let named = format.text().map(|name| (name, &Yaml::Nothing));
            for (name, options) in named.into_iter().chain(format.entries()) {
                let bare = name.value.rsplit("::").next().unwrap_or("");
                let names_deck = key == "format" && DECK_FORMATS.contains(&bare);
                let is_own_kind = if is_deck { names_deck } else { is_among(bare, known) };
                if is_own_kind {
                    warnings.extend(settings(options, Some(bare), is_deck));
                } else if names_deck || is_among(bare, known) {
                    let advice = "a source is either a deck or a text: a lone file is what its first format says, \
                                  and a book lists its decks under `slides`";
                    warnings.push(warning(format!("the format `{}`", name.value), advice, name.span));
                } else if boolean(bare).is_none() {
                    let warning = Code::Unsupported.warning(format!("repgen has no format `{}`", name.value));
                    warnings.push(
                        warning.at(name.span).hint("it builds an article, a book or slides, as web pages and a PDF"),
                    );
                }
            }
        }
    }
    warnings
}

/// One warning for all that has no effect in a Quarto project's own files.
pub fn ignored_in_project(metadata: &Metadata, is_deck: bool, inputs: &Inputs) -> Option<Diagnostic> {
    const LONGEST: usize = 40;
    let files = [&metadata.shared].into_iter().chain(metadata.of_folders.iter().map(|(_, values)| values));
    let mut spans = metadata.ignored.clone();
    spans.extend(files.flat_map(|values| in_front_matter(values, is_deck)).map(|warning| warning.span));
    let (first, sources) = (*spans.first()?, inputs.sources());
    let typed = spans.iter().filter_map(|span| sources.get(span.file)?.1.get(span.range())?.lines().next());
    let names = IndexSet::<&str>::from_iter(typed.map(|typed| typed.trim_matches(['"', '\''])));
    let listed = names.iter().map(|name| match is_among(name, HEADERS) {
        true => format!("`{name}` (but for its macros)"),
        false => format!("`{}`", &name[..name.floor_char_boundary(LONGEST)]),
    });
    let warning =
        Code::Unsupported.warning(format!("repgen ignores these settings: {}", Vec::from_iter(listed).join(", ")));
    Some(warning.at(first).hint(format!("{TEMPLATES}; accept this warning with a line `allow: [unsupported]`")))
}

fn settings(map: &Yaml, format: Option<&str>, is_deck: bool) -> impl Iterator<Item = Diagnostic> {
    let is_printed = !is_deck && format.is_none_or(|format| is_among(format, PRINTED));
    map.entries().filter_map(move |(key, value)| {
        let text = value.text().map_or("", |text| &text.value);
        if is_among(&key.value, ALWAYS_ON) {
            return (boolean(text) == Some(false))
                .then(|| warning(format!("`{}: {text}`", key.value), REMOVE, key.span));
        }
        if is_deck && is_among(&key.value, DECK_SETTINGS) || is_printed && is_among(&key.value, LAYOUT) {
            return None;
        }
        if key.value == "paper" && is_among(&text.to_lowercase(), SHEETS) {
            return Some(warning("`paper`".into(), "in front matter, that is `papersize`", key.span));
        }
        if is_among(&key.value, HEADERS) {
            let warning =
                Code::Unsupported.warning(format!("only the macros of `{}` have an effect in repgen", key.value));
            return Some(warning.at(key.span).hint(TEMPLATES));
        }
        let is_unread_option = format.is_some() && !is_among(&key.value, FORMAT_OPTIONS)
            || is_among(&key.value, LAYOUT)
            || is_deck && is_among(&key.value, NOT_FOR_DECKS);
        let advice = advice(SETTINGS, &key.value)
            .or(is_unread_option.then_some(REMOVE))
            .filter(|_| !changes_nothing(&key.value, text))?;
        Some(warning(format!("`{}`", key.value), advice, key.span))
    })
}

/// Each warning, with the class or key that it is about.
pub fn in_attributes(attributes: &Attributes, is_deck: bool, span: Span) -> Vec<(&str, Diagnostic)> {
    let classes = attributes.classes.iter().filter(|class| !(is_deck && is_among(class, DECK_CLASSES)));
    let of_class = |class: &str| Some(warning(format!("the class `{class}`"), advice(CLASSES, class)?, span));
    let of_options = attributes.pairs.iter().filter_map(|(key, value)| Some((&**key, in_option(key, value, span)?)));
    classes.filter_map(|class| Some((&**class, of_class(class)?))).chain(of_options).collect()
}

/// For an attribute or a chunk's option. knitr writes `fig.align` for `fig-align`.
pub fn in_option(key: &str, value: &str, span: Span) -> Option<Diagnostic> {
    let dashed = key.replace('.', "-");
    let advice = advice(OPTIONS, key).or(advice(OPTIONS, &dashed)).filter(|_| !changes_nothing(&dashed, value))?;
    Some(warning(format!("`{key}`"), advice, span))
}
