//! Reads `reference-doc`: its styles, lists, theme, page set-up, headers and footers. Its text is never taken.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::markup::{MAIN, RELATIONSHIPS, Twips};
use super::package::{Part, relationships_path};
use crate::diagnostic::{Code, Diagnostic, Result};

const LARGEST_PART: u64 = 64_000_000;

/// An element of a section's set-up, such as `pgSz`.
#[derive(Clone)]
pub struct SectionProperty {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub content: String,
}

impl SectionProperty {
    pub fn length(&self, key: &str) -> Option<Twips> {
        let (_, value) = self.attributes.iter().find(|(name, _)| name == key)?;
        Some(value.parse::<f64>().ok()?.clamp(-40_000.0, 40_000.0) as Twips)
    }
}

/// A part that the document refers to.
pub struct Linked {
    pub kind: &'static str,
    pub path: String,
    /// For a header or a footer, which pages it is for: `default`, `first` or `even`.
    pub pages: Option<String>,
}

#[derive(Default)]
pub struct ReferenceDoc {
    pub styles: String,
    pub numbering: Option<String>,
    /// Of its last section.
    pub properties: Vec<SectionProperty>,
    pub has_even_headers: bool,
    pub linked: Vec<Linked>,
    /// The linked parts, and all that they refer to.
    pub parts: Vec<Part>,
}

fn not_one(reason: impl std::fmt::Display) -> Diagnostic {
    Code::Docx
        .error(format!("`reference-doc` is not a Word document: {reason}"))
        .hint("save it from Word as a `.docx` or `.dotx` file, with no password and not as \"Strict Open XML\"")
}

fn parse<'x>(path: &str, xml: &'x str) -> Result<Document<'x>> {
    Document::parse(xml).map_err(|error| not_one(format!("in `{path}`, {error}")))
}

pub fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|child| child.has_tag_name((MAIN, name)))
}

struct Relationship {
    id: String,
    kind: String,
    path: String,
}

struct Archive<'b>(ZipArchive<Cursor<&'b [u8]>>);

impl Archive<'_> {
    fn bytes(&mut self, path: &str) -> Result<Vec<u8>> {
        let file = self.0.by_name(path).map_err(|_| not_one(format!("it has no `{path}`")))?;
        let mut bytes = Vec::new();
        file.take(LARGEST_PART + 1).read_to_end(&mut bytes).map_err(not_one)?;
        if bytes.len() as u64 > LARGEST_PART {
            return Err(Code::Limit.error(format!("`{path}` in `reference-doc` is past the limit of 64 MB")));
        }
        Ok(bytes)
    }

    fn text(&mut self, path: &str) -> Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.bytes(path)?).0.into_owned())
    }

    /// A part that our own markup can be added to.
    fn word_part(&mut self, path: &str) -> Result<String> {
        let xml = self.text(path)?;
        if parse(path, &xml)?.root_element().lookup_namespace_uri(Some("w")) != Some(MAIN) {
            return Err(not_one(format!("`{path}` is not in Word's usual XML")));
        }
        Ok(xml)
    }

    /// The parts that the one at `path` refers to.
    fn related(&mut self, path: &str) -> Result<Vec<Relationship>> {
        let list = relationships_path(path);
        if self.0.index_for_name(&list).is_none() {
            return Ok(Vec::new());
        }
        let xml = self.text(&list)?;
        let document = parse(&list, &xml)?;
        let inner = document.descendants().filter(|node| node.attribute("TargetMode") != Some("External"));
        let related = inner.filter_map(|node| {
            let (id, kind) = (node.attribute("Id")?.into(), node.attribute("Type")?.rsplit('/').next()?.into());
            Some(Relationship { id, kind, path: beside(path, node.attribute("Target")?) })
        });
        Ok(related.collect())
    }

    /// Adds the part at `path` to `parts`, with all that it refers to.
    fn copy(&mut self, path: &str, types: &Document, parts: &mut Vec<Part>) -> Result<()> {
        if parts.iter().any(|part| part.path == path) {
            return Ok(());
        }
        let (name, extension) = (format!("/{path}"), path.rsplit('.').next().unwrap_or_default());
        let declared = |key, value: &str| {
            let is_for_it = |node: &Node| node.attribute(key).is_some_and(|own| own.eq_ignore_ascii_case(value));
            types.descendants().find(is_for_it)?.attribute("ContentType")
        };
        let content_type =
            declared("PartName", &name).or(declared("Extension", extension)).unwrap_or("application/xml");
        parts.push(Part { path: path.into(), content_type: content_type.into(), bytes: self.bytes(path)?.into() });
        let list = relationships_path(path);
        if self.0.index_for_name(&list).is_some() {
            self.copy(&list, types, parts)?;
        }
        self.related(path)?.iter().try_for_each(|related| self.copy(&related.path, types, parts))
    }
}

