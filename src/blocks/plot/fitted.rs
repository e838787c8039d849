//! Fitted lines and their bands among the points of a scatter.

use std::sync::Arc;

use super::quantity::least_gap;
use super::sheet::{Facet, Sheet};
use super::sweep::{Settings, Sweep};
use super::variables::column_of;
use super::{Draft, alt};
use crate::diagnostic::{Result, Span, Spanned};
use crate::exhibit::figure::{Axis, BREAK, Color, Form, Mark, Style};
use crate::exhibit::{label, number};
use crate::expr::Estimate;
use crate::frame::{Cell, Column};
use crate::model::Model;

/// A prediction. `y` is NaN where there is none.
pub struct Spot {
    pub x: f64,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
}

pub struct Line {
    /// From left to right.
    pub spots: Vec<Spot>,
    /// Whether there are no values between the spots.
    pub is_discrete: bool,
}

/// The prediction whose value on the scale of the link is `link`.
pub fn spot_of(x: f64, link: &Estimate, model: &Model) -> Spot {
    let response = |value: f64| model.response(&link.chain(value, 1.0)).value;
    let interval = link.inference().ok().map(|inference| [inference.low, inference.high].map(response));
    Spot { x, y: if link.is_estimable() { response(link.value) } else { f64::NAN }, interval }
}

impl Line {
    /// Moves spots that stand alone aside, as the one at `place` of `count` lines.
    pub fn dodge(&mut self, place: usize, count: usize, gap: f64) {
        if self.is_discrete {
            let shift = (place as f64 - (count as f64 - 1.0) / 2.0) * gap * f64::min(0.14, 0.7 / count as f64);
            self.spots.iter_mut().for_each(|spot| spot.x += shift);
        }
    }

    pub fn gap(&self) -> f64 {
        least_gap(&self.spots.iter().map(|spot| spot.x).collect::<Vec<_>>()).unwrap_or(1.0)
    }

    /// How it shows in a legend.
    pub fn form(&self) -> Form {
        if self.is_discrete { Form::Estimates } else { Form::Curve }
    }

    /// The predictions come first. `level` is that of the intervals, if they are wanted.
    pub fn marks(&self, draft: &mut Draft, style: Style, level: Option<f64>) -> Vec<Mark> {
        let is_known = |spot: &&Spot| spot.y.is_finite() || !self.is_discrete;
        let points = self.spots.iter().filter(is_known).map(|spot| [spot.x, spot.y]).collect();
        let mut marks = vec![Mark::new(self.form(), style, points)];
        let ends =
            |spot: &Spot| spot.interval.filter(|ends| spot.y.is_finite() && ends.iter().all(|end| end.abs() < 1e150));
        let Some(level) = level.filter(|_| self.spots.iter().any(|spot| ends(spot).is_some())) else { return marks };
        let percent = number::plain(100.0 * level);
        if self.is_discrete {
            let whisker = |spot: &Spot| ends(spot).map(|[low, high]| [[spot.x, low], [spot.x, high], BREAK]);
            marks.push(Mark::new(Form::Whiskers, style, self.spots.iter().filter_map(whisker).flatten().collect()));
            draft.note(format!("Bars are {percent}% confidence intervals."));
            return marks;
        }
        for run in self.spots.split(|spot| ends(spot).is_none()) {
            let edge = |end: usize| run.iter().filter_map(move |spot| Some([spot.x, spot.interval?[end]]));
            marks.push(Mark::new(Form::Band, style, edge(0).chain(edge(1).rev()).collect()));
        }
        draft.note(format!("Shading shows {percent}% confidence intervals."));
        marks
    }

    /// For alt text: "rises from 3.7 to 4.3".
    pub fn course(&self, [across, up]: [&Axis; 2]) -> String {
        let known = self.spots.iter().filter(|spot| spot.y.is_finite());
        if !self.is_discrete || self.spots.len() > 8 {
            return alt::course(&known.map(|spot| spot.y).collect::<Vec<_>>(), up);
        }
        let words = known.map(|spot| format!("{} at {}", alt::value(spot.y, up), alt::value(spot.x, across)));
        format!("is {}", label::listed(&words.collect::<Vec<_>>()))
    }
}

