//! Functions that draw a random value for each row, or for each group.

use std::sync::Arc;

use crate::diagnostic::{Code, Result};
use crate::expr::call::Kind::Draw;
use crate::expr::call::{Call, Function};
use crate::expr::random::Stream;
use crate::expr::vector::{Numbers, at, map, zip};
use crate::expr::{Groups, Random, Value};
use crate::frame::{Column, MISSING, is_missing};
use crate::syntax::ExprKind;

pub const FUNCTIONS: &[Function] = &[
    Function::new("normal", &["mean", "sd"], Draw, |call| {
        let it = Drawing::of(call)?;
        Ok(it.in_rows(it.normals("mean", "sd")?))
    }),
    Function::new("lognormal", &["meanlog", "sdlog"], Draw, |call| {
        let it = Drawing::of(call)?;
        Ok(it.in_rows(map(it.normals("meanlog", "sdlog")?, libm::exp)))
    }),
    Function::new("uniform", &["low|min", "high|max"], Draw, uniform),
    Function::new("bernoulli", &["p|prob"], Draw, |call| {
        draw(call, [("p", Some(0.5), PROBABILITY)], |stream, [p]| f64::from(stream.uniform() < p))
    }),
    Function::new("binomial", &["size", "p|prob"], Draw, |call| {
        draw(call, [("size", None, COUNT), ("p", None, PROBABILITY)], |stream, [size, p]| stream.binomial(size, p))
    }),
    Function::new("student", &["df"], Draw, |call| {
        draw(call, [("df", None, POSITIVE)], |stream, [df]| stream.normal() / (stream.chi_square(df) / df).sqrt())
    }),
    Function::new("chisq", &["df"], Draw, |call| {
        draw(call, [("df", None, POSITIVE)], |stream, [df]| stream.chi_square(df))
    }),
    Function::new("exponential", &["rate"], Draw, |call| {
        draw(call, [("rate", Some(1.0), POSITIVE)], |stream, [rate]| stream.exponential() / rate)
    }),
    Function::new("poisson", &["mean|lambda"], Draw, |call| {
        draw(call, [("mean", None, MEAN_COUNT)], |stream, [mean]| stream.poisson(mean))
    }),
];

/// A name, its default and its domain.
type Parameter<'a> = (&'a str, Option<f64>, Domain);

/// What a parameter must be, in words and as a test.
type Domain = (&'static str, fn(f64) -> bool);

const ANY: Domain = ("finite", |_| true);
const POSITIVE: Domain = ("above 0", |x| x > 0.0);
const NOT_NEGATIVE: Domain = ("0 or more", |x| x >= 0.0);
const PROBABILITY: Domain = ("from 0 to 1", |x| (0.0..=1.0).contains(&x));
const COUNT: Domain = ("a whole number from 0 to 1e15", |x| (0.0..=1e15).contains(&x) && x.fract() == 0.0);
const MEAN_COUNT: Domain = ("from 0 to 1e15", |x| (0.0..=1e15).contains(&x));

/// A call that draws `count` values: one for each row, or for each group of `by`.
struct Drawing<'a> {
    call: &'a Call<'a>,
    random: &'a Random,
    groups: Option<Groups>,
    count: usize,
}

fn draw<const N: usize>(
    call: &Call,
    parameters: [Parameter; N],
    one: impl Fn(&mut Stream, [f64; N]) -> f64,
) -> Result<Value> {
    let it = Drawing::of(call)?;
    let values = parameters.into_iter().map(|parameter| it.parameter(parameter)).collect::<Result<Vec<_>>>()?;
    Ok(it.fill(&values, one))
}

fn uniform(call: &Call) -> Result<Value> {
    let it = Drawing::of(call)?;
    let (low, high) = (it.parameter(("low", Some(0.0), ANY))?, it.parameter(("high", Some(1.0), ANY))?);
    if zip(low.clone(), high.clone(), |low, high| high - low)?.iter().any(|width| *width < 0.0) {
        return Err(call.misuse("needs `low` to be no more than `high`"));
    }
    Ok(it.fill(&[low, high], |stream, [low, high]| low + (high - low) * stream.uniform()))
}

