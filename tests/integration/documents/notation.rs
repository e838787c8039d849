//! The finished tree in a notation that fits in an assertion: `Kind(content)`, with ` / ` between blocks.

use repgen::book::tree::{Attributes, Float, FloatContent, Inline, Node, NodeKind, Reference, Target};
use repgen::exhibit::table::{Content, Row};

fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, spell: impl FnMut(T) -> String) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join(separator)
}

fn words(parts: impl IntoIterator<Item = String>) -> String {
    joined(parts.into_iter().filter(|part| !part.is_empty()), " ", String::from)
}

pub fn nodes(nodes: &[Node]) -> String {
    joined(nodes, " / ", node)
}

fn node(node: &Node) -> String {
    match &node.kind {
        NodeKind::Heading { level, id, number, listed, text, .. } => {
            let unlisted = if *listed { "" } else { "unlisted" };
            format!(
                "H{level}({})",
                words([number.clone().unwrap_or_default(), inlines(text), format!("#{id}"), unlisted.into()])
            )
        }
        NodeKind::Paragraph(text) | NodeKind::Plain(text) | NodeKind::Note(text) => inlines(text),
        NodeKind::List { start, numbering, items } => {
            let kind = start.map_or("List".into(), |start| format!("{numbering:?}{start}"));
            format!("{kind}({})", joined(items, "; ", |item| nodes(item)))
        }
        NodeKind::Definitions(entries) => {
            joined(entries, " ", |(term, body)| format!("Term({}: {})", inlines(term), nodes(body)))
        }
        NodeKind::Quote(body) => format!("Quote({})", nodes(body)),
        NodeKind::Listing { language, code } => format!("Listing({}: {code})", language.as_deref().unwrap_or("")),
        NodeKind::Float(inner) => float(inner),
        NodeKind::Theorem(theorem) => {
            format!("{}({})", words([theorem.name.clone(), inlines(&theorem.title)]), nodes(&theorem.body))
        }
        NodeKind::Callout { kind, title, body, .. } => format!("{kind:?}({}: {})", inlines(title), nodes(body)),
        NodeKind::Interpretation(paragraphs) => joined(paragraphs, " / ", |text| inlines(text)),
        NodeKind::Bibliography(works) => format!("Works({})", keys(works)),
        NodeKind::Div { attributes: own, body } => format!("Div{}({})", attributes(own), nodes(body)),
        NodeKind::Only(formats, body) => format!("{}({})", named(formats), nodes(body)),
        NodeKind::Raw(formats, text) => format!("Raw{}({text})", named(formats)),
        other => format!("{other:?}"),
    }
}

pub fn keys(works: &[Reference]) -> String {
    joined(works, " ", |work| work.id.replace("ref-", ""))
}

fn attributes(attributes: &Attributes) -> String {
    joined(&attributes.id, "", |id| format!("#{id}")) + &joined(&attributes.classes, "", |class| format!(".{class}"))
}

fn float(float: &Float) -> String {
    let content = match &float.content {
        FloatContent::Table(table) => {
            joined(table.head.iter().chain(table.sections.iter().flat_map(|section| &section.rows)), "; ", row)
        }
        FloatContent::Figure(_) => "plot".into(),
        FloatContent::Image(image) => image.asset.path.clone(),
        FloatContent::Nodes { columns, body } => format!("{columns}× {}", nodes(body)),
    };
    format!("Float({}: {content})", words([float.name.clone().unwrap_or_default(), inlines(&float.caption)]))
}

fn row(row: &Row<Vec<Inline>>) -> String {
    joined(&row.cells, ", ", |cell| match &cell.content {
        Content::Empty => String::new(),
        Content::Text(text) => inlines(text),
        Content::Number(numeral) => format!("{}‸{}{}", numeral.whole, numeral.fraction, numeral.marks),
    })
}

pub fn inlines(inlines: &[Inline]) -> String {
    joined(inlines, "", inline)
}

fn inline(inline: &Inline) -> String {
    let compact = |formula: &repgen::math::Formula| formula.tex().split_whitespace().collect::<String>();
    match inline {
        Inline::Text(text) => text.replace('\u{a0}', " "),
        Inline::Styled(style, text) => format!("{style:?}({})", inlines(text)),
        Inline::Code(code) => format!("Code({code})"),
        Inline::Math(formula) => format!("Math({})", compact(&formula.value)),
        Inline::Equation(equation) => {
            let numbers = joined(equation.rows.iter().filter_map(|row| row.number.as_ref()), "", String::from);
            format!(
                "Display({}){numbers}",
                if equation.rows.len() > 1 { "rows".into() } else { compact(&equation.formula.value) }
            )
        }
        Inline::Link(Target::Citation(_), text) => inlines(text),
        Inline::Link(Target::Url(address), text) => format!("[{}→{address}]", inlines(text)),
        Inline::Link(Target::File(asset), text) => format!("[{}→{}]", inlines(text), asset.path),
        Inline::Link(Target::Anchor { stem, id }, text) => {
            format!("[{}→{}{}]", inlines(text), stem.replace("chapter", ""), joined(id, "", |id| format!("#{id}")))
        }
        Inline::Image(image) => format!("Image({})", image.asset.path),
        Inline::Footnote { number, body } => format!("Note{number}({})", nodes(body)),
        Inline::Span(own, text) => format!("Span{}({})", attributes(own), inlines(text)),
        Inline::Only(formats, text) => format!("{}({})", named(formats), inlines(text)),
        Inline::Raw(formats, text) => format!("Raw{}({text})", named(formats)),
        Inline::LineBreak => "⏎".into(),
    }
}

fn named(formats: &repgen::book::Formats) -> String {
    formats.iter().map(|format| format.name[..1].to_uppercase() + &format.name[1..]).collect()
}
