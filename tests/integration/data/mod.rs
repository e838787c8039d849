//! Reading files, the steps and the codebook.

mod binary;
mod codebook;
mod inspect;
mod intruders;
mod messy;
mod steps;

use crate::harness::{Project, text_of};

/// A chapter that defines the data set `d`, and shows its rows.
fn showing(blocks: &str) -> Project {
    Project::chapter(&format!("{blocks}\n\n```{{summary}}\ndata: d\nhead: 100\ndigits: 2\n```\n"))
}

/// A data block with a table typed into it. `/` separates the table's lines.
fn typed(name: &str, table: &str, keys: &str) -> String {
    format!("```{{data {name}}}\ncsv: |\n  {}\n{keys}\n```\n\n", table.replace(" / ", "\n  "))
}

/// The last table of the page, with ` / ` between its rows.
#[track_caller]
pub fn last_table(project: &Project) -> String {
    let page = project.page();
    let table = &page[page.rfind("<table").unwrap()..page.rfind("</table>").unwrap()];
    let rows: Vec<String> = table.split("</tr>").map(text_of).filter(|row| !row.is_empty()).collect();
    rows.join(" / ").replace('−', "-")
}
