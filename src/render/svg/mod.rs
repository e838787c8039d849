//! Figures as SVG.
//!
//! Light colours are attributes, which is all that Typst and a stand-alone file need; classes let a page change them.
//! Marks are clipped by geometry, so a drawing has no ids to collide with another's.

mod axes;
mod canvas;
mod geometry;
mod labels;
mod layout;
mod legend;
mod marks;
mod text;

use self::canvas::{Canvas, Paint};
use self::layout::{Layout, Place, WIDTH};
use self::text::{Anchor, LINE, Role};
use crate::exhibit::Figure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Set inline in a page, where `templates/html/figure.css` gives it a dark theme and plays its frames.
    Web,
    /// The same drawing, with frames side by side.
    Print,
}

const PAUSE: &str = "<label class=\"plot-pause\"><input type=\"checkbox\">\
                     <span class=\"when-moving\">Pause</span><span class=\"when-still\">Play</span></label>";

/// An `<svg>` element as wide as the text, with its own words in Libertinus Serif. A switch follows one that moves.
pub fn draw(figure: &Figure, medium: Medium) -> String {
    let is_animated = figure.is_sequence && medium == Medium::Web && figure.panels.len() > 1;
    let layout = Layout::new(figure, if is_animated { &figure.panels[..1] } else { &figure.panels });
    let mut canvas = Canvas::new([WIDTH, layout.height], &figure.alt);
    axes::draw_shared_titles(&mut canvas, &layout);
    let dots = marks::DotSize::of(figure, &layout.places[0].area, is_animated);
    layout.legend.draw(&mut canvas, dots);
    for (panel, place) in figure.panels.iter().zip(&layout.places) {
        axes::draw(&mut canvas, panel, place);
        if !is_animated {
            draw_heading(&mut canvas, place, &place.heading);
            marks::draw(&mut canvas, panel, &place.area, dots);
        }
    }
    if !is_animated {
        return canvas.finish();
    }
    // The frames stand in a row like a reel of film, and the stylesheet moves the reel.
    let place = &layout.places[0];
    canvas.open(format_args!("class=\"reel\" style=\"--frames:{};--stride:{WIDTH}px\"", figure.panels.len()));
    for (number, panel) in figure.panels.iter().enumerate() {
        canvas.open(format_args!("class=\"frame\" transform=\"translate({})\"", number as f64 * WIDTH));
        draw_heading(&mut canvas, place, &[text::plain(&panel.title)]);
        marks::draw(&mut canvas, panel, &place.area, dots);
        canvas.close();
    }
    canvas.close();
    canvas.finish() + PAUSE
}

fn draw_heading(canvas: &mut Canvas, place: &Place, lines: &[String]) {
    let top = place.area.top - 3.0 - LINE * lines.len() as f64;
    canvas.lines(lines, [place.area.middle()[0], top], Anchor::Middle, Role::Title, Paint::INK);
}
