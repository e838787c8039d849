//! What Word counts by itself: the items of lists, and headings.

use roxmltree::Document;

use super::markup::{MAIN, Twips, part, put};
use super::styles::appended;
use crate::book::tree::Numbering;

/// How far each level of a list is indented.
pub const STEP: Twips = 480;
pub const LEVELS: usize = 9;

/// The headings of the main text and of the appendices are each one list.
#[derive(Clone, Copy, PartialEq)]
pub enum Outline {
    Main,
    Appendices,
}

pub struct Lists<'a> {
    /// The lists of `reference-doc`, which its styles may use.
    theirs: Option<&'a str>,
    /// The first id that those leave free.
    first: usize,
    /// The levels of each of ours.
    definitions: Vec<String>,
}

fn level(index: usize, start: u64, format: &str, rest: &str) -> String {
    format!("<w:lvl w:ilvl=\"{index}\"><w:start w:val=\"{start}\"/><w:numFmt w:val=\"{format}\"/>{rest}</w:lvl>")
}

fn label(text: &str, indent: Twips, hanging: Twips) -> String {
    format!(
        "<w:lvlText w:val=\"{text}\"/><w:lvlJc w:val=\"left\"/>\
         <w:pPr><w:ind w:left=\"{indent}\" w:hanging=\"{hanging}\"/></w:pPr>"
    )
}

impl<'a> Lists<'a> {
    /// With `ties_headings`, a paragraph that is given a heading's style takes the next number.
    pub fn new(theirs: Option<&'a str>, ties_headings: bool) -> Lists<'a> {
        let highest = theirs.and_then(|xml| {
            let document = Document::parse(xml).ok()?;
            let ids = document.root_element().children().flat_map(|node| node.attributes());
            ids.filter(|id| id.name().ends_with("Id")).filter_map(|id| id.value().parse::<u32>().ok()).max()
        });
        let outline = |top: &str, is_tied: bool| {
            let levels = (0..LEVELS).map(|index| {
                let text = (1..=index + 1).map(|place| format!("%{place}")).collect::<Vec<_>>().join(".");
                let style = if is_tied { format!("<w:pStyle w:val=\"Heading{}\"/>", index + 1) } else { String::new() };
                let hanging = STEP + 160 * index as Twips;
                level(index, 1, if index == 0 { top } else { "decimal" }, &(style + &label(&text, hanging, hanging)))
            });
            levels.collect()
        };
        let definitions = vec![outline("decimal", ties_headings), outline("upperLetter", false)];
        Lists { theirs, first: highest.unwrap_or(0) as usize + 1, definitions }
    }

    pub fn of_headings(&self, outline: Outline) -> usize {
        self.first + outline as usize
    }

    /// The id of a new list at `depth`, whose text stands at `indent`. It is numbered when it has a start.
    pub fn add(&mut self, start: Option<u64>, numbering: Numbering, depth: usize, indent: Twips) -> usize {
        let format = match numbering {
            _ if start.is_none() => "bullet",
            Numbering::Decimal => "decimal",
            Numbering::LowerAlpha => "lowerLetter",
            Numbering::UpperAlpha => "upperLetter",
            Numbering::LowerRoman => "lowerRoman",
            Numbering::UpperRoman => "upperRoman",
        };
        let levels = (0..LEVELS).map(|index| {
            let text = if start.is_some() { &format!("%{}.", index + 1) } else { ["•", "–", "·"][index % 3] };
            let indent = (indent + STEP * (index as Twips - depth as Twips)).max(STEP);
            level(index, start.filter(|_| index == depth).unwrap_or(1), format, &label(text, indent, STEP * 3 / 4))
        });
        let levels: String = levels.collect();
        // Bullets count nothing, so their lists can be one.
        let same = start.is_none().then(|| self.definitions.iter().position(|known| *known == levels)).flatten();
        self.first
            + same.unwrap_or_else(|| {
                self.definitions.push(levels);
                self.definitions.len() - 1
            })
    }

    pub fn xml(&self) -> String {
        let (mut definitions, mut lists) = (String::new(), String::new());
        for (id, levels) in (self.first..).zip(&self.definitions) {
            put!(
                definitions,
                "<w:abstractNum w:abstractNumId=\"{id}\"><w:nsid w:val=\"{:08X}\"/>\
                 <w:multiLevelType w:val=\"multilevel\"/>{levels}</w:abstractNum>",
                0x1000_0000 + id
            );
            put!(lists, "<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{id}\"/></w:num>");
        }
        let ours = definitions + &lists;
        let Some(theirs) = self.theirs else { return part("numbering", &ours) };
        // Every definition must come before every list.
        let first_list = Document::parse(theirs).ok().and_then(|document| {
            let later = ["num", "numIdMacAtCleanup"];
            let mut children = document.root_element().children();
            Some(children.find(|node| later.iter().any(|name| node.has_tag_name((MAIN, *name))))?.range().start)
        });
        match first_list {
            Some(at) => [&theirs[..at], &ours, &theirs[at..]].concat(),
            None => appended(theirs, "numbering", &ours),
        }
    }
}

/// Counts headings as Word will.
#[derive(Default)]
pub struct HeadingCounts([[usize; LEVELS]; 2]);

impl HeadingCounts {
    /// The outline in which the next heading at `level`, from 0, gets this very number. There is none after a number
    /// that only another format or edition shows.
    pub fn next(&mut self, level: usize, number: &str) -> Option<Outline> {
        let outline = if number.starts_with(char::is_numeric) { Outline::Main } else { Outline::Appendices };
        let mut counts = self.0[outline as usize];
        *counts.get_mut(level)? += 1;
        counts[level + 1..].fill(0);
        let mut parts: Vec<String> = counts[..=level].iter().map(usize::to_string).collect();
        if outline == Outline::Appendices {
            parts[0] = ('A'..='Z').nth(counts[0].checked_sub(1)?)?.into();
        }
        (parts.join(".") == number).then(|| {
            self.0[outline as usize] = counts;
            outline
        })
    }
}
