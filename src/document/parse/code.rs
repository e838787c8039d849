//! Fences: repgen's blocks, other languages' chunks, raw content and listings.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event};

use super::parser::Parser;
use crate::diagnostic::{Code, Diagnostic, Severity, Span, Spanned, nearest};
use crate::document::ast::{Block, BlockKind, Caption, Listing};
use crate::document::attributes::{Attributes, RAW_FORMAT};
use crate::document::fence::Fence;
use crate::document::mask::{included_path, raw_latex};
use crate::document::source_map::SourceMap;

/// The languages of chunks that Quarto or knitr would run or draw.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "asis", "awk", "bash", "c", "cpp", "css", "d3", "dot", "fortran", "go", "gretl", "haskell", "html", "javascript",
    "js", "julia", "latex", "mata", "matlab", "mermaid", "node", "octave", "ojs", "perl", "powershell", "pyodide",
    "pyodide-python", "python", "r", "rcpp", "rscript", "ruby", "rust", "sas", "scala", "scss", "sh",
    "shinylive-python", "shinylive-r", "sql", "stan", "stata", "tikz", "verbatim", "webr", "webr-r", "zsh",
];

/// What stands between the fences.
struct FencedText {
    /// Less the indentation and `>` of what encloses it.
    text: String,
    /// The source at `span`, in which those are spaces.
    aligned: String,
    span: Span,
    is_closed: bool,
}

impl FencedText {
    /// The opening line of a block or chunk that a forgotten `fence` has swallowed.
    fn next_opening(&self, fence: &str) -> Option<Span> {
        let opens = |line: &&str| line.strip_prefix(fence).is_some_and(|info| info.starts_with('{'));
        let line = self.text.lines().find(opens)?;
        self.aligned.find(line).map(|start| self.span.slice(start..start + line.len()))
    }
}

impl Parser<'_, '_> {
    pub(super) fn code_block(&mut self, kind: &CodeBlockKind, range: &Range<usize>) -> Option<BlockKind> {
        if !kind.is_fenced() {
            return Some(BlockKind::Listing(Listing { code: self.code(range.start).text, ..Listing::default() }));
        }
        let whole = &self.text[range.clone()];
        let line = whole.lines().next().unwrap_or("");
        let header = self.span(&(range.start..range.start + line.trim_end().len()));
        let mut code = self.code((range.start + line.len() + 1).min(range.end));
        let signs = line.trim_start();
        let info = signs.trim_start_matches(['`', '~']);
        let fence = &signs[..signs.len() - info.len()];
        let unclosed = |diagnostic: Diagnostic| diagnostic.at(header).hint(format!("end it with a line of {fence}"));
        if !whole.get(line.len() + code.aligned.len()..).is_some_and(|rest| rest.contains(fence)) {
            code.is_closed = false;
            self.report(unclosed(Code::Unclosed.error("this fence is never closed")));
        } else if let Some(next) = code.next_opening(fence) {
            code.is_closed = false;
            // A listing may mean to show just an opening line.
            let severity = if info.trim_start().starts_with('{') { Severity::Error } else { Severity::Warning };
            let error =
                Diagnostic::new(severity, Code::UnclosedFence, "this fence is not closed before the next one opens");
            self.report(
                unclosed(error).related(next, "the next one").hint("to show a fence, put a longer one around it"),
            );
        }
        let info_start = range.start + line.len() - info.trim_start().len();
        self.fenced(info_start..info_start + info.trim().len(), header, code)
    }

    fn code(&mut self, start: usize) -> FencedText {
        let (mut text, mut aligned) = (String::new(), String::new());
        while let Some((event, range)) = self.next_inside() {
            let typed = &self.text[range.clone()];
            match event {
                // Spaces that stand for a part of a tab.
                Event::Text(spaces) if spaces.len() != typed.len() => text.push_str(&spaces),
                _ => {
                    text.push_str(typed);
                    aligned
                        .push_str(&self.text[(start + aligned.len()).min(range.start)..range.start].replace('>', " "));
                    aligned.push_str(typed);
                }
            }
        }
        text.truncate(text.trim_end_matches('\n').len());
        FencedText { text, span: self.span(&(start..start + aligned.len())), aligned, is_closed: true }
    }

