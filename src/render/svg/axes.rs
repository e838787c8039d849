//! Grids, tick labels that never collide, and axis titles.

use super::canvas::{Canvas, Paint, Path};
use super::layout::{Layout, Place};
use super::text::{self, Anchor, LINE, Role};
use crate::exhibit::figure::{Axis, Form, Panel, Point, Scale, Tick};

/// Between a panel and its tick labels.
const GAP: f64 = 5.0;
const SLANT: u8 = 45;

/// The ticks of one axis, fitted to its length.
#[derive(Default)]
pub struct Ruler {
    /// Each tick's share of the length, and its lines of text.
    ticks: Vec<(f64, Vec<String>)>,
    is_slanted: bool,
    /// The room that the labels take beside the panel.
    pub depth: f64,
}

impl Ruler {
    fn new(axis: &Axis, ticks: &[Tick], lines: impl Fn(&str) -> Vec<String>) -> Ruler {
        let place = axis.placer();
        Ruler { ticks: ticks.iter().map(|tick| (place(tick.value), lines(&tick.label))).collect(), ..Ruler::default() }
    }

    pub fn vertical(axis: &Axis, length: f64, room: f64) -> Ruler {
        let ticks = axis
            .ticks((length / 45.0).round().clamp(if length < 100.0 { 3.0 } else { 4.0 }, 7.0) as usize, text::plain);
        let most_lines = (length / ticks.len().max(1) as f64 / LINE).clamp(1.0, 3.0) as usize;
        let is_named = matches!(axis.scale, Scale::Levels(_));
        let mut ruler =
            Ruler::new(
                axis,
                &ticks,
                |label| if is_named { text::wrap(label, room, most_lines) } else { vec![label.into()] },
            );
        ruler.space_out(length, |lines| 10.0 * lines.len() as f64);
        Ruler { depth: GAP + ruler.widest(), ..ruler }
    }

    pub fn horizontal(axis: &Axis, length: f64) -> Ruler {
        let room = |lines: &[String]| text::widest(lines) + 4.0;
        let mut ruler = if let Scale::Levels(levels) = &axis.scale {
            let ticks = axis.ticks(0, text::plain);
            let slot = length / levels.len().max(1) as f64 - 6.0;
            let longest_word = |label: &str| label.split(' ').map(text::width).fold(0.0, f64::max).min(length);
            let level = Ruler::new(axis, &ticks, |label| text::wrap(label, slot.max(longest_word(label)), 3));
            let is_cut = level.ticks.iter().flat_map(|(_, lines)| lines).any(|line| line.ends_with('…'));
            if (is_cut || !level.has_room(1, length, room)) && level.widest() > 2.0 * LINE {
                let mut slanted = Ruler::new(axis, &ticks, |label| vec![text::shorten(label, 110.0)]);
                slanted.space_out(length, |_| 1.2 * LINE);
                return Ruler { is_slanted: true, depth: GAP + 0.65 * slanted.widest() + 8.0, ..slanted };
            }
            level
        } else {
            let of = |wanted| Ruler::new(axis, &axis.ticks(wanted, text::plain), |label| vec![label.into()]);
            let most = (length / 70.0).round().clamp(4.0, 6.0) as usize;
            let fits = |ruler: &Ruler| ruler.has_room(1, length, |lines| room(lines) + 4.0);
            (2..=most).rev().map(of).find(fits).unwrap_or_else(|| of(2))
        };
        ruler.space_out(length, room);
        let lines = ruler.ticks.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
        Ruler { depth: 3.0 + LINE * lines as f64, ..ruler }
    }

    fn widest(&self) -> f64 {
        text::widest(self.ticks.iter().flat_map(|(_, lines)| lines))
    }

    /// How far the labels of a horizontal axis reach past its left and right ends.
    pub fn overhang(&self, length: f64) -> [f64; 2] {
        let shares = if self.is_slanted { [0.71, 0.0] } else { [0.5, 0.5] };
        self.ticks.iter().fold([0.0, 0.0], |[left, right], (share, lines)| {
            let width = text::widest(lines);
            [left.max(shares[0] * width - share * length), right.max(shares[1] * width - (1.0 - share) * length)]
        })
    }

    fn has_room(&self, stride: usize, length: f64, room: impl Fn(&[String]) -> f64) -> bool {
        let kept = || self.ticks.iter().step_by(stride);
        kept().zip(kept().skip(1)).all(|(a, b)| (b.0 - a.0).abs() * length >= (room(&a.1) + room(&b.1)) / 2.0)
    }

    /// Labels only every second or third tick, if it must.
    fn space_out(&mut self, length: f64, room: impl Fn(&[String]) -> f64) {
        let stride = (1..).find(|stride| self.has_room(*stride, length, &room)).unwrap_or(1);
        self.ticks.iter_mut().enumerate().filter(|(place, _)| place % stride != 0).for_each(|(_, tick)| tick.1.clear());
    }
}

pub fn draw(canvas: &mut Canvas, panel: &Panel, place: &Place) {
    let Place { area, rulers: [across, up], .. } = place;
    let (mut grid, mut edge) = (Path::default(), Path::default());
    let has_bars = panel.marks.iter().any(|mark| mark.form == Form::Bars);
    edge.through(&[area.at([0.0, 1.0]), area.at([0.0, 0.0]), area.at([1.0, 0.0])]);
    for (share, _) in &across.ticks {
        if !has_bars {
            grid.through(&[area.at([*share, 0.0]), area.at([*share, 1.0])]);
        }
        edge.through(&[area.at([*share, 0.0])]).then("v3");
    }
    for (share, _) in &up.ticks {
        grid.through(&[area.at([0.0, *share]), area.at([1.0, *share])]);
        edge.through(&[area.at([0.0, *share])]).then("h-3");
    }
    canvas.painted(Paint::GRID.stroke(0.6), &grid);
    canvas.painted(Paint::AXIS.stroke(0.6), &edge);
    for (share, lines) in across.ticks.iter().filter(|_| place.is_labelled[0]) {
        let [x, y] = area.at([*share, 0.0]);
        if across.is_slanted {
            canvas.open_turned([x, y + GAP + 2.0], SLANT);
            canvas.lines(lines, [0.0, -LINE / 2.0], Anchor::End, Role::Tick, Paint::TICK);
            canvas.close();
        } else {
            canvas.lines(lines, [x, y + 3.0], Anchor::Middle, Role::Tick, Paint::TICK);
        }
    }
    for (share, lines) in up.ticks.iter().filter(|_| place.is_labelled[1]) {
        let [x, y] = area.at([0.0, *share]);
        canvas.lines(lines, [x - GAP, y - LINE * lines.len() as f64 / 2.0], Anchor::End, Role::Tick, Paint::TICK);
    }
    let [x, y] = area.middle();
    let left = area.left - up.depth - LINE * place.titles[1].len() as f64 - 2.0;
    draw_titles(canvas, &place.titles, [[x, area.bottom + across.depth + 1.0], [left, y]]);
}

pub fn draw_shared_titles(canvas: &mut Canvas, layout: &Layout) {
    draw_titles(canvas, &layout.titles, layout.title_places);
}

/// Each hangs from its place, the vertical one to the right.
fn draw_titles(canvas: &mut Canvas, titles: &[Vec<String>; 2], places: [Point; 2]) {
    canvas.lines(&titles[0], places[0], Anchor::Middle, Role::Title, Paint::INK);
    if !titles[1].is_empty() {
        canvas.open_turned(places[1], 90);
        canvas.lines(&titles[1], [0.0, 0.0], Anchor::Middle, Role::Title, Paint::INK);
        canvas.close();
    }
}
