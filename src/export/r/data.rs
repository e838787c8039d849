//! A `{data}` block in R.

use std::sync::Arc;

use super::expression::{DataFrame, Translator};
use super::reader;
use super::script::{Attempt, RObject, Site};
use crate::blocks::SubsetRecord;
use crate::blocks::data::{
    Across, Aggregate, Join, Longer, NewColumn, SortKey, Start, StartRecord, Step, StepRecord, Wider, chosen,
};
use crate::diagnostic::Spanned;
use crate::expr::Value;
use crate::frame::{Column, Frame};
use crate::syntax::r::{self, call, text, texts};

pub fn write(site: Site) -> Attempt<(String, RObject)> {
    let (Some(start), Value::Frame(frame)) = (site.defined.recorded::<StartRecord>().next(), site.defined.value) else {
        return Err("is no data set".into());
    };
    let object = RObject { name: site.name.to_owned(), ..RObject::default() };
    let mut writer = StepWriter { site, table: DataFrame { frame: start.frame.clone(), object }, code: String::new() };
    writer.start(start)?;
    for record in site.defined.recorded::<StepRecord>() {
        writer.table.frame = record.before.clone();
        writer.step(&record.step, &record.after)?;
    }
    for subset in site.defined.recorded::<SubsetRecord>() {
        writer.table.frame = subset.whole.clone();
        writer.step(&Step::Filter(subset.condition.clone()), frame)?;
    }
    for variable in &start.spec.variables {
        // The codes of a column that the steps made apply after them.
        if let Some(codes) =
            variable.codes.as_ref().filter(|codes| start.frame.get_in_any_case(&codes.column).is_none())
        {
            writer.without_codes(frame, &variable.name.value, &codes.missing);
        }
    }
    let check = format!("check_data({}, {}, rows = {})\n", site.label, site.name, frame.row_count());
    Ok((writer.code + &check, writer.table.object))
}

struct StepWriter<'a> {
    site: Site<'a>,
    table: DataFrame,
    code: String,
}

