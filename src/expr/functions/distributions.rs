//! Distribution functions, with R's names. Each tail is computed directly, so that a small one keeps its digits.

use super::math::smooth;
use crate::diagnostic::{Code, Result};
use crate::estimate::{Distribution, normal_cdf, normal_density, normal_quantile};
use crate::expr::Value;
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Call, Function};
use crate::expr::vector::{Numbers, at, common_length, map_all};
use crate::frame::{MISSING, is_missing};
use crate::syntax::ExprKind;

/// A family's three functions. In R, `ncp` follows the parameters of some, so what comes after those must be named.
macro_rules! family {
    ($name:literal, $family:expr, $($parameter:literal),+) => {
        [
            Function::new(concat!("d", $name), &["x", $($parameter,)+ "log"], Rowwise, |call| density(call, &$family)),
            Function::new(concat!("p", $name), &["x|q", $($parameter,)+ "lower.tail", "log.p"], Rowwise, |call| {
                probability(call, &$family)
            }),
            Function::new(concat!("q", $name), &["x|p", $($parameter,)+ "lower.tail", "log.p"], Rowwise, |call| {
                quantile(call, &$family)
            }),
        ]
    };
}

pub const FUNCTIONS: &[Function] = [
    family!("norm", NORMAL, "mean", "sd"),
    family!("t", STUDENT, "df", ";"),
    family!("chisq", CHI_SQUARED, "df", ";"),
    family!("f", F, "df1", "df2", ";"),
    family!("binom", BINOMIAL, "size", "prob"),
    family!("pois", POISSON, "lambda"),
    family!("unif", UNIFORM, "min", "max"),
    family!("exp", EXPONENTIAL, "rate"),
    [
        Function::new("dlogis", &["x"], Rowwise, |call| {
            let density = |x: f64| logistic(x) * logistic(-x);
            smooth(call, density, move |x| density(x) * (logistic(-x) - logistic(x)))
        }),
        Function::new("plogis", &["x|q", ";", "lower.tail"], Rowwise, |call| {
            let sign = [1.0, -1.0][side(call)?];
            smooth(call, move |x| logistic(sign * x), move |x| sign * logistic(x) * logistic(-x))
        }),
        Function::new("qlogis", &["x|p", ";", "lower.tail"], Rowwise, |call| {
            let sign = [1.0, -1.0][side(call)?];
            smooth(call, move |p| sign * (p / (1.0 - p)).ln(), move |p| sign / (p * (1.0 - p)))
        }),
    ],
]
.as_flattened();

struct Family {
    /// Each one's name, its default, and what it must be.
    parameters: &'static [(&'static str, Option<f64>, Rule)],
    /// `None` if the parameters do not go together.
    make: fn([f64; 2]) -> Option<Distribution>,
}

struct Rule(&'static str, fn(f64) -> bool);

const ANY: Rule = Rule("a number", f64::is_finite);
const POSITIVE: Rule = Rule("above 0", |value| value > 0.0 && value.is_finite());
const DF: Rule = Rule("above 0", |df| df > 0.0);

const NORMAL: Family = Family {
    parameters: &[("mean", Some(0.0), ANY), ("sd", Some(1.0), POSITIVE)],
    make: |[mean, sd]| Some(Distribution::Normal(mean, sd)),
};
const STUDENT: Family = Family { parameters: &[("df", None, DF)], make: |[df, _]| Some(Distribution::Student(df)) };
const CHI_SQUARED: Family =
    Family { parameters: &[("df", None, POSITIVE)], make: |[df, _]| Some(Distribution::ChiSquared(df)) };
const F: Family = Family {
    parameters: &[("df1", None, DF), ("df2", None, DF)],
    make: |[first, second]| (first.is_finite() || second.is_finite()).then_some(Distribution::F(first, second)),
};
const BINOMIAL: Family = Family {
    parameters: &[
        ("size", None, Rule("a whole number, 0 or more", |size| size >= 0.0 && size.fract() == 0.0)),
        ("prob", None, Rule("from 0 to 1", |p| (0.0..=1.0).contains(&p))),
    ],
    make: |[size, p]| Some(Distribution::Binomial(size, p)),
};
const POISSON: Family = Family {
    parameters: &[("lambda", None, Rule("0 or more", |mean| mean >= 0.0 && mean.is_finite()))],
    make: |[mean, _]| Some(Distribution::Poisson(mean)),
};
const UNIFORM: Family = Family {
    parameters: &[("min", Some(0.0), ANY), ("max", Some(1.0), ANY)],
    make: |[low, high]| (low < high).then_some(Distribution::Uniform(low, high)),
};
const EXPONENTIAL: Family =
    Family { parameters: &[("rate", Some(1.0), POSITIVE)], make: |[rate, _]| Some(Distribution::Exponential(rate)) };

/// A family with the values of its parameters, which may differ from row to row.
struct Given<'a> {
    family: &'a Family,
    values: Vec<Numbers>,
}

