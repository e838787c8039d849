//! One chapter, from its author's tree to the finished one: results, numbers, references and citations are put in.

mod anchors;
mod blocks;
mod chapter;
mod citations;
mod conditions;
mod divs;
mod exhibits;
mod files;
mod floats;
mod formulas;
mod front;
mod headings;
mod html;
mod html_links;
mod inlines;
mod numbers;
mod params;
mod placement;
mod quoted;
mod resolver;
mod sections;
mod slides;
mod tables;

pub use chapter::{ResolvedChapter, title_page};
pub use resolver::Environment;
