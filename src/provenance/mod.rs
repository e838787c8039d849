//! The provenance appendix: what a journal's data editor asks for, from what the build already knows.

mod data;
mod sections;
mod writer;

use crate::book::{Appendix, AppendixPart, Listed};
use crate::engine::Results;
use crate::project::Inputs;
use crate::words::provenance::{DATA, EXHIBITS, GAPS, PARAMETERS, PROVENANCE, RANDOM_NUMBERS, SAMPLES};
use writer::Writer;

/// It tells only of what is published. `flags` are those of the command that choose the edition.
pub fn appendix(results: &Results, inputs: &Inputs, listed: &[Listed], flags: &str) -> Appendix {
    let (mut writer, words) = (Writer::new(results, inputs), results.words());
    let mut parts = vec![writer.opening(flags)];
    let sections = [
        (PARAMETERS, writer.parameters()),
        (DATA, writer.data()),
        (SAMPLES, writer.samples()),
        (RANDOM_NUMBERS, writer.seeds()),
        (EXHIBITS, writer.exhibits(listed)),
        (GAPS, writer.gaps()),
    ];
    for (heading, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
        parts.push(AppendixPart::Heading(words.get(heading).to_owned()));
        parts.extend(section);
    }
    Appendix { stem: "provenance".to_owned(), title: words.get(PROVENANCE).to_owned(), parts }
}
