//! The citation style: one that hayagriva carries, or a `.csl` file.

use std::mem::take;
use std::sync::{Arc, OnceLock};

use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::taxonomy::OtherTerm;
use hayagriva::citationberg::{
    self, Citation, Collapse, DemoteNonDroppingParticle, DisambiguationRule, IndependentStyle, Layout, Locale,
    LocaleCode, StyleClass, TermForm,
};
use hayagriva::{BibliographyRequest, CitationItem, CitationRequest, Entry};

use super::adapt;
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::project::Inputs;

const DEFAULT: ArchivedStyle = ArchivedStyle::ChicagoAuthorDate;

#[derive(PartialEq)]
pub struct StyleChoice {
    source: StyleSource,
    lang: String,
}

#[derive(PartialEq)]
enum StyleSource {
    BuiltIn(ArchivedStyle),
    File(Arc<str>),
}

/// After an error the default stands in.
pub fn choose(
    name: Option<&Spanned<String>>,
    lang: &str,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> StyleChoice {
    let source = name.and_then(|name| source(name, inputs).map_err(|error| diagnostics.push(error.at(name.span))).ok());
    StyleChoice { source: source.unwrap_or(StyleSource::BuiltIn(DEFAULT)), lang: lang.into() }
}

fn source(name: &Spanned<String>, inputs: &Inputs) -> Result<StyleSource> {
    if name.value.to_lowercase().ends_with(".csl") && !name.value.contains("://") {
        return Ok(StyleSource::File(inputs.source(&inputs.resolve_link(name)?)?.text));
    }
    // Quarto takes a style's address, which ends in its name.
    let short = name.value.rsplit('/').next().unwrap_or("").trim_end_matches(".csl").to_lowercase();
    let style = ArchivedStyle::by_name(&short)
        .or_else(|| ArchivedStyle::by_id(&format!("http://www.zotero.org/styles/{short}")));
    style.map(StyleSource::BuiltIn).ok_or_else(|| {
        Code::Bibliography
            .error(format!("there is no built-in citation style `{short}`"))
            .suggest(&short, ArchivedStyle::all().iter().flat_map(|style| style.names()))
            .hint("any other style can be given as the path of its .csl file")
    })
}

pub struct Style {
    pub choice: StyleChoice,
    pub csl: IndependentStyle,
    /// Prints nothing, for the half of a run that nobody reads.
    pub blank: IndependentStyle,
    /// Prints nothing, but sorts the bibliography.
    pub sorting: IndependentStyle,
    pub disambiguation: Disambiguation,
    /// Whether each citation can be rendered without those before it.
    pub is_separable: bool,
    pub numbers_works: bool,
    /// What joins the years of the same authors, in a style that names them once.
    pub year_delimiter: Option<String>,
    pub locale: LocaleCode,
    /// The best match first.
    pub locales: Vec<Locale>,
    /// Why the default stands in.
    pub problem: Option<Diagnostic>,
    unsorted: OnceLock<IndependentStyle>,
}

/// How a style tells apart works that it would cite alike.
#[derive(Default)]
pub struct Disambiguation {
    pub adds_names: bool,
    pub adds_given_names: Option<DisambiguationRule>,
    pub adds_year_suffix: bool,
}

impl Disambiguation {
    /// Takes them from hayagriva, which would garble the added names in the bibliography.
    fn take(citation: &mut Citation) -> Disambiguation {
        Disambiguation {
            adds_names: take(&mut citation.disambiguate_add_names),
            adds_given_names: take(&mut citation.disambiguate_add_givenname)
                .then_some(citation.givenname_disambiguation_rule),
            adds_year_suffix: take(&mut citation.disambiguate_add_year_suffix),
        }
    }
}

impl Style {
    pub fn load(choice: StyleChoice) -> Style {
        let (mut csl, problem) = match read(&choice.source) {
            Ok(csl) => (csl, None),
            Err(problem) => {
                (read(&StyleSource::BuiltIn(DEFAULT)).expect("the default style is independent"), Some(problem))
            }
        };
        let is_default = choice.source == StyleSource::BuiltIn(DEFAULT);
        if is_default {
            // As in the later release of this style that Pandoc has: initials only where a citation needs them.
            csl.citation.givenname_disambiguation_rule = DisambiguationRule::ByCite;
        }
        // A chapter's page lists only some of the works, so "the same authors as above" could be false there.
        csl.bibliography.iter_mut().for_each(|bibliography| bibliography.subsequent_author_substitute = None);
        // BibTeX has said what is a particle. hayagriva would guess more, and list "Della Rocca" under R.
        csl.settings.demote_non_dropping_particle = DemoteNonDroppingParticle::Never;
        let uses_notes = csl.settings.class == StyleClass::Note;
        let disambiguation =
            if uses_notes { Disambiguation::default() } else { Disambiguation::take(&mut csl.citation) };
        // hayagriva would drop all but the date from the "2005b" of "Ames 2005a, 2005b".
        let collapses_years = csl.citation.collapse.take_if(|collapse| *collapse != Collapse::CitationNumber).is_some();
        let year_delimiter = collapses_years.then(|| csl.citation.cite_group_delimiter.clone().unwrap_or(", ".into()));
        if collapses_years {
            // With this set, it still puts the same authors side by side.
            csl.citation.cite_group_delimiter = csl.citation.layout.delimiter.clone();
        }
        let numbers_works = adapt::numbers_works(&mut csl);
        // The default asks what came before only of interviews, letters and untitled works.
        let is_separable = is_default
            || !uses_notes && !numbers_works && !adapt::depends_on_others(&mut csl, disambiguation.adds_year_suffix);
        let blank = blank(&csl);
        let mut bibliography = csl.bibliography.clone();
        bibliography.iter_mut().for_each(|bibliography| bibliography.layout.elements.clear());
        let mut sorting =
            IndependentStyle { bibliography, macros: csl.macros.clone(), locale: csl.locale.clone(), ..blank.clone() };
        adapt::adapt_for_sorting(&mut sorting);
        adapt::adapt_for_printing(&mut csl);
        let locale = match (choice.lang.as_str(), &csl.default_locale) {
            ("en", Some(own)) if own.0.starts_with("en") => own.clone(),
            ("en", _) => LocaleCode::en_us(),
            (lang, _) => LocaleCode(lang.into()),
        };
        let (locales, unsorted) = (locales(&locale), OnceLock::new());
        Style {
            choice,
            csl,
            blank,
            sorting,
            disambiguation,
            is_separable,
            numbers_works,
            year_delimiter,
            locale,
            locales,
            problem,
            unsorted,
        }
    }

    pub fn uses_notes(&self) -> bool {
        self.csl.settings.class == StyleClass::Note
    }

    /// The same style, keeping the works of a citation apart and in the author's order.
    pub fn unsorted(&self) -> &IndependentStyle {
        self.unsorted.get_or_init(|| {
            let mut csl = self.csl.clone();
            (csl.citation.sort, csl.citation.collapse, csl.citation.cite_group_delimiter) = (None, None, None);
            csl
        })
    }

    /// A citation of `items` in `csl`, which is one of this style's forms.
    pub fn request<'a>(
        &'a self,
        items: Vec<CitationItem<'a, Entry>>,
        csl: &'a IndependentStyle,
        note: Option<usize>,
    ) -> CitationRequest<'a, Entry> {
        CitationRequest::new(items, csl, Some(self.locale.clone()), &self.locales, note)
    }

    pub fn listing<'a>(&'a self, csl: &'a IndependentStyle) -> BibliographyRequest<'a> {
        BibliographyRequest::new(csl, Some(self.locale.clone()), &self.locales)
    }

    pub fn term(&self, term: OtherTerm) -> &str {
        self.own_locales().find_map(|locale| locale.term(term.into(), TermForm::Long)?.single()).unwrap_or("")
    }

    /// Whether a period or a comma goes inside a closing quote, as in American English.
    pub fn punctuates_in_quotes(&self) -> bool {
        self.own_locales().find_map(|locale| locale.style_options?.punctuation_in_quote).unwrap_or(false)
    }

    fn own_locales(&self) -> impl Iterator<Item = &Locale> {
        let applies = |locale: &&Locale| locale.lang.as_ref().is_none_or(|lang| self.locale.0.starts_with(&lang.0));
        self.csl.locale.iter().filter(applies).chain(&self.locales)
    }
}

