//! What an author asks of an interpretation, checked against the model.

use std::sync::Arc;

use indexmap::IndexMap;

use super::variables::{Change, Level, ModelVariables, Named, Original, Setting, Shape, changed};
use crate::diagnostic::{At, Code, Diagnostic, Result, Spanned};
use crate::frame::{Cell, Column, Frame, date};

/// The most profiles that the lists in `at` may combine into.
const MOST_PROFILES: usize = 24;

/// The default is the interpretation that `{regress}` shows.
#[derive(Default)]
pub struct Request {
    pub variables: Option<Vec<Spanned<String>>>,
    pub at: Vec<Assignment>,
    /// `from` and `to`.
    pub compare: Option<Spanned<[Vec<Assignment>; 2]>>,
    /// Rows of the model's sample frame, if typical values should come from only some.
    pub rows: Option<Arc<Frame>>,
    /// The coefficients that the model's table keeps, if it picks some.
    pub kept: Vec<usize>,
}

pub struct Assignment {
    pub name: Spanned<String>,
    pub values: Vec<Typed>,
}

/// A value as typed. It is read as the name of a level or as a date if it can be, and else as an expression.
pub struct Typed {
    pub text: Spanned<String>,
    pub evaluated: Result<Cell>,
}

/// A request in terms of a [`ModelVariables`].
#[derive(Default)]
pub struct Choices {
    /// `None` leaves the choice open.
    pub variables: Option<Vec<Spoken>>,
    /// Whether the variables that these leave out follow them.
    pub has_all: bool,
    pub at: IndexMap<usize, Vec<Setting>>,
    pub compare: Option<[Change; 2]>,
}

/// A variable to speak of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spoken {
    pub index: usize,
    /// One of a set of dummies, if only that one is meant.
    pub level: Option<usize>,
}

impl Spoken {
    pub fn whole(index: usize) -> Spoken {
        Spoken { index, level: None }
    }

    pub fn of(variables: &ModelVariables, original: usize) -> Spoken {
        let index = variables.home(original);
        let level = variables[index].levels().and_then(|all| all.index_of(&Level::Members(vec![original])));
        Spoken { index, level }
    }
}

impl Choices {
    /// The first value of each variable in `at`.
    pub fn pinned(&self) -> Change {
        self.at.iter().map(|(index, settings)| (*index, settings[0])).collect()
    }

    /// Every combination of the values that `at` gives to these variables.
    pub fn crossed(&self, indices: &[usize]) -> Vec<Change> {
        indices.iter().fold(vec![Vec::new()], |changes, index| {
            let extended = |change: &Change| {
                self.at[index].iter().map(|setting| [&change[..], &[(*index, *setting)]].concat()).collect::<Vec<_>>()
            };
            changes.iter().flat_map(extended).collect()
        })
    }
}

impl Request {
    pub(super) fn is_default(&self) -> bool {
        self.variables.is_none() && self.at.is_empty() && self.compare.is_none() && self.rows.is_none()
    }

    fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.at.iter().chain(self.compare.iter().flat_map(|sides| sides.value.iter().flatten()))
    }

    pub(super) fn named(&self, sample: &Frame) -> Named {
        let column = |name: &Spanned<String>| Some(sample.get_in_any_case(&name.value)?.name.clone());
        let valued: Vec<Arc<str>> = self.assignments().filter_map(|given| column(&given.name)).collect();
        Named { columns: self.variables.iter().flatten().filter_map(column).chain(valued.clone()).collect(), valued }
    }

    /// The names in `variables`, unless that is `all`.
    fn names(&self, variables: &ModelVariables) -> Option<&[Spanned<String>]> {
        self.variables
            .as_deref()
            .filter(|names| !matches!(names, [it] if it.value == "all" && variables.find("all").is_none()))
    }

    /// Reports each name or value that is wrong, and then fails quietly.
    fn check(&self, variables: &mut ModelVariables, report: &dyn Fn(Diagnostic)) -> Result<()> {
        let mut errors: Vec<Diagnostic> =
            self.names(variables).into_iter().flatten().filter_map(|name| spoken(variables, name).err()).collect();
        errors.extend(self.assignments().filter_map(|given| settings(variables, std::slice::from_ref(given)).err()));
        let outcome = if errors.is_empty() { Ok(()) } else { Err(Diagnostic::quiet()) };
        errors.into_iter().for_each(report);
        outcome
    }

    pub(super) fn resolve(&self, variables: &mut ModelVariables, report: &dyn Fn(Diagnostic)) -> Result<Choices> {
        self.check(variables, report)?;
        let mut choices = Choices { at: settings(variables, &self.at)?, ..Choices::default() };
        let count = choices.at.values().fold(1usize, |count, settings| count.saturating_mul(settings.len()));
        if count > MOST_PROFILES {
            return Err(too_many(count).at(self.at[0].name.span));
        }
        if let Some(compare) = &self.compare {
            choices.compare = Some(sides(variables, compare, &choices.pinned())?);
        }
        choices.has_all = self.variables.is_some() && self.names(variables).is_none();
        choices.variables = match self.names(variables) {
            Some(names) => {
                let found = names.iter().map(|name| spoken(variables, name)).collect::<Result<Vec<_>>>()?;
                Some(found.concat().into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect())
            }
            None => self.compare.as_ref().map(|_| Vec::new()),
        };
        Ok(choices)
    }
}