    fn fenced(&mut self, info_range: Range<usize>, header: Span, code: FencedText) -> Option<BlockKind> {
        let info = &self.text[info_range.clone()];
        let (word, braces) = info.split_at(info.find('{').unwrap_or(info.len()));
        let inside = braces.get(1..).unwrap_or("").trim_start();
        let name = inside.split([' ', '\t', ',', '}']).next().unwrap_or("");
        let is_kind = word.is_empty() && name.starts_with(char::is_alphabetic) && !name.contains('=');
        // Any package can add a language to knitr.
        let is_unlike_ours = || self.chapter.is_in_quarto() && nearest(name, Fence::KINDS).is_none();
        if is_kind && (FOREIGN.contains(&name.to_lowercase().as_str()) || is_unlike_ours()) {
            let options = Spanned::new(&inside[name.len()..], header);
            return self.chunk(name, options, &code.text, Spanned::new(&code.aligned, code.span));
        }
        if is_kind {
            return self.block(info_range.end - inside.len()..info_range.end, header, code);
        }
        let words: Vec<&str> = info.split_whitespace().collect();
        let has_body = || code.text.contains([':', '~']);
        if matches!(words[..], [kind] | [kind, _] if Fence::KINDS.contains(&kind)) && braces.is_empty() && has_body() {
            let warning = Code::BlockNotRun.warning("without braces this is a listing, and is not run").at(header);
            self.report(warning.hint(format!("write ```{{{info}}} to run it, or ```repgen to only show it")));
        }
        let attributes = Attributes::parse(braces).map(|(attributes, _)| attributes).unwrap_or_default();
        let kind = match attributes.get(RAW_FORMAT) {
            Some("latex" | "tex") => BlockKind::Paragraph(raw_latex(&code.aligned, code.span)),
            Some(format) => BlockKind::Raw { format: format.into(), text: code.text },
            None => {
                let escaped = inside.strip_prefix('{').and_then(|inside| inside.split([' ', '}']).next());
                let language = word.split([' ', ',']).next().filter(|word| !word.is_empty()).or(escaped);
                let by_class = attributes.unconditional().classes.into_iter().next();
                self.listing(language.or(by_class.as_deref()), &attributes, header, code)
            }
        };
        if attributes.is_conditional() {
            return Some(BlockKind::Div(attributes.conditions(), vec![Block { span: header, kind }]));
        }
        Some(kind)
    }

    /// `inside` runs from the kind to the end of the line.
    fn block(&mut self, inside: Range<usize>, header: Span, code: FencedText) -> Option<BlockKind> {
        let typed = &self.text[inside.clone()];
        let (words, after) = typed.split_once('}').unwrap_or((typed, "?"));
        let mut start = inside.start;
        let mut words = words.split([' ', '\t']).filter_map(|word| {
            start += word.len() + 1;
            (!word.is_empty()).then(|| self.map.spanned(self.text, start - word.len() - 1..start - 1))
        });
        let (mut kind, mut name) = (words.next()?, words.next());
        let has_options = words.next().is_some() || typed.contains([',', '=', '#']);
        if has_options || !after.is_empty() {
            kind.value.truncate(kind.value.find(',').unwrap_or(kind.value.len()));
            let outside = Some(after.trim()).filter(|after| after.starts_with(char::is_alphabetic));
            name = name.or(outside.map(|name| Spanned::new(name.into(), header)));
            name = name.filter(|name| !name.value.contains(['=', '#']));
            name.iter_mut().for_each(|name| name.value.retain(|c| c != ','));
            let mended = name.iter().fold(kind.value.clone(), |kind, name| format!("{kind} {}", name.value));
            let error = Code::Syntax.error("a block opens with `{kind}` or `{kind name}`, and nothing else").at(header);
            let options = "; options such as `label` and `echo` go in its body, as `key: value`";
            self.report(
                error.hint(format!("write `{{{mended}}}`{}", if typed.contains(['=', '#']) { options } else { "" })),
            );
        }
        let (body, body_span, is_closed) = (code.aligned.into(), code.span, code.is_closed);
        self.chapter.fences.push(Fence { kind, name, header, body, body_span, is_closed });
        Some(BlockKind::Fence(self.chapter.fences.len() - 1))
    }

