//! `{data}`: a table from a file or another data set, the steps that tidy it, and its codebook.

mod codebook;
mod declared;
mod download;
mod keys;
mod observation;
mod results;
mod spec;
mod steps;

use std::sync::Arc;

pub use keys::SEED;
pub use spec::{Spec, Start, VariableSpec};
pub use steps::{Across, Aggregate, Join, Longer, NewColumn, SortKey, Step, StepRecord, Wider, chosen};

use super::{Block, Context, Definer, Kind, Role, Shown};
use crate::diagnostic::{At, Result, Spanned};
use crate::exhibit::{Exhibit, Rich};
use crate::expr::{Random, Value};
use crate::frame::Frame;
use crate::read::{self, Request};

const NAME: &str = "data";

pub const KIND: Kind = Kind {
    name: NAME,
    bare_key: Some(keys::FILE.name()),
    definer: Some(Definer {
        role: Role::Data,
        keys: &[keys::KEYS, read::KEYS],
        names: |block| Ok(vec![block.required_name(NAME)?]),
        define,
    }),
    show_keys: &[&[&download::DOWNLOAD]],
    show,
};

/// What a block asked for, and its rows before any step.
pub struct StartRecord {
    pub spec: Spec,
    pub frame: Arc<Frame>,
}

/// The data set that a block starts from, if it does.
pub fn parent(block: &Block) -> Option<Spanned<String>> {
    if let Ok(Start::From(name)) = spec::start(&block.body) { Some(name) } else { None }
}

fn define(block: &Block, name: &str, context: &Context) -> Result<Value> {
    let spec = Spec::parse(block, name, context)?;
    let mut frame = start(&spec, name, context)?;
    let first = frame.clone();
    context.record(|| StartRecord { spec: spec.clone(), frame: Arc::new(first.clone()) });
    // What is true of the whole file, such as `x - mean(x)`, may not be of the rows that a filter keeps.
    let undeclared: Vec<&VariableSpec> =
        spec.variables.iter().filter(|entry| declared::apply(entry, &mut frame, context.scope()).is_err()).collect();

    let random = Random::new(spec.seed, frame.row_count(), 0);
    for step in &spec.steps {
        context.scope().control().proceed()?;
        frame = step.value.run(frame, context, &random).at(step.span)?;
    }
    let mut frame = Arc::unwrap_or_clone(context.subset(block, Arc::new(frame))?);

    for entry in &spec.variables {
        match &entry.codes {
            Some(codes) if first.get_in_any_case(&codes.column).is_none() => {
                codebook::make_missing(&mut frame, &entry.name.value, &codes.missing);
            }
            // The steps may have used the column up.
            Some(_) if frame.get_in_any_case(&entry.name.value).is_none() => continue,
            _ => {}
        }
        let described = codebook::apply(entry, &mut frame, &first, context).and_then(|()| {
            let is_open = undeclared.iter().any(|other| other.name == entry.name);
            if is_open { declared::apply(entry, &mut frame, context.scope()) } else { Ok(()) }
        });
        described.unwrap_or_else(|error| context.report(error));
    }
    frame.observation = spec.observation.or(frame.observation);
    frame.source = spec.source.map(Arc::new).or(frame.source);
    Ok(Value::Frame(Arc::new(frame)))
}

/// The rows before any step.
fn start(spec: &Spec, name: &str, context: &Context) -> Result<Frame> {
    let control = context.scope().control();
    let request = Request { options: &spec.options, is_wanted: &|column| context.host.may_use(column), control };
    let mut frame = match &spec.start {
        Start::File(path) => {
            let file = context.data_file(path)?;
            Frame::clone(&*context.read_once(&file, &spec.options, || read::file(&file, request)).at(path.span)?)
        }
        Start::Csv(table) => read::text(&table.value, request).at(table.span)?,
        Start::From(other) => {
            let mut frame = Arc::unwrap_or_clone(context.data_set(other)?);
            (frame.read_settings, frame.attachment, frame.remarks) = (None, None, Vec::new());
            for codes in &spec.options.column_codes {
                codebook::make_missing(&mut frame, &codes.column, &codes.missing);
            }
            frame
        }
        Start::Models(names, record) => results::frame(name, &names.value, record.as_ref(), context).at(names.span)?,
        Start::Rows(count) => {
            let derived = spec.steps.iter().filter(|step| matches!(step.value, Step::Derive(_))).count();
            steps::reserve(control, count.value as f64, derived.max(1), "the data set").at(count.span)?;
            Frame::new(name, count.value)
        }
    };
    frame.name = name.into();
    codebook::name_duration_units(&mut frame, context);
    Ok(frame)
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let frame = context.data_set(&block.required_name(NAME)?)?;
    let exhibits = frame.remarks.iter().map(|remark| Exhibit::Note(Rich::text(remark))).collect();
    let downloads = download::downloads(block, &frame, context, |spec| start(spec, &frame.name, context))?;
    Ok(Shown { exhibits, downloads, ..Shown::default() })
}
