//! A model's sample in R: the rows that it leaves out, and the variables that R's formula needs.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::calls::grouping;
use super::expression::{DataFrame, Translator};
use super::fit::{self, FitWriter};
use super::script::{Attempt, Site};
use crate::expr::{arguments_of, follows_rows};
use crate::frame::Column;
use crate::model::{Coding, Grouping, Model, Piece, Reason, Term, joined};
use crate::syntax::r::{self, call};
use crate::syntax::{Expr, ExprKind};

/// The functions that fixest's formulas are trusted with.
const PLAIN_FUNCTIONS: [&str; 6] = ["I", "log", "exp", "sqrt", "factor", "as.factor"];

pub struct SampleWriter<'a> {
    site: Site<'a>,
    model: &'a Model,
    table: DataFrame,
    /// The parts that are taken from the whole data set, such as lags, and their columns.
    whole: Vec<(Expr, String)>,
    /// What stands for each variable in R's formula, by its name in ours.
    pub variables: IndexMap<String, Expr>,
    added: Vec<String>,
    pub code: String,
}

impl<'a> SampleWriter<'a> {
    /// With the code that makes the sample, as `rows`.
    pub fn new(site: Site<'a>, model: &'a Model) -> Attempt<SampleWriter<'a>> {
        let mut table = DataFrame::needed(&model.frame, site)?;
        let code = format!("rows <- {}\n", table.object.name);
        table.object.name = "rows".into();
        let (whole, variables, added) = Default::default();
        let mut writer = SampleWriter { site, model, table, whole, variables, added, code };
        writer.sample()?;
        Ok(writer)
    }

    /// Whether a column that the data lack stands for it in R's formula.
    pub fn is_added(&self, variable: &Expr) -> bool {
        self.added.contains(&self.variables[&variable.to_string()].to_string())
    }

    fn translator(&self) -> Translator<'_> {
        Translator { columns: &self.whole, ..Translator::new(self.site, Some(&self.table)) }
    }

    fn add_column(&mut self, expr: &Expr, value: &str) -> String {
        let is_taken = |name: &str| {
            self.table.frame.get(name).is_some() || self.site.is_taken(name) || self.added.iter().any(|it| it == name)
        };
        let name = r::fresh_name(&expr.to_string(), is_taken);
        self.code += &format!("rows${name} <- {value}\n");
        self.added.push(name.clone());
        name
    }

    fn narrow(&mut self, function: &str, arguments: impl IntoIterator<Item = String>) {
        self.code += &format!("rows <- {}\n", call(function, ["rows".to_owned()].into_iter().chain(arguments)));
    }

    /// Leaves out rows for each of the reasons that repgen recorded, and then makes the variables.
    fn sample(&mut self) -> Attempt<()> {
        let (spec, losses) = (&*self.model.spec, &self.model.sample.losses);
        let all = || spec.row_variables().chain(spec.formula_variables());
        // A stage also loses the rows that lack another variable of its model.
        let (model, design) = (self.model, spec.design_variables());
        let needed = || all().chain(model.variables());
        needed().try_for_each(|variable| self.take_from_whole(variable))?;
        for variable in design {
            let code = self.translator().code(variable)?;
            let is_column = r::is_plain(&code) && self.translator().fills_rows(variable);
            let column = if is_column { code } else { self.add_column(variable, &self.translator().column(variable)?) };
            self.variables.insert(variable.to_string(), Expr::name(column));
        }
        let was_lost = |reason: Reason| losses.iter().any(|loss| loss.reason == reason);
        if let Some(subset) = &spec.subset {
            self.narrow("keep_rows", [self.translator().code(subset)?]);
        }
        if model.findings().is_some_and(|findings| findings.calendar().is_some()) {
            self.code += "eligible <- rows\n";
        }
        let (mut early, mut incomplete) = (IndexMap::new(), IndexSet::new());
        for variable in needed() {
            let name = variable.to_string();
            if can_lose_rows_again(variable) && !early.contains_key(&name) {
                early.insert(name.clone(), self.add_column(variable, &self.translator().column(variable)?));
            }
            let lacks_values =
                |reason: &Reason| matches!(reason, Reason::Missing(names) if names.iter().any(|(it, _)| **it == name));
            if losses.iter().any(|loss| lacks_values(&loss.reason)) {
                incomplete.insert(match early.get(&name) {
                    Some(column) => column.clone(),
                    None => self.translator().code(without_poly(variable))?,
                });
            }
        }
        self.narrow("complete_rows", incomplete);
        if let Some(weights) = spec.weights.as_ref().filter(|_| was_lost(Reason::ZeroWeight)) {
            self.narrow("keep_rows", [format!("{} != 0", self.translator().operand(weights)?)]);
        }
        if was_lost(Reason::Singleton) {
            let effects = spec.formula.absorbed.iter().map(|effect| self.keys(effect)).collect::<Attempt<Vec<_>>>()?;
            self.narrow("without_singletons", effects);
        }
        for (index, variable) in all().enumerate() {
            let name = variable.to_string();
            if !self.variables.contains_key(&name) {
                let in_r = self.in_formula(variable, index < spec.row_variables().count(), early.get(&name))?;
                self.variables.insert(name, in_r);
            }
        }
        if was_lost(Reason::Separated) {
            let first = FitWriter { model: self.model, variables: &self.variables, constant: None }.call()?;
            let edges = spec.estimator.in_r().map(|call| format!("edges = {}", call.edges));
            let used = fit::uses_fixest(spec).then(|| "used = fixest::obs".to_owned());
            self.narrow("without_separated", [first].into_iter().chain(edges).chain(used));
        }
        let groupings = self.model.singleton_groupings();
        if !groupings.is_empty() {
            let keys = groupings.iter().map(|grouping| self.keys(grouping)).collect::<Attempt<Vec<_>>>()?;
            self.narrow("mark_singletons", keys);
        }
        Ok(())
    }

    /// With no intercept, a model's first factor keeps all its levels. fixest drops one from a factor after the bar, which
    /// a constant among the instruments makes up for.
    pub fn constant_instrument(&mut self) -> Attempt<Option<String>> {
        let formula = &self.model.spec.formula;
        let is_factor = |term: &Term| match &term.variables[..] {
            [only] => matches!(self.translator().column_of(only), Some(Column::Factor(_) | Column::Logical(_))),
            _ => false,
        };
        if formula.intercept || !formula.absorbed.is_empty() {
            return Ok(None);
        }
        if formula.endogenous.iter().any(is_factor) {
            return Err("has an endogenous factor and no intercept, which fixest codes in another way".into());
        }
        let is_needed = formula.instruments.iter().any(is_factor) && !formula.terms.iter().any(is_factor);
        Ok(is_needed.then(|| self.add_column(&Expr::name("constant"), "1")))
    }

    fn keys(&self, grouping: &Grouping) -> Attempt<String> {
        Ok(call("list", self.translator().each(&grouping.variables)?))
    }

    /// Makes columns of the parts, such as lags, that repgen took before any row was lost.
    fn take_from_whole(&mut self, variable: &Expr) -> Attempt<()> {
        let mut parts = Vec::new();
        variable.rewrite(&mut |part| {
            let name = part.as_name().map_or_else(|| part.to_string(), |name| name.to_string());
            let was_added = self.model.sample_frame().get(&name).is_some() && self.model.frame.get(&name).is_none();
            if !was_added || is_group_summary(part) {
                return None;
            }
            parts.push(part.clone());
            Some(part.clone())
        });
        for part in parts {
            if self.whole.iter().all(|(known, _)| *known != part) {
                let column = self.add_column(&part, &self.translator().column(&part)?);
                self.whole.push((part, column));
            }
        }
        Ok(())
    }

    /// As it was written, where R reads that the same way; else the name of a new column.
    fn in_formula(&mut self, variable: &Expr, is_column: bool, early: Option<&String>) -> Attempt<Expr> {
        let translator = self.translator();
        let code = translator.code(variable)?;
        if let Some(column) = early {
            self.code += &format!("rows${column} <- unless_missing({}, rows${column})\n", translator.column(variable)?);
            return Ok(Expr::name(column.as_str()));
        }
        if let Some(value) = self.recoded(variable)? {
            // Text that only changes its order of levels keeps its name.
            if value.starts_with("with_reference") && r::is_plain(&code) && translator.is_text(variable) {
                self.code += &format!("rows${code} <- {value}\n");
                return Ok(Expr::name(code));
            }
            return Ok(Expr::name(self.add_column(variable, &value)));
        }
        if r::is_plain(&code) && translator.fills_rows(variable) {
            return Ok(Expr::name(code));
        }
        let written = variable.to_string();
        // The sample's text is already factors, and a formula takes the matrix that `scale` gives.
        let is_same = code == written
            || code == format!("as.vector({written})")
            || factor_of(variable).is_some_and(|name| code == format!("as_factor({name})") && r::is_plain(name));
        let suits_fixest = variable.parts().all(|part| match &part.kind {
            ExprKind::Call(function, _) => PLAIN_FUNCTIONS.contains(&&**function),
            ExprKind::Name(name) => r::is_plain(name) && self.table.frame.get(name).is_some(),
            ExprKind::Text(_) => false,
            _ => true,
        }) && matches!(variable.kind, ExprKind::Call(..));
        // R names coefficients in its own locale, and under the script's options writes numbers without an exponent.
        let is_named_alike = written.is_ascii() && !written.contains("e+") && !written.contains("e-");
        if is_same && !is_column && is_named_alike && (suits_fixest || !fit::uses_fixest(&self.model.spec)) {
            return Ok(variable.clone());
        }
        Ok(Expr::name(self.add_column(variable, &translator.column(variable)?)))
    }

    /// The code for a variable that R would otherwise code differently, or refuse.
    fn recoded(&self, variable: &Expr) -> Attempt<Option<String>> {
        let translator = self.translator();
        let is_logical = || matches!(translator.column_of(variable), Some(Column::Logical(_)));
        if *variable == self.model.spec.formula.regressand && is_logical() {
            return Ok(Some(format!("as.numeric({})", translator.column(variable)?)));
        }
        let regressor = self.model.regressors().iter().find(|regressor| regressor.expr == *variable);
        let Some(Coding::Factor { levels }) = regressor.map(|regressor| &regressor.coding) else { return Ok(None) };
        if levels.len() == 1 {
            return Ok(Some("1 # it has one level, which R refuses in a factor".into()));
        }
        let column = factor_of(variable).and_then(|name| translator.variable(name));
        let Some(reference) = column.and_then(|column| column.codebook.reference.as_ref()) else { return Ok(None) };
        Ok(Some(format!("with_reference({}, {})", translator.column(variable)?, r::text(&reference.to_string()))))
    }

    pub fn coefficient_name(&self, index: usize) -> String {
        let coefficient = &self.model.coefficients()[index];
        let parts = coefficient.parts.iter().map(|part| {
            let regressor = &self.model.regressors()[part.regressor];
            let variable = &self.variables[&regressor.expr.to_string()];
            // R names a lone column of indicators as it would a number.
            let fewest_levels = if regressor.expr.indicators() == Some(true) { 3 } else { 2 };
            match (&part.piece, &regressor.coding) {
                (Piece::Level(level), Coding::Factor { levels }) if levels.len() >= fewest_levels => {
                    format!("{variable}{level}")
                }
                (Piece::Degree(degree), _) => format!("{variable}{degree}"),
                _ => variable.to_string(),
            }
        });
        if coefficient.parts.is_empty() { coefficient.name.to_string() } else { joined(parts, ":") }
    }
}

/// The `x` of `factor(x)` or `I(x)`.
fn factor_of(variable: &Expr) -> Option<&Arc<str>> {
    variable.without_plain_factor().as_name()
}

/// R's `poly` refuses missing values.
fn without_poly(variable: &Expr) -> &Expr {
    match &variable.kind {
        ExprKind::Call(function, arguments) if &**function == "poly" => &arguments[0].value,
        _ => variable,
    }
}

/// Bins cut at the sample's own quantiles, and group summaries, can be missing in rows where they were not before.
fn can_lose_rows_again(variable: &Expr) -> bool {
    let has_computed_breaks = |part: &Expr| match arguments_of(part) {
        Some(Ok(call)) => call.optional("breaks").is_some_and(|breaks| !breaks.names().is_empty()),
        _ => false,
    };
    variable.parts().any(|part| is_group_summary(part) || has_computed_breaks(part))
}

/// A lag is none, even with `by`.
fn is_group_summary(part: &Expr) -> bool {
    matches!(arguments_of(part), Some(Ok(call)) if grouping(&call).is_some() && !follows_rows(call.function.name))
}
