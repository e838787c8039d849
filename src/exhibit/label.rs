//! What readers see for variables and terms: the codebook's words where it has some. All of it is literal text
//! until [`with_math`] finds the author's formulas in it.

use super::{Rich, Run};
use crate::diagnostic::{Span, Spanned};
use crate::expr::digits;
use crate::frame::{Cell, Frame, Variable};
use crate::model::{Coding, Coefficient, Model, Part, Piece};
use crate::syntax::{BinaryOp, Expr, ExprKind};
use crate::words::{Words, common, tables as phrase};

/// The column that an expression is, or that it only turns into a factor.
pub fn column_of<'a>(expr: &Expr, frame: &'a Frame) -> Option<&'a Variable> {
    frame.get_in_any_case(expr.unfactored().as_name()?)
}

/// `log(wage)` reads "log(hourly wage)", and `I(age^2)` reads "age²".
pub fn variable(expr: &Expr, frame: &Frame) -> String {
    with_labels(expr.unfactored(), frame)
}

/// Like [`variable`], with a plain column's units: "income (thousands of dollars)".
pub fn with_units(expr: &Expr, frame: &Frame) -> String {
    match column_of(expr, frame).and_then(|column| column.codebook.units.as_ref()) {
        Some(units) => format!("{} ({units})", variable(expr, frame)),
        None => variable(expr, frame),
    }
}

/// The regressand with its units. A model that was fitted elsewhere may not say what it was.
pub fn outcome(model: &Model) -> Option<String> {
    Some(with_units(&model.spec.formula.regressand, &model.frame)).filter(|label| !label.is_empty())
}

fn with_labels(expr: &Expr, frame: &Frame) -> String {
    let inner = |part: &Expr| with_labels(part, frame);
    match &expr.kind {
        ExprKind::Name(name) => frame.get_in_any_case(name).map_or(&**name, Variable::label).into(),
        ExprKind::Number(value) if (1e-9..1e15).contains(&value.abs()) => value.to_string().replace('-', "−"),
        ExprKind::Parens(part) => format!("({})", inner(part)),
        ExprKind::Unary(op, part) => format!("{}{}", op.symbol().replace('-', "−"), inner(part)),
        ExprKind::Binary(op, left, right) => match (op, &right.kind) {
            (BinaryOp::Power, ExprKind::Number(power)) if power.fract() == 0.0 && (2.0..10.0).contains(power) => {
                raised(&inner(left), *power as usize, left.as_name().is_some())
            }
            (BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Power, _) => {
                format!("{}{}{}", as_factor(inner(left)), operator(*op), as_factor(inner(right)))
            }
            _ => format!("{}{}{}", inner(left), operator(*op), inner(right)),
        },
        ExprKind::Call(function, arguments) => {
            let arguments = arguments.iter().map(|argument| match &argument.name {
                Some(name) => format!("{name} = {}", inner(&argument.value)),
                None => inner(&argument.value),
            });
            format!("{function}({})", arguments.collect::<Vec<_>>().join(", "))
        }
        _ => expr.to_string(),
    }
}

fn operator(op: BinaryOp) -> String {
    match op {
        BinaryOp::Subtract => " − ".into(),
        BinaryOp::Multiply => " × ".into(),
        BinaryOp::Equal => " = ".into(),
        BinaryOp::NotEqual => " ≠ ".into(),
        BinaryOp::LessOrEqual => " ≤ ".into(),
        BinaryOp::GreaterOrEqual => " ≥ ".into(),
        BinaryOp::In => " in ".into(),
        BinaryOp::Divide | BinaryOp::Power | BinaryOp::Colon => op.symbol().into(),
        _ => format!(" {} ", op.symbol()),
    }
}

/// In brackets if it is a sum or a comparison, which a product would otherwise take apart.
fn as_factor(label: String) -> String {
    const LOOSER: [&str; 13] = ["+", "−", "-", "=", "≠", "<", ">", "≤", "≥", "&", "|", "%%", "%/%"];
    let mut depth = 0;
    for word in label.split(' ') {
        if depth <= 0 && LOOSER.contains(&word) {
            return format!("({label})");
        }
        depth += word.matches(['(', '[']).count() as isize - word.matches([')', ']']).count() as isize;
    }
    label
}

