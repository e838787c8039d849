//! A balance table: a row for each variable, with the groups' means, their differences, and a joint test.

use std::sync::Arc;

use super::differences::{self, Means};
use super::grouping::Grouping;
use super::layout::{self, row};
use super::request::Summary;
use super::series::Series;
use super::statistic::{NumberStyle, Statistic};
use crate::blocks::table::{ADJUST, AdjustedTests, SQUARE, STARS, star_legend, stars_for};
use crate::diagnostic::{Code, Result};
use crate::document::body::Map;
use crate::exhibit::table::{Cell, Content, Row, Section};
use crate::exhibit::{Rich, Table, label, number};
use crate::expr::{Estimate, Fitted, Test};
use crate::frame::{Column, MISSING, Variable};
use crate::model::{CovarianceKind, Model};
use crate::syntax::Expr;
use crate::words::{Words, tables as phrase};

/// Each group after the first takes three columns: its mean, its difference and a p-value.
const MOST_GROUPS: usize = 6;

struct VariableRows {
    label: String,
    /// Each group's mean, and what stands beneath it.
    means: Vec<[Cell<Rich>; 2]>,
    differences: Vec<Option<Estimate>>,
    count: usize,
    decimals: usize,
}

/// How differences are marked.
struct Marks {
    stars: Vec<f64>,
    adjusted: Option<AdjustedTests>,
}

/// Text becomes a share for each label, but of two labels the first would only repeat the second.
pub fn variables(of: Vec<Series>) -> Result<Vec<Series>> {
    let mut variables = Vec::new();
    for series in of {
        let shares = Series::numeric(vec![series])?;
        let repeated = usize::from(shares.len() == 2);
        variables.extend(shares.into_iter().skip(repeated));
    }
    Ok(variables)
}

pub fn table(
    summary: &Summary,
    grouping: &Grouping,
    of: &[Series],
    errors: &Arc<dyn CovarianceKind>,
    body: &Map,
) -> Result<Table<Rich>> {
    let (words, variable) = (summary.words, &grouping.variables[0]);
    let (groups, contrasts) = (grouping.levels.len(), differences::contrasts(variable, words)?);
    if groups > MOST_GROUPS {
        let error =
            format!("`{}` makes {groups} groups, and a balance table has at most {MOST_GROUPS}", variable.label);
        return Err(Code::Limit.error(error).hint("`differences: true` sets groups down the side"));
    }
    let spread = match summary.stats.as_deref() {
        None | Some([Statistic::Mean, Statistic::Sd]) => Some(Statistic::Sd),
        Some([Statistic::Mean, Statistic::Se]) => Some(Statistic::Se),
        Some([Statistic::Mean]) => None,
        Some(_) => {
            return Err(Code::InvalidValue.error("with `balance`, `stats` is `mean`, `[mean, sd]` or `[mean, se]`"));
        }
    };
    let mut lines = Vec::new();
    for series in of {
        summary.scope.control().proceed()?;
        let (style, mut values) = (NumberStyle::of(series, summary.digits), grouping.split(series, summary));
        let fitted = Means::fit(summary, grouping, series, errors, style.decimals)?;
        let means = values.iter_mut().map(|group| {
            let beneath = spread
                .map_or_else(Cell::empty, |spread| in_brackets(spread.cell(group, style), &spread.heading(words)));
            [Statistic::Mean.cell(group, style), beneath]
        });
        lines.push(VariableRows {
            label: series.label.clone(),
            means: means.collect(),
            differences: contrasts.iter().map(|(_, contrast)| fitted.contrast(contrast)).collect(),
            count: values.iter().map(|group| group.present.len()).sum(),
            decimals: style.decimals,
        });
    }
    let p_values =
        lines.iter().flat_map(|line| line.differences.iter().flatten()).filter_map(|it| Some(it.inference().ok()?.p));
    let adjusted = ADJUST.get(body)?.map(|method| AdjustedTests::new(method, p_values.collect()));
    let marks = Marks { stars: STARS.value(body)?, adjusted };
    let total: usize = grouping.sizes.iter().sum();
    let has_counts = lines.iter().any(|line| line.count != total);
    let (joint, tested) = joint_row(summary, grouping, of, errors);
    let sizes = grouping.sizes.iter().map(|size| Cell::count(*size).centred());
    let blanks = |count| vec![Cell::empty(); count];
    let mut foot = vec![
        Row::labelled(Cell::text(words.get(phrase::OBSERVATIONS)), sizes.chain(blanks(2 * contrasts.len()))),
        joint,
    ];

    let names = grouping.levels.iter().map(|levels| Cell::text(&variable.level_names[levels[0]]));
    let headings =
        contrasts.iter().flat_map(|(heading, _)| [Cell::text(heading), Cell::text(words.get(phrase::P_VALUE))]);
    let mut head = vec![
        row([Cell::empty(), Cell::text(&variable.label).spanning(groups)], blanks(2 * contrasts.len())),
        Row::labelled(Cell::empty(), names.chain(headings)),
    ];
    if has_counts {
        head[1].cells.push(Cell::text(words.get(phrase::N)));
        head[..1].iter_mut().chain(&mut foot).for_each(|row| row.cells.push(Cell::empty()));
    }
    let rows = lines.into_iter().flat_map(|line| line.rows(&marks, has_counts, words)).collect();
    let mut table = layout::table(1, head, vec![Section::new(rows), Section::new(foot)]);
    table.notes = notes(summary, spread, &marks, &tested);
    Ok(table)
}

