//! How the formats that convert SVG read it.

use std::sync::Arc;

use bytes::Bytes;
use usvg::Options;
use usvg::fontdb::{Database, Source};

use crate::diagnostic::Spanned;
use crate::render::fonts::embedded_fonts;

const SERIF: &str = "Libertinus Serif";

/// The embedded fonts and the project's own. The system's are never used, so every machine makes the same files.
pub fn fonts(project: &[Spanned<Bytes>]) -> Arc<Database> {
    let mut fonts = Database::new();
    for data in embedded_fonts().map(Bytes::from_static).chain(project.iter().map(|file| file.value.clone())) {
        fonts.load_font_source(Source::Binary(Arc::new(data)));
    }
    fonts.set_serif_family(SERIF);
    fonts.set_monospace_family("DejaVu Sans Mono");
    Arc::new(fonts)
}

pub fn options<'a>(fonts: &Arc<Database>) -> Options<'a> {
    let mut options = Options { fontdb: fonts.clone(), font_family: SERIF.into(), ..Options::default() };
    // A drawing may not bring in files that the build does not know of.
    options.image_href_resolver.resolve_string = Box::new(|_, _| None);
    options
}