fn multiplied(factors: impl Iterator<Item = String>) -> String {
    factors.map(as_factor).collect::<Vec<_>>().join(" × ")
}

fn raised(base: &str, power: usize, is_bare: bool) -> String {
    let power = digits::raised(power as i32);
    if is_bare && base.contains(' ') { format!("({base}){power}") } else { format!("{base}{power}") }
}

/// The codebook's name for a value of a variable, or else the value.
pub fn level(expr: &Expr, value: &Cell, frame: &Frame) -> String {
    let name = column_of(expr, frame).and_then(|column| column.codebook.level_name(value));
    name.map_or_else(|| value.to_string(), str::to_owned)
}

/// "Intercept", "age", "occupation: sales" or "age × sex: female".
pub fn coefficient(model: &Model, index: usize, words: &Words) -> String {
    if index >= model.coefficients().len() {
        let name = model.parameter_name(index);
        return model.spec.estimator.design().map_or_else(|| name.to_string(), |it| it.parameter_label(name, words));
    }
    column(model, index, words)
}

/// A column of the design, which in a research design has no coefficient.
pub fn column(model: &Model, index: usize, words: &Words) -> String {
    match model.column_parts(index) {
        [] => words.get(phrase::INTERCEPT).into(),
        [only] => part(model, only, with_units, words),
        parts => multiplied(parts.iter().map(|each| part(model, each, variable, words))),
    }
}

fn part(model: &Model, part: &Part, of_number: fn(&Expr, &Frame) -> String, words: &Words) -> String {
    let (expr, frame) = (model.variable_of(part), &*model.frame);
    let level = match &part.piece {
        Piece::Degree(degree) => return polynomial(expr, *degree, frame, words),
        Piece::Whole => column_of(expr, frame).and_then(dummy_levels).map(|[_, one]| one.to_owned()),
        Piece::Level(value) => Some(level(expr, value, frame)),
    };
    let name = variable(expr, frame);
    match level {
        None => of_number(expr, frame),
        Some(level) if level == "TRUE" || level.eq_ignore_ascii_case(&name) => name,
        Some(level) => format!("{}: {level}", binned(expr).map_or(name, |source| variable(source, frame))),
    }
}

fn binned(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call(function, arguments) = &expr.unfactored().kind else { return None };
    arguments.first().map(|first| &first.value).filter(|_| &**function == "cut")
}

fn polynomial(expr: &Expr, degree: usize, frame: &Frame, words: &Words) -> String {
    let ExprKind::Call(_, arguments) = &expr.kind else { return expr.to_string() };
    let name = arguments.first().map(|first| variable(&first.value, frame)).unwrap_or_default();
    let is_raw = arguments.iter().any(|argument| {
        argument.name.as_deref() == Some("raw") && matches!(argument.value.to_string().as_str(), "TRUE" | "T")
    });
    match degree {
        1 if is_raw => name,
        _ if is_raw => raised(&name, degree, true),
        _ => words.fill(phrase::ORTHOGONAL_DEGREE, &[("name", &name), ("degree", &degree)]),
    }
}

/// The names of 0 and 1, when those are the only values that the codebook names.
fn dummy_levels(column: &Variable) -> Option<[&str; 2]> {
    let name = |value| column.codebook.level_name(&Cell::Number(value));
    Some([name(0.0)?, name(1.0)?]).filter(|_| column.codebook.levels.len() == 2)
}

