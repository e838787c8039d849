//! Reads the keys that several kinds share.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::keys;
use crate::blocks::keys::DATA;
use crate::diagnostic::{Code, Result, Span};
use crate::exhibit::figure::{Geom, MOST_SERIES};
use crate::exhibit::{Rich, Run};
use crate::model::Model;
use crate::syntax::Expr;

impl FigureBuilder<'_> {
    /// The expressions of `x` (0) or `y` (1), if any.
    pub fn axis_exprs(&self, side: usize) -> Result<Vec<Expr>> {
        Ok(keys::AXES[side].get(self.body)?.unwrap_or_default())
    }

    /// Like [`FigureBuilder::axis_exprs`], for a kind that cannot do without them.
    pub fn required_exprs(&self, side: usize) -> Result<Vec<Expr>> {
        let key = keys::AXES[side];
        let exprs = key.value(self.body)?;
        match key.field(self.body) {
            Some(field) if exprs.is_empty() => {
                Err(Code::InvalidValue.error(format!("`{}` is empty", key.name())).at(field.span).hint("name a column"))
            }
            _ => Ok(exprs),
        }
    }

    /// The author's title for the axis that shows `expr`, if it names that alone.
    pub fn given_title(&self, side: usize, expr: Option<&Expr>) -> Option<String> {
        let titles = keys::TITLES[side].field(self.body)?.texts().ok()?;
        let exprs = self.axis_exprs(side).unwrap_or_default();
        let index = exprs.iter().position(|other| Some(other) == expr).unwrap_or(0);
        if titles.len() != exprs.len().max(1) {
            return None;
        }
        Some(self.context.with_values(titles[index].clone()).ok()?.plain()).filter(|title| !title.is_empty())
    }

    pub fn facet_exprs(&self) -> Result<Vec<Expr>> {
        Ok(keys::FACET.get(self.body)?.unwrap_or_default())
    }

    pub fn color(&self) -> Result<Option<Expr>> {
        Ok(keys::COLOR.get(self.body)?.unwrap_or_else(|| self.implied_color.clone()))
    }

    /// Where to point at a fault of the models.
    pub fn models_span(&self) -> Span {
        keys::MODELS.span(self.body)
    }

    pub fn any_models(&self) -> Result<Vec<Arc<Model>>> {
        let models = self.context.models(&keys::MODELS.get(self.body)?.unwrap_or_default())?;
        if models.len() > MOST_SERIES {
            return Err(Code::Limit
                .error(format!("a figure can tell at most {MOST_SERIES} models apart"))
                .at(self.models_span()));
        }
        Ok(models)
    }

    /// Those that were fitted here, and so have rows to draw.
    pub fn models(&self) -> Result<Vec<Arc<Model>>> {
        let models = self.any_models()?;
        if let Some(model) = models.iter().find(|model| model.file().is_some()) {
            let message = format!("`{}` was fitted elsewhere, and has no rows to draw", model.name);
            let error = Code::ConflictingKeys.error(message).at(self.models_span());
            return Err(error.hint("`kind: coefficients` draws its estimates"));
        }
        Ok(models)
    }

    /// Like [`FigureBuilder::models`], for a kind that shows nothing else, and so takes its rows from them.
    pub fn required_models(&self) -> Result<Vec<Arc<Model>>> {
        self.required(self.models()?)
    }

    pub fn required(&self, models: Vec<Arc<Model>>) -> Result<Vec<Arc<Model>>> {
        let Some(first) = models.first() else {
            return Err(Code::MissingKey.error("this kind of plot needs `models`").hint("add `models: NAME`"));
        };
        if let Some(name) = DATA.get(self.body)?
            && self.context.data_set(&name)?.name != first.frame.name
        {
            let message = format!("`{}` was fitted to `{}`, and is drawn there", first.name, first.frame.name);
            return Err(Code::InvalidValue.error(message).at(name.span).hint("leave `data` out"));
        }
        Ok(models)
    }

    /// Its [`FigureBuilder::model_title`], if there are others to tell it from.
    pub fn model_name(&self, model: &Model, models: &[Arc<Model>]) -> Option<Rich> {
        (models.len() > 1).then(|| self.model_title(model, models))
    }

    /// Its index in the legend of colours, if there are others to tell it from.
    pub fn model_series(&mut self, model: &Model, models: &[Arc<Model>], geom: Geom) -> Result<Option<usize>> {
        self.model_name(model, models).map(|name| self.series(name, geom)).transpose()
    }

    /// A model's `title`, with its name as well if another of `models` has the same one.
    pub fn model_title(&self, model: &Model, models: &[Arc<Model>]) -> Rich {
        let title = |model: &Model| self.context.host.title(&model.name).filter(|_| !self.is_sequence);
        let Some(own) = title(model) else { return Rich::text(&*model.name) };
        let alike = models.iter().filter(|other| title(other).is_some_and(|title| title.value == own.value)).count();
        // A faulty value in a title is for the model's own block to report.
        let rich = self.context.with_values(own.clone()).unwrap_or_else(|_| Rich::markdown(own));
        if alike > 1 { rich.then(Run::Text(format!(" ({})", model.name))) } else { rich }
    }
}
