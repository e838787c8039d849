//! Differences of group means, with the standard errors of the regression on a dummy for each group.

use std::sync::Arc;

use super::grouping::{ByVariable, Grouping};
use super::request::Summary;
use super::series::Series;
use crate::blocks::table::describe_errors;
use crate::diagnostic::{Code, Result};
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, number};
use crate::expr::Estimate;
use crate::frame::{self, Column, Factor, Frame, MISSING_CODE, Variable};
use crate::model::CovarianceKind;
use crate::syntax::Expr;
use crate::words::{Words, tables as phrase};

/// Each level with its weight.
pub type Contrast = Vec<(usize, f64)>;

/// Each later level less the first, with its heading.
pub fn contrasts(variable: &ByVariable, words: &Words) -> Result<Vec<(String, Contrast)>> {
    let names = &variable.level_names;
    if names.len() < 2 {
        return Err(Code::InvalidValue
            .error(format!("`{}` has only one value, so there is no difference to show", variable.label)));
    }
    let heading = |level: usize| {
        if names.len() == 2 {
            words.get(phrase::DIFFERENCE).into()
        } else {
            format!("{} − {}", names[level], names[0])
        }
    };
    Ok((1..names.len()).map(|level| (heading(level), vec![(level, 1.0), (0, -1.0)])).collect())
}

pub struct Means<'a> {
    grouping: &'a Grouping,
    /// For each group that has a value.
    estimates: Vec<Option<Estimate>>,
    decimals: usize,
}

impl<'a> Means<'a> {
    pub fn fit(
        summary: &Summary,
        grouping: &'a Grouping,
        series: &Series,
        errors: &Arc<dyn CovarianceKind>,
        decimals: usize,
    ) -> Result<Self> {
        // The space at the end keeps these names from hiding a column that `se` may read.
        let (outcome, group) = (format!("{} ", series.name), "the groups of by ");
        let levels = Arc::new((0..grouping.levels.len()).map(|id| frame::Cell::Number(id as f64)).collect::<Vec<_>>());
        let groups =
            |codes| Variable::new(group, Column::Factor(Factor { codes: Arc::new(codes), levels: levels.clone() }));
        let columns = vec![
            Variable::new(&*outcome, Column::from_numbers(series.values().to_vec())),
            groups(grouping.ids.clone()),
        ];
        let model = summary.regress(columns, Expr::name(outcome), vec![Expr::name(group)], errors)?;
        summary.errors_used.get_or_init(|| describe_errors(&model, summary.words));

        let mut estimates = vec![None; grouping.levels.len()];
        let sample = model.sample_frame().find(group)?.column()?.to_factor();
        let fitted: Vec<u32> =
            sample.levels.iter().map(|id| id.number().map_or(MISSING_CODE, |id| id as u32)).collect();
        let mut profiles = Frame::new("", fitted.len());
        profiles.insert(groups(fitted.clone()));
        for (id, mean) in fitted.into_iter().zip(model.predict_link(&profiles)?) {
            estimates[id as usize] = Some(mean);
        }
        Ok(Means { grouping, estimates, decimals })
    }

    /// Of the levels of a lone grouping variable.
    pub fn contrast(&self, contrast: &Contrast) -> Option<Estimate> {
        self.sum(contrast.iter().map(|(level, weight)| (vec![*level], *weight)))
    }

    /// A weighted sum of the means at these levels. `None` if a group is empty.
    pub fn sum(&self, terms: impl Iterator<Item = (Vec<usize>, f64)>) -> Option<Estimate> {
        let terms =
            terms.map(|(levels, weight)| Some(self.estimates[self.grouping.find(&levels)?].as_ref()?.scaled(weight)));
        let add = |a: Estimate, b: Estimate| a.combine(&b, a.value + b.value, [1.0, 1.0]);
        terms.collect::<Option<Vec<_>>>()?.into_iter().reduce(add)
    }

    /// A sum, and its standard error.
    pub fn cells(&self, sum: Option<Estimate>) -> [Cell<Rich>; 2] {
        let Some(sum) = sum else { return [Cell::empty(), Cell::empty()] };
        let se = sum.se().map_or(Cell::empty(), |se| Cell::number(&format!("({})", number::fixed(se, self.decimals))));
        [Cell::number(&number::fixed(sum.value, self.decimals)), se]
    }
}

/// A row of estimates, and the row of their standard errors beneath it.
pub fn rows(label: Cell<Rich>, cells: impl IntoIterator<Item = [Cell<Rich>; 2]>) -> [Row<Rich>; 2] {
    let (above, below) = [[label, Cell::empty()]].into_iter().chain(cells).map(|[above, below]| (above, below)).unzip();
    [Row::new(above), Row { cells: below, continues: true }]
}