impl StepWriter<'_> {
    fn assign(&mut self, value: &str) {
        self.code += &format!("{} <- {value}\n", self.site.name);
    }

    fn translator(&self) -> Translator<'_> {
        Translator::new(self.site, Some(&self.table))
    }

    fn call(&self, function: &str, arguments: impl IntoIterator<Item = String>) -> String {
        call(function, [self.site.name.to_owned()].into_iter().chain(arguments))
    }

    fn start(&mut self, record: &StartRecord) -> Attempt<()> {
        let StartRecord { spec, frame } = record;
        let value = match &spec.start {
            Start::File(_) => reader::read(frame, &spec.options, "")?,
            Start::Csv(typed) => reader::read(frame, &spec.options, &typed.value)?,
            Start::Models(..) => return Err("holds the results of models, which are checked one by one".into()),
            Start::Rows(count) => format!("data.frame(row.names = seq_len({}))", count.value),
            Start::From(other) => {
                let other = self.site.need(&other.value)?;
                self.table.object.skipped_columns = other.skipped_columns;
                other.name
            }
        };
        self.assign(&value);
        for codes in &spec.options.column_codes {
            self.without_codes(frame, &codes.column, &codes.missing);
        }
        for name in reader::long_ids(frame) {
            self.skip_column(&name, "holds ids that R may read as rounded numbers");
        }
        Ok(())
    }

    fn without_codes(&mut self, frame: &Frame, column: &str, codes: &[String]) {
        if let Some(variable) = frame.get_in_any_case(column).filter(|_| !codes.is_empty()) {
            let column = format!("{}${}", self.site.name, r::name(&variable.name));
            self.code += &format!("{column} <- without_codes({column}, {})\n", texts(codes));
        }
    }

    fn step(&mut self, step: &Step, next: &Frame) -> Attempt<()> {
        let value = match step {
            Step::Derive(column) => {
                self.derive(column);
                return Ok(());
            }
            Step::Across(across) => self.across(across)?,
            Step::Filter(condition) => self.call("keep_rows", [self.translator().code(condition)?]),
            Step::Select(_) => {
                self.table.object.skipped_columns.retain(|name| next.get(name).is_some());
                let names = next.variables().iter().map(|variable| &variable.name);
                format!(
                    "{}[{}]",
                    self.site.name,
                    texts(names.filter(|name| !self.table.object.skipped_columns.contains(*name)))
                )
            }
            Step::Rename(names) => {
                let pair = |(old, new): &(_, Spanned<String>)| Ok(pair(&self.column(old)?, &new.value));
                self.call("rename_columns", [call("c", names.iter().map(pair).collect::<Attempt<Vec<_>>>()?)])
            }
            Step::Sort(keys) => self.sort(keys)?,
            Step::Join(join) => self.join(join)?,
            Step::Append(names) => {
                let mut others = Vec::new();
                for name in names {
                    let other = self.site.need(&name.value)?;
                    self.table.object.skipped_columns.extend(other.skipped_columns);
                    others.push(other.name);
                }
                self.call("append_rows", others)
            }
            Step::Longer(longer) => self.longer(longer, next)?,
            Step::Wider(wider) => self.wider(wider)?,
            Step::Aggregate(aggregate) => self.aggregate(aggregate)?,
        };
        self.assign(&value);
        Ok(())
    }

    /// A column that R cannot make stops only what uses it.
    fn derive(&mut self, (name, expr): &NewColumn) {
        let translator = self.translator();
        match translator.column(expr) {
            Ok(value) => {
                self.code += &format!("{}${} <- {value}\n", self.site.name, r::name(&name.value));
                self.table.object.skipped_columns.remove(name.value.as_str());
            }
            Err(reason) => self.skip_column(&name.value, &reason),
        }
    }

    fn across(&self, across: &Across) -> Attempt<String> {
        let columns = across.new_columns(&self.table.frame).map_err(|error| error.message)?;
        let value =
            |(name, expr): &NewColumn| Ok(format!("{} = {}", r::name(&name.value), self.translator().column(expr)?));
        Ok(self.call("with_columns", [call("list", columns.iter().map(value).collect::<Attempt<Vec<_>>>()?)]))
    }

    fn skip_column(&mut self, name: &str, reason: &str) {
        let column = text(&format!("{}${name}", self.site.defined.name));
        self.code += &format!("skip({column}, {})\n", text(&format!("it {reason}")));
        self.table.object.skipped_columns.insert(name.into());
    }

    fn column(&self, name: &Spanned<String>) -> Attempt<Arc<str>> {
        Ok(self.columns(std::slice::from_ref(name))?.remove(0))
    }

    fn columns(&self, names: &[Spanned<String>]) -> Attempt<Vec<Arc<str>>> {
        let variables = chosen(&self.table.frame, names).map_err(|error| error.message)?;
        variables
            .into_iter()
            .map(|variable| self.table.usable(&variable.name).map(|()| variable.name.clone()))
            .collect()
    }

    fn sort(&self, keys: &[SortKey]) -> Attempt<String> {
        let key = |key: &SortKey| {
            Ok(format!("{}sortable({})", if key.is_descending { "-" } else { "" }, self.translator().code(&key.by)?))
        };
        let order = call("order", keys.iter().map(key).collect::<Attempt<Vec<_>>>()?);
        Ok(format!("{0}[with({0}, {order}), , drop = FALSE]", self.site.name))
    }

    fn join(&mut self, join: &Join) -> Attempt<String> {
        let Some(Value::Frame(frame)) = self.translator().outside(join.data.value.trim_matches('`')) else {
            return Err("joins something that is no data set".into());
        };
        let right = DataFrame { frame, object: self.site.need(&join.data.value)? };
        let key = |(ours, theirs): &(_, Spanned<String>)| {
            let theirs = &right.frame.find(theirs.value.trim_matches('`')).map_err(|error| error.message)?.name;
            right.usable(theirs)?;
            Ok(pair(&self.column(ours)?, theirs))
        };
        let by = call("by = c", join.by.iter().map(key).collect::<Attempt<Vec<_>>>()?);
        let suffix = join.suffix.as_deref().map(|suffix| format!("suffix = {}", text(suffix)));
        for name in &right.object.skipped_columns {
            let suffix = join.suffix.as_deref().filter(|_| self.table.frame.get(name).is_some()).unwrap_or_default();
            self.table.object.skipped_columns.insert(format!("{name}{suffix}").into());
        }
        Ok(self.call("left_join", [right.object.name, by].into_iter().chain(suffix)))
    }

    fn longer(&self, longer: &Longer, next: &Frame) -> Attempt<String> {
        let arguments = [
            format!("columns = {}", texts(self.columns(&longer.columns)?)),
            format!("names = {}", text(&longer.names)),
            format!("values = {}", text(&longer.values)),
        ];
        let are_numbers = next.get(&longer.names).is_some_and(|names| matches!(names.column(), Ok(Column::Number(_))));
        let numbers = are_numbers.then(|| "numbered = TRUE".to_owned());
        Ok(self.call("longer", arguments.into_iter().chain(prefix(&longer.prefix)).chain(numbers)))
    }

    fn wider(&self, wider: &Wider) -> Attempt<String> {
        let mut arguments = vec![
            format!("names = {}", text(&self.column(&wider.names)?)),
            format!("values = {}", texts(self.columns(&wider.values)?)),
        ];
        match &wider.by {
            Some(by) => arguments.push(format!("by = {}", texts(self.columns(by)?))),
            None => self.table.frame.variables().iter().try_for_each(|variable| self.table.usable(&variable.name))?,
        }
        Ok(self.call("wider", arguments.into_iter().chain(prefix(&wider.prefix))))
    }

    fn aggregate(&mut self, aggregate: &Aggregate) -> Attempt<String> {
        let value = |(name, expr): &NewColumn| {
            Ok(format!("{} = {}", r::name(&name.value), self.translator().in_groups().code(expr)?))
        };
        let values = call("values = alist", aggregate.values.iter().map(value).collect::<Attempt<Vec<_>>>()?);
        let by = format!("by = {}", texts(self.columns(&aggregate.by)?));
        self.table.object.skipped_columns.clear();
        Ok(self.call("aggregate_rows", [by, values]))
    }
}

fn pair(name: &str, value: &str) -> String {
    format!("{} = {}", r::name(name), text(value))
}

fn prefix(prefix: &str) -> Option<String> {
    (!prefix.is_empty()).then(|| format!("prefix = {}", text(prefix)))
}