fn too_many(count: usize) -> Diagnostic {
    Code::Limit
        .error(format!("this makes {count} profiles, and at most {MOST_PROFILES} can be put in words"))
        .hint("a `predictions` plot can show more")
}

fn sides(
    variables: &mut ModelVariables,
    compare: &Spanned<[Vec<Assignment>; 2]>,
    pinned: &Change,
) -> Result<[Change; 2]> {
    let mut side = |assignments: &[Assignment]| -> Result<Change> {
        if let Some(extra) = assignments.iter().find_map(|given| given.values.get(1)) {
            return Err(Code::InvalidValue.error("`compare` takes one value for each variable").at(extra.text.span));
        }
        Ok(settings(variables, assignments)?.into_iter().map(|(index, settings)| (index, settings[0])).collect())
    };
    let [from, to] = [side(&compare.value[0])?, side(&compare.value[1])?];
    let base = changed(&variables.typical, pinned);
    if changed(&base, &from) == changed(&base, &to) {
        let hint = "give a variable one value in `from` and another in `to`";
        return Err(Code::InvalidValue.error("`from` and `to` describe the same group").at(compare.span).hint(hint));
    }
    Ok([from, to])
}

/// The variables that a name in `variables` stands for.
fn spoken(variables: &ModelVariables, name: &Spanned<String>) -> Result<Vec<Spoken>> {
    let error = match locate(variables, name) {
        Ok((original, _)) => return Ok(vec![Spoken::of(variables, original)]),
        Err(error) => error,
    };
    let mut regressors = variables.model.regressors().iter();
    let indices = match regressors.position(|regressor| is_spelled(&regressor.name, &name.value)) {
        Some(regressor) => variables.variables_of(regressor),
        None => variables.sources_of(&name.value).iter().filter_map(|source| Some(variables.find(source)?.1)).collect(),
    };
    if indices.is_empty() { Err(error) } else { Ok(indices.into_iter().map(Spoken::whole).collect()) }
}

fn is_spelled(known: &str, typed: &str) -> bool {
    let letters = |text: &str| text.replace([' ', '`'], "").to_lowercase();
    letters(known) == letters(typed)
}

/// The indices of the original with this name, and of its variable.
pub(super) fn locate(variables: &ModelVariables, name: &Spanned<String>) -> Result<(usize, usize)> {
    let typed = &name.value;
    let alike = || variables.find(variables.original_names().find(|known| is_spelled(known, typed))?);
    if let Some(found) = variables.find(typed).or_else(alike) {
        return Ok(found);
    }
    let model = &variables.model;
    let sources: Vec<String> = variables.sources_of(typed).iter().map(|source| format!("`{source}`")).collect();
    let mut absorbed = model.spec.formula.absorbed.iter().flat_map(|effect| &effect.variables);
    let error = if !sources.is_empty() {
        let sources = sources.join(" and ");
        Code::InvalidValue
            .error(format!("`{typed}` follows from {sources}, so it takes no value of its own"))
            .hint(format!("name {sources} instead"))
    } else if absorbed.any(|effect| is_spelled(&effect.to_string(), typed)) {
        Code::InvalidValue
            .error(format!("`{typed}` is a fixed effect of `{}`, so comparisons stay within it", model.name))
            .hint(format!("to compare its levels, put `factor({typed})` among the regressors"))
    } else {
        Code::InvalidValue
            .error(format!("the predictions of `{}` do not depend on `{typed}`", model.name))
            .suggest(typed, variables.original_names())
    };
    Err(error.at(name.span))
}

