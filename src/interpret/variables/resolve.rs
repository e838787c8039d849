//! Sees through derived columns, down to the variables that a reader would compare.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::bins::constants_in;
use super::exprs::{bare, evaluate, is_discrete, summands};
use super::original::Original;
use super::spread::{probe_rows, two_values};
use super::{identities, thresholds};
use crate::diagnostic::Result;
use crate::frame::{Codebook, Column, Frame, Variable};
use crate::model::Model;
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// Substituting a chain of derivations can double an expression at each link. These keep it small.
pub(super) const DEEPEST: usize = 12;
pub(super) const LARGEST: usize = 400;
/// In a wider model, only this many leading columns are tried as steps of one another.
const LEADING: usize = 24;

/// Columns that an author has named.
#[derive(Default)]
pub struct Named {
    /// These are not seen through, unless their sources are in the model too.
    pub columns: Vec<Arc<str>>,
    /// These are given values, so they are read neither as bins nor as steps of another.
    pub valued: Vec<Arc<str>>,
}

/// A model's frozen regressors and offsets, as functions of the originals.
pub struct Resolved {
    pub originals: IndexMap<Arc<str>, Original>,
    pub regressors: Vec<Expr>,
    pub offsets: Vec<Expr>,
    pub seen_through: IndexMap<Arc<str>, Expr>,
    /// Those seen through that say which side of a cutoff a number is on.
    pub indicators: Vec<Original>,
}

pub fn resolve(model: &Model, sample: &Frame, named: &Named) -> Result<Resolved> {
    let mut columns = Columns { sample, blends: IndexMap::new(), named: &named.columns };
    let mut frozen = |expr: &Expr| columns.name_blends(&model.frozen(expr));
    let mut resolved = Resolved {
        originals: IndexMap::new(),
        regressors: model.regressors().iter().map(|regressor| frozen(&regressor.expr)).collect(),
        offsets: model.spec.formula.offsets.iter().map(frozen).collect(),
        seen_through: IndexMap::new(),
        indicators: Vec::new(),
    };
    columns.name_interacting_tests(model, &mut resolved);
    for _ in 0..DEEPEST {
        let derivations = columns.transparent(&resolved.names());
        if derivations.is_empty() || resolved.exprs().any(|expr| expr.parts().count() > LARGEST) {
            break;
        }
        resolved.substitute(derivations);
    }
    let names = resolved.names();
    Variable::load_together(names.iter().filter_map(|name| sample.get(name)))?;
    for name in names {
        resolved.originals.insert(name.clone(), columns.original(name)?);
    }
    for (name, derivation) in identities::recognise(&resolved.originals) {
        resolved.originals.shift_remove(&name);
        resolved.substitute(IndexMap::from([(name, derivation)]));
    }
    let mut candidates: Vec<Arc<str>> = resolved.originals.keys().take(LEADING).cloned().collect();
    candidates.retain(|name| !named.valued.contains(name));
    for name in candidates {
        if let Some(steps) = resolved.as_steps(model, &name, columns.derivation(&name)) {
            resolved.indicators.extend(resolved.originals.shift_remove(&name));
            resolved.substitute(IndexMap::from([(name, steps)]));
        }
    }
    // The source takes the position of its indicator in the formula.
    let order = resolved.names();
    resolved.originals.sort_by_cached_key(|name, _| order.get_index_of(name));
    Ok(resolved)
}

impl Resolved {
    /// Each set of names that are multiplied together, or that meet in some other way than a sum.
    pub fn interactions(&self, model: &Model) -> Vec<Vec<Arc<str>>> {
        let terms = model.coefficients().chunk_by(|a, b| a.term == b.term).filter(|term| term[0].parts.len() > 1);
        let products = terms.map(|term| term[0].parts.iter().flat_map(|it| self.regressors[it.regressor].names()));
        self.exprs().flat_map(summands).chain(products.map(Iterator::collect)).filter(|it| it.len() > 1).collect()
    }

