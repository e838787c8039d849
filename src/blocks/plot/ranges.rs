//! Settles what each axis covers, alike in panels that show the same thing.

use super::builder::FigureBuilder;
use super::markings::Guide;
use super::positions;
use crate::diagnostic::Result;
use crate::exhibit::Rich;
use crate::exhibit::figure::{Annotation, Axis, Geom, Mark, Panel, Scale, extent};

impl FigureBuilder<'_> {
    /// Panels that show the same thing along an axis get the same range.
    pub fn set_ranges(&mut self, side: usize, guides: &[Guide]) -> Result<()> {
        let own = |(number, panel): (usize, &Panel)| {
            let data = panel.marks.iter().flat_map(|mark| &mark.points).map(|point| point[side]);
            let rules = guides.iter().flat_map(|guide| guide.rules(number, side));
            let annotated = panel.annotations.iter().flat_map(Annotation::points).map(|point| point[side]);
            extent(data.chain(rules).chain(annotated).filter(|value| panel.axes[side].scale.can_show(*value)))
        };
        let extents: Vec<Option<[f64; 2]>> = self.panels.iter().enumerate().map(own).collect();
        let axes: Vec<Axis> = self.panels.iter().map(|panel| panel.axes[side].clone()).collect();
        for number in 0..axes.len() {
            let shares = |other: &usize| {
                *other == number
                    || ((self.is_sequence || !self.is_free[side]) && axes[*other].title == axes[number].title)
            };
            let family: Vec<usize> = (0..axes.len()).filter(shares).collect();
            let ends = extent(family.iter().filter_map(|other| extents[*other]).flatten()).unwrap_or([1.0, 1.0]);
            let limits = positions::limits(self, if self.is_sequence { 0 } else { number }, side, ends)?;
            let panel = &mut self.panels[number];
            let axis = &mut panel.axes[side];
            axis.scale = common_scale(&axis.scale, family.iter().map(|other| &axes[*other].scale));
            axis.cover(limits);
            // Bars and densities stand on the axis.
            let stands = |mark: &Mark| match mark.geom {
                Geom::Bars | Geom::Steps | Geom::Band | Geom::Shade => {
                    mark.points.first().is_some_and(|first| first[side] == 0.0)
                }
                _ => false,
            };
            let is_height = side == 1 || panel.axes[1].scale.has_levels();
            if is_height && limits[0] == 0.0 && !panel.axes[side].scale.has_levels() && panel.marks.iter().any(stands) {
                panel.axes[side].range[0] = 0.0;
            }
        }
        Ok(())
    }

    /// Where panels lack different levels of one factor, moves each level to the same position in all of them.
    pub fn align_levels(&mut self, side: usize) {
        let axes: Vec<Axis> = self.panels.iter().map(|panel| panel.axes[side].clone()).collect();
        for Panel { axes: own, marks, .. } in &mut self.panels {
            let family = axes.iter().filter(|axis| axis.title == own[side].title && axis.scale.has_levels());
            let family = Vec::from_iter(family.map(|axis| axis.scale.levels()));
            let Scale::Levels(levels) = &mut own[side].scale else { continue };
            let clashes = |one: &[(f64, Rich)], others: &[(f64, Rich)]| {
                one.iter().any(|(value, name)| others.iter().any(|other| (other.0 == *value) != (other.1 == *name)))
            };
            if family.windows(2).all(|pair| pair[0] == pair[1])
                || !family.iter().any(|one| family.iter().any(|other| clashes(one, other)))
            {
                continue;
            }
            let all = merged(&family);
            let new_indices: Vec<usize> =
                levels.iter().filter_map(|(_, name)| all.iter().position(|other| other == name)).collect();
            for point in marks.iter_mut().flat_map(|mark| &mut mark.points) {
                let old = point[side].round();
                point[side] += new_indices.get(old as usize).map_or(0.0, |new| *new as f64 - old);
            }
            *levels = all.into_iter().enumerate().map(|(index, name)| (index as f64, name)).collect();
        }
    }
}

/// Every name once. A new one goes after the one that it follows in its own list.
fn merged(lists: &[&[(f64, Rich)]]) -> Vec<Rich> {
    let mut all: Vec<Rich> = Vec::new();
    for list in lists {
        let mut next = 0;
        for (_, name) in *list {
            match all.iter().position(|other| other == name) {
                Some(index) => next = index,
                None => all.insert(next, name.clone()),
            }
            next += 1;
        }
    }
    all
}

/// One scale for axes of the same thing, where some panels lack a level or a fraction that others have.
pub fn common_scale<'a>(own: &Scale, family: impl Iterator<Item = &'a Scale>) -> Scale {
    family.fold(own.clone(), |common, other| match (common, other) {
        (Scale::Whole, Scale::Linear) => Scale::Linear,
        (Scale::Levels(mut levels), Scale::Levels(others)) => {
            levels.extend(others.iter().cloned());
            levels.sort_by(|left, right| left.0.total_cmp(&right.0));
            levels.dedup_by_key(|(value, _)| *value);
            Scale::Levels(levels)
        }
        (common, _) => common,
    })
}
