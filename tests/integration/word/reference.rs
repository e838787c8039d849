//! `reference-doc`.

use std::io::{Cursor, Write};

use super::reading::{all, attribute};
use super::{assert_has, built};
use crate::harness::Project;

const SPACES: &str = "xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main' \
                      xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'";

fn zip(parts: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in parts {
        archive.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// As Word in German saves one: its ids are German, and its names English.
fn house_style() -> Vec<u8> {
    let related = |targets: &[(&str, &str)]| {
        let one =
            |(kind, target): &(&str, &str)| format!("<Relationship Id='{kind}' Type='x/{kind}' Target='{target}'/>");
        format!("<Relationships>{}</Relationships>", targets.iter().map(one).collect::<String>())
    };
    let part = |root: &str, content: &str| format!("<w:{root} {SPACES}>{content}</w:{root}>");
    let styles = "<w:style w:type='paragraph' w:default='1' w:styleId='Standard'><w:name w:val='Normal'/></w:style>\
                  <w:style w:type='paragraph' w:styleId='berschrift1'><w:name w:val='heading 1'/><w:rPr><w:color w:val='ABCDEF'/></w:rPr></w:style>";
    let body = "<w:body><w:p><w:r><w:t>secret draft</w:t></w:r></w:p><w:sectPr><w:headerReference w:type='default' r:id='header'/>\
                <w:pgSz w:w='10000' w:h='15000'/><w:pgMar w:top='900' w:left='1000' w:right='1000' w:bottom='900'/></w:sectPr></w:body>";
    let lists = "<w:abstractNum w:abstractNumId='1'/><w:num w:numId='2'><w:abstractNumId w:val='1'/></w:num>";
    zip(&[
        ("[Content_Types].xml", "<Types><Default Extension='png' ContentType='image/png'/></Types>".into()),
        ("_rels/.rels", related(&[("officeDocument", "word/document.xml")])),
        (
            "word/_rels/document.xml.rels",
            related(&[("styles", "styles.xml"), ("numbering", "numbering.xml"), ("header", "header1.xml")]),
        ),
        ("word/_rels/header1.xml.rels", related(&[("image", "media/logo.png")])),
        ("word/document.xml", part("document", body)),
        ("word/styles.xml", part("styles", styles)),
        ("word/numbering.xml", part("numbering", lists)),
        ("word/header1.xml", part("hdr", "<w:p><w:r><w:t>The Journal</w:t></w:r></w:p>")),
        ("word/media/logo.png", "logo".into()),
        ("docProps/core.xml", "secret author".into()),
    ])
}

#[test]
fn it_gives_the_styles_the_page_and_the_header_but_none_of_its_text() {
    let source = "---\nnumber-sections: true\nmargin: { top: 1in }\nformat:\n  docx:\n    reference-doc: house.docx\n---\n\n## One\n\n1. Item\n";
    let project = Project::chapter(source).file("house.docx", house_style());
    assert!(!project.build("docx").succeeds().stderr.contains("warning"));
    let docx = built(&project);
    assert_eq!((docx.styled("berschrift1"), docx.styled("Compact")), (vec!["1 One".into()], vec!["1. Item".into()]));
    assert_has(
        docx.part("word/styles.xml"),
        &["ABCDEF", "<w:name w:val=\"Body Text\"/><w:basedOn w:val=\"Standard\"/>"],
    );
    let document = docx.document();
    let setting = |name, key| attribute(all(document.root(), name).next().unwrap(), key);
    assert_eq!([setting("pgSz", "w"), setting("pgMar", "top"), setting("pgMar", "left")], ["10000", "1440", "1000"]);
    assert_has(docx.part("word/header1.xml"), &["The Journal"]);
    assert_eq!((setting("headerReference", "type"), docx.part("word/media/logo.png")), ("default", "logo"));
    assert!(docx.parts.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("secret")));
}

#[test]
fn a_file_that_repgen_made_can_be_one() {
    let project = super::paper();
    let first = built(&project);
    project.write("house.docx", super::file(&project));
    project.write("repgen.toml", "type = \"article\"\nchapters = [\"chapter.md\"]\nreference_doc = \"house.docx\"\n");
    assert_eq!(built(&project).text(), first.text());
}

#[test]
fn any_other_file_is_refused_but_only_for_word() {
    let project = Project::chapter("---\nreference-doc: house.docx\n---\n\nText.\n");
    project.build("html").succeeds();
    project.build("docx").fails().says("house.docx").says("chapter.md:2");
    let whole = house_style();
    for (bytes, reason) in [
        (b"plain text".to_vec(), "not a zip archive"),
        (whole[..whole.len() / 2].to_vec(), "not a zip archive"),
        (zip(&[("content.xml", "<a/>".into())]), "holds no document"),
        (
            zip(&[
                ("_rels/.rels", "<a Id='1' Type='officeDocument' Target='xl/workbook.xml'/>".into()),
                ("xl/workbook.xml", "<a/>".into()),
            ]),
            "xl/workbook.xml",
        ),
    ] {
        project.write("house.docx", bytes);
        project.build("docx").fails().says("is not a Word document").says(reason).says("chapter.md:2");
    }
}