    /// A discrete column as a function of a number in the model, if it is one. It stays a variable of its own where it
    /// interacts with a third, as `post` does in `treated * post + year`.
    fn as_steps(&self, model: &Model, name: &Arc<str>, derivation: Option<&Expr>) -> Option<Expr> {
        let column = &self.originals[name].column;
        let is_discrete = match column {
            Column::Factor(factor) => factor.levels.len() <= thresholds::MOST_STEPS,
            _ => two_values(column.numbers()?).is_some(),
        };
        if !is_discrete {
            return None;
        }
        let partners: Vec<Arc<str>> =
            self.interactions(model).into_iter().filter(|it| it.contains(name)).flatten().collect();
        let is_free = |source: &&Original| {
            source.name != *name
                && partners.iter().all(|partner| partner == name || *partner == source.name)
                && source.column.numbers().is_some_and(|values| two_values(values).is_none())
                && !self.is_factor(&source.name)
        };
        let mut sources = self.originals.values().take(LEADING).filter(is_free).peekable();
        sources.peek()?;
        let (factor, probe) = (column.to_factor().without_unused_levels(), probe_rows(column.len(), usize::MAX));
        let constants = constants_in(self.exprs().chain(derivation));
        sources.find_map(|source| match derivation {
            Some(derivation) if derivation.names() == [source.name.clone()] => Some(derivation.clone()),
            _ => thresholds::as_steps(&factor, &Expr::name(source.name.clone()), &source.column, &probe, &constants),
        })
    }

    fn is_factor(&self, name: &Arc<str>) -> bool {
        let is_call = |part: &Expr| part.factor_argument().is_some() && part.unfactored().as_name() == Some(name);
        self.exprs().flat_map(Expr::parts).any(is_call)
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.regressors.iter().chain(&self.offsets)
    }

    fn names(&self) -> IndexSet<Arc<str>> {
        self.exprs().flat_map(Expr::names).collect()
    }

    fn substitute(&mut self, derivations: IndexMap<Arc<str>, Expr>) {
        self.seen_through.extend(derivations.keys().map(|name| (name.clone(), Expr::name(name.clone()))));
        for expr in self.regressors.iter_mut().chain(&mut self.offsets).chain(self.seen_through.values_mut()) {
            *expr = expr.rewrite(&mut |part| derivations.get(part.as_name()?).cloned());
        }
    }
}

/// The sample's columns, and the parts of the formula that blend several of them, such as `fatal/pop`.
struct Columns<'a> {
    sample: &'a Frame,
    blends: IndexMap<Arc<str>, Expr>,
    named: &'a [Arc<str>],
}

