//! Each data set's file, source, licence, checksum and codebook.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::writer::{Writer, markdown};
use crate::blocks::keys::MODELS;
use crate::blocks::{Role, data};
use crate::book::AppendixPart;
use crate::diagnostic::{Span, Spanned};
use crate::engine::Defined;
use crate::exhibit::table::Cell;
use crate::exhibit::{Rich, Run, label};
use crate::expr::Value;
use crate::frame::{Codebook, Frame, Variable};
use crate::model::Model;
use crate::words::provenance as words;

const MOST_NAMED: usize = 40;

/// A variable's name, label, units or values, and derivation.
type CodebookRow = [String; 4];

impl Writer<'_> {
    pub(super) fn data(&mut self) -> Vec<AppendixPart> {
        let mut described = BTreeSet::new();
        let mut parts = Vec::new();
        for defined in self.defined.clone().iter().filter(|defined| defined.role == Role::Data) {
            let Value::Frame(frame) = defined.value else { continue };
            let parent = data::parent(defined.block);
            parts.push(AppendixPart::Paragraph(self.origin(frame, defined, parent.as_ref())));
            if parent.is_none() {
                parts.extend(self.credit(frame, defined.body_span));
            }
            parts.extend(self.codebook(frame, defined, &mut described));
        }
        parts
    }

    fn origin(&self, frame: &Frame, defined: &Defined, parent: Option<&Spanned<String>>) -> Rich {
        let (phrase, source) = match (parent, frame.read_settings.as_ref().map(|settings| &settings.file)) {
            (Some(parent), _) => (words::FROM_DATA, Rich::code(&parent.value)),
            _ if let Some(models) = MODELS.field(&defined.block.body).and_then(|models| models.texts().ok()) => {
                (words::FROM_MODELS, Rich::code(Vec::from_iter(models.into_iter().map(|name| name.value)).join(", ")))
            }
            (None, Some(Some(file))) => (words::FROM_FILE, Rich::code(file)),
            (None, Some(None)) => (words::FROM_TEXT, Rich::default()),
            (None, None) => (words::FROM_STEPS, Rich::default()),
        };
        let slots = [
            ("name", Rich(vec![Run::Strong(frame.name.to_string())])),
            ("line", self.line(defined.span)),
            ("rows", self.counted(words::ROWS, frame.row_count())),
            ("columns", self.counted(words::COLUMNS, frame.variables().len())),
            ("source", source),
        ];
        let mut paragraph = self.phrase(phrase, &slots);
        paragraph.0.extend(frame.remarks.iter().map(|remark| Run::Text(format!(" {}.", remark.trim_end_matches('.')))));
        paragraph
    }

    fn credit(&mut self, frame: &Frame, body: Span) -> Vec<AppendixPart> {
        let source = frame.source.as_deref().cloned().unwrap_or_default();
        let file = frame.read_settings.as_ref().and_then(|settings| self.data_file(settings.file.as_deref()?));
        for (is_given, phrase, key) in [
            (source.cite.is_some(), words::LACKS_CITATION, "cite"),
            (source.url.is_some(), words::LACKS_ADDRESS, "url"),
            (source.licence.is_some(), words::LACKS_LICENCE, "licence"),
        ] {
            if let (false, Some(file)) = (is_given, &file) {
                let missing = self.phrase(phrase, &[("key", Rich::code(format!("source: {{ {key}: … }}")))]);
                self.note_gap(Rich::code(&file.path), missing);
            }
        }
        let authored = |text: Spanned<String>| markdown(text.value, text.span.within(body));
        let facts = [
            (words::SOURCE_LABEL, source.cite.map(authored)),
            (words::ADDRESS_LABEL, source.url.map(|url| address(url, body))),
            (words::LICENCE_LABEL, source.licence.map(Rich::text)),
            (words::NOTE_LABEL, source.note.map(authored)),
            (words::CHECKSUM_LABEL, file.and_then(|file| file.sha256().ok()).map(Rich::code)),
        ];
        let lines = facts.into_iter().filter_map(|(label, fact)| {
            Some([vec![Run::Emphasis(format!("{} ", self.words.get(label)))], fact?.0].concat())
        });
        lines.map(|runs| AppendixPart::Paragraph(Rich(runs))).collect()
    }

    /// `described` keeps a data set from repeating the rows of the one that it is made from.
    fn codebook(
        &mut self,
        frame: &Frame,
        defined: &Defined,
        described: &mut BTreeSet<CodebookRow>,
    ) -> Vec<AppendixPart> {
        let models = self
            .models()
            .map(|(_, model)| model)
            .filter(|model| model.frame.name == frame.name && model.file().is_none());
        let used: BTreeSet<Arc<str>> = models.flat_map(|model| columns_read(&model)).collect();
        let (listed, others): (Vec<&Variable>, Vec<&Variable>) = frame.variables().iter().partition(|variable| {
            used.contains(&variable.name) || variable.derivation.is_some() || *variable.codebook != Codebook::default()
        });
        let mut unlabelled = listed.clone();
        unlabelled.retain(|variable| {
            used.contains(&variable.name) && variable.codebook.label.is_none() && variable.derivation.is_none()
        });
        if !unlabelled.is_empty() {
            self.note_gap(
                Rich::code(&frame.name),
                self.phrase(words::LACKS_LABELS, &[("names", self.names(&unlabelled))]),
            );
        }
        let rows = listed.into_iter().map(|variable| codebook_row(variable, defined.has_hidden_source));
        let rows = rows.filter(|row| described.insert(row.clone())).map(|[name, label, values, made]| {
            let made = if made.is_empty() { Rich::default() } else { Rich::code(made) };
            vec![Cell::rich(Rich::code(name)), Cell::text(label), Cell::text(values), Cell::rich(made)]
        });
        let note = self.phrase(words::OTHER_COLUMNS, &[("names", self.names(&others))]);
        let notes = if others.is_empty() { Vec::new() } else { vec![note] };
        self.table(&[words::VARIABLE, words::LABEL, words::VALUES, words::MADE_AS], rows.collect(), notes)
    }

    fn names(&self, variables: &[&Variable]) -> Rich {
        let names = Vec::from_iter(variables.iter().map(|variable| &*variable.name));
        Rich::text(label::first_names(&names, MOST_NAMED, self.words))
    }
}

