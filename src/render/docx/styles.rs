//! The style sheet: `templates/docx/styles.xml`, or that of `reference-doc` with the styles that it lacks.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::Value;
use roxmltree::{Document, Node};

use super::markup::{MAIN, put};
use super::reference::child;
use crate::diagnostic::{Code, Result, Span};
use crate::project::Templates;
use crate::render::xml::Escaped;

const TEMPLATE: &str = "docx/styles.xml";

/// A style that an author names with `custom-style`: its kind, `paragraph` or `character`, and its name.
pub type Custom = (&'static str, String);

pub fn custom_id(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).collect()
}

pub struct Styles {
    pub xml: String,
    /// Our ids, and those that the style sheet has for them. Word in German calls `Heading1` `berschrift1`.
    renamed: BTreeMap<String, String>,
}

struct Style<'a, 'x> {
    id: &'a str,
    name: String,
    node: Node<'a, 'x>,
}

fn styles_of<'a, 'x>(document: &'a Document<'x>) -> Vec<Style<'a, 'x>> {
    let styles = document.root_element().children().filter_map(|node| {
        let name = child(node, "name")?.attribute((MAIN, "val"))?.to_lowercase();
        Some(Style { id: node.attribute((MAIN, "styleId"))?, name, node })
    });
    styles.collect()
}

/// With `added` as the last children of its root.
pub fn appended(xml: &str, root: &str, added: &str) -> String {
    match xml.rsplit_once(&format!("</w:{root}")) {
        Some((before, _)) => format!("{before}{added}</w:{root}>"),
        None => format!("{}>{added}</w:{root}>", xml.trim_end().trim_end_matches("/>")),
    }
}

impl Styles {
    pub fn new(templates: &Templates, variables: Value, custom: &BTreeSet<Custom>) -> Result<Styles> {
        let xml = templates.run("docx", || templates.environment().get_template(TEMPLATE)?.render(&variables))?;
        let document = Document::parse(&xml).map_err(|error| {
            let span = templates.source(TEMPLATE).map_or(Span::NOWHERE, |source| Span::new(source.id, 0..0));
            Code::Template.error(format!("in the template `{TEMPLATE}`: {error}")).at(span)
        })?;
        let mut ids: Vec<String> = styles_of(&document).iter().map(|style| style.id.into()).collect();
        let (mut added, mut renamed) = (String::new(), BTreeMap::new());
        for (kind, name) in custom {
            let id = custom_id(name);
            if let Some(own) = ids.iter().find(|own| own.eq_ignore_ascii_case(&id)) {
                renamed.insert(id, own.clone());
                continue;
            }
            let base = if *kind == "paragraph" { "BodyText" } else { "DefaultParagraphFont" };
            put!(
                added,
                "<w:style w:type=\"{kind}\" w:customStyle=\"1\" w:styleId=\"{id}\"><w:name w:val=\"{}\"/>\
                 <w:basedOn w:val=\"{base}\"/><w:qFormat/></w:style>",
                Escaped(name)
            );
            ids.push(id);
        }
        Ok(Styles { xml: appended(&xml, "styles", &added), renamed })
    }

    /// Styles are matched by name, which is the same in every language.
    pub fn under(self, reference: &str) -> Styles {
        let (Ok(ours), Ok(theirs)) = (Document::parse(&self.xml), Document::parse(reference)) else {
            return Styles { xml: reference.into(), renamed: self.renamed };
        };
        let (theirs, mut renamed, mut lacking) = (styles_of(&theirs), BTreeMap::new(), String::new());
        for style in styles_of(&ours) {
            let same = theirs.iter().find(|their| their.name == style.name);
            match same.or_else(|| theirs.iter().find(|their| their.id.eq_ignore_ascii_case(style.id))) {
                Some(their) => drop(renamed.insert(style.id.to_owned(), Escaped(their.id).to_string())),
                None => lacking += &self.xml[style.node.range()].replace(" w:default=\"1\"", ""),
            }
        }
        for (custom, own) in &self.renamed {
            renamed.insert(custom.clone(), renamed.get(own).unwrap_or(own).clone());
        }
        let styles = Styles { xml: String::new(), renamed };
        let lacking = ["<w:basedOn", "<w:next"].into_iter().fold(lacking, |xml, element| styles.rename(xml, element));
        Styles { xml: appended(reference, "styles", &lacking), ..styles }
    }

    /// Our markup, with the style sheet's ids.
    pub fn applied(&self, xml: String) -> String {
        self.rename(xml, "Style")
    }

    /// Changes the value of each element whose name ends in `element`. Text never matches, as its quotes are escaped.
    fn rename(&self, xml: String, element: &str) -> String {
        if self.renamed.iter().all(|(ours, theirs)| ours == theirs) {
            return xml;
        }
        let start = format!("{element} w:val=\"");
        let mut pieces = xml.split(&start);
        let mut out = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (id, rest) = piece.split_at(piece.find('"').unwrap_or(0));
            out.extend([start.as_str(), self.renamed.get(id).map_or(id, String::as_str), rest]);
        }
        out
    }
}