impl Columns<'_> {
    /// Turns each blend into a name, so that it is treated as a derived column is.
    fn name_blends(&mut self, expr: &Expr) -> Expr {
        expr.rewrite(&mut |part| (is_blend(part) || self.measures_text(part)).then(|| self.name_blend(part)))
    }

    fn name_blend(&mut self, expr: &Expr) -> Expr {
        let name: Arc<str> = expr.to_string().into();
        self.blends.insert(name.clone(), expr.clone());
        Expr::name(name)
    }

    /// Whether this very call makes a number or a date out of text, as a trend is made from `1957-01`.
    fn measures_text(&self, expr: &Expr) -> bool {
        let ExprKind::Call(_, arguments) = &expr.kind else { return false };
        let is_text = |expr: &Expr| matches!(evaluate(expr, self.sample), Ok(Column::Factor(_)));
        let reads_text =
            |name: &Arc<str>| self.sample.get(name).is_some_and(|it| matches!(it.column(), Ok(Column::Factor(_))));
        !is_discrete(expr)
            && expr.names().iter().any(reads_text)
            && arguments.first().is_some_and(|argument| is_text(&argument.value))
            && evaluate(expr, self.sample).is_ok_and(|column| is_measured(&column))
    }

    /// In `treated * I(year >= 1985) + year`, the test is a variable of its own, as a column `post` would be.
    fn name_interacting_tests(&mut self, model: &Model, resolved: &mut Resolved) {
        let products = model.coefficients().iter().filter(|coefficient| coefficient.parts.len() > 1);
        for product in products {
            for part in &product.parts {
                let test = bare(&resolved.regressors[part.regressor]).clone();
                let (true, [source]) = (is_discrete(test.unfactored()), &test.names()[..]) else { continue };
                let reads = |regressor: usize| resolved.regressors[regressor].names().contains(source);
                let has_third = product.parts.iter().any(|other| !reads(other.regressor));
                if has_third && (0..resolved.regressors.len()).any(|other| other != part.regressor && reads(other)) {
                    resolved.regressors[part.regressor] = self.name_blend(&test);
                }
            }
        }
    }

    fn derivation(&self, name: &str) -> Option<&Expr> {
        self.blends.get(name).or_else(|| self.sample.get(name)?.derivation.as_deref())
    }

    /// The column, the one column that it is a function of, and so on.
    fn lineage(&self, name: &Arc<str>) -> Vec<Arc<str>> {
        let parent = |name: &Arc<str>| {
            let [parent] = self.derivation(name)?.names().try_into().ok()?;
            Some(parent)
        };
        std::iter::successors(Some(name.clone()), parent).take(DEEPEST).collect()
    }

    fn root(&self, name: &Arc<str>) -> Arc<str> {
        self.lineage(name).pop().unwrap_or_else(|| name.clone())
    }

    /// Which of the model's present columns to replace by their derivations.
    fn transparent(&self, present: &IndexSet<Arc<str>>) -> IndexMap<Arc<str>, Expr> {
        let mut by_root: FxHashMap<Arc<str>, Vec<Vec<Arc<str>>>> = FxHashMap::default();
        for name in present {
            by_root.entry(self.root(name)).or_default().push(self.lineage(name));
        }
        let is_transparent = |name: &Arc<str>, derivation: &Expr| {
            let sources = derivation.names();
            let roots: Vec<Arc<str>> = sources.iter().map(|source| self.root(source)).collect();
            let in_model = |root: &Arc<str>| {
                by_root.get(root).is_some_and(|lineages| lineages.iter().any(|lineage| !lineage.contains(name)))
            };
            let is_product = derivation.without_parens().operands(BinaryOp::Multiply).len() > 1;
            let wanted = match roots.split_first() {
                None => false,
                Some((root, rest)) if rest.iter().all(|other| other == root) => match in_model(root) {
                    // An indicator waits until it is known what it interacts with.
                    true => !self.is_indicator(name) || by_root[root].iter().all(|it| self.is_indicator(&it[0])),
                    false => !self.stands_alone(name) && !self.is_trend(name, root),
                },
                Some(_) if is_product => roots.iter().any(in_model),
                Some(_) => roots.iter().all(in_model),
            };
            wanted && sources.iter().all(|source| self.is_complete(source))
        };
        let derived = present.iter().filter_map(|name| Some((name, self.derivation(name)?)));
        derived.filter(|(name, how)| is_transparent(name, how)).map(|(name, how)| (name.clone(), how.clone())).collect()
    }

    /// Whether the author means a derived column as a variable of its own.
    fn stands_alone(&self, name: &Arc<str>) -> bool {
        self.blends.get(name).is_some_and(|blend| blend.names().len() == 1)
            || self.sample.get(name).is_some_and(|variable| {
                is_described(&variable.codebook)
                    || self.named.contains(name)
                    || matches!(variable.column(), Ok(Column::Factor(_)))
            })
    }

    fn column(&self, name: &str) -> Option<Column> {
        match self.blends.get(name) {
            Some(blend) => evaluate(blend, self.sample).ok(),
            None => self.sample.get(name)?.column().ok(),
        }
    }

    fn is_indicator(&self, name: &str) -> bool {
        self.column(name).is_some_and(|column| column.numbers().is_some_and(|values| two_values(values).is_some()))
    }

    /// Whether a column counts periods from a date, or from text that spells one.
    fn is_trend(&self, name: &str, root: &str) -> bool {
        matches!(self.column(root), Some(Column::Factor(_) | Column::Date(_)))
            && self.column(name).is_some_and(|column| is_measured(&column))
    }

    /// A source with gaps cannot stand in for a column that fills them.
    fn is_complete(&self, name: &str) -> bool {
        self.sample.get(name).is_some_and(|variable| variable.column().is_ok_and(|column| column.missing_count() == 0))
    }

    fn original(&self, name: Arc<str>) -> Result<Original> {
        if let Some(blend) = self.blends.get(&name) {
            return Ok(Original { name, codebook: Arc::default(), column: evaluate(blend, self.sample)? });
        }
        let variable = self.sample.find(&name)?;
        Ok(Original { name, codebook: variable.codebook.clone(), column: variable.column()? })
    }
}

fn is_measured(column: &Column) -> bool {
    matches!(column, Column::Number(values) | Column::Date(values) if two_values(values).is_none())
}

pub(super) fn is_described(codebook: &Codebook) -> bool {
    let has_words = codebook.label_is_authored || !codebook.levels.is_empty() || !codebook.groups.is_empty();
    has_words && !codebook.is_declared
}

/// Whether several columns meet in this very operation, perhaps times a constant.
fn is_blend(expr: &Expr) -> bool {
    let is_variable = |part: &Expr| part.parts().any(|part| part.as_name().is_some());
    match &expr.kind {
        ExprKind::Binary(_, left, right) if is_variable(left) && is_variable(right) => expr.names().len() > 1,
        ExprKind::Binary(BinaryOp::Multiply | BinaryOp::Divide, left, right) => {
            is_blend(left.without_parens()) || is_blend(right.without_parens())
        }
        ExprKind::Call(_, arguments) => {
            arguments.iter().filter(|argument| is_variable(&argument.value)).count() > 1 && expr.names().len() > 1
        }
        _ => false,
    }
}
