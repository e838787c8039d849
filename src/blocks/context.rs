//! What a running block may ask for. Every request is recorded, which is how the engine knows when to run it again.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use super::block::{Block, Role};
use super::keys::{DATA, SUBSET};
use super::tally::Tally;
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, Spanned};
use crate::document::body::{Bindings, Field};
use crate::exhibit::{Rich, Run};
use crate::expr::{Env, Scope, Value};
use crate::frame::Frame;
use crate::model::{Convention, Model};
use crate::project::{DataFile, ParamValue, Templates, fingerprint};
use crate::syntax::{self, ExprKind};
use crate::words::Words;

pub type FileContents = Arc<dyn Any + Send + Sync>;

/// Something that a block did, kept for an export to translate.
pub type Record = Box<dyn Any + Send + Sync>;

/// A block's `subset`, and the rows that it chose from.
pub struct SubsetRecord {
    pub condition: syntax::Expr,
    pub whole: Arc<Frame>,
}

/// The engine's side of a [`Context`].
pub trait Host: Scope {
    fn report(&self, diagnostic: Diagnostic);
    fn keep(&self, record: Record);
    /// The names in reach that have one of `roles`.
    fn names_of(&self, roles: &[Role]) -> Vec<String>;
    /// What kind of thing a name means, without computing it.
    fn role_of(&self, name: &str) -> Option<Role>;
    /// The values that `each` gave a model.
    fn bindings(&self, model: &str) -> Bindings;
    /// The chapter's data set, when it has just one and that is not waiting for this block.
    fn only_data(&self) -> Result<Option<Value>>;
    fn title(&self, model: &str) -> Option<Spanned<String>>;
    /// The items of one key of the block that defines a model.
    fn listed_for(&self, model: &str, key: &'static str) -> Vec<String>;
    fn param(&self, name: &str) -> Result<ParamValue>;
    fn data_file(&self, written: &str) -> Result<DataFile>;
    fn read_once(
        &self,
        file: &DataFile,
        options: u64,
        read: Box<dyn FnOnce() -> Result<FileContents> + '_>,
    ) -> Result<FileContents>;
    /// Whether any block or inline value may use a column of this name. A reader loads those at once, and others on
    /// demand.
    fn may_use(&self, column: &str) -> bool;
    fn templates(&self) -> &Templates;
    /// The sum over the book's `{check}` blocks that have cells or claims.
    fn tally(&self) -> Result<Tally>;
    /// The chapter's or the project's `like`.
    fn like(&self) -> Option<&'static Convention>;
}

pub struct Context<'a> {
    pub host: &'a dyn Host,
}

