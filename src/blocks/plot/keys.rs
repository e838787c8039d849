//! The keys of `{plot}`.

use crate::blocks::keys::CONFIDENCE_LEVEL;
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::document::body::{Field, Key, Keys, Takes, takes};
use crate::exhibit::figure::MOST_COLUMNS;
use crate::expr::LONGEST_HORIZON;
use crate::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

pub const MOST_PANELS: usize = 60;

/// What [`super::FigureBuilder`] reads, whatever is drawn.
pub const FIGURE: Keys = &[
    &ALT, &XLAB, &YLAB, &LEGEND, &XLIM, &YLIM, &LOG, &SCALES, &HLINE, &VLINE, &ABLINE, &CURVE, &SHADE, &TEXT, &ARROW,
    &WIDTH, &HEIGHT, &NCOL,
];
/// Those of [`FIGURE`] that each layer may have of its own.
pub const MARKINGS: Keys = &[&HLINE, &VLINE, &ABLINE, &CURVE, &SHADE, &TEXT, &ARROW];
pub const VARIABLES: Keys = &[&X, &Y, &COLOR];
pub const FITS: Keys = &[&FIT, &SPAN, &BAND];
pub const DOTS: Keys = &[&JITTER, &LABELS];
pub const HISTOGRAM: Keys = &[&BINS, &BINWIDTH, &NORMAL, &DENSITY];
pub const LINE: Keys = &[&GROUP, &OVERLAY, &POINTS];
pub const ENDS: Keys = &[&LOW, &HIGH];
pub const FORECAST: Keys = &[&HORIZON, &HISTORY];
pub const ACF: Keys = &[&LAGS, &PARTIAL, &TIME];

// Pairs of keys, by the side of their axis.
pub const AXES: [&Key<Vec<Expr>>; 2] = [&X, &Y];
pub const TITLES: [&Key<Field>; 2] = [&XLAB, &YLAB];
pub const LIMITS: [&Key<Vec<Field>>; 2] = [&XLIM, &YLIM];

const EXPRESSIONS: Takes<Vec<Expr>> = Takes::Value("expressions", expressions);
pub const X: Key<Vec<Expr>> = Key::new("x", EXPRESSIONS, "the horizontal axis. A list makes panels");
pub const Y: Key<Vec<Expr>> = Key::new("y", EXPRESSIONS, "the vertical axis. A list makes panels");
pub const COLOR: Key<Option<Expr>> = Key::new(
    "color",
    Takes::Value(
        "an expression, or `none`",
        |field| if field.source() == "none" { Ok(None) } else { field.expr().map(Some) },
    ),
    "its values get a colour, and a symbol or dashes, each. More than 12 numbers are split at their quartiles",
)
.also(&["colour"]);
pub const FACET: Key<Vec<Expr>> =
    Key::new("facet", Takes::Value("expressions, or `a ~ b`", facets), "their values get a panel each");
pub const SCALES: Key<[bool; 2]> = Key::new(
    "scales",
    takes::choice(&[("fixed", [false; 2]), ("free", [true; 2]), ("free_x", [true, false]), ("free_y", [false, true])]),
    "whether panels that show the same thing share its range",
)
.default("fixed");

const TITLE: Takes<Field> = takes::field("Markdown, or a list of it");
const XLAB: Key<Field> =
    Key::new("xlab", TITLE, "the axis title, or one for each `x`. The description for screen readers uses it too")
        .otherwise("from the codebook");
const YLAB: Key<Field> = Key::new("ylab", TITLE, "likewise for `y`").otherwise("from the codebook");
pub const LEGEND: Key<Field> =
    Key::new("legend", takes::field("Markdown, or `false`"), "the legend's title, or no legend")
        .otherwise("from the codebook");
pub const ALT: Key<Spanned<String>> =
    Key::new("alt", takes::MARKDOWN, "the description for screen readers").otherwise("generated");
const TWO_ENDS: Takes<Vec<Field>> = takes::list("`[0, 1]`, or `[0, NA]` to leave an end open");
pub const XLIM: Key<Vec<Field>> = Key::new("xlim", TWO_ENDS, "crops the view, and changes no fit");
const YLIM: Key<Vec<Field>> = Key::new("ylim", TWO_ENDS, "likewise for `y`");
pub const LOG: Key<[bool; 2]> =
    Key::new("log", Takes::Value("`x`, `y`, `xy` or `none`", sides), "the axes with a log scale").default("none");

const RULES: Takes<Field> = takes::field("expressions, or a map from legend labels to them");
pub const HLINE: Key<Field> = Key::new("hline", RULES, "reference lines at values of `y`");
pub const VLINE: Key<Field> = Key::new("vline", RULES, "reference lines at values of `x`");
pub const CURVE: Key<Field> =
    Key::new("curve", RULES, "functions of `x`, or of its column, such as `dnorm(x)` or `2 + 0.1 * age^2`");
