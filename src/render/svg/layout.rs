//! Shares out the page among legends, panels, tick labels and titles.

use super::axes::Ruler;
use super::geometry::Area;
use super::legend::Legends;
use super::text::{self, LINE};
use crate::exhibit::Figure;
use crate::exhibit::figure::{Panel, Point, Scale};

/// The width of the text, in the drawing's units.
pub const WIDTH: f64 = 480.0;
/// What a printed page has room for above a caption.
const TALLEST: f64 = 660.0;
const GUTTER: f64 = 12.0;

pub struct Layout<'a> {
    pub height: f64,
    pub legend: Legends<'a>,
    pub places: Vec<Place>,
    /// The axis titles that all panels share.
    pub titles: [Vec<String>; 2],
    pub title_places: [Point; 2],
}

/// Where one panel goes, and the words around it.
pub struct Place {
    pub area: Area,
    pub heading: Vec<String>,
    pub rulers: [Ruler; 2],
    /// False where a neighbour's tick labels serve.
    pub is_labelled: [bool; 2],
    pub titles: [Vec<String>; 2],
}

struct Grid<'a> {
    figure: &'a Figure,
    panels: &'a [Panel],
    columns: usize,
    rows: usize,
    width: f64,
    shares_title: [bool; 2],
    shares_ticks: [bool; 2],
}

impl<'a> Layout<'a> {
    pub fn new(figure: &'a Figure, panels: &'a [Panel]) -> Layout<'a> {
        let grid = Grid::new(figure, panels);
        // The size of a panel decides its ticks and line breaks, which decide its size. That soon settles.
        let mut size = [grid.width / grid.columns as f64 - 40.0, grid.usual_height()];
        for _ in 0..2 {
            let layout = grid.arrange(size);
            let wanted = figure.size.height.map_or(layout.height.min(TALLEST), |share| share * WIDTH);
            size = [layout.places[0].area.size()[0], (size[1] + (wanted - layout.height) / grid.rows as f64).max(30.0)];
        }
        grid.arrange(size)
    }
}

impl<'a> Grid<'a> {
    fn new(figure: &'a Figure, panels: &'a [Panel]) -> Grid<'a> {
        let usual = match panels.len() {
            2 | 4 => 2,
            ..=9 => 3,
            10..=24 => 4,
            _ => 6,
        };
        let columns = figure.size.columns.unwrap_or(usual).clamp(1, panels.len());
        let axes = |side: usize| panels.iter().map(move |panel| (&panel.axes[side], &panels[0].axes[side]));
        Grid {
            figure,
            panels,
            columns,
            rows: panels.len().div_ceil(columns),
            width: WIDTH * figure.size.width.unwrap_or(1.0),
            shares_title: [0, 1].map(|side| axes(side).all(|(axis, first)| axis.title == first.title)),
            shares_ticks: [0, 1].map(|side| axes(side).all(|(axis, first)| axis == first)),
        }
    }

    fn usual_height(&self) -> f64 {
        let panel = &self.panels[0];
        let usual = match (self.columns, self.rows) {
            (1, 1) => 0.52 * self.width,
            (1, _) => 0.3 * self.width,
            (columns, 1) => 0.76 * self.width / columns as f64,
            (columns, _) => 0.7 * self.width / columns as f64,
        };
        let Scale::Levels(levels) = &panel.axes[1].scale else { return usual };
        let series = self.figure.legends.first().map_or(1, |legend| legend.keys.len());
        let is_long = levels.iter().any(|(_, label)| text::width(&text::plain(label)) > self.label_room());
        let row = f64::max(if is_long { 32.0 } else { 22.0 }, 8.0 * series as f64 + 10.0);
        (row * levels.len() as f64).max(usual / 2.0)
    }

    fn label_room(&self) -> f64 {
        0.4 * self.width / if self.shares_ticks[1] { 1.0 } else { self.columns as f64 }
    }

    /// The words around a panel of about this size.
    fn place(&self, number: usize, size: [f64; 2]) -> Place {
        let Panel { title, axes, .. } = &self.panels[number];
        let is_outer = [number + self.columns >= self.panels.len(), number.is_multiple_of(self.columns)];
        let own_title = |side: usize| match self.shares_title[side] {
            true => Vec::new(),
            false => text::wrap(&text::plain(&axes[side].title), size[side] + GUTTER, 3),
        };
        Place {
            area: Area::around([0.0; 2], size),
            heading: text::wrap(&text::plain(title), size[0] + GUTTER - 2.0, 3),
            rulers: [Ruler::horizontal(&axes[0], size[0]), Ruler::vertical(&axes[1], size[1], self.label_room())],
            is_labelled: [0, 1].map(|side| is_outer[side] || !self.shares_ticks[side]),
            titles: [0, 1].map(own_title),
        }
    }

    /// Panels get the height of `size`, and whatever width is left.
    fn arrange(&self, size: [f64; 2]) -> Layout<'a> {
        let mut places: Vec<Place> = (0..self.panels.len()).map(|number| self.place(number, size)).collect();
        let most = |room: &dyn Fn(&Place) -> f64| places.iter().map(room).fold(0.0, f64::max);
        let beside = |side: usize| most(&|place| place.rulers[side].depth + lines(&place.titles[side], 2.0));
        let [below, before] = [beside(0), beside(1)];
        let above = most(&|place| lines(&place.heading, 3.0));
        let overhang = [0, 1].map(|end| most(&|place| place.rulers[0].overhang(size[0])[end]));
        let between = [
            if self.shares_ticks[1] { GUTTER.max(overhang[0] + overhang[1] + 4.0) } else { before + GUTTER },
            above + if self.shares_ticks[0] { GUTTER - 3.0 } else { below + GUTTER / 2.0 },
        ];
        let tall = self.rows as f64 * (size[1] + between[1]) - between[1];
        let shared_title = |side: usize, room: f64| match self.shares_title[side] {
            true => text::wrap(&text::plain(&self.panels[0].axes[side].title), room, 3),
            false => Vec::new(),
        };
        let (edge, up_title) = ((WIDTH - self.width) / 2.0, shared_title(1, tall + 8.0));
        let left = edge + (lines(&up_title, 3.0) + before).max(overhang[0]);
        let right = WIDTH - edge - overhang[1].max(2.0);
        let width = ((right - left + between[0]) / self.columns as f64 - between[0]).max(10.0);
        let legend = Legends::new(&self.figure.legends, [left.min(edge + 60.0), WIDTH - edge]);
        let top = legend.height + above + 6.0;
        for (number, place) in places.iter_mut().enumerate() {
            let left = left + (number % self.columns) as f64 * (width + between[0]);
            let top = top + (number / self.columns) as f64 * (size[1] + between[1]);
            place.area = Area { left, top, right: left + width, bottom: top + size[1] };
        }
        let titles = [shared_title(0, right - left), up_title];
        Layout {
            height: (top + tall + below + lines(&titles[0], 3.0) + 1.0).ceil(),
            title_places: [[(left + right) / 2.0, top + tall + below + 2.0], [edge, top + tall / 2.0]],
            legend,
            places,
            titles,
        }
    }
}

/// The height of some lines with a gap beside them, or 0 for none.
fn lines(lines: &[String], gap: f64) -> f64 {
    if lines.is_empty() { 0.0 } else { LINE * lines.len() as f64 + gap }
}
