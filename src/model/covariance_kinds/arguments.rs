//! Reads the arguments of a kind of standard errors.

use std::fmt;
use std::ops::RangeInclusive;

use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::expr::{Env, Scope};
use crate::syntax::{Argument, Expr};

pub struct Signature<const N: usize> {
    pub names: [&'static str; N],
    /// How many of the first may be given without their names.
    pub unnamed: usize,
    /// What follows "takes" in an error, and what follows "write" in its hint.
    pub takes: &'static str,
    pub example: &'static str,
}

impl<const N: usize> Signature<N> {
    pub fn misuse(&self, kind: &str) -> Diagnostic {
        Code::InvalidValue.error(format!("`{kind}` takes {}", self.takes)).hint(format!("write {}", self.example))
    }

    /// One value for each of the names.
    pub fn bind<'a>(&self, kind: &str, arguments: &'a [Argument]) -> Result<[Option<&'a Expr>; N]> {
        let mut values = [None; N];
        for Argument { name, value } in arguments {
            let Some(name) = name else { continue };
            let Some(index) = self.names.iter().position(|known| *known == &**name) else {
                let error = Code::InvalidValue.error(format!("`{kind}` has no argument `{name}`")).at(value.span);
                return Err(error.suggest(name, self.names).hint(format!("write {}", self.example)));
            };
            if values[index].replace(value).is_some() {
                return Err(Code::InvalidValue.error(format!("`{name}` is given twice")).at(value.span));
            }
        }
        for Argument { value, .. } in arguments.iter().filter(|argument| argument.name.is_none()) {
            let free = values[..self.unnamed].iter_mut().find(|slot| slot.is_none());
            *free.ok_or_else(|| self.misuse(kind).at(value.span))? = Some(value);
        }
        Ok(values)
    }
}

/// For a kind that is only a name.
pub fn refuse_arguments(name: &str, arguments: &[Argument]) -> Result<()> {
    if arguments.is_empty() {
        return Ok(());
    }
    Err(Code::InvalidValue.error(format!("`{name}` takes no arguments")).hint("for clusters, write `cluster(firm)`"))
}

pub fn number(written: &Expr, scope: &dyn Scope) -> Result<f64> {
    Env::new(scope, None).evaluate(written).and_then(|value| value.to_number()).at(written.span)
}

fn whole_number(written: &Expr, scope: &dyn Scope, range: RangeInclusive<f64>, rule: &str) -> Result<u64> {
    let value = number(written, scope)?;
    if range.contains(&value) && value.fract() == 0.0 {
        return Ok(value as u64);
    }
    Err(Code::InvalidValue.error(rule).at(written.span))
}

/// The arguments of a kind that sums over time.
#[derive(Debug)]
pub struct TimeAndLag {
    pub time: Expr,
    /// `None` leaves it to the kind's own rule.
    pub lag: Option<usize>,
}

impl TimeAndLag {
    pub fn read(kind: &str, example: &'static str, arguments: &[Argument], scope: &dyn Scope) -> Result<TimeAndLag> {
        let signature =
            Signature { names: ["time", "lag"], unnamed: 2, takes: "a time column, and perhaps a lag", example };
        let [Some(time), lag] = signature.bind(kind, arguments)? else { return Err(signature.misuse(kind)) };
        let rule = "the lag must be a whole number, 0 or more";
        let lag = lag.map(|lag| whole_number(lag, scope, 0.0..=f64::MAX, rule)).transpose()?;
        Ok(TimeAndLag { time: time.clone(), lag: lag.map(|lag| lag as usize) })
    }

    /// What follows the time, both in `se` and in R.
    pub fn lag_argument(&self) -> String {
        self.lag.map(|lag| format!(", lag = {lag}")).unwrap_or_default()
    }
}

/// The `reps` and `seed` of a kind that resamples.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    pub reps: usize,
    pub seed: u64,
}

impl Draws {
    pub fn read(reps: Option<&Expr>, seed: Option<&Expr>, default_reps: u64, scope: &dyn Scope) -> Result<Draws> {
        let rule = "`reps` must be a whole number from 10 to 1,000,000";
        Ok(Draws {
            reps: reps.map_or(Ok(default_reps), |reps| whole_number(reps, scope, 10.0..=1e6, rule))? as usize,
            seed: seed.map_or(Ok(1), |seed| Env::new(scope, None).seed(seed))?,
        })
    }
}

impl fmt::Display for Draws {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "reps = {}, seed = {}", self.reps, self.seed)
    }
}
