//! Errors and warnings as values, with the place they point at.

mod code;

use std::fmt::Display;
use std::ops::Range;

pub use code::Code;

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// A source file known to [`crate::project::Inputs`]. Its number means nothing and must not reach the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The body of the block being run. Such spans stay valid in the cache when the block moves.
    pub const BLOCK: FileId = FileId(u32::MAX);
    /// Text that no author wrote.
    pub const NOWHERE: FileId = FileId(u32::MAX - 1);
}

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NOWHERE: Span = Span { file: FileId::NOWHERE, start: 0, end: 0 };

    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of this span at `range`, counted from its start and kept inside it.
    pub fn slice(self, range: Range<usize>) -> Span {
        let at = |offset: usize| (self.start as usize + offset).min(self.end as usize);
        Span::new(self.file, at(range.start)..at(range.end))
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    /// Places a span that is relative to a block's body, given where that body stands now.
    /// One with no place goes to the body's start.
    pub fn within(self, body: Span) -> Span {
        if matches!(self.file, FileId::BLOCK | FileId::NOWHERE) { body.slice(self.range()) } else { self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: T, span: Span) -> Self {
        Spanned { value, span }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
    /// Advice, which not even `--strict` counts.
    Note,
    /// A failure whose cause is reported elsewhere, or a cancelled run. Never shown.
    Quiet,
}

/// A place in a data file, which is too large to keep as a source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataPosition {
    /// The path as shown to users, relative to the project.
    pub file: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// Lower case, with no full stop, and names in backticks.
    pub message: String,
    pub span: Span,
    pub hints: Vec<String>,
    /// Other places that take part, each with a label.
    pub related: Vec<(Span, String)>,
    pub data_position: Option<Box<DataPosition>>,
    /// The text to point at, if the span holds it.
    pub focus: Option<Box<str>>,
}

impl Code {
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, self, message)
    }

    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, self, message)
    }

    pub fn note(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Note, self, message)
    }

    /// The warning that `allow` means by this name.
    pub fn of_warning(Spanned { value: name, span }: &Spanned<String>) -> Result<Code> {
        if let Some(code) = Code::WARNINGS.iter().find(|code| code.name() == name) {
            return Ok(*code);
        }
        if Code::ERRORS.iter().any(|code| code.name() == name) {
            let error = Code::InvalidValue.error(format!("`{name}` is an error, and only warnings can be allowed"));
            return Err(error.at(*span));
        }
        let error = Code::InvalidValue.error(format!("no warning has the code `{name}`")).at(*span);
        Err(error.suggest(name, Code::WARNINGS.iter().map(|code| code.name())))
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Diagnostic {
            severity,
            code,
            message: message.into(),
            span: Span::NOWHERE,
            hints: Vec::new(),
            related: Vec::new(),
            data_position: None,
            focus: None,
        }
    }

    pub fn quiet() -> Self {
        Self::new(Severity::Quiet, Code::Internal, "")
    }

    /// Points at `span`, unless a more exact place is already known.
    pub fn at(mut self, span: Span) -> Self {
        if self.span.file == FileId::NOWHERE {
            self.span = span;
        }
        self
    }

    /// Forgets its places: for errors from an expression that another block wrote.
    pub fn detached(self) -> Self {
        Diagnostic { span: Span::NOWHERE, related: Vec::new(), ..self }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Narrows the span to the first `text` in it, for a stage that knows only the paragraph.
    pub fn on_text(mut self, text: impl Into<String>) -> Self {
        self.focus = Some(text.into().into());
        self
    }

    pub fn in_data(mut self, file: &str, line: usize, column: usize) -> Self {
        self.data_position = Some(Box::new(DataPosition { file: file.into(), line, column }));
        self
    }

    /// Appends "did you mean" when one of `known` is near `typed`, and otherwise lists a few of them.
    pub fn suggest<S: AsRef<str>>(mut self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 24;
        let known: Vec<S> = known.into_iter().collect();
        let is_known = |piece: &str| known.iter().any(|name| name.as_ref() == piece.trim());
        if typed.contains(',') && typed.split(',').all(is_known) {
            return self.hint(format!("a list goes in brackets: `[{typed}]`"));
        }
        if let Some(name) = nearest(typed, known.iter().map(AsRef::as_ref)) {
            self.message += &format!("; did you mean `{name}`?");
            return self;
        }
        let listed = in_backticks(known.iter().take(LISTED).map(AsRef::as_ref));
        match known.len() {
            0 => self,
            1..=LISTED => self.hint(format!("choose from {listed}")),
            count => self.hint(format!("choose from {listed} and {} more", count - LISTED)),
        }
    }

    /// See [`Span::within`].
    pub fn within(mut self, body: Span) -> Self {
        self.span = self.span.within(body);
        for (span, _) in &mut self.related {
            *span = span.within(body);
        }
        self
    }

    /// Whether it leaves no result to show. A failed check does not: its table shows what failed.
    pub fn spoils_result(&self) -> bool {
        self.is_failure() && self.code != Code::Check
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.severity, Severity::Error | Severity::Quiet)
    }
}

/// `result.at(span)`: gives a place to an error that has none.
pub trait At<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T> At<T> for Result<T> {
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|diagnostic| diagnostic.at(span))
    }
}

/// Each name in backticks, with commas between them.
pub fn in_backticks(names: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let allowed = (length / 3).clamp(usize::from(length > 1), 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