pub const ABLINE: Key<Field> = Key::new(
    "abline",
    takes::field("`[0, 1]` or `{ intercept: 0, slope: 1 }`; or a list or labelled map of them"),
    "sloped reference lines",
)
.inner(&[&INTERCEPT, &SLOPE]);
pub const INTERCEPT: Key<Expr> = Key::new("intercept", takes::EXPRESSION, "in `abline`").default("0");
pub const SLOPE: Key<Expr> = Key::new("slope", takes::EXPRESSION, "in `abline`").default("1");

pub const SHADE: Key<Field> = Key::new(
    "shade",
    takes::field("`[1.96, Inf]`, a list of such pairs, or a condition on `x`"),
    "fills under the curves or densities there; with none, the whole height",
);
pub const TEXT: Key<Field> =
    Key::new("text", takes::field("`{ x: 0, y: 0.2, label: words }`, or a list of them"), "words, centred on a point")
        .inner(&[&TEXT_X, &TEXT_Y, &WORDS]);
pub const ARROW: Key<Field> = Key::new(
    "arrow",
    takes::field("`{ from: [3, 0.2], to: [2, 0] }`, or a list of them"),
    "arrows, with any `label` at the tail",
)
.inner(&[&FROM, &TO, &WORDS]);
pub const TEXT_X: Key<Field> = Key::new("x", takes::field("an expression"), "in `text`");
pub const TEXT_Y: Key<Field> = Key::new("y", takes::field("an expression"), "in `text`");
pub const FROM: Key<Field> = Key::new("from", takes::field("`[x, y]`"), "in `arrow`");
pub const TO: Key<Field> = Key::new("to", takes::field("`[x, y]`"), "in `arrow`");
pub const WORDS: Key<Spanned<String>> = Key::new("label", takes::MARKDOWN, "in `text` and `arrow`").also(&["text"]);

pub const LAYERS: Key<Field> =
    Key::new("layers", takes::field("a list of plots"), "draws them on each other").inner(&[&NAME]);
pub const NAME: Key<Spanned<String>> = Key::new("name", takes::MARKDOWN, "a layer's entry in the legend")
    .also(&["label"])
    .otherwise("what tells it from the other layers");
pub const REGION: Key<[Expr; 2]> =
    Key::new("region", Takes::Value("two terms", two_terms), "the joint confidence ellipse of their coefficients");

const LENGTH: &str = "inches, `10cm`, or a share of the text's width such as `70%`";
pub const WIDTH: Key<f64> = Key::new(
    "width",
    Takes::Value(LENGTH, |field| length(field, 1.0)),
    "the figure's width. The text counts as 6 inches wide",
)
.default("100%");
pub const HEIGHT: Key<f64> =
    Key::new("height", Takes::Value(LENGTH, |field| length(field, 1.375)), "the figure's height")
        .otherwise("to suit its panels");
pub const NCOL: Key<usize> =
    Key::new("ncol", Takes::Value("1 to 8", |field| count_up_to(field, MOST_COLUMNS)), "panels in a row")
        .otherwise("to suit their number");

pub const MODELS: Key<Vec<Spanned<String>>> = Key::new(
    "models",
    takes::NAMES,
    "draws each model's predictions. They imply `data`, `x` and `y`; without `data`, the points are their samples",
)
.also(&["model"]);
pub const FIT: Key<Option<Trend>> = Key::new(
    "fit",
    Takes::Value("`linear` (also `true`, `lm`, `ols`), `quadratic`, `cubic`, `smooth`, `loess` or `none`", trend),
    "least squares through each series, on the axes' scales. `smooth` is a natural cubic spline",
)
.also(&["line"])
.default("none");
pub const SPAN: Key<f64> =
    Key::new("span", Takes::Value("0.05 to 1", span), "the share of the rows in each local fit of `loess`")
        .default("0.75");
pub const SIMULTANEOUS: Key<bool> = Key::new(
    "simultaneous",
    takes::FLAG,
    "widens the intervals of event times or lags, so that all of a series hold at once",
)
.default("false");
pub const BAND: Key<bool> = Key::new(
    "band",
    takes::FLAG,
    "pointwise confidence intervals, from the model's own standard errors or HC1 for `fit`",
)
.otherwise("`true`, except in frames and for several models among points");
pub const JITTER: Key<Field> = Key::new(
    "jitter",
    takes::field("`true`, `x`, `y`, `xy`, a distance, or `{ x: 0.1, y: 0.5 }`"),
    "moves points at random: without a distance, by up to a fifth of the gap between values",
)
.inner(&[&JITTER_X, &JITTER_Y]);
const DISTANCE: Takes<f64> = Takes::Value("a distance", distance);
pub const JITTER_X: Key<f64> = Key::new("x", DISTANCE, "in `jitter`").default("0");
pub const JITTER_Y: Key<f64> = Key::new("y", DISTANCE, "in `jitter`").default("0");
pub const LABELS: Key<Expr> =
    Key::new("labels", takes::EXPRESSION, "words to print beside points. `NA` prints nothing");