fn in_brackets(cell: Cell<Rich>, name: &str) -> Cell<Rich> {
    let Content::Number(numeral) = &cell.content else { return cell };
    Cell::number(&SQUARE.around(&numeral.text())).spoken_as(name)
}

impl VariableRows {
    fn rows(self, marks: &Marks, has_count: bool, words: &Words) -> Vec<Row<Rich>> {
        let differences = self.differences.iter().flat_map(|difference| match difference {
            Some(difference) => marks.cells(difference, self.decimals, words),
            None => [(); 2].map(|()| [Cell::empty(), Cell::empty()]),
        });
        let count = has_count.then(|| [Cell::count(self.count), Cell::empty()]);
        differences::rows(Cell::text(&self.label), self.means.into_iter().chain(differences).chain(count)).into()
    }
}

impl Marks {
    /// The difference over its standard error, and its p-value over any adjusted one.
    fn cells(&self, difference: &Estimate, decimals: usize, words: &Words) -> [[Cell<Rich>; 2]; 2] {
        let mut numeral = number::numeral(&number::fixed(difference.without_noise(), decimals));
        let Ok(found) = difference.inference() else {
            let missing = Cell::text(words.get(phrase::NOT_AVAILABLE));
            return [[Cell::new(Content::Number(numeral)), Cell::empty()], [missing, Cell::empty()]];
        };
        let adjusted = self.adjusted.as_ref().and_then(|tests| tests.of(found.p));
        numeral.marks = stars_for(adjusted.unwrap_or(found.p), &self.stars);
        let se = Cell::number(&format!("({})", number::fixed(found.se, decimals)))
            .spoken_as(words.get(phrase::STANDARD_ERROR));
        let adjusted = adjusted.map_or_else(Cell::empty, |p| {
            in_brackets(Cell::number(&number::p_value(p)), words.get(phrase::ADJUSTED_P_VALUE))
        });
        [[Cell::new(Content::Number(numeral)), se], [Cell::number(&number::p_value(found.p)), adjusted]]
    }
}

/// Also gives the number of rows behind each test.
fn joint_row(
    summary: &Summary,
    grouping: &Grouping,
    of: &[Series],
    errors: &Arc<dyn CovarianceKind>,
) -> (Row<Rich>, Vec<usize>) {
    let (words, mut tested) = (summary.words, Vec::new());
    let mut cells = vec![Cell::empty(); grouping.levels.len()];
    for group in 1..grouping.levels.len() as u32 {
        let Some((test, rows)) = joint_test(summary, grouping, group, of, errors) else {
            cells.extend([Cell::text(words.get(phrase::NOT_AVAILABLE)), Cell::empty()]);
            continue;
        };
        cells.extend([number::fixed(test.statistic, 2), number::p_value(test.p)].map(|text| Cell::number(&text)));
        tested.push(rows);
    }
    (Row::labelled(Cell::text(words.get(phrase::JOINT_TEST)), cells), tested)
}

/// Whether the variables together predict being in `group` and not in the first.
fn joint_test(
    summary: &Summary,
    grouping: &Grouping,
    group: u32,
    of: &[Series],
    errors: &Arc<dyn CovarianceKind>,
) -> Option<(Test, usize)> {
    let is_member =
        grouping.ids.iter().map(|&id| if id == 0 || id == group { f64::from(id == group) } else { MISSING });
    // The space at the end keeps these names from hiding a column that `se` may read.
    let columns = [is_member.collect()].into_iter().chain(of.iter().map(|series| series.values().to_vec()));
    let columns: Vec<Variable> = columns
        .enumerate()
        .map(|(index, values)| Variable::new(format!("balance {index} ").as_str(), Column::from_numbers(values)))
        .collect();
    let names: Vec<Expr> = columns.iter().map(|column| Expr::name(column.name.clone())).collect();
    let model: Arc<Model> = summary.regress(columns, names[0].clone(), names[1..].to_vec(), errors).ok()?;
    let slopes: Vec<Estimate> = (1..model.coefficients().len()).filter_map(|index| model.estimate(index)).collect();
    let gradients: Vec<&[f64]> = slopes.iter().filter_map(|slope| slope.gradient().ok()).collect();
    let test = model.wald(&Vec::from_iter(slopes.iter().map(|slope| slope.value)), &gradients).ok()?;
    Some((test, model.nobs()))
}

fn notes(summary: &Summary, spread: Option<Statistic>, marks: &Marks, tested: &[usize]) -> Vec<Rich> {
    let words = summary.words;
    let means = match spread {
        Some(Statistic::Sd) => phrase::MEANS_WITH_SD,
        Some(_) => phrase::MEANS_WITH_SE,
        None => phrase::MEANS,
    };
    let mut sentences = vec![words.get(means).to_owned()];
    sentences.extend(summary.errors_used.get().map(|kind| words.fill(phrase::DIFFERENCES_NOTE, &[("kind", kind)])));
    if let Some(tests) = &marks.adjusted {
        sentences.push(words.fill(phrase::ADJUSTED_BENEATH_P, &[("what", &tests.describe(words))]));
        sentences.extend(marks.stars.first().map(|_| words.get(phrase::STARS_ARE_ADJUSTED).to_owned()));
    }
    if let Some((last, others)) = tested.split_last() {
        let counts =
            others.iter().map(|count| number::count(*count)).chain([label::counted(*last, &summary.frame, words)]);
        sentences.push(words.fill(phrase::JOINT_TEST_NOTE, &[("rows", &words.list(counts))]));
    }
    sentences.into_iter().map(Rich::text).chain(star_legend(&marks.stars)).collect()
}
