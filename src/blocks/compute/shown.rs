//! The table of a `{compute}` block's values.

use indexmap::IndexSet;

use super::keys::{DIGITS, RENAME, SHOW, names};
use crate::blocks::keys::{CAPTION, LABEL};
use crate::blocks::table::{describe_errors, plain_cell, source_of};
use crate::blocks::{Block, Context, Shown};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::Field;
use crate::estimate::Deterministic;
use crate::exhibit::table::{Cell, Content, Row, Section};
use crate::exhibit::{Exhibit, Rich, Run, Table, number};
use crate::expr::{Estimate, Test, TestKind, Value};
use crate::words::{Words, series, tables, values as phrase};

/// The value, its standard error, its interval, a test's statistic, and the p-value.
type Cells = [Cell<Rich>; 5];

pub fn show(block: &Block, context: &Context) -> Result<Shown> {
    let (all, labels, words) = (names(block)?, RENAME.get(&block.body)?, context.words());
    if let Some(labels) = &labels {
        labels.allow(&all.iter().map(|name| name.value.as_str()).collect::<Vec<_>>())?;
    }
    let digits = DIGITS.get(&block.body)?.map(|digits| digits.min(number::MOST_DECIMALS));
    let (mut rows, mut notes) = (Vec::new(), Notes::default());
    for name in chosen(block, all)? {
        let label = labels.as_ref().and_then(|labels| labels.get(&name.value)).map(Field::text).transpose()?;
        let label = Cell::rich(label.map_or_else(|| Rich::text(&name.value), Rich::markdown));
        let cells = match context.value(&name)? {
            Value::Estimate(estimate) => {
                notes.add(&name.value, &estimate, words);
                estimate_cells(&estimate, digits)
            }
            Value::Test(test) => {
                notes.add_test(&test, words);
                test_cells(&test, digits)
            }
            other => with_blanks(plain_cell(&other, digits, words).at(name.span)?),
        };
        rows.push((label, cells));
    }
    Ok(Shown::of((!rows.is_empty()).then(|| table(rows, notes, words))))
}

/// What there is to say of the estimates' uncertainty.
#[derive(Default)]
struct Notes {
    /// A sentence on each model's standard errors.
    sources: IndexSet<String>,
    levels: IndexSet<String>,
    /// A clause for each value that is not tested against zero.
    nulls: Vec<String>,
    is_any_transformed: bool,
    /// A sentence for each value that has no standard error.
    absences: Vec<String>,
    /// On forecasts, and on tests other than Wald's.
    methods: IndexSet<String>,
}

impl Notes {
    fn add(&mut self, name: &str, estimate: &Estimate, words: &Words) {
        let model = match source_of(estimate, &words.fill(phrase::THE_VALUE, &[("name", &name)]), words) {
            Ok(model) => model,
            Err(reason) => return self.absences.push(reason),
        };
        let kind = describe_errors(&model, words);
        self.sources.insert(words.fill(phrase::ERRORS_FROM, &[("model", &model.name), ("kind", &kind)]));
        self.levels.insert(number::percent(model.spec.level));
        self.is_any_transformed |= estimate.is_transformed();
        if estimate.gradient().is_ok_and(|gradient| model.future_variance(gradient) > 0.0) {
            self.methods.insert(words.get(series::INCLUDES_NOISE).into());
        }
        let null = estimate.null_value();
        if null != 0.0 {
            self.nulls.push(words.fill(phrase::AGAINST, &[("name", &name), ("null", &number::plain(null))]));
        }
    }

    fn add_test(&mut self, test: &Test, words: &Words) {
        let sentence = match &test.kind {
            TestKind::AndersonRubin(Some((_, level))) => {
                self.levels.insert(number::percent(*level));
                words.get(series::ANDERSON_RUBIN).into()
            }
            TestKind::DickeyFuller { lags, terms } => {
                let phrase = match terms {
                    Deterministic::Zero => series::ADF_ZERO,
                    Deterministic::Constant => series::ADF_CONSTANT,
                    Deterministic::Trend => series::ADF_TREND,
                };
                words.fill(phrase, &[("lags", lags)])
            }
            TestKind::SupF(_) => words.get(series::SUP_F).into(),
            _ => return,
        };
        self.methods.insert(sentence);
    }

    fn sentences(self, words: &Words) -> Vec<Rich> {
        let mut sentences = Vec::from_iter(self.sources);
        if !self.nulls.is_empty() {
            sentences.push(words.fill(phrase::DELTA_METHOD_BUT, &[("others", &words.list(&self.nulls))]));
        } else if !sentences.is_empty() {
            sentences.push(words.get(phrase::DELTA_METHOD).into());
        }
        if self.is_any_transformed {
            sentences.push(words.get(tables::TRANSFORMED).into());
        }
        sentences.extend(self.methods);
        sentences.extend(self.absences);
        if self.levels.len() > 1 {
            sentences.push(words.get(phrase::OWN_LEVELS).into());
        }
        sentences.into_iter().map(Rich::text).collect()
    }
}

