//! `overlay`: lays the panels of several variables on each other, as series.

use indexmap::IndexSet;

use super::builder::FigureBuilder;
use super::keys;
use super::names::LONGEST_NAME;
use crate::diagnostic::{Code, Result};
use crate::exhibit::Rich;
use crate::exhibit::figure::{Geom, Panel, Style};

impl FigureBuilder<'_> {
    /// The variables are those of the axis on that side.
    pub(super) fn overlay(&mut self, side: usize) -> Result<()> {
        let span = keys::OVERLAY.span(self.body);
        if keys::COLOR.get(self.body)?.flatten().is_some() || self.implied_color.is_some() {
            let name = keys::AXES[side].name();
            let error =
                Code::Plot.error(format!("`overlay` gives each `{name}` a colour, so there is none left for `color`"));
            return Err(error.at(span).hint("use `facet` in place of `color`"));
        }
        let names: IndexSet<String> = self.panels.iter().map(|panel| panel.axes[side].title.plain()).collect();
        let title = self.shared_title(names);
        let (panels, sources) = (std::mem::take(&mut self.panels), std::mem::take(&mut self.sources));
        for (mut panel, mut source) in panels.into_iter().zip(sources) {
            let name = std::mem::replace(&mut panel.axes[side].title, title.clone());
            let geom = [Geom::Curve, Geom::Trace][side].clone();
            let style = Style::series(self.series(name, geom).map_err(|error| error.at(span))?);
            panel.marks.iter_mut().chain(&mut source.outlines).for_each(|mark| mark.style = style);
            let is_under = |under: &Panel| under.title == panel.title && under.axes[1 - side] == panel.axes[1 - side];
            match self.panels.iter().position(is_under) {
                Some(under) => {
                    self.panels[under].marks.append(&mut panel.marks);
                    self.sources[under].outlines.append(&mut source.outlines);
                }
                None => self.add_panel(panel.title, panel.axes, panel.marks, source),
            }
        }
        Ok(())
    }

    /// The title of an axis that shows all of these. The legend names them too, so one that grows too long can go.
    pub(super) fn shared_title(&self, names: IndexSet<String>) -> Rich {
        let title = self.words.list(names);
        if title.chars().count() > LONGEST_NAME { Rich::default() } else { Rich::text(title) }
    }
}
