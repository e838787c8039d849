//! Notes, as templates see them.

use indexmap::IndexSet;
use serde::Serialize;

use super::amounts::{Difference, Unit, UnitKind};
use super::terms::Term;
use super::viewer::Viewer;
use crate::exhibit::label;
use crate::frame::Cell;
use crate::interpret::claim::Sides;
use crate::interpret::outline::Note;
use crate::model::{self, Dropped};

const MOST_LISTED: usize = 5;

#[derive(Default, Serialize)]
pub struct NoteView {
    /// What the note is about, and how many there are in all.
    terms: Vec<Term>,
    count: usize,
    /// The instruments, or the terms that a dropped one depends on.
    others: Vec<Term>,
    other_count: usize,
    /// Why a term was dropped: `collinear`, `constant`, `zero` or `separated`.
    reason: Option<&'static str>,
    /// Whether the fixed effects take part in that, and the term's other columns.
    absorbed: bool,
    with_own_term: bool,
    has_lone_rows: bool,
    has_lone_cluster: bool,
    sides: Option<Sides>,
    /// An ordered outcome's lower categories, each with its difference in the first comparison.
    lower: Vec<(String, Difference)>,
}

impl NoteView {
    fn about(terms: impl ExactSizeIterator<Item = Term>) -> NoteView {
        NoteView { count: terms.len(), terms: terms.take(MOST_LISTED).collect(), ..NoteView::default() }
    }

    fn and(self, others: impl ExactSizeIterator<Item = Term>) -> NoteView {
        NoteView { other_count: others.len(), others: others.take(MOST_LISTED).collect(), ..self }
    }
}

impl Viewer<'_> {
    /// The name of the note's macro, and its argument.
    pub(super) fn note(&self, note: &Note) -> (&'static str, NoteView) {
        let model = &self.variables.model;
        let about = |indices: &[usize]| NoteView::about(indices.iter().map(|&index| self.variable(index)));
        let counted = |count: usize| NoteView { count, ..NoteView::default() };
        match note {
            Note::Instruments => {
                let formula = &model.spec.formula;
                let [endogenous, instruments] =
                    [&formula.endogenous, &formula.instruments].map(|terms| terms.iter().map(|term| self.term(term)));
                ("instruments", NoteView::about(endogenous).and(instruments))
            }
            Note::Averages => ("averages", counted(self.variables.rank())),
            Note::Geometric => ("geometric_means", counted(0)),
            Note::Means => ("means", counted(0)),
            Note::Weights => ("weights", counted(0)),
            Note::Slope(index) => {
                let (formula, term) = (&model.spec.formula, |expr| self.expression(expr));
                let slope = &formula.slopes[*index];
                let groups = NoteView::about(formula.absorbed[slope.effect].variables.iter().map(term));
                ("absorbed_slope", groups.and([&slope.variable].into_iter().map(term)))
            }
            Note::Categories(differences) => {
                let (outcome, unit) = (model.spec.formula.regressand.unfactored(), Unit::of_kind(UnitKind::Percent));
                let named = |(category, value): (&Cell, &f64)| {
                    (label::level(outcome, category, &model.frame), self.style.difference(*value, None, &unit))
                };
                let lower = model.categories().iter().zip(differences).map(named).collect();
                ("categories", NoteView { lower, ..counted(model.categories().len()) })
            }
            Note::Dropped(coefficients) => ("dropped", self.dropped(coefficients)),
            Note::MoreDropped(count) => ("more_dropped", counted(*count)),
            Note::Outside(indices) => ("outside", about(indices)),
            Note::Sides(sides) => ("sides", NoteView { sides: Some(*sides), ..counted(0) }),
            Note::MoreDifferences(count) => ("more_differences", counted(*count)),
            Note::Unbounded => ("unbounded", counted(0)),
            Note::NoInterval => {
                let facts = model.error_facts();
                let (has_lone_rows, has_lone_cluster) = (facts.has_unit_leverage, facts.has_lone_cluster);
                ("no_interval", NoteView { has_lone_rows, has_lone_cluster, ..counted(0) })
            }
        }
    }

    fn dropped(&self, indices: &[usize]) -> NoteView {
        let model = &self.variables.model;
        let reasons: Vec<Dropped> = indices.iter().filter_map(|&index| model.dropped(index)).collect();
        let (mut with, mut absorbed) = (IndexSet::new(), false);
        for reason in &reasons {
            if let Dropped::Collinear { with: columns, absorbed: by_effects } = reason {
                with.extend(columns.iter().map(|&column| model.coefficients().get(column)?.term));
                absorbed |= by_effects;
            }
        }
        let is_constant = with.shift_remove(&None) && with.is_empty();
        let reason = match reasons.first() {
            Some(Dropped::Separated) => "separated",
            _ if is_constant => "constant",
            _ if with.is_empty() && !absorbed => "zero",
            _ => "collinear",
        };
        let terms: Vec<&model::Term> = model.spec.formula.regressor_terms().collect();
        let own = model.coefficients()[indices[0]].term;
        let with_own_term = with.shift_remove(&own);
        let others: Vec<usize> = with.into_iter().flatten().collect();
        let is_whole = model.coefficients().iter().filter(|other| other.term == own).count() == indices.len();
        let view = match own.filter(|_| is_whole) {
            Some(term) => NoteView::about([self.term(terms[term])].into_iter()),
            None => NoteView::about(indices.iter().map(|&index| Term::of_formula(&model.coefficients()[index].name))),
        };
        let others = others.iter().map(|&term| self.term(terms[term]));
        NoteView { reason: Some(reason), absorbed, with_own_term, ..view.and(others) }
    }
}