/// A regressor's name and the level that its coefficients are compared with, if it has one.
pub fn reference<'a>(model: &'a Model, index: usize) -> Option<(String, String)> {
    let (regressor, frame) = (&model.regressors()[index], &*model.frame);
    let level = match &regressor.coding {
        Coding::Number => dummy_levels(column_of(&regressor.expr, frame)?)?[0].to_owned(),
        Coding::Polynomial { .. } => return None,
        Coding::Factor { levels } => {
            let first = Piece::Level(levels.first()?.clone());
            let piece = |coefficient: &'a Coefficient| {
                coefficient.parts.iter().find(|part| part.regressor == index).map(|part| &part.piece)
            };
            // A term that has a coefficient for every level has no reference.
            let omits_first = |term: &'a [Coefficient]| {
                piece(&term[0]).is_some() && term.iter().all(|coefficient| piece(coefficient) != Some(&first))
            };
            model.coefficients().chunk_by(|a, b| a.term == b.term).find(|term| omits_first(term))?;
            level(&regressor.expr, &levels[0], frame)
        }
    };
    (level != "FALSE").then(|| (variable(binned(&regressor.expr).unwrap_or(&regressor.expr), frame), level))
}

/// An interaction, a fixed effect or a way of clustering: "state × year".
pub fn product(variables: &[Expr], frame: &Frame) -> String {
    match variables {
        [only] => variable(only, frame),
        _ => multiplied(variables.iter().map(|each| variable(each, frame))),
    }
}

/// Sets the math in the labels, units and names of levels that an author wrote for `frames`, wherever they stand in
/// `text`. What a data file holds stays text.
pub fn with_math<'a>(text: &Rich, frames: impl IntoIterator<Item = &'a Frame>) -> Rich {
    let mut runs = text.0.clone();
    if !runs.iter().any(|run| matches!(run, Run::Text(text) if text.contains('$'))) {
        return Rich(runs);
    }
    let columns = frames.into_iter().flat_map(Frame::variables);
    let mut labels: Vec<&str> = columns.flat_map(|column| &column.codebook.authored).map(String::as_str).collect();
    // A longer label may hold a shorter one.
    labels.sort_by_key(|label| std::cmp::Reverse(label.len()));
    for label in labels.into_iter().filter(|label| first_formula(label).is_some()) {
        for run in std::mem::take(&mut runs) {
            let Run::Text(text) = run else {
                runs.push(run);
                continue;
            };
            let around: Vec<Vec<Run>> = text.split(label).map(|part| vec![Run::Text(part.into())]).collect();
            runs.extend(around.join(&runs_of(label)[..]));
        }
    }
    runs.retain(|run| !matches!(run, Run::Text(text) if text.is_empty()));
    Rich(runs)
}

fn runs_of(mut label: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    while let Some(formula) = first_formula(label) {
        runs.push(Run::Text(label[..formula.start].into()));
        runs.push(Run::Markdown(Spanned::new(label[formula.clone()].into(), Span::NOWHERE)));
        label = &label[formula.end..];
    }
    runs.push(Run::Text(label.into()));
    runs
}

/// With its dollar signs. Those of `US$/A$`, `($)` and `$5 to $10` are money.
fn first_formula(label: &str) -> Option<std::ops::Range<usize>> {
    let signs: Vec<usize> = label.match_indices('$').map(|(at, _)| at).collect();
    signs.windows(2).map(|pair| pair[0]..pair[1] + 1).find(|range| {
        let tex = &label[range.start + 1..range.end - 1];
        !tex.is_empty()
            && !label[..range.start].ends_with(char::is_alphanumeric)
            && !tex.starts_with([' ', ')', ']', ',', '/'])
            && !tex.ends_with([' ', '(', '\\'])
            && !label[range.end..].starts_with(|next: char| next.is_ascii_digit())
    })
}

pub fn capitalized(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn yes_or_no(holds: bool, words: &Words) -> &str {
    words.get(if holds { common::YES } else { common::NO })
}

/// "a, b and 3 more", if there are more than `most`.
pub fn first_names(names: &[&str], most: usize, words: &Words) -> String {
    match names.split_at(most.min(names.len())) {
        (all, []) => all.join(", "),
        (first, rest) => words.fill(common::AND_MORE, &[("names", &first.join(", ")), ("count", &rest.len())]),
    }
}

/// "463 courses".
pub fn counted(count: usize, frame: &Frame, words: &Words) -> String {
    let noun = match &frame.observation {
        Some(noun) if count == 1 => &noun.singular,
        Some(noun) => &noun.plural,
        None => words.for_count(phrase::ROW, count),
    };
    format!("{} {noun}", digits::count(count))
}
