//! An image in PDF as SVG, since Word shows no PDF.

use std::sync::Arc;

use hayro_svg::hayro_interpret::InterpreterSettings;
use hayro_svg::hayro_interpret::font::{FontData, FontQuery, StandardFont};
use hayro_svg::hayro_syntax::Pdf;
use hayro_svg::{RenderCache, SvgRenderSettings};
use typst_assets::pdf as fonts;

/// A PDF need not hold the fourteen standard fonts, and R's do not.
fn stand_in(query: &FontQuery) -> Option<(FontData, u32)> {
    use StandardFont::*;
    let standard = match query {
        FontQuery::Standard(font) => *font,
        FontQuery::Fallback(wanted) => wanted.pick_standard_font(),
    };
    let data = match standard {
        TimesRoman => fonts::SERIF,
        TimesItalic => fonts::SERIF_ITALIC,
        TimesBold => fonts::SERIF_BOLD,
        TimesBoldItalic => fonts::SERIF_BOLD_ITALIC,
        Helvetica => fonts::SANS,
        HelveticaOblique => fonts::SANS_ITALIC,
        HelveticaBold => fonts::SANS_BOLD,
        HelveticaBoldOblique => fonts::SANS_BOLD_ITALIC,
        Courier => fonts::FIXED,
        CourierOblique => fonts::FIXED_ITALIC,
        CourierBold => fonts::FIXED_BOLD,
        CourierBoldOblique => fonts::FIXED_BOLD_ITALIC,
        Symbol => fonts::SYMBOL,
        ZapfDingBats => fonts::DING_BATS,
    };
    Some((Arc::new(data), 0))
}

/// The first page, with its size in points.
pub fn first_as_svg(bytes: &[u8]) -> Option<(String, [f64; 2])> {
    let pdf = Pdf::new(bytes.to_vec()).ok()?;
    let page = pdf.pages().first()?;
    let settings = InterpreterSettings { font_resolver: Arc::new(stand_in), ..InterpreterSettings::default() };
    let svg = hayro_svg::convert(page, &RenderCache::new(), &settings, &SvgRenderSettings::default());
    let (width, height) = page.render_dimensions();
    Some((svg, [width, height].map(f64::from)))
}
