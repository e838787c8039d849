//! The book in each output format. Renderers compute nothing, and all escaping lives here.

mod attributes;
mod decimal;
pub mod docx;
mod fonts;
mod format;
mod highlight;
pub mod html;
pub mod journal;
pub mod json;
pub mod math;
mod numbers;
pub mod pdf;
mod plain;
pub mod results;
mod slides;
pub mod svg;
mod svg_reading;
mod table;
pub mod tex;
mod walk;
mod xml;

pub use format::{Format, OutputFile, RenderContext, Renderer};

/// The formats that `--to` takes.
pub const FORMATS: &[&Format] = &[&html::FORMAT, &pdf::FORMAT, &docx::FORMAT, &tex::FORMAT, &json::FORMAT];