/// A link, if it is a web address.
fn address(url: String, span: Span) -> Rich {
    if url.starts_with("http") && !url.contains([' ', '<', '>']) {
        return markdown(format!("<{url}>"), span);
    }
    Rich::text(url)
}

/// With a hidden source the derivation is left out: it spells out values from elsewhere, and is inherited.
fn codebook_row(variable: &Variable, has_hidden_source: bool) -> CodebookRow {
    let codebook = &variable.codebook;
    let levels = codebook.levels.iter().take(MOST_NAMED).map(|(value, name)| format!("{value} = {name}"));
    let values: Vec<String> = codebook.units.iter().cloned().chain(levels).collect();
    let made = variable.derivation.as_ref().filter(|_| !has_hidden_source).map(ToString::to_string).unwrap_or_default();
    [variable.name.to_string(), codebook.label.clone().unwrap_or_default(), values.join("; "), made]
}

/// The columns in a model's specification, and those that they are derived from.
fn columns_read(model: &Model) -> Vec<Arc<str>> {
    let mut names: indexmap::IndexSet<Arc<str>> = model.spec.expressions().flat_map(|expr| expr.names()).collect();
    let mut next = 0;
    while let Some(name) = names.get_index(next) {
        let derivation = model.frame.get(name).and_then(|variable| variable.derivation.as_ref());
        names.extend(derivation.into_iter().flat_map(|expr| expr.names()));
        next += 1;
    }
    names.into_iter().collect()
}