pub const BINS: Key<Field> = Key::new("bins", takes::field("a whole number"), "the number of bins")
    .otherwise("to suit the data; 20 for `binned`");
pub const BINWIDTH: Key<Expr> = Key::new("binwidth", takes::EXPRESSION, "the width of a histogram's bins");
pub const NORMAL: Key<Field> = Key::new(
    "normal",
    takes::field("`true`, `[0, 1]` or `{ mean: 0, sd: 1 }`"),
    "a normal curve: with `true`, that of the sample's mean and standard deviation",
)
.inner(&[&MEAN, &SD]);
pub const MEAN: Key<Expr> = Key::new("mean", takes::EXPRESSION, "in `normal`");
pub const SD: Key<Expr> = Key::new("sd", takes::EXPRESSION, "in `normal`");
pub const DENSITY: Key<bool> =
    Key::new("density", takes::FLAG, "bars of total area 1. Or set `y` to `count`, `share` or `density`")
        .otherwise("`true` with `normal`");

pub const GROUP: Key<Expr> =
    Key::new("group", takes::EXPRESSION, "a line for each value, all in one colour. For `acf`, the units of a panel");
pub const OVERLAY: Key<bool> =
    Key::new("overlay", takes::FLAG, "draws the lines or densities of a list of variables in one panel")
        .default("false");
pub const POINTS: Key<bool> = Key::new("points", takes::FLAG, "marks each value on a line").default("false");

pub const BANDWIDTH: Key<Expr> =
    Key::new("bandwidth", takes::EXPRESSION, "the standard deviation of a density's Gaussian kernel")
        .also(&["bw"])
        .otherwise("R's `bw.nrd0`, for each curve");
pub const STAT: Key<Statistic> = Key::new("stat", takes::choice(&STATISTICS), "what the height of a bar is")
    .also(&["statistic"])
    .otherwise("`mean`, or `count` without `y`");
pub const LEVEL: Key<f64> = Key::new(
    "level",
    CONFIDENCE_LEVEL,
    "the confidence level of a mean's interval or the bounds of `acf`. A `region` has its model's, unless this is given",
)
.default("0.95");
pub const LOW: Key<Expr> = Key::new("low", takes::EXPRESSION, "the lower end of each row's interval").also(&["ymin"]);
pub const HIGH: Key<Expr> = Key::new("high", takes::EXPRESSION, "its upper end").also(&["ymax"]);
pub const RIBBON: Key<bool> = Key::new("ribbon", takes::FLAG, "a line in a ribbon, in place of points with whiskers")
    .otherwise("`true` past 120 rows in a series");
pub const LAGS: Key<usize> =
    Key::new("lags", Takes::Value("1 to 500", |field| count_up_to(field, 500)), "the last lag of `acf`")
        .otherwise("10 log~10~ of the rows");
pub const HORIZON: Key<usize> = Key::new(
    "horizon",
    Takes::Value("1 to 1000", |field| count_up_to(field, LONGEST_HORIZON)),
    "the periods that `forecast` looks ahead",
)
.also(&["h"])
.default("12");
pub const HISTORY: Key<usize> = Key::new("history", takes::COUNT, "the periods of the sample that it shows")
    .otherwise("five times `horizon`, and at least 40");
pub const CUMULATIVE: Key<bool> =
    Key::new("cumulative", takes::FLAG, "draws the lags of `coefficients` as cumulative multipliers").default("false");
pub const PARTIAL: Key<bool> = Key::new("partial", takes::FLAG, "partial autocorrelations").default("false");
pub const TIME: Key<Expr> =
    Key::new("time", takes::EXPRESSION, "each row's period for `acf` and `forecast`, as in `lag()`")
        .otherwise("the order of the rows");

pub const AT: Key<Field> = Key::new(
    "at",
    takes::field("`variable: values`"),
    "sets variables for `predictions`. One with several values takes the colours, or makes panels if they are taken. For `forecast`, their future values",
);
pub const FRAMES: Key<usize> = Key::new(
    "frames",
    Takes::Value("1 to 60", |field| count_up_to(field, MOST_PANELS)),
    "how many replications to replay",
)
.default("12");

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Mean,
    Median,
    Sum,
    Sd,
    Count,
    Share,
}

pub const STATISTICS: [(&str, Statistic); 6] = [
    ("mean", Statistic::Mean),
    ("median", Statistic::Median),
    ("sum", Statistic::Sum),
    ("sd", Statistic::Sd),
    ("count", Statistic::Count),
    ("share", Statistic::Share),
];