/// Adds a model's lines to each facet's marks. It has one for each colour whose rows differ in its variables.
pub fn add_model(
    draft: &mut Draft,
    sweep: &mut Sweep,
    models: &[Arc<Model>],
    sheet: &Sheet,
    facets: &mut [(Facet, Vec<Mark>)],
) -> Result<()> {
    let model = sweep.model.clone();
    let number = models.iter().position(|other| Arc::ptr_eq(other, &model)).unwrap_or(0);
    let title = draft.model_title(&model, models);
    let whose = if models.len() > 1 { format!(" of {}", alt::words(&title)) } else { String::new() };
    let level = draft.flag("band", models.len() == 1 && !draft.is_sequence)?.then_some(model.spec.level);
    let cells: Vec<Vec<u32>> =
        facets.iter().flat_map(|(facet, _)| &facet.groups).map(|group| sweep.sample_rows(&group.rows)).collect();
    let (set, held) = constant_in_each(sweep, &cells)?;
    sweep.explain(draft, sheet, &whose, &held);
    let mut cells = cells.iter();
    for (facet, marks) in facets {
        let settings_of = |rows: &Vec<u32>| -> Option<Settings> {
            let row = *rows.first()? as usize;
            Some(
                set.iter()
                    .map(|(name, column)| (Spanned::new(name.to_string(), Span::NOWHERE), column.cell(row)))
                    .collect(),
            )
        };
        let groups = facet
            .groups
            .iter()
            .zip(&mut cells)
            .filter_map(|(group, rows)| Some((group.series, group.rows.clone(), settings_of(rows)?)));
        let mut lines: Vec<(Option<usize>, Vec<u32>, Settings)> = groups.collect();
        if lines.len() > 1 && lines.iter().all(|line| line.2 == lines[0].2) {
            lines = vec![(None, facet.rows(), lines.swap_remove(0).2)];
        }
        for (place, (series, rows, settings)) in lines.iter().enumerate() {
            let mut line = sweep.line(sheet, rows, settings)?;
            // Two numbers are joined, as the line of a 0/1 regressor usually is.
            let is_joined = line.is_discrete && line.spots.len() == 2 && sheet.x.levels.is_none();
            let color = match series {
                Some(series) => Color::Series(*series),
                None if !draft.colors.keys.is_empty() => Color::Ink,
                None => Color::Series(if models.len() > 1 { number } else { 1 }),
            };
            let style = Style { color, pattern: if models.len() > 1 { number } else { series.unwrap_or(0) } };
            let course = line.course([&sheet.x.axis, &sheet.y.axis]);
            draft.findings.push(format!("the fitted line{whose}{} {course}", draft.whose(&facet.title, *series)));
            if !is_joined {
                line.dodge(number * lines.len() + place, models.len() * lines.len(), line.gap());
            }
            let form = if is_joined { Form::Curve } else { line.form() };
            let mut own = line.marks(draft, style, level);
            own[0].form = form.clone();
            marks.append(&mut own);
            match series {
                _ if models.len() > 1 => {
                    let color = if series.is_some() && lines.len() > 1 { Color::Ink } else { color };
                    draft.explain_line(title.clone(), Style { color, ..style }, form);
                }
                Some(series) => draft.show_in_key(*series, form),
                None => {}
            }
        }
    }
    Ok(())
}

type Set = Vec<(Arc<str>, Column)>;

/// The model's other variables: those that each of `cells` has one value of, and the rest with their typical values.
fn constant_in_each(sweep: &Sweep, cells: &[Vec<u32>]) -> Result<(Set, Vec<(Arc<str>, Cell)>)> {
    let (mut set, mut held) = (Vec::new(), Vec::new());
    for (name, typical) in sweep.others() {
        let column = column_of(&name, &sweep.model)?;
        let is_constant = |rows: &Vec<u32>| {
            rows.windows(2).all(|pair| column.cell(pair[0] as usize) == column.cell(pair[1] as usize))
        };
        if cells.iter().all(is_constant) { set.push((name, column)) } else { held.push((name, typical)) }
    }
    Ok((set, held))
}
