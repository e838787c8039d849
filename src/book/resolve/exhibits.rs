//! What blocks show, set into the text.

use super::inlines::{append, push_text};
use super::resolver::Resolver;
use crate::book::appendix::{Appendix, AppendixPart};
use crate::book::figure_text;
use crate::book::plan::Content;
use crate::book::tree::{FloatContent, FrontMatter, Inline, Inlines, Node, NodeKind, Style};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::labels::{self, LabelKind};
use crate::document::{Attributes, Fence, ast};
use crate::engine::Framing;
use crate::exhibit::{Exhibit, Rich, Run};

/// Where a block stands in its file. The spans of its output count from its body.
#[derive(Clone, Copy)]
struct BlockSpans {
    header: Span,
    body: Span,
}

impl BlockSpans {
    fn locate(self, text: &Spanned<String>) -> Spanned<String> {
        let span = text.span.within(self.body);
        Spanned::new(text.value.clone(), if span == Span::NOWHERE { self.header } else { span })
    }
}

impl Resolver<'_, '_> {
    pub(super) fn fence(&mut self, index: usize, nodes: &mut Vec<Node>) {
        let Content::Written { document, outputs, .. } = &self.plan.content else { return };
        let (fence, Some(output)) = (&document.fences[index], outputs.get(index)) else { return };
        let spans = BlockSpans { header: fence.header, body: fence.body_span };
        if self.is_published() {
            self.outline.fences.push((self.plan.position(), index));
        }
        if output.framing.echo {
            nodes.push(Node {
                span: spans.header,
                kind: NodeKind::Listing { language: Some("repgen".into()), code: source_of(fence) },
            });
        }
        let Some(shown) = &output.shown else {
            // References to it are not at fault.
            let label = output.framing.label.as_ref().map(|label| spans.locate(label));
            self.identify(label.as_ref(), None, spans.header);
            return;
        };
        let exhibits = &shown.exhibits;
        let labelled_exhibit = self.labelled_exhibit(exhibits, &output.framing, spans);
        for (index, exhibit) in exhibits.iter().enumerate() {
            let kind = self.exhibit(exhibit, Some(&output.framing).filter(|_| labelled_exhibit == Some(index)), spans);
            nodes.push(Node { span: spans.header, kind });
        }
        if !shown.downloads.is_empty() {
            nodes.push(Node {
                span: spans.header,
                kind: NodeKind::Note(self.downloads(&shown.downloads, spans.header)),
            });
        }
    }

    /// The exhibit that takes the block's label, caption and notes.
    fn labelled_exhibit(&mut self, exhibits: &[Exhibit], framing: &Framing, spans: BlockSpans) -> Option<usize> {
        let kinds: Vec<_> = exhibits.iter().map(kind_of).collect();
        let first = kinds.iter().position(|kind| kind.is_some_and(|kind| kind != labels::EQUATION));
        let Some(label) = framing.label.as_ref().map(|label| spans.locate(label)) else {
            if let (None, Some(text)) = (first, framing.caption.as_ref().or(framing.notes.as_ref())) {
                let warning =
                    Code::UnusedCaption.warning("this block shows no table or figure, so this text is not shown");
                self.report(warning.at(spans.locate(text).span).hint("delete it, or have the block `show` a table"));
            }
            return first;
        };
        let wanted = labels::kind_of(&label.value);
        let is_id = label.value.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        let found = kinds.iter().position(|kind| is_id && kind.is_some() && *kind == wanted);
        if found.is_none() {
            let error = match first.and_then(|first| kinds[first]) {
                Some(kind) => {
                    let typed = label.value.trim_start_matches(['#', '@']);
                    let has_prefix =
                        |(prefix, _): &(&str, &str)| wanted.is_some() || ["fig", "tbl", "tab"].contains(prefix);
                    let name = typed.split_once(['-', '_', ':']).filter(has_prefix).map_or(typed, |(_, name)| name);
                    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
                    Code::InvalidValue
                        .error(format!(
                            "a {}'s label is `{}-` and then letters, digits, `-` or `_`",
                            kind.noun, kind.prefix
                        ))
                        .hint(format!("write `label: {}-{name}`", kind.prefix))
                }
                None => Code::InvalidValue
                    .error("this block shows no table or figure to label")
                    .hint("delete the label, or have the block `show` a table"),
            };
            self.report(error.at(label.span));
            self.identify(Some(&label), None, spans.header);
        }
        found
    }

