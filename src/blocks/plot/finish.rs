//! The steps that finish a figure of any kind.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::markings::{Course, Guide, Shade};
use super::{alt, annotations, curves, guides, keys, names};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{Geom, Panel, Size, Thinning, thin};
use crate::exhibit::{Exhibit, Figure, Rich, label, number};
use crate::words::plots as say;

impl FigureBuilder<'_> {
    pub fn finish(mut self) -> Result<Exhibit> {
        let size = Size {
            room: 1.0,
            width: keys::WIDTH.value(self.body)?,
            height: keys::HEIGHT.get(self.body)?,
            columns: keys::NCOL.get(self.body)?,
        };
        self.require_panels()?;
        [0, 1].into_iter().for_each(|side| self.align_levels(side));
        self.add_markings(&size)?;
        for side in [0, 1] {
            if self.is_jittered[side] {
                self.note([say::JITTERED_HORIZONTALLY, say::JITTERED_VERTICALLY][self.drawn_side(side)], &[]);
            }
        }
        self.note_what_is_hidden();
        self.panels.iter_mut().for_each(|panel| panel.marks.sort_by(|left, right| left.geom.cmp(&right.geom)));
        let has_legends = self.read_legend()?;
        let with_math = |text: &Rich| label::with_math(text, self.sources.iter().map(|source| &source.frame));
        let alt = match keys::ALT.get(self.body)? {
            Some(text) => self.context.with_values(text)?.plain(),
            None => with_math(&Rich::text(alt::description(&self))).plain(),
        };
        if self.swaps_axes {
            self.panels.iter_mut().for_each(names::swap_axes);
        }
        let mut legends = vec![self.colors, self.lines];
        legends.retain(|legend| has_legends && !legend.entries.is_empty());
        let notes = self.notes.into_iter().map(|note| with_math(&Rich::text(note))).collect();
        let mut figure = Figure {
            panels: self.panels,
            diagram: None,
            legends,
            is_sequence: self.is_sequence,
            size,
            alt,
            notes,
            words: self.words.clone(),
        };
        figure.edit_texts(|text| *text = with_math(text));
        names::check(&figure)?;
        Ok(Exhibit::Figure(Arc::new(figure)))
    }

    /// Curves need the horizontal range and bear on the vertical one, and reference lines need both.
    fn add_markings(&mut self, size: &Size) -> Result<()> {
        guides::read(self, false)?;
        let rule = |&(side, value): &(usize, f64)| Guide {
            label: None,
            is_built_in: true,
            courses: self.panels.iter().map(|_| Course::Rules(side, vec![value])).collect(),
        };
        let mut guides: Vec<Guide> = self.rules.iter().map(rule).collect();
        guides.append(&mut self.markings.guides);
        self.set_ranges(0, &guides)?;
        let curves = curves::add_marks(self)?;
        let (bands, areas): (Vec<_>, Vec<_>) = self.markings.shades.drain(..).partition(Shade::fills_height);
        areas.iter().try_for_each(|shade| shade.draw(self, &curves))?;
        self.set_ranges(1, &guides)?;
        bands.iter().try_for_each(|shade| shade.draw(self, &curves))?;
        [0, 1].into_iter().try_for_each(|side| self.retitle(side))?;
        self.swaps_axes = names::should_swap_axes(&self.panels, size);
        guides::draw(self, &guides)?;
        annotations::describe(self);
        Ok(())
    }

    /// `legend` is a title for the first legend, or says whether legends are shown.
    fn read_legend(&mut self) -> Result<bool> {
        let Some(field) = keys::LEGEND.field(self.body) else { return Ok(true) };
        if let Ok(is_shown) = field.flag().or_else(|_| field.choice(&[("none", false)])) {
            return Ok(is_shown);
        }
        let text = field.text()?;
        let title = if text.value.is_empty() { Rich::default() } else { self.context.with_values(text)? };
        let first = if self.colors.entries.is_empty() { &mut self.lines } else { &mut self.colors };
        first.title = title;
        Ok(true)
    }

    /// `xlab` or `ylab`: one title for all panels, or one for each of their own.
    fn retitle(&mut self, side: usize) -> Result<()> {
        let Some(field) = keys::TITLES[side].field(self.body) else { return Ok(()) };
        let mut old: Vec<Rich> = Vec::new();
        for panel in &self.panels {
            if !old.contains(&panel.axes[side].title) {
                old.push(panel.axes[side].title.clone());
            }
        }
        let new = if field.is_list() { field.texts()? } else { vec![field.text()?; old.len()] };
        let new = new.into_iter().map(|text| self.context.with_values(text)).collect::<Result<Vec<_>>>()?;
        if new.len() != old.len() {
            let message = format!("these are {} titles, for {} in `{}`", new.len(), old.len(), keys::AXES[side].name());
            return Err(Code::Plot
                .error(message)
                .at(field.span)
                .hint("a title that is all in brackets goes in quotes"));
        }
        for panel in &mut self.panels {
            let title = &mut panel.axes[side].title;
            let index = old.iter().position(|known| known == title).unwrap_or(0);
            // One title for different things would leave their panels unnamed.
            if old.len() > 1 && !field.is_list() && panel.title.is_empty() {
                panel.title = title.clone();
            }
            *title = new[index].clone();
        }
        Ok(())
    }

    fn note_what_is_hidden(&mut self) {
        let hidden: usize = self.panels.iter().map(points_beyond_limits).sum();
        if hidden > 0 {
            self.note_for_count(say::BEYOND_LIMITS, hidden, &[("count", &number::count(hidden))]);
        }
        for (geom, phrase) in [(Geom::Dots, say::POINTS_THINNED), (Geom::Trace, say::LINES_THINNED)] {
            if let Some(Thinning { from, to }) = thin(&mut self.panels, &geom) {
                self.note(phrase, &[("from", &number::count(from)), ("to", &number::count(to))]);
            }
        }
    }
}

fn points_beyond_limits(panel: &Panel) -> usize {
    let [across, up] = [panel.axes[0].position(), panel.axes[1].position()];
    let points = panel.marks.iter().filter(|mark| matches!(mark.geom, Geom::Dots | Geom::Estimates));
    let is_outside = |[x, y]: &&[f64; 2]| [across(*x), up(*y)].iter().any(|share| !(0.0..=1.0).contains(share));
    let annotations = panel.annotations.iter().filter(|annotation| annotation.points().any(|point| is_outside(&point)));
    points.flat_map(|mark| &mark.points).filter(is_outside).count() + annotations.count()
}