impl<'a> Drawing<'a> {
    fn of(call: &'a Call<'a>) -> Result<Drawing<'a>> {
        let random = call.env.random.ok_or_else(|| {
            Code::Expression
                .error(format!("`{}` draws at random, and there is no seed here", call.function.name))
                .hint("draw in a `{data}` block that has a `seed`, or in the `draw` of a `{simulate}` block")
        })?;
        let rows = call.row_count()?;
        let groups = call.optional("by").map(|by| Groups::by(&call.env, by)).transpose()?;
        groups.iter().try_for_each(|groups| groups.require_rows(rows))?;
        Ok(Drawing { call, random, count: groups.as_ref().map_or(rows, Groups::count), groups })
    }

    /// Gives each row its group's draw.
    fn in_rows(&self, draws: Numbers) -> Value {
        match &self.groups {
            Some(groups) => Value::Column(Column::Number(draws).take(groups.ids())),
            None => Value::numbers(draws),
        }
    }

    /// A parameter's value in each group, from its value in each row.
    fn in_groups(&self, name: &str, values: Numbers) -> Result<Numbers> {
        let Some(groups) = self.groups.as_ref().filter(|_| values.len() > 1) else { return Ok(values) };
        let firsts: Vec<f64> = groups.first_rows().iter().map(|row| values[*row as usize]).collect();
        let differs = |(id, value): (&u32, &f64)| {
            firsts.get(*id as usize).is_some_and(|first| first != value && !(first.is_nan() && value.is_nan()))
        };
        if groups.ids().iter().zip(values.iter()).any(differs) {
            let error = Code::Expression.error(format!("`{name}` must be the same in every row of a group"));
            return Err(error.at(self.call.expr(name)?.span));
        }
        Ok(Arc::new(firsts))
    }

    /// One value, or one for each draw.
    fn parameter(&self, (name, default, (what, is_fit)): Parameter) -> Result<Numbers> {
        let (call, rows) = (self.call, self.call.row_count()?);
        let values = default.map_or_else(|| call.numbers(name), |default| call.numbers_or(name, default))?;
        let unfit = values.iter().position(|&value| !(value.is_finite() && is_fit(value) || is_missing(value)));
        let complaint = match (unfit, values.len()) {
            (None, count) if count == 1 || count == rows => return self.in_groups(name, values),
            (None, count) => format!("`{name}` has {count} values, for {rows} rows"),
            (Some(_), 1) => format!("`{name}` must be {what}, but is {}", values[0]),
            (Some(row), count) => {
                format!("`{name}` must be {what}, but is {} in {}", values[row], call.env.describe_row(row, count))
            }
        };
        Err(Code::Expression.error(complaint).at(call.expr(name)?.span))
    }

    fn fill<const N: usize>(&self, parameters: &[Numbers], one: impl Fn(&mut Stream, [f64; N]) -> f64) -> Value {
        let in_row = |stream: &mut Stream, row| {
            let values: [f64; N] = std::array::from_fn(|index| at(&parameters[index], row));
            if values.iter().any(|value| is_missing(*value)) { MISSING } else { one(stream, values) }
        };
        self.in_rows(Arc::new(self.random.fill(self.count, in_row)))
    }

    fn normals(&self, mean: &str, sd: &str) -> Result<Numbers> {
        let (call, random, rows) = (self.call, self.random, self.count);
        let literal = |name, default| match call.optional(name).map(|expr| &expr.kind) {
            None => Some(default),
            Some(ExprKind::Number(value)) => Some(*value).filter(|value| value.is_finite() && *value >= 0.0),
            Some(_) => None,
        };
        // Simulations make this call millions of times on few rows, where evaluating the arguments would cost the most.
        if let (Some(mean), Some(sd)) = (literal(mean, 0.0), literal(sd, 1.0)) {
            return Ok(Arc::new(random.normals(rows, mean, sd)));
        }
        let (mean, sd) = (self.parameter((mean, Some(0.0), ANY))?, self.parameter((sd, Some(1.0), NOT_NEGATIVE))?);
        let spread = zip(Arc::new(random.normals(rows, 0.0, 1.0)), sd, |z, sd| z * sd)?;
        zip(spread, mean, |spread, mean| mean + spread)
    }
}