fn blank(csl: &IndependentStyle) -> IndependentStyle {
    IndependentStyle {
        info: csl.info.clone(),
        default_locale: csl.default_locale.clone(),
        version: csl.version.clone(),
        citation: Citation::with_layout(Layout::new(Vec::new(), Default::default(), None, None)),
        bibliography: None,
        settings: csl.settings.clone(),
        macros: Vec::new(),
        locale: Vec::new(),
    }
}

fn read(source: &StyleSource) -> Result<IndependentStyle> {
    let style = match source {
        StyleSource::BuiltIn(style) => style.get(),
        StyleSource::File(xml) => citationberg::Style::from_xml(xml)
            .map_err(|error| Code::Bibliography.error(format!("this file is not a CSL style: {}", error.source)))?,
    };
    match style {
        citationberg::Style::Independent(style) => Ok(style),
        citationberg::Style::Dependent(style) => {
            let parent = style.parent_link.href;
            let error = || {
                Code::Bibliography
                    .error(format!("this style only points to {parent}"))
                    .hint("save that style in the project, and name it instead")
            };
            read(&StyleSource::BuiltIn(ArchivedStyle::by_id(&parent).ok_or_else(error)?))
        }
    }
}

/// Decoding all sixty would take longer than the rest of a build, and each names its language in its first bytes.
fn locales(wanted: &LocaleCode) -> Vec<Locale> {
    let language = wanted.0.split('-').next().unwrap_or("en");
    let needed = |bytes: &&&[u8]| {
        let code = memchr::memmem::find(bytes, b"xml:lang").map_or(&[][..], |at| &bytes[at + b"xml:lang".len() + 1..]);
        code.starts_with(language.as_bytes()) && language != "en"
            || code.starts_with(wanted.0.as_bytes())
            || code.starts_with(b"en-US")
    };
    let decoded = archive::LOCALES.iter().filter(needed).filter_map(|bytes| ciborium::from_reader(*bytes).ok());
    let mut locales: Vec<Locale> = decoded.collect();
    let best = [Some(wanted.clone()), wanted.fallback()];
    locales.sort_by_key(|locale| best.iter().position(|code| *code == locale.lang).unwrap_or(best.len()));
    locales
}