fn settings(variables: &mut ModelVariables, assignments: &[Assignment]) -> Result<IndexMap<usize, Vec<Setting>>> {
    let mut all: IndexMap<usize, Vec<Setting>> = IndexMap::new();
    for Assignment { name, values } in assignments {
        let (original, index) = locate(variables, name)?;
        if values.is_empty() {
            return Err(Code::InvalidValue.error(format!("`{}` needs a value", name.value)).at(name.span));
        }
        let earlier = all.get(&index).map_or(vec![None], |settings| settings.iter().copied().map(Some).collect());
        let mut settings = Vec::new();
        for (typed, earlier) in values.iter().flat_map(|typed| earlier.iter().map(move |earlier| (typed, *earlier))) {
            let cell = read_value(variables, original, index, typed)?;
            settings.push(setting_for(variables, original, index, &cell, earlier).at(typed.text.span)?);
        }
        if settings.len() > MOST_PROFILES {
            return Err(too_many(settings.len()).at(name.span));
        }
        all.insert(index, settings);
    }
    Ok(all)
}

fn read_value(variables: &ModelVariables, original: usize, index: usize, typed: &Typed) -> Result<Cell> {
    let Original { name, codebook, column } = variables.original(original);
    let text = typed.text.value.as_str();
    let levels = variables[index].levels().into_iter().flat_map(|levels| &levels.all[..levels.observed]);
    let values = levels.filter_map(|level| if let Level::Value(cell) = level { Some(cell) } else { None });
    let names = codebook.levels.iter().map(|(cell, name)| (name.clone(), cell));
    let known: Vec<(String, &Cell)> = values.map(|cell| (cell.to_string(), cell)).chain(names).collect();
    let find = |text: &str| known.iter().find(|(name, _)| name == text).map(|(_, cell)| (*cell).clone());
    let as_date = date::parse(text).filter(|_| matches!(column, Column::Date(_))).map(Cell::Date);
    let computed = || match (typed.evaluated.as_ref().ok()?, column) {
        (cell, Column::Factor(_)) | (cell @ Cell::Text(_), _) => find(&cell.to_string()),
        (Cell::Number(_), Column::Date(_)) => None,
        (cell, _) => Some(variables.original(original).cell_of(cell.number().filter(|value| value.is_finite())?)),
    };
    find(text).or(as_date).or_else(computed).ok_or_else(|| match (&typed.evaluated, column) {
        _ if !known.is_empty() => Code::UnknownName
            .error(format!("`{name}` is never `{text}` in the model's sample"))
            .at(typed.text.span)
            .suggest(text, known.iter().map(|(name, _)| name)),
        (_, Column::Date(_)) => {
            Code::InvalidValue.error(format!("`{name}` takes a date such as 2020-03-31")).at(typed.text.span)
        }
        (Err(error), _) => error.clone().at(typed.text.span),
        _ => Code::InvalidValue.error(format!("`{name}` takes a finite number, not `{text}`")).at(typed.text.span),
    })
}

/// `earlier` is what other dummies of the same set have already asked for.
pub(super) fn setting_for(
    variables: &mut ModelVariables,
    original: usize,
    index: usize,
    cell: &Cell,
    earlier: Option<Setting>,
) -> Result<Setting> {
    let name = variables.original(original).name.clone();
    let refusal =
        |reason: &str| Code::Prediction.error(format!("the model has no prediction where `{name}` is {cell}{reason}"));
    let variable = &mut variables[index];
    let setting = match &mut variable.shape {
        Shape::Number(_) => Setting::Number(cell.number().ok_or_else(|| refusal(""))?),
        Shape::Levels(levels) if variable.originals.len() == 1 => {
            Setting::Level(levels.admit(Level::Value(cell.clone())))
        }
        Shape::Levels(levels) => {
            let mut members = match earlier.and_then(Setting::level).map(|level| &levels.all[level]) {
                Some(Level::Members(members)) => members.clone(),
                _ => Vec::new(),
            };
            match cell.number() {
                Some(1.0) => members.push(original),
                Some(0.0) => {}
                _ => return Err(refusal(", since it is one of a set of 0/1 columns")),
            }
            members.sort_unstable();
            Setting::Level(levels.admit(Level::Members(members)))
        }
    };
    match variables.predict(&[changed(&variables.typical, &[(index, setting)])]) {
        Ok(predictions) if predictions.iter().all(|prediction| prediction.value.is_finite()) => Ok(setting),
        Ok(_) => Err(refusal("")),
        Err(error) => Err(refusal(&format!(": {}", error.message))),
    }
}
