//! Hands each finding to a macro of `templates/prose/sentences.jinja`. No word of any language is written here.

mod amounts;

mod conditions;
mod designs;
mod findings;
mod model;
mod notes;

mod prose;
mod sentence;
mod series;
mod speech;
mod terms;
mod viewer;

pub use prose::Prose;
