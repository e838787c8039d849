//! `answers.csv`: a row for each student, and a column for each `{compute}` value.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::output::Rendered;
use super::parameters::Student;
use super::roster::ANSWERS_FILE;
use crate::exhibit::spreadsheet::defused;
use crate::render::OutputFile;
use crate::render::results::Tree;

#[derive(Default)]
pub struct Answers {
    /// The heading of the roster's first column.
    heading: String,
    /// A chapter's stem, and a name in it.
    columns: IndexSet<(String, String)>,
    /// An id, and its values by column.
    rows: Vec<(String, Vec<(usize, String)>)>,
}

impl Answers {
    /// `tree` has the edition's results, hidden or not.
    pub fn add(&mut self, student: &Student, tree: &Tree) {
        self.heading = student.cells.first().map(|(name, _)| name.clone()).unwrap_or_default();
        let mut cells = Vec::new();
        for (stem, name, value) in tree.values() {
            cells.push((self.columns.insert_full((stem.clone(), name.clone())).0, spelled(value)));
        }
        self.rows.push((student.id.clone(), cells));
    }

    pub fn rendered(&self) -> Rendered {
        const IN_MEMORY: &str = "records are equally long, and go to memory";
        let heading = |(stem, name): &(String, String)| {
            let namesakes = self.columns.iter().filter(|(_, other)| other == name).count();
            if namesakes > 1 || *name == self.heading { format!("{stem}.{name}") } else { name.clone() }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let headings = [self.heading.clone()].into_iter().chain(self.columns.iter().map(heading));
        writer.write_record(headings.map(defused)).expect(IN_MEMORY);
        for (id, cells) in &self.rows {
            let mut record = vec![String::new(); self.columns.len()];
            cells.iter().for_each(|(column, text)| record[*column].clone_from(text));
            writer.write_record([id.clone()].into_iter().chain(record).map(defused)).expect(IN_MEMORY);
        }
        let file = OutputFile::new(ANSWERS_FILE, writer.into_inner().expect(IN_MEMORY));
        Rendered { format: "answers", files: vec![file] }
    }
}

/// With every digit. Several values are parted by spaces, and more than `results.json` lists are left out.
fn spelled(value: &Json) -> String {
    match value {
        Json::Null | Json::Object(_) => String::new(),
        Json::Bool(truth) => truth.to_string().to_uppercase(),
        Json::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Json::String(text) => text.clone(),
        Json::Array(items) => {
            let item = |item: &Json| if item.is_null() { "NA".into() } else { spelled(item) };
            Vec::from_iter(items.iter().map(item)).join(" ")
        }
    }
}
