//! The zip file, with its parts and the relationships between them.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use bytes::Bytes;
use indexmap::IndexSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::markup::{DECLARATION, RELATIONSHIPS, put};
use crate::render::xml::Escaped;

const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS_TYPE: &str = "application/vnd.openxmlformats-package.relationships+xml";

#[derive(Clone)]
pub struct Part {
    pub path: String,
    pub content_type: String,
    pub bytes: Bytes,
}

impl Part {
    /// One of Word's own, such as `word/styles.xml` for `styles`.
    pub fn of_word(name: &str, xml: String) -> Part {
        let kind = if name == "document" { "document.main" } else { name.trim_end_matches(char::is_numeric) };
        let content_type = format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
        Part { path: format!("word/{name}.xml"), content_type, bytes: xml.into() }
    }
}

/// Where the relationships of the part at `path` are. The package's own are those of the empty path.
pub fn relationships_path(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

/// What one part refers to: the kind, such as `image`, and the target.
#[derive(Default)]
pub struct Relationships(IndexSet<(&'static str, String)>);

impl Relationships {
    /// The id by which the part names it.
    pub fn add(&mut self, kind: &'static str, target: &str) -> String {
        format!("rId{}", self.0.insert_full((kind, target.into())).0 + 1)
    }

    pub fn of_part(&self, path: &str) -> Part {
        let mut xml = format!("{DECLARATION}<Relationships xmlns=\"{PACKAGE}/relationships\">");
        for (index, (kind, target)) in self.0.iter().enumerate() {
            let base = match *kind {
                "core-properties" => &format!("{PACKAGE}/relationships/metadata"),
                _ => RELATIONSHIPS,
            };
            let mode = if *kind == "hyperlink" { " TargetMode=\"External\"" } else { "" };
            let (id, target) = (index + 1, Escaped(target));
            put!(xml, "<Relationship Id=\"rId{id}\" Type=\"{base}/{kind}\" Target=\"{target}\"{mode}/>");
        }
        xml.push_str("</Relationships>");
        Part { path: relationships_path(path), content_type: RELATIONSHIPS_TYPE.into(), bytes: xml.into() }
    }
}

/// What Word shows as the file's properties. There is no date, so that the bytes repeat.
pub fn properties(title: &str, authors: &str, keywords: &str, lang: &str) -> Part {
    let [title, authors, keywords, lang] = [title, authors, keywords, lang].map(Escaped);
    let xml = format!(
        "{DECLARATION}<cp:coreProperties xmlns:cp=\"{PACKAGE}/metadata/core-properties\" \
         xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>{title}</dc:title><dc:creator>{authors}</dc:creator>\
         <cp:keywords>{keywords}</cp:keywords><dc:language>{lang}</dc:language></cp:coreProperties>"
    );
    let content_type = "application/vnd.openxmlformats-package.core-properties+xml".into();
    Part { path: "docProps/core.xml".into(), content_type, bytes: xml.into() }
}

/// Of two parts with one path, the later is kept.
pub fn zip(parts: &[Part]) -> zip::result::ZipResult<Vec<u8>> {
    let parts: BTreeMap<&str, &Part> = parts.iter().map(|part| (part.path.as_str(), part)).collect();
    let mut types = format!(
        "{DECLARATION}<Types xmlns=\"{PACKAGE}/content-types\"><Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Default Extension=\"rels\" ContentType=\"{RELATIONSHIPS_TYPE}\"/>"
    );
    for part in parts.values().filter(|part| !part.path.ends_with(".rels")) {
        put!(
            types,
            "<Override PartName=\"/{}\" ContentType=\"{}\"/>",
            Escaped(&part.path),
            Escaped(&part.content_type)
        );
    }
    types.push_str("</Types>");

    let stored = SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Dos);
    let stored = stored.compression_method(CompressionMethod::Stored);
    let deflated = stored.compression_method(CompressionMethod::Deflated).compression_level(Some(1));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("[Content_Types].xml", deflated)?;
    archive.write_all(types.as_bytes())?;
    for part in parts.values() {
        archive.start_file(&part.path, if part.content_type.ends_with("xml") { deflated } else { stored })?;
        archive.write_all(&part.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