    fn exhibit(&mut self, exhibit: &Exhibit, framing: Option<&Framing>, spans: BlockSpans) -> NodeKind {
        let [label, caption, notes] = framing
            .map_or([&None, &None, &None], |framing| [&framing.label, &framing.caption, &framing.notes])
            .map(|text| text.as_ref().map(|text| spans.locate(text)));
        let frame = |resolver: &mut Self| {
            let identity = resolver.identify(label.as_ref(), kind_of(exhibit), spans.header);
            let [caption, notes] = [&caption, &notes].map(|text| text.as_ref().map(|text| resolver.phrase(text)));
            (identity, caption.unwrap_or_default(), Vec::from_iter(notes))
        };
        match exhibit {
            Exhibit::Table(table) => {
                let (identity, caption, mut notes) = frame(self);
                let mut table = table.map(|text| self.rich(text, spans));
                notes.append(&mut table.notes);
                identity.around(FloatContent::Table(table), caption, join_sentences(notes))
            }
            Exhibit::Figure(figure) => {
                let (identity, caption, mut notes) = frame(self);
                notes.extend(figure.notes.iter().map(|note| self.rich(note, spans)));
                let published = self.plan.settings.formats.published.iter();
                let format = published.map(|format| format.name).find(|name| self.formats.contains(name));
                let figure = figure_text::resolve(figure, format.unwrap_or_default(), |text| self.rich(text, spans));
                identity.around(FloatContent::Figure(self.shaped_for_slide(figure)), caption, join_sentences(notes))
            }
            Exhibit::Interpretation(paragraphs) => {
                NodeKind::Interpretation(paragraphs.iter().map(|paragraph| self.rich(paragraph, spans)).collect())
            }
            Exhibit::Note(note) => NodeKind::Note(self.rich(note, spans)),
            Exhibit::Equation(tex) => {
                NodeKind::Paragraph(Vec::from_iter(self.generated_math(tex, true, label.clone(), spans.header)))
            }
        }
    }

    fn rich(&mut self, rich: &Rich, spans: BlockSpans) -> Inlines {
        let mut out = Vec::new();
        for run in &rich.0 {
            match run {
                Run::Text(text) => push_text(&mut out, text),
                Run::Emphasis(text) => out.push(Inline::Styled(Style::Emphasis, vec![Inline::Text(text.clone())])),
                Run::Strong(text) => out.push(Inline::Styled(Style::Strong, vec![Inline::Text(text.clone())])),
                Run::Code(code) => out.push(Inline::Code(code.clone())),
                Run::Math(tex) => out.extend(self.generated_math(tex, false, None, spans.header)),
                Run::Markdown(markdown) => append(&mut out, self.phrase(&spans.locate(markdown))),
            }
        }
        out
    }

    pub(super) fn generated(&mut self, appendix: &Appendix) -> (FrontMatter, Vec<Node>) {
        let spans = BlockSpans { header: Span::NOWHERE, body: Span::NOWHERE };
        let body = appendix.parts.iter().map(|part| match part {
            AppendixPart::Heading(text) => {
                let text = vec![ast::Inline::Text(text.clone())];
                self.heading(&ast::Heading { level: 2, attributes: Attributes::default(), text }, spans.header)
            }
            AppendixPart::Paragraph(text) => NodeKind::Paragraph(self.rich(text, spans)),
            AppendixPart::Table(table) => self.exhibit(&Exhibit::Table(table.clone()), None, spans),
        });
        let body = body.map(|kind| Node { span: spans.header, kind }).collect();
        (FrontMatter { title: vec![Inline::Text(appendix.title.clone())], ..FrontMatter::default() }, body)
    }
}

fn kind_of(exhibit: &Exhibit) -> Option<&'static LabelKind> {
    match exhibit {
        Exhibit::Table(_) => Some(labels::TABLE),
        Exhibit::Figure(_) => Some(labels::FIGURE),
        Exhibit::Equation(_) => Some(labels::EQUATION),
        Exhibit::Interpretation(_) | Exhibit::Note(_) => None,
    }
}

pub(super) fn join_sentences(sentences: Vec<Inlines>) -> Inlines {
    let mut paragraph = Vec::new();
    for sentence in sentences.into_iter().filter(|sentence| !sentence.is_empty()) {
        if let Some(last) = paragraph.last() {
            let is_open = matches!(last, Inline::Text(text) if text.ends_with(char::is_alphanumeric));
            push_text(&mut paragraph, if is_open { ". " } else { " " });
        }
        append(&mut paragraph, sentence);
    }
    paragraph
}

/// The block as a reader would type it: without its indentation, or the key that asks to show it.
fn source_of(fence: &Fence) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = fence.body.lines().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines =
        fence.body.lines().map(|line| line.get(common..).unwrap_or("")).filter(|line| !line.starts_with("echo:"));
    let name = fence.name.as_ref().map(|name| format!(" {}", name.value)).unwrap_or_default();
    format!("```{{{}{name}}}\n{}\n```", fence.kind.value, lines.collect::<Vec<_>>().join("\n"))
}