impl Given<'_> {
    /// One value that breaks its rule is an error. Among many, it makes its row invalid.
    fn read<'a>(call: &Call, family: &'a Family) -> Result<Given<'a>> {
        let mut given = Given { family, values: Vec::new() };
        for (name, default, Rule(what, holds)) in family.parameters {
            let values = default.map_or_else(|| call.numbers(name), |default| call.numbers_or(name, default))?;
            if matches!(values[..], [value] if !holds(value)) {
                return Err(Code::InvalidValue.error(format!("`{name}` must be {what}")).at(call.expr(name)?.span));
            }
            given.values.push(values);
        }
        if given.is_constant() && given.in_row(0).is_err() {
            return Err(call.misuse("has no distribution with these parameters"));
        }
        Ok(given)
    }

    fn is_constant(&self) -> bool {
        self.values.iter().all(|values| values.len() == 1)
    }

    /// The row's distribution, or else what any function of it is.
    fn in_row(&self, row: usize) -> std::result::Result<Distribution, f64> {
        let mut values = [0.0; 2];
        for ((value, column), (.., Rule(_, holds))) in values.iter_mut().zip(&self.values).zip(self.family.parameters) {
            *value = at(column, row);
            if !holds(*value) {
                return Err(if is_missing(*value) { MISSING } else { f64::NAN });
            }
        }
        (self.family.make)(values).ok_or(f64::NAN)
    }

    /// The mean and standard deviation of one normal distribution, through which an estimate keeps its uncertainty.
    fn normal(&self) -> Option<(f64, f64)> {
        match self.is_constant().then(|| self.in_row(0)) {
            Some(Ok(Distribution::Normal(mean, sd))) => Some((mean, sd)),
            _ => None,
        }
    }

    /// An infinity that the author typed is a value. One that was computed stays invalid.
    fn apply(&self, call: &Call, f: impl Fn(Distribution, f64) -> f64 + Sync) -> Result<Value> {
        let xs = call.numbers("x")?;
        let is_typed = call.expr("x")?.parts().any(|part| part.kind == ExprKind::Number(f64::INFINITY));
        let rows = common_length(self.values.iter().chain([&xs]).map(|values| values.len()))?;
        let value = |row: f64| match (at(&xs, row as usize), self.in_row(row as usize)) {
            (x, _) if x.is_nan() || (x.is_infinite() && !is_typed) => x,
            (x, Ok(distribution)) => f(distribution, x),
            (_, Err(instead)) => instead,
        };
        Ok(Value::numbers(map_all(Vec::from_iter((0..rows).map(|row| row as f64)).into(), value)))
    }
}

fn density(call: &Call, family: &Family) -> Result<Value> {
    let given = Given::read(call, family)?;
    if call.flag("log", false)? {
        return given.apply(call, Distribution::log_density);
    }
    let Some((mean, sd)) = given.normal() else { return given.apply(call, Distribution::density) };
    let density = move |x: f64| normal_density((x - mean) / sd) / sd;
    smooth(call, density, move |x| density(x) * (mean - x) / (sd * sd))
}

fn probability(call: &Call, family: &Family) -> Result<Value> {
    let (given, side) = (Given::read(call, family)?, side(call)?);
    if call.flag("log.p", false)? {
        let log =
            |tails: [f64; 2]| if tails[side] < 0.5 { libm::log(tails[side]) } else { libm::log1p(-tails[1 - side]) };
        return given.apply(call, |distribution, x| log(distribution.tails(x)));
    }
    let Some((mean, sd)) = given.normal() else {
        return given.apply(call, |distribution, x| distribution.tails(x)[side]);
    };
    let scale = [sd, -sd][side];
    smooth(call, move |x| normal_cdf((x - mean) / scale), move |x| normal_density((x - mean) / sd) / scale)
}

fn quantile(call: &Call, family: &Family) -> Result<Value> {
    let (given, side) = (Given::read(call, family)?, side(call)?);
    if call.flag("log.p", false)? {
        return given.apply(call, |distribution, log| match libm::exp(log) {
            0.0 => f64::NAN,
            p if p < 0.5 => distribution.quantile(p, side),
            _ => distribution.quantile(-libm::expm1(log), 1 - side),
        });
    }
    let Some((mean, sd)) = given.normal() else {
        return given.apply(call, |distribution, p| distribution.quantile(p, side));
    };
    let scale = [sd, -sd][side];
    smooth(call, move |p| mean + scale * normal_quantile(p), move |p| scale / normal_density(normal_quantile(p)))
}

/// 0 for the lower tail, and 1 for the upper.
fn side(call: &Call) -> Result<usize> {
    Ok(usize::from(!call.flag("lower.tail", true)?))
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
