//! The opening, and the sections on parameters, samples, seeds, exhibits and what is missing.

use super::writer::{Writer, markdown};
use crate::blocks::data::SEED;
use crate::blocks::simulation::Simulation;
use crate::book::{AppendixPart, Listed};
use crate::engine::Defined;
use crate::exhibit::table::Cell;
use crate::exhibit::{Rich, Run, number};
use crate::expr::{Measure, Value};
use crate::lock;
use crate::model::Model;
use crate::project::{Origin, Param};
use crate::words::provenance as words;

impl Writer<'_> {
    pub(super) fn opening(&mut self, flags: &str) -> AppendixPart {
        let is_locked = lock::exists(self.inputs);
        let file = self.inputs.location().lone_file.as_ref().map(|file| format!(" {file}")).unwrap_or_default();
        let params = self.params.iter().filter(|(_, param)| param.origin == Origin::Command);
        let params: String = params.map(|(name, param)| format!(" --param {}", assignment(name, param))).collect();
        // The lock need not have these values.
        let is_checked = is_locked && params.is_empty() && !flags.contains("--each");
        let command =
            Rich::code(format!("repgen build{file}{flags}{params}{}", if is_checked { " --locked" } else { "" }));
        let version = Rich::text(env!("CARGO_PKG_VERSION"));
        let mut paragraph = self.phrase(words::BUILT_BY, &[("version", version), ("command", command)]);
        if is_checked {
            paragraph.0.push(Run::Text(format!(" {}", self.words.get(words::LOCKED))));
        } else if !is_locked {
            let missing = self.phrase(words::LACKS_LOCK, &[("command", Rich::code("repgen lock"))]);
            self.note_gap(self.phrase(words::THE_PROJECT, &[]), missing);
        }
        AppendixPart::Paragraph(paragraph)
    }

    pub(super) fn parameters(&self) -> Vec<AppendixPart> {
        let rows = self
            .params
            .iter()
            .map(|(name, param)| vec![Cell::rich(Rich::code(name)), Cell::text(param.value.printed())]);
        self.table(&[words::PARAMETER, words::PARAMETER_VALUE], rows.collect(), Vec::new())
    }

    pub(super) fn samples(&self) -> Vec<AppendixPart> {
        let rows = self.models().map(|(defined, model)| {
            let name =
                self.phrase(words::MODEL_AT, &[("name", Rich::code(defined.name)), ("line", self.line(defined.span))]);
            if let Some(file) = model.file() {
                let used =
                    model.measure(Measure::Nobs).map_or_else(Cell::empty, |n| Cell::number(&number::fixed(n, 0)));
                let mut read = self.phrase(words::READ_NOT_COMPUTED, &[("file", Rich::code(file))]);
                if let Some(checksum) = self.data_file(file).and_then(|input| input.sha256().ok()) {
                    read.0.push(Run::Text(format!(" {} ", self.words.get(words::CHECKSUM_LABEL))));
                    read.0.push(Run::Code(checksum.to_string()));
                }
                return vec![Cell::rich(name), Cell::rich(read), used, Cell::empty()];
            }
            let losses: Vec<String> = model.sample.losses.iter().map(|loss| loss.describe(self.words)).collect();
            let lost = if losses.is_empty() { self.words.get(words::NO_ROWS).to_owned() } else { losses.join("; ") };
            let used = Cell::number(&number::fixed(model.nobs() as f64, 0));
            vec![Cell::rich(name), Cell::rich(self.specification(&model)), used, Cell::text(lost)]
        });
        let headings = [words::MODEL, words::SPECIFICATION, words::ROWS_USED, words::ROWS_LOST];
        self.table(&headings, rows.collect(), Vec::new())
    }

    fn specification(&self, model: &Model) -> Rich {
        let spec = &model.spec;
        let options = [
            (words::WITH_DATA, Some(Rich::code(&model.frame.name))),
            (words::WITH_METHOD, spec.method().map(Rich::code)),
            (words::WITH_SUBSET, spec.subset.as_ref().map(Rich::code)),
            (words::WITH_WEIGHTS, spec.weights.as_ref().map(Rich::code)),
            (words::WITH_ERRORS, Some(Rich::code(&spec.errors))),
            (words::WITH_CONVENTIONS, spec.like.map(|like| Rich::code(like.name))),
        ];
        let mut described = Rich::code(&spec.formula);
        for (phrase, value) in options {
            if let Some(value) = value {
                described.0.push(Run::Text("; ".into()));
                described.0.extend(self.phrase(phrase, &[("value", value)]).0);
            }
        }
        described
    }

    pub(super) fn seeds(&self) -> Vec<AppendixPart> {
        let rows = self.defined.iter().filter_map(|defined| {
            let (seed, size) = self.seed_and_size(defined)?;
            Some([Rich::code(defined.name), Rich::text(seed), size, self.line(defined.span)].map(Cell::rich).into())
        });
        self.table(&[words::BLOCK, words::SEED, words::SIZE, words::SOURCE_LINE], rows.collect(), Vec::new())
    }

    /// Of a simulation, or of a data set whose block has a seed.
    fn seed_and_size(&self, defined: &Defined) -> Option<(String, Rich)> {
        let Value::Frame(frame) = defined.value else { return None };
        let Some(simulation) = Simulation::of(frame).filter(|simulation| *simulation.name == *defined.name) else {
            let seed = SEED.field(&defined.block.body)?.text().ok()?;
            return Some((seed.value, self.counted(words::ROWS, frame.row_count())));
        };
        let (count, sizes) =
            (simulation.reps, Vec::from_iter(simulation.sizes.iter().map(usize::to_string)).join(", "));
        let size = self.words.fill_for_count(words::REPLICATIONS, count, &[("count", &count), ("sizes", &sizes)]);
        Some((simulation.seed.to_string(), Rich::text(size)))
    }

    pub(super) fn exhibits(&self, listed: &[Listed]) -> Vec<AppendixPart> {
        let rows = listed.iter().map(|exhibit| {
            let name = match (&exhibit.id, &exhibit.name) {
                (Some(id), Some(_)) => markdown(format!("@{id}"), exhibit.span),
                (None, Some(name)) => Rich::text(name),
                (_, None) if exhibit.is_table => self.phrase(words::UNNUMBERED_TABLE, &[]),
                (_, None) => self.phrase(words::UNNUMBERED_FIGURE, &[]),
            };
            vec![Cell::rich(name), Cell::rich(self.line(exhibit.span))]
        });
        self.table(&[words::EXHIBIT, words::MADE_BY], rows.collect(), Vec::new())
    }

    /// Those that the other sections have noted.
    pub(super) fn gaps(&self) -> Vec<AppendixPart> {
        if self.gaps.is_empty() {
            return vec![AppendixPart::Paragraph(self.phrase(words::NO_GAPS, &[]))];
        }
        let rows = self.gaps.iter().map(|gap| vec![Cell::rich(gap.subject.clone()), Cell::rich(gap.missing.clone())]);
        self.table(&[words::GAP_SUBJECT, words::MISSING], rows.collect(), Vec::new())
    }
}

/// As a shell takes it.
fn assignment(name: &str, param: &Param) -> String {
    let text = format!("{name}={}", param.value.text());
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "=._-/".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', "'\\''")) }
}
