//! Figures as SVG.
//!
//! Light colours are attributes, which is all that Typst and a stand-alone file need; classes let a page change them.
//! Marks are clipped by geometry, so a drawing has no ids to collide with another's.

mod annotations;
mod axes;
mod canvas;
mod diagram;
mod geometry;
mod labels;
mod layout;
mod legend;
mod marks;
mod pages;
mod ruler;
mod text;

use self::canvas::{Anchor, Canvas, Paint, Role, TEXT_WIDTH};
use self::layout::{Layout, Page};
use self::marks::DotSize;
use self::text::{Paragraph, Text};
use super::xml::Escaped;
use crate::exhibit::Figure;
use crate::words::{Words, plots as say};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Set inline in a page, where `templates/html/figure.css` gives it a dark theme and plays its frames.
    Web,
    /// A file of its own, with frames side by side.
    Print,
}

fn screen(figure: &Figure) -> Page {
    Page { width: TEXT_WIDTH * figure.size.room, scrolls: true }
}

/// The whole figure as one `<svg>` element as wide as the text, with its own words in Libertinus Serif.
pub fn draw(figure: &Figure, medium: Medium) -> String {
    if let Some(own) = &figure.diagram {
        return diagram::draw(own, figure.size.room, &figure.alt);
    }
    if medium == Medium::Web {
        return for_web(figure);
    }
    let layout = pages::on_one_page(figure).unwrap_or_else(|| Layout::new(figure, &figure.panels, pages::CONTINUED));
    still(figure, &layout)
}

/// An `<svg>` element for each printed page that the figure takes.
pub fn draw_pages(figure: &Figure) -> Vec<String> {
    if figure.diagram.is_some() {
        return vec![draw(figure, Medium::Print)];
    }
    if let Some(layout) = pages::on_one_page(figure) {
        return vec![still(figure, &layout)];
    }
    let parts = pages::split(figure.clone());
    parts.iter().map(|part| still(part, &Layout::new(part, &part.panels, pages::CONTINUED))).collect()
}

/// How many of its own units wide each of [`draw_pages`] is, which tells how large its words come out.
pub fn printed_units(figure: &Figure) -> f64 {
    if let Some(own) = &figure.diagram {
        return diagram::width(own, figure.size.room);
    }
    pages::on_one_page(figure).map_or(pages::CONTINUED.width, |layout| layout.size[0])
}

/// How wide upright words are in the figures' typeface.
pub fn width_in_ems(words: &str) -> f64 {
    Text::plain(words).width() / text::LAYOUT_SIZE
}

/// A drawing that moves, or that is larger than a page, is followed by what the browser prints in its place.
fn for_web(figure: &Figure) -> String {
    let on_screen = if figure.is_sequence && figure.panels.len() > 1 {
        animated(figure) + &pause_switch(&figure.words)
    } else {
        let layout = Layout::new(figure, &figure.panels, screen(figure));
        if pages::fits(&layout, figure, screen(figure)) {
            return still(figure, &layout);
        }
        still(figure, &layout)
    };
    format!("{on_screen}<div class=\"plot-pages\">{}</div>", draw_pages(figure).concat())
}

fn still(figure: &Figure, layout: &Layout) -> String {
    let dots = DotSize::of(figure, &layout.panels[0].area, false);
    let mut canvas = begin(figure, layout, dots);
    for (panel, own) in figure.panels.iter().zip(&layout.panels) {
        axes::draw(&mut canvas, panel, own);
        draw_heading(&mut canvas, &own.area, &own.heading);
        marks::draw(&mut canvas, panel, &own.area, dots);
    }
    canvas.finish()
}

/// The frames stand in a row like a reel of film, and the stylesheet moves the reel.
fn animated(figure: &Figure) -> String {
    let layout = Layout::new(figure, &figure.panels[..1], screen(figure));
    let (area, stride) = (&layout.panels[0].area, layout.size[0]);
    let dots = DotSize::of(figure, area, true);
    let mut canvas = begin(figure, &layout, dots);
    axes::draw(&mut canvas, &figure.panels[0], &layout.panels[0]);
    canvas.open(format_args!("class=\"reel\" style=\"--frames:{};--stride:{stride}px\"", figure.panels.len()));
    for (index, panel) in figure.panels.iter().enumerate() {
        canvas.open(format_args!("class=\"frame\" transform=\"translate({})\"", index as f64 * stride));
        draw_heading(&mut canvas, area, &Text::of(&panel.title).wrap(stride));
        marks::draw(&mut canvas, panel, area, dots);
        canvas.close();
    }
    canvas.close();
    canvas.finish()
}

fn pause_switch(words: &Words) -> String {
    let [pause, play] = [say::PAUSE, say::PLAY].map(|phrase| Escaped(words.get(phrase)));
    format!(
        "<label class=\"plot-pause\"><input type=\"checkbox\">\
         <span class=\"when-moving\">{pause}</span><span class=\"when-still\">{play}</span></label>"
    )
}

/// A canvas with what all panels share.
fn begin(figure: &Figure, layout: &Layout, dots: DotSize) -> Canvas {
    let mut canvas = Canvas::new(layout.size, &figure.alt);
    axes::draw_titles(&mut canvas, &layout.titles, layout.title_anchors);
    layout.legend.draw(&mut canvas, dots);
    canvas
}

fn draw_heading(canvas: &mut Canvas, panel: &geometry::Area, heading: &Paragraph) {
    let top = panel.top - heading.height_with(3.0);
    canvas.paragraph(heading, [panel.middle()[0], top], Anchor::Middle, Role::Title, Paint::INK);
}
