//! Which rows a model uses, and why the others were lost.

use std::sync::Arc;

use super::formula::joined;
use crate::expr::digits;
use crate::frame::{Frame, Picked};
use crate::words::{Phrase, Words, models};

#[derive(Clone, Debug)]
pub struct Sample {
    /// Indices in the model's data, ascending. `None` when every row is used.
    pub(super) rows: Option<Picked>,
    count: usize,
    /// In the order applied, so that no row counts twice. Reasons that lost no row are left out.
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub reason: Reason,
    pub rows: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The subset is false or missing.
    Subset,
    /// Each variable with missing values, and their count. A row may lack several.
    Missing(Vec<(Arc<str>, usize)>),
    ZeroWeight,
    /// Alone in a fixed-effect group.
    Singleton,
    /// Predicted perfectly by a regressor or a fixed effect, in a Poisson, logit or probit model.
    Separated,
    /// A research design cannot use these groups of rows. Its phrase has the slots `count` and `groups`.
    Design {
        cause: &'static Phrase,
        groups: usize,
    },
}

impl Sample {
    pub(super) fn whole(count: usize) -> Sample {
        Sample { rows: None, count, losses: Vec::new() }
    }

    /// Keeps the rows at these indices among its own.
    pub(super) fn keep(&mut self, kept: &[u32]) {
        let among = |rows: Arc<Vec<u32>>| kept.iter().map(|&index| rows[index as usize]).collect();
        self.rows = Some(Picked::new(self.list().map_or_else(|| kept.to_vec(), among)));
        self.count = kept.len();
    }

    pub(super) fn record(&mut self, reason: Reason, rows: usize) {
        let Some(loss) = self.losses.iter_mut().find(|loss| loss.reason.is_like(&reason)) else {
            return self.losses.extend((rows > 0).then_some(Loss { reason, rows }));
        };
        loss.rows += rows;
        match (&mut loss.reason, reason) {
            (Reason::Missing(known), Reason::Missing(more)) => known.extend(more),
            (Reason::Design { groups, .. }, Reason::Design { groups: more, .. }) => *groups += more,
            _ => {}
        }
    }

    /// The index in the model's data of one of its rows.
    pub(super) fn row(&self, index: usize) -> usize {
        self.rows.as_ref().map_or(index, |rows| rows.list()[index] as usize)
    }

    pub(super) fn list(&self) -> Option<Arc<Vec<u32>>> {
        self.rows.as_ref().map(Picked::list)
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn of(&self, frame: &Arc<Frame>) -> Arc<Frame> {
        self.rows.as_ref().map_or_else(|| frame.clone(), |rows| Arc::new(frame.at(rows)))
    }

    /// Indices in the model's data, ascending.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        let list = self.list();
        (0..self.count).map(move |index| list.as_ref().map_or(index, |list| list[index] as usize))
    }
}

impl Loss {
    /// Literal text that can follow "Left out: ", such as "12 with a missing value (IQ)".
    pub fn describe(&self, words: &Words) -> String {
        const NAMED: usize = 6;
        let mut names = String::new();
        let phrase = match &self.reason {
            Reason::Subset => models::LOST_TO_SUBSET,
            Reason::Missing(variables) => {
                names = joined(variables.iter().take(NAMED).map(|(name, _)| name), ", ");
                if variables.len() > NAMED {
                    names = words.fill(models::AND_OTHERS, &[("names", &names)]);
                }
                models::LOST_TO_MISSING
            }
            Reason::ZeroWeight => models::LOST_TO_WEIGHT,
            Reason::Singleton => models::LOST_AS_SINGLETON,
            Reason::Separated => models::LOST_TO_SEPARATION,
            Reason::Design { cause, groups } => {
                let (count, shown) = (digits::count(self.rows), digits::count(*groups));
                return words.fill_for_count(cause, *groups, &[("count", &count), ("groups", &shown)]);
            }
        };
        words.fill(phrase, &[("count", &digits::count(self.rows)), ("names", &names)])
    }
}

impl Reason {
    /// The same reason, whichever variables are missing.
    pub fn is_like(&self, other: &Reason) -> bool {
        match (self, other) {
            (Reason::Design { cause, .. }, Reason::Design { cause: other, .. }) => cause == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
