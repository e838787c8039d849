//! Legends, in rows above the panels, where they cover nothing.

use super::canvas::{Canvas, Paint};
use super::geometry::Area;
use super::marks::{DotSize, draw_form};
use super::text::{self, Anchor, Role};
use crate::exhibit::figure::{Form, Key, Legend};

const ROW: f64 = 16.0;

pub struct Legends<'a> {
    items: Vec<Item<'a>>,
    pub height: f64,
}

struct Item<'a> {
    /// `None` for a legend's title.
    key: Option<&'a Key>,
    words: String,
    left: f64,
    row: usize,
}

fn swatch_width(key: &Key) -> f64 {
    if key.forms.iter().any(|form| matches!(form, Form::Trace | Form::Guide | Form::Curve)) { 24.0 } else { 10.0 }
}

impl<'a> Legends<'a> {
    /// Flows them between two edges. A legend starts a new row unless all of it fits on the last.
    pub fn new(legends: &'a [Legend], [left, right]: [f64; 2]) -> Legends<'a> {
        let (mut items, mut x, mut row) = (Vec::new(), left, 0);
        for legend in legends {
            let title = (!legend.title.is_empty()).then(|| (None, format!("{}:", legend.title)));
            let keys = legend.keys.iter().map(|key| (Some(key), text::plain(&key.label)));
            let measure = |(key, words): (Option<&'a Key>, String)| {
                let swatch = key.map_or(0.0, |key| swatch_width(key) + 8.0);
                let words = text::shorten(&words, right - left - swatch);
                (key, swatch + text::width(&words), words)
            };
            let measured: Vec<_> = title.into_iter().chain(keys).map(measure).collect();
            let whole: f64 = measured.iter().map(|(_, width, _)| width + 3.0).sum();
            for (place, (key, width, words)) in measured.into_iter().enumerate() {
                if x > left && x + if place == 0 { whole } else { width } > right {
                    (x, row) = (left, row + 1);
                }
                items.push(Item { key, words, left: x, row });
                x += width + 3.0;
            }
            x += 8.0;
        }
        let height = items.last().map_or(0.0, |last| ROW * (last.row + 1) as f64 + 4.0);
        Legends { items, height }
    }

    pub fn draw(&self, canvas: &mut Canvas, dots: DotSize) {
        for Item { key, words, left, row } in &self.items {
            let y = ROW * (*row as f64 + 0.5);
            let Some(key) = key else {
                canvas.text(words, [*left, y], Anchor::Start, Role::Title, Paint::TICK);
                continue;
            };
            let width = swatch_width(key);
            let area = Area::around([left + width / 2.0, y], [width, 10.0]);
            for form in &key.forms {
                let points = match form {
                    Form::Dots | Form::Estimates => vec![area.middle()],
                    Form::Bars => vec![area.at([0.0, 0.0]), area.at([1.0, 1.0])],
                    _ => vec![area.at([0.0, 0.5]), area.at([1.0, 0.5])],
                };
                draw_form(canvas, form, key.style, &points, &area, dots.in_legend());
            }
            canvas.text(words, [area.right + 4.0, y], Anchor::Start, Role::Title, Paint::INK);
        }
    }
}
