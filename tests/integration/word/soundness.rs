//! What Word demands of a file, and LibreOffice does not.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::reading::{Docx, all, attribute, value};

/// The children of elements in the order of ECMA-376's `wml.xsd`, as far as we write them.
const ORDERS: [(&str, &str); 9] = [
    (
        "pPr",
        "pStyle keepNext keepLines widowControl numPr suppressLineNumbers pBdr shd tabs spacing ind jc outlineLvl rPr sectPr",
    ),
    ("rPr", "rStyle rFonts b bCs i iCs smallCaps strike noProof color sz szCs highlight u vertAlign lang"),
    ("tblPr", "tblStyle tblW jc tblInd tblBorders tblLayout tblCellMar tblLook"),
    ("tcPr", "tcW gridSpan vMerge tcBorders shd vAlign"),
    ("tcBorders", "top left bottom right"),
    ("sectPr", "headerReference footerReference footnotePr pgSz pgMar lnNumType pgNumType cols titlePg"),
    ("style", "name basedOn next semiHidden qFormat pPr rPr tblPr tcPr"),
    ("numbering", "abstractNum num"),
    ("tbl", "tblPr tblGrid tr"),
];

fn names<'a>(node: Node<'a, '_>) -> Vec<&'a str> {
    node.children().filter(Node::is_element).map(|child| child.tag_name().name()).collect()
}

fn assert_unique<'a>(values: impl Iterator<Item = &'a str>) {
    let mut seen = BTreeSet::new();
    values.for_each(|value| assert!(seen.insert(value), "{value} is there twice"));
}

fn assert_structure(root: Node) {
    for node in root.descendants().filter(|node| node.tag_name().namespace() == root.tag_name().namespace()) {
        let (name, children) = (node.tag_name().name(), names(node));
        if let Some((_, order)) = ORDERS.iter().find(|(own, _)| *own == name) {
            let place = |child: &&str| {
                order.split(' ').position(|own| own == *child).unwrap_or_else(|| panic!("{child} in {name}"))
            };
            assert!(children.iter().map(place).is_sorted(), "{name} has {children:?}");
        }
        match name {
            "tc" | "footnote" if root.tag_name().name() != "settings" => assert_eq!(children.last(), Some(&"p")),
            "p" => assert_eq!(all(node, "p").chain(all(node, "tbl")).count(), 1),
            "tbl" => {
                assert_ne!(node.next_sibling().map(|next| next.tag_name().name()), Some("tbl"));
                let columns = names(all(node, "tblGrid").next().unwrap()).len();
                assert!((1..=63).contains(&columns));
                for row in node.children().skip(2) {
                    let cells = row.children().filter(|cell| cell.tag_name().name() == "tc");
                    let span = |cell: Node| {
                        value(cell.first_child().unwrap(), "gridSpan").map_or(1, |span| span.parse().unwrap())
                    };
                    assert_eq!(cells.map(span).sum::<usize>(), columns);
                }
            }
            _ => {}
        }
    }
}

impl Docx {
    #[track_caller]
    pub fn assert_sound(&self) {
        let types = self.part("[Content_Types].xml");
        for path in self.parts.keys().filter(|path| !path.starts_with('[')) {
            let Some((folder, name)) = path.strip_suffix(".rels").and_then(|path| path.rsplit_once("_rels/")) else {
                assert!(types.contains(&format!("PartName=\"/{path}\"")), "{path} has no type");
                continue;
            };
            let list = self.xml(path);
            for inner in all(list.root(), "Relationship").filter(|own| attribute(*own, "TargetMode").is_empty()) {
                assert!(self.parts.contains_key(&format!("{folder}{}", attribute(inner, "Target"))), "{inner:?}");
            }
            let ids: Vec<&str> = all(list.root(), "Relationship").map(|own| attribute(own, "Id")).collect();
            for source in
                Some(name).filter(|name| !name.is_empty()).map(|name| self.xml(&format!("{folder}{name}"))).iter()
            {
                let used = source.descendants().flat_map(|node| node.attributes());
                let mut used =
                    used.filter(|own| own.namespace().is_some_and(|space| space.ends_with("/relationships")));
                assert!(used.all(|id| ids.contains(&id.value())), "{path}");
            }
        }
        let parts = ["document", "footnotes", "styles", "numbering"].map(|name| self.xml(&format!("word/{name}.xml")));
        parts.iter().for_each(|part| assert_structure(part.root_element()));
        let every = |name: &'static str, key: &str| -> Vec<&str> {
            parts.iter().flat_map(|part| all(part.root(), name)).map(|node| attribute(node, key)).collect()
        };
        for (name, key) in [
            ("bookmarkStart", "id"),
            ("bookmarkStart", "name"),
            ("docPr", "id"),
            ("footnote", "id"),
            ("style", "styleId"),
            ("num", "numId"),
            ("abstractNum", "abstractNumId"),
        ] {
            // A fraction has a `num` too, with no id.
            assert_unique(every(name, key).into_iter().filter(|id| !id.is_empty()));
        }
        let (styles, bookmarks) = (every("style", "styleId"), every("bookmarkStart", "name"));
        for used in ["pStyle", "rStyle", "tblStyle", "basedOn", "next"].into_iter().flat_map(|name| every(name, "val"))
        {
            assert!(styles.contains(&used), "no style {used}");
        }
        assert!(every("hyperlink", "anchor").iter().all(|anchor| anchor.is_empty() || bookmarks.contains(anchor)));
        for line in self.lines() {
            assert_eq!(line.updated, line.text, "the fields give another number when they are updated");
        }
    }
}