/// The path that `target` means in the part at `path`.
fn beside(path: &str, target: &str) -> String {
    let mut steps: Vec<&str> = path.split('/').collect();
    steps.pop();
    for step in target.split('/') {
        match step {
            "" => steps.clear(),
            "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

impl ReferenceDoc {
    pub fn read(bytes: &[u8]) -> Result<ReferenceDoc> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| not_one("it is not a zip archive"))?;
        let mut archive = Archive(archive);
        let main = archive.related("")?.into_iter().find(|related| related.kind == "officeDocument");
        let main = main.ok_or_else(|| not_one("it holds no document"))?.path;
        let (text, related) = (archive.word_part(&main)?, archive.related(&main)?);
        let path_of = |kind: &str| related.iter().find(|related| related.kind == kind).map(|related| &related.path);
        let mut reference = ReferenceDoc {
            styles: archive.word_part(path_of("styles").ok_or_else(|| not_one("it has no styles"))?)?,
            numbering: path_of("numbering").map(|path| archive.word_part(path)).transpose()?,
            ..ReferenceDoc::default()
        };
        if let Some(path) = path_of("settings") {
            let xml = archive.text(path)?;
            reference.has_even_headers = child(parse(path, &xml)?.root_element(), "evenAndOddHeaders")
                .is_some_and(|switch| !matches!(switch.attribute((MAIN, "val")), Some("0" | "false" | "off")));
        }
        for kind in ["theme", "fontTable"] {
            reference.linked.extend(path_of(kind).map(|path| Linked { kind, path: path.clone(), pages: None }));
        }
        reference.read_sections(&parse(&main, &text)?, &related);

        let types = archive.text("[Content_Types].xml")?;
        let types = parse("[Content_Types].xml", &types)?;
        for linked in &reference.linked {
            archive.copy(&linked.path, &types, &mut reference.parts)?;
        }
        // Its lists may have pictures for bullets.
        if let Some(path) = path_of("numbering") {
            archive.copy(path, &types, &mut reference.parts)?;
        }
        Ok(reference)
    }

    /// The set-up is the last section's, but a section that names no header has that of the one before.
    fn read_sections(&mut self, document: &Document, related: &[Relationship]) {
        for section in document.descendants().filter(|node| node.has_tag_name((MAIN, "sectPr"))) {
            self.properties.clear();
            for node in section.children().filter(|node| node.tag_name().namespace() == Some(MAIN)) {
                let name = node.tag_name().name();
                let Some(kind) = ["header", "footer"].into_iter().find(|kind| name.starts_with(kind)) else {
                    let own = node.attributes().filter(|attribute| attribute.namespace() == Some(MAIN));
                    self.properties.push(SectionProperty {
                        name: name.into(),
                        attributes: own.map(|attribute| (attribute.name().into(), attribute.value().into())).collect(),
                        content: node.children().map(|inner| &document.input_text()[inner.range()]).collect(),
                    });
                    continue;
                };
                let pages = Some(node.attribute((MAIN, "type")).unwrap_or("default").to_owned());
                self.linked.retain(|linked| linked.kind != kind || linked.pages != pages);
                let part = related.iter().find(|related| Some(&*related.id) == node.attribute((RELATIONSHIPS, "id")));
                self.linked.extend(part.map(|part| Linked { kind, path: part.path.clone(), pages }));
            }
        }
    }
}
