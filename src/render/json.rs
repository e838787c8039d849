//! `results.json`.

use super::format::{Format, OutputFile, RenderContext, Renderer};
use crate::book::FormatSpec;
use crate::diagnostic::Diagnostic;

const FILE_NAME: &str = "results.json";

pub const FORMAT: Format = Format {
    spec: FormatSpec { name: "json", condition_names: &[], raw_languages: &[], main_file: Some(FILE_NAME) },
    renderer: || Box::new(JsonRenderer),
    is_slow: false,
};

struct JsonRenderer;

impl Renderer for JsonRenderer {
    fn render(&mut self, context: &RenderContext, _: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        vec![OutputFile::new(FILE_NAME, context.results.text())]
    }
}
