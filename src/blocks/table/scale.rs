//! The scale on which a table shows coefficients.

use std::sync::Arc;

use super::estimator::method_name;
use crate::diagnostic::{Code, Result};
use crate::document::body::{Key, Map, takes};
use crate::expr::Estimate;
use crate::model::{Link, Model};
use crate::words::{Words, tables as phrase};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scale {
    #[default]
    Coefficients,
    Exp,
    Slopes,
}

pub const SCALE: Key<Scale> = Key::new(
    "scale",
    takes::choice(&[("coefficients", Scale::Coefficients), ("exp", Scale::Exp), ("slopes", Scale::Slopes)]),
    "how coefficients are shown (@sec-tables-scale)",
)
.default("coefficients");

impl Scale {
    pub fn read(body: &Map, models: &[&Arc<Model>]) -> Result<Scale> {
        let scale = SCALE.value(body)?;
        let probit = models.iter().find(|model| model.link().is_ok_and(|link| link.ratios.is_none()));
        match SCALE.field(body).zip(probit).filter(|_| scale == Scale::Exp) {
            Some((field, model)) => Err(Code::ConflictingKeys
                .error(format!("`{}` is a probit, whose exponentiated coefficients are no ratios", model.name))
                .at(field.span)),
            None => Ok(scale),
        }
    }

    /// `None` if it was dropped. Parameters that are no coefficients stay as they are.
    pub fn estimate(self, model: &Arc<Model>, index: usize) -> Option<Estimate> {
        let estimate = model.estimate(index)?;
        Some(match self {
            Scale::Exp if index < model.coefficients().len() || model.coefficients().is_empty() => {
                estimate.apply(|x| (x.exp(), x.exp()))
            }
            _ => estimate,
        })
    }

    /// A clause for the note. It `names_method` where the table has no row for that.
    pub fn describe(self, model: &Model, names_method: bool, words: &Words) -> Option<String> {
        let clause = match self {
            Scale::Coefficients => return None,
            Scale::Exp if let Ok(Link { ratios: Some(clause), .. }) = model.link() => clause,
            Scale::Exp => phrase::AS_RATIOS,
            Scale::Slopes if !names_method => phrase::AS_SLOPES,
            Scale::Slopes => return Some(format!("{} ({})", words.get(phrase::AS_SLOPES), method_name(model, words))),
        };
        Some(words.get(clause).into())
    }
}