    fn listing(
        &mut self,
        language: Option<&str>,
        attributes: &Attributes,
        header: Span,
        code: FencedText,
    ) -> BlockKind {
        let mut text = code.text;
        if attributes.get("shortcodes") != Some("false") {
            let shows_markdown = matches!(language, None | Some("markdown" | "md" | "text" | "default"));
            text = match included_path(&code.aligned).filter(|_| !shows_markdown) {
                Some(path) => {
                    let path = Spanned::new(code.aligned[path.clone()].into(), code.span.slice(path));
                    self.chapter
                        .included_file(&path)
                        .map(|(_, source)| source.text.trim_end().into())
                        .unwrap_or_default()
                }
                None => self.chapter.shown_code(&text),
            };
        }
        self.chapter.record_attributes(attributes, header);
        let caption = attributes.get("lst-cap").or(attributes.get("caption")).unwrap_or("");
        let caption = Caption {
            id: attributes.id.clone().map(|id| Spanned::new(id, header)),
            text: self.chapter.phrase(caption, SourceMap::exact(header)),
            ..Caption::default()
        };
        BlockKind::Listing(Listing { language: language.map(String::from), code: text, caption, parts: 0 })
    }

    /// A code span that was meant to give a value: `` `{r} x` ``, `` `r f(x)` ``, or ours without its space.
    pub(super) fn inline_code(&mut self, code: &str, range: &Range<usize>) {
        let is_call = |text: &str| {
            let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
            text.starts_with(char::is_lowercase) && rest.starts_with(['(', '[', '$'])
        };
        if let Some(expression) = code.strip_prefix('=').filter(|text| is_call(text)) {
            let warning =
                Code::BlockNotRun.warning("without a space after `=` this is shown as typed").at(self.span(range));
            return self
                .report(warning.hint(format!("write `= {expression}`, or double the backticks to only show it")));
        }
        let language = match code.split_once(' ') {
            Some(("r", rest)) if self.chapter.is_in_quarto() || is_call(rest) => "r",
            Some(("{r}", _)) => "r",
            Some(("{python}", _)) => "python",
            Some(("{julia}", _)) => "julia",
            _ => return,
        };
        self.warn_inline_not_run(language, self.span(range));
    }

    pub(super) fn warn_inline_not_run(&mut self, language: &str, span: Span) {
        self.warn_not_run(language, span, "an inline value is written `= nobs(m)`".into());
    }

    pub(super) fn warn_not_run(&mut self, language: &str, span: Span, hint: String) {
        if self.chapter.chain.last().is_some_and(|path| self.chapter.warned_files.insert(path.clone())) {
            let warning = Code::CodeNotRun.warning(format!(
                "`{{{language}}}` code is never run, and at most shown as a listing, here and in the rest of this file"
            ));
            self.report(warning.at(span).hint(hint));
        }
    }

    /// A block between one or two backticks is a code span.
    pub(super) fn short_fence(&mut self, code: &str, range: &Range<usize>) {
        let kind = code.strip_prefix('{').and_then(|inside| inside.split([' ', '}']).next());
        let opening = self.text[range.clone()].split_once('\n').map(|(line, _)| line.trim_end());
        if let Some(line) = opening.filter(|line| line.ends_with('}'))
            && kind.is_some_and(|kind| Fence::KINDS.contains(&kind))
        {
            let warning = Code::BlockNotRun.warning("this block is not run, because a fence needs three backticks");
            self.report(warning.at(self.span(&(range.start..range.start + line.len()))));
        }
    }
}