fn span(field: &Field) -> Result<f64> {
    match field.number()? {
        span if (0.05..=1.0).contains(&span) => Ok(span),
        _ => Err(Code::InvalidValue.error("this must be from 0.05 to 1").at(field.span)),
    }
}

fn two_terms(field: &Field) -> Result<[Expr; 2]> {
    let error =
        || Code::InvalidValue.error("a region is of two coefficients").at(field.span).hint("write `[education, age]`");
    expressions(field)?.try_into().map_err(|_| error())
}

#[derive(Clone, Copy)]
pub enum Trend {
    Polynomial(i32),
    Spline,
    Loess,
}

fn trend(field: &Field) -> Result<Option<Trend>> {
    const LINEAR: Option<Trend> = Some(Trend::Polynomial(1));
    const TRENDS: [(&str, Option<Trend>); 8] = [
        ("linear", LINEAR),
        ("lm", LINEAR),
        ("ols", LINEAR),
        ("quadratic", Some(Trend::Polynomial(2))),
        ("cubic", Some(Trend::Polynomial(3))),
        ("smooth", Some(Trend::Spline)),
        ("loess", Some(Trend::Loess)),
        ("none", None),
    ];
    match field.flag() {
        Ok(is_wanted) => Ok(if is_wanted { LINEAR } else { None }),
        Err(_) => field.choice(&TRENDS).map_err(|error| error.hint("a model's line comes from `models`")),
    }
}

fn expressions(field: &Field) -> Result<Vec<Expr>> {
    field.list()?.iter().map(Field::expr).collect()
}

/// The two `parts` of a key's value: `[a, b]`, or a map with their names.
pub fn two_parts(key: &Key<Field>, parts: [&Key<Expr>; 2], field: &Field, refusal: Diagnostic) -> Result<[Expr; 2]> {
    if !field.is_map() {
        let [first, second] = <[Field; 2]>::try_from(field.list()?).map_err(|_| refusal)?;
        return Ok([first.expr()?, second.expr()?]);
    }
    let map = key.inner_map(field)?;
    Ok([parts[0].value(&map)?, parts[1].value(&map)?])
}

/// They may be spelled as in ggplot2: `~ a + b` or `a ~ b`.
fn facets(field: &Field) -> Result<Vec<Expr>> {
    Ok(expressions(field)?.into_iter().flat_map(facet_variables).collect())
}

fn facet_variables(expr: Expr) -> Vec<Expr> {
    let sides = match &expr.kind {
        ExprKind::Unary(UnaryOp::Tilde, right) => vec![&**right],
        ExprKind::Binary(BinaryOp::Tilde, ..) => expr.operands(BinaryOp::Tilde),
        _ => return vec![expr],
    };
    let terms = sides.into_iter().flat_map(|side| side.operands(BinaryOp::Add));
    terms.filter(|term| **term != Expr::name(".")).cloned().collect()
}

pub fn distance(field: &Field) -> Result<f64> {
    let distance = field.number()?;
    if !(0.0..1e100).contains(&distance) {
        return Err(Code::InvalidValue.error("this must be a distance, 0 or more").at(field.span));
    }
    Ok(distance)
}

/// Which of the two axes a value names.
pub fn sides(field: &Field) -> Result<[bool; 2]> {
    let (x, y, both, none) = ([true, false], [false, true], [true; 2], [false; 2]);
    let choices = [("x", x), ("y", y), ("xy", both), ("both", both), ("none", none)];
    field.list()?.iter().try_fold(none, |sides, item| {
        let named = item.choice(&choices)?;
        Ok([sides[0] || named[0], sides[1] || named[1]])
    })
}

/// A whole number from 1 to `most`.
pub fn count_up_to(field: &Field, most: usize) -> Result<usize> {
    let count = field.count()?;
    if !(1..=most).contains(&count) {
        return Err(Code::InvalidValue.error(format!("this must be from 1 to {most}")).at(field.span));
    }
    Ok(count)
}

/// As a share of the text's width, which counts as six inches. A larger one is cut to `most`.
fn length(field: &Field, most: f64) -> Result<f64> {
    const UNITS: [(&str, f64); 5] = [("%", 100.0), ("cm", 15.24), ("mm", 152.4), ("in", 6.0), ("", 6.0)];
    let text = field.text()?.value;
    let share =
        UNITS.iter().find_map(|(unit, whole)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? / whole));
    share.filter(|share| (0.2..=3.0).contains(share)).map(|share| share.min(most)).ok_or_else(|| {
        Code::InvalidValue
            .error(format!("`{text}` is not a size that a figure can have"))
            .at(field.span)
            .hint("write inches, as in `4`, or `10cm`, or a share of the text's width, as in `70%`; the least is 20%")
    })
}
