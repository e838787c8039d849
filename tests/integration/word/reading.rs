//! A Word file read as its XML says, with no help from the code that wrote it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

pub struct Docx {
    pub parts: BTreeMap<String, Vec<u8>>,
}

/// A paragraph, with its fields' results as they are stored and as Word would compute them afresh.
#[derive(Debug, Default)]
pub struct Line {
    pub style: String,
    /// The number or bullet that Word puts before it.
    pub label: Option<String>,
    pub text: String,
    pub updated: String,
}

pub fn all<'a, 'x>(node: Node<'a, 'x>, name: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |inner| inner.tag_name().name() == name)
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attributes().find(|attribute| attribute.name() == name).map_or("", |attribute| attribute.value())
}

/// The `val` of the first element of that name.
pub fn value<'a>(node: Node<'a, '_>, name: &'a str) -> Option<&'a str> {
    all(node, name).next().map(|inner| attribute(inner, "val"))
}

pub fn words(node: Node) -> String {
    all(node, "t").filter_map(|text| text.text()).collect::<String>().replace('\u{200b}', "")
}

/// What Word keeps count of as it goes down the text.
#[derive(Default)]
struct Counts {
    lists: BTreeMap<String, Vec<Option<usize>>>,
    chapter: String,
    /// For each sequence, its count, and whether a chapter has begun since.
    sequences: BTreeMap<String, (usize, bool)>,
    /// For each bookmark, its text and its paragraph's number.
    bookmarks: BTreeMap<String, [String; 2]>,
}

impl Counts {
    fn label(&mut self, numbering: Node, paragraph: Node) -> Option<String> {
        let (id, level) = (value(paragraph, "numId")?, value(paragraph, "ilvl")?.parse::<usize>().unwrap());
        let list = value(all(numbering, "num").find(|list| attribute(*list, "numId") == id)?, "abstractNumId")?;
        let list = all(numbering, "abstractNum").find(|own| attribute(*own, "abstractNumId") == list).unwrap();
        let levels: Vec<Node> = all(list, "lvl").collect();
        let counts = self.lists.entry(id.into()).or_default();
        counts.resize(level + 1, None);
        counts[level] = Some(counts[level].map_or(value(levels[level], "start")?.parse().unwrap(), |count| count + 1));
        let mut label = value(levels[level], "lvlText")?.to_owned();
        for (index, count) in counts.iter().enumerate() {
            let count = count.unwrap_or(1);
            let shown = match value(levels[index], "numFmt")? {
                "upperLetter" => char::from(b'@' + count as u8).to_string(),
                "lowerLetter" => char::from(b'`' + count as u8).to_string(),
                _ => count.to_string(),
            };
            label = label.replace(&format!("%{}", index + 1), &shown);
        }
        Some(label)
    }

    /// What a field gives by ECMA-376, part 1, section 17.16.5.
    fn result(&mut self, instruction: &str) -> Option<String> {
        let terms: Vec<&str> = instruction.split_whitespace().collect();
        let switch = |name: &str| terms.iter().position(|term| *term == name);
        match terms[0] {
            "STYLEREF" => Some(self.chapter.clone()),
            "REF" => Some(
                self.bookmarks
                    .get(terms[1])
                    .map_or("?".into(), |own| own[usize::from(switch("\\r").is_some())].clone()),
            ),
            "SEQ" => {
                let (count, is_new_chapter) = self.sequences.get(terms[1]).copied().unwrap_or_default();
                let next = if is_new_chapter && switch("\\s").is_some() { 1 } else { count + 1 };
                let count = switch("\\r").map_or(next, |at| terms[at + 1].parse().unwrap());
                self.sequences.insert(terms[1].into(), (count, false));
                Some(count.to_string())
            }
            _ => None,
        }
    }

    fn line(&mut self, numbering: Node, paragraph: Node) -> Line {
        let style = value(paragraph, "pStyle").unwrap_or_default().to_owned();
        let mut line = Line { label: self.label(numbering, paragraph), style, ..Line::default() };
        if line.style == "Heading1" {
            self.chapter = line.label.clone().unwrap_or_default();
            self.sequences.values_mut().for_each(|sequence| sequence.1 = true);
        }
        let (mut is_stale, mut open) = (false, BTreeMap::new());
        for node in paragraph.descendants() {
            let text = match node.tag_name().name() {
                "t" => node.text().unwrap_or_default().replace('\u{200b}', ""),
                "br" | "tab" if node.parent().unwrap().tag_name().name() == "r" => " ".into(),
                "instrText" => {
                    let result = self.result(node.text().unwrap());
                    is_stale = result.is_some();
                    line.updated.extend(result);
                    continue;
                }
                "fldChar" => {
                    is_stale &= attribute(node, "fldCharType") != "end";
                    continue;
                }
                "bookmarkStart" => {
                    open.insert(attribute(node, "id"), (attribute(node, "name"), line.updated.len()));
                    continue;
                }
                "bookmarkEnd" => {
                    let (name, start) = open[attribute(node, "id")];
                    self.bookmarks
                        .insert(name.into(), [line.updated[start..].into(), line.label.clone().unwrap_or_default()]);
                    continue;
                }
                _ => continue,
            };
            line.text += &text;
            line.updated += if is_stale { "" } else { &text };
        }
        line
    }
}

impl Docx {
    pub fn new(bytes: &[u8]) -> Docx {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        let parts = (0..archive.len()).map(|index| {
            let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            (String::from_utf8(file.name_raw().to_vec()).unwrap(), bytes)
        });
        Docx { parts: parts.collect() }
    }

    pub fn part(&self, path: &str) -> &str {
        std::str::from_utf8(self.parts.get(path).unwrap_or_else(|| panic!("no part {path}"))).unwrap()
    }

    pub fn xml(&self, path: &str) -> Document<'_> {
        Document::parse(self.part(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn document(&self) -> Document<'_> {
        self.xml("word/document.xml")
    }

    /// The paragraphs of the text, and then those of the footnotes.
    pub fn lines(&self) -> Vec<Line> {
        let [text, notes, numbering] =
            ["document", "footnotes", "numbering"].map(|name| self.xml(&format!("word/{name}.xml")));
        let pass = |counts: &mut Counts| -> Vec<Line> {
            let paragraphs = all(text.root(), "p").chain(all(notes.root(), "p"));
            paragraphs.map(|paragraph| counts.line(numbering.root(), paragraph)).collect()
        };
        // A reference may come before what it refers to.
        let mut first = Counts::default();
        pass(&mut first);
        pass(&mut Counts { bookmarks: first.bookmarks, ..Counts::default() })
    }

    /// The paragraphs in a style, each after its label.
    pub fn styled(&self, style: &str) -> Vec<String> {
        self.lines().iter().filter(|line| line.style == style).map(Line::shown).collect()
    }

    /// A line for each paragraph.
    pub fn text(&self) -> String {
        self.lines().iter().map(|line| line.shown() + "\n").collect()
    }
}

impl Line {
    fn shown(&self) -> String {
        let text = self.text.replace('\u{a0}', " ");
        self.label.as_ref().map_or(text.clone(), |label| format!("{label} {text}"))
    }
}