impl Context<'_> {
    /// Not `Sync`: parallel work looks up its names first.
    pub fn scope(&self) -> &dyn Scope {
        self.host
    }

    /// Records a warning, or an error after which the block can go on to find more.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.host.report(diagnostic);
    }

    /// Keeps a record of what the block did, if this build is for an export.
    pub(super) fn record<T: Any + Send + Sync>(&self, record: impl FnOnce() -> T) {
        if self.host.control().keeps_records {
            self.host.keep(Box::new(record()));
        }
    }

    /// Reports a failure at once, so that the block can go on to find others before it gives up.
    pub(super) fn noting<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| {
            self.report(error);
            Diagnostic::quiet()
        })
    }

    /// Like `collect`, but reports every failure.
    pub(super) fn all<T>(&self, results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let noted: Vec<Result<T>> = results.into_iter().map(|result| self.noting(result)).collect();
        noted.into_iter().collect()
    }

    /// Reports each of `errors`, and fails if there is any.
    pub(super) fn refuse(&self, errors: impl IntoIterator<Item = Diagnostic>) -> Result<()> {
        self.all(errors.into_iter().map(Err::<(), _>)).map(drop)
    }

    pub fn value(&self, name: &Spanned<String>) -> Result<Value> {
        self.named(name, "name", &[Role::Data, Role::Simulation, Role::Model, Role::Value], Some)
    }

    pub fn model(&self, name: &Spanned<String>) -> Result<Arc<Model>> {
        self.named(name, "model", &[Role::Model], |value| Model::from_value(&value))
    }

    /// The name of a block or entry with `each` stands for all its models.
    pub fn models(&self, names: &[Spanned<String>]) -> Result<Vec<Arc<Model>>> {
        let models_of = |value: Value| match value {
            Value::Models(group) => {
                group.models.iter().map(|it| Model::from_value(&Value::Model(it.clone()))).collect()
            }
            other => Some(vec![Model::from_value(&other)?]),
        };
        Ok(self
            .all(names.iter().map(|name| self.named(name, "model", &[Role::Model, Role::Group], models_of)))?
            .concat())
    }

    pub fn data_set(&self, name: &Spanned<String>) -> Result<Arc<Frame>> {
        self.named(name, "data set", &[Role::Data, Role::Simulation], as_frame)
    }

    /// A name, or a call such as `first_stage(m)`.
    fn find(&self, typed: &str, span: Span) -> Result<Option<Value>> {
        match self.host.lookup(typed).at(span)? {
            None if typed.ends_with(')') => Env::new(self.host, None).evaluate(&syntax::parse(typed, span)?).map(Some),
            found => Ok(found),
        }
    }

    fn named<T>(&self, name: &Spanned<String>, noun: &str, roles: &[Role], cast: fn(Value) -> Option<T>) -> Result<T> {
        let typed = name.value.trim_matches('`');
        let message = match self.find(typed, name.span)?.map(|value| (cast(value.clone()), value)) {
            Some((Some(found), _)) => return Ok(found),
            Some((None, group @ Value::Models(_))) => return Err(group.mismatch(&format!("a {noun}")).at(name.span)),
            Some((None, _)) => format!("`{typed}` is not a {noun}"),
            None => format!("no {noun} `{typed}`"),
        };
        let error = Code::UnknownName.error(message).at(name.span).suggest(typed, self.host.names_of(roles));
        Err(match noun == "data set" && typed.contains('.') {
            true => error.hint(format!("a file is read by a `{{data NAME}}` block with `file: {typed}`")),
            false => error,
        })
    }

    /// The `title` that a model's block gives it, and then the values of `each` that the title does not name.
    pub fn model_title(&self, name: &str) -> Option<Rich> {
        let (title, bindings) = (self.host.title(name), self.host.bindings(name));
        let unsaid = bindings.iter().filter(|binding| !binding.is_in_title).map(|binding| binding.label.as_str());
        let labels = unsaid.collect::<Vec<_>>().join(", ");
        match title {
            _ if labels.is_empty() => title.map(Rich::markdown),
            Some(title) => Some(Rich::markdown(title).then(Run::Text(format!(", {labels}")))),
            None => Some(Rich::text(labels)),
        }
    }

    /// The block's `data`; else the data of `models`; else the chapter's only data set, if it has one.
    pub fn implied_data(&self, block: &Block, models: &[Arc<Model>]) -> Result<Option<Arc<Frame>>> {
        if let Some(name) = DATA.get(&block.body)? {
            return self.data_set(&name).map(Some);
        }
        match models {
            _ if block.data.is_some() => Ok(block.data.clone()),
            [] => Ok(self.host.only_data()?.and_then(as_frame)),
            [first, rest @ ..] => {
                Ok(rest.iter().all(|model| model.frame.name == first.frame.name).then(|| first.frame.clone()))
            }
        }
    }

    /// Like [`Context::implied_data`], for a block that cannot do without.
    pub fn data(&self, block: &Block, models: &[Arc<Model>]) -> Result<Arc<Frame>> {
        self.implied_data(block, models)?.ok_or_else(|| {
            let error = Code::MissingKey.error("this block does not say which data it uses");
            match self.host.names_of(&[Role::Data, Role::Simulation]).as_slice() {
                [] => error.hint("add a `{data NAME}` block with `file: …`"),
                [only] => error.hint(format!("add `data: {only}`")),
                names => error.hint(format!("add `data:` with one of `{}`", names.join("`, `"))),
            }
        })
    }

    /// The rows of `frame` that the block's `subset` keeps.
    pub fn subset(&self, block: &Block, frame: Arc<Frame>) -> Result<Arc<Frame>> {
        let Some(condition) = SUBSET.get(&block.body)? else { return Ok(frame) };
        let rows = Env::new(self.host, Some(&frame)).rows_where(&condition).at(condition.span)?;
        self.record(|| SubsetRecord { condition, whole: frame.clone() });
        Ok(Arc::new(frame.take(rows)))
    }

    /// The rows of the model's sample that the block's `subset` keeps.
    pub fn sample(&self, block: &Block, model: &Model) -> Result<Arc<Frame>> {
        let rows = self.subset(block, Arc::new(model.sample_frame().clone()))?;
        match SUBSET.field(&block.body).filter(|_| rows.row_count() == 0) {
            Some(subset) => Err(Code::NoRows.error("`subset` keeps no row of the model's sample").at(subset.span)),
            None => Ok(rows),
        }
    }

    /// A whole number, or an expression such as `params$id` that gives one or text.
    pub fn seed(&self, field: &Field) -> Result<u64> {
        match field.expr() {
            Ok(expr) if !matches!(expr.kind, ExprKind::Number(_)) => Env::new(self.host, None).seed(&expr),
            Err(error) if error.code == Code::UnknownName => Err(error),
            _ => field.count().map(|seed| seed as u64),
        }
    }

    /// A file named by this block.
    pub fn data_file(&self, path: &Spanned<String>) -> Result<DataFile> {
        self.host.data_file(&path.value).at(path.span)
    }

    /// Reads a file once for all blocks and builds, while the file and `options` stay the same.
    pub fn read_once<T: Any + Send + Sync>(
        &self,
        file: &DataFile,
        options: impl Hash,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = fingerprint((std::any::TypeId::of::<T>(), options));
        let reading = self.host.read_once(file, key, Box::new(|| Ok(Arc::new(read()?) as FileContents)))?;
        Ok(reading.downcast().expect("the type is part of the key"))
    }

    pub fn templates(&self) -> &Templates {
        self.host.templates()
    }

    pub fn words(&self) -> &Words {
        self.templates().words()
    }
}

pub(super) fn as_frame(value: Value) -> Option<Arc<Frame>> {
    if let Value::Frame(frame) = value { Some(frame) } else { None }
}