/// A block that has a label or a caption means to show its values.
fn chosen(block: &Block, all: Vec<Spanned<String>>) -> Result<Vec<Spanned<String>>> {
    let Some(items) = SHOW.get(&block.body)? else {
        return Ok(if LABEL.is_in(&block.body) || CAPTION.is_in(&block.body) { all } else { Vec::new() });
    };
    let (mut chosen, words) = (Vec::new(), ["table", "none"]);
    for item in items {
        let typed = item.text()?;
        match (typed.value.as_str(), item.flag()) {
            (name, _) if all.iter().any(|known| known.value == name) => chosen.push(typed),
            ("table" | "all" | "values", _) | (_, Ok(true)) => chosen.extend(all.iter().cloned()),
            ("none", _) | (_, Ok(false)) => {}
            (name, _) => {
                let known = words.into_iter().chain(all.iter().map(|name| name.value.as_str()));
                return Err(Code::UnknownName
                    .error(format!("cannot show `{name}`"))
                    .suggest(name, known)
                    .at(item.span));
            }
        }
    }
    Ok(chosen)
}

fn with_blanks(value: Cell<Rich>) -> Cells {
    [value, Cell::empty(), Cell::empty(), Cell::empty(), Cell::empty()]
}

fn estimate_cells(estimate: &Estimate, digits: Option<usize>) -> Cells {
    let (value, inference) = (estimate.without_noise(), estimate.inference().ok());
    let decimals = digits.unwrap_or_else(|| number::table_decimals(value, inference.map(|found| found.se)));
    let write = |value| number::tabular(value, decimals);
    let Some(found) = inference else { return with_blanks(Cell::number(&write(value))) };
    let interval = Cell::interval(&write(found.low), &write(found.high));
    let p = if found.p.is_nan() { Cell::empty() } else { Cell::number(&number::p_value(found.p)) };
    [Cell::number(&write(value)), Cell::number(&write(found.se)), interval, Cell::empty(), p]
}

fn test_cells(test: &Test, digits: Option<usize>) -> Cells {
    let count = test.restrictions;
    let freedom = test.df.map_or_else(|| count.to_string(), |df| format!("{count}, {df}"));
    let name = match &test.kind {
        TestKind::Joint if test.df.is_some() => format!("F({freedom})"),
        TestKind::Joint | TestKind::Sargan => format!("\\chi^2({count})"),
        TestKind::Hansen => format!("J({count})"),
        TestKind::AndersonRubin(_) => format!("\\mathrm{{AR}}({freedom})"),
        TestKind::DickeyFuller { lags, terms } => {
            let terms = match terms {
                Deterministic::Zero => "",
                Deterministic::Constant => ", c",
                Deterministic::Trend => ", t",
            };
            format!("\\mathrm{{ADF}}({lags}{terms})")
        }
        TestKind::SupF(_) => format!("\\sup F({count})"),
    };
    let statistic = format!("{name} = {}", number::fixed(test.statistic, 2).replace(',', "{,}").replace('−', "-"));
    let statistic = Cell::rich(Rich(vec![Run::Math(statistic)]));
    let set = test.confidence_set(None).map_or_else(Cell::empty, |set| Cell::number(&set.spelled(digits)).centred());
    [Cell::empty(), Cell::empty(), set, statistic, Cell::number(&number::p_value(test.p))]
}

/// Leaves out the columns that no value uses.
fn table(rows: Vec<(Cell<Rich>, Cells)>, notes: Notes, words: &Words) -> Exhibit {
    let interval = match notes.levels.len() {
        1 => words.fill(phrase::INTERVAL_AT, &[("level", &notes.levels[0])]),
        _ => words.get(phrase::INTERVAL).into(),
    };
    let [value, se, test, p] =
        [phrase::VALUE, phrase::STANDARD_ERROR, phrase::TEST, tables::P_VALUE].map(|it| words.get(it));
    let is_used: Vec<bool> =
        (0..5).map(|column| rows.iter().any(|(_, cells)| cells[column].content != Content::Empty)).collect();
    let used = |cells: Cells| cells.into_iter().zip(&is_used).filter(|(_, is_used)| **is_used).map(|(cell, _)| cell);
    let head = Row::labelled(Cell::empty(), used([value, se, &interval, test, p].map(Cell::text)));
    let rows = rows.into_iter().map(|(label, cells)| Row::labelled(label, used(cells))).collect();
    Exhibit::Table(Table::labelled(head.cells.len() - 1, vec![head], vec![Section::new(rows)], notes.sentences(words)))
}
