//! What MathJax takes and KaTeX does not, rewritten as LaTeX. Quarto's books are written against MathJax.

use std::sync::LazyLock;

use super::commands::accent_mark;
use super::macros::Macros;
use super::token::{Lexeme, Stream, Token, to_tex, tokenize};
use crate::diagnostic::{Result, Span};

/// Plain TeX's commands and MathJax's own.
pub static MACROS: LazyLock<Macros> = LazyLock::new(|| {
    const DEFINITIONS: &str = r"
        \def\buildrel#1\over#2{\stackrel{#1}{#2}}
        \def\root#1\of#2{\sqrt[#1]{#2}}
        \def\matrix#1{\begin{matrix}#1\end{matrix}}
        \def\array#1{\begin{matrix}#1\end{matrix}}
        \def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}}
        \def\cases#1{\begin{cases}#1\end{cases}}
        \def\eqalign#1{\begin{aligned}#1\end{aligned}}
        \def\displaylines#1{\begin{gathered}#1\end{gathered}}
        \def\lefteqn#1{\mathrlap{#1}}
        \def\mspace#1{\mkern#1\relax}
        \def\class#1#2{#2}
        \def\cssId#1#2{#2}
        \def\mathpalette#1#2{\mathchoice{#1\displaystyle{#2}}{#1\textstyle{#2}}{#1\scriptstyle{#2}}{#1\scriptscriptstyle{#2}}}
        \def\scalebox#1#2{#2}
        \def\vspace#1{}
        \def\hfil{}
        \def\scr{\mathscr}
        \def\overparen{\overgroup}
        \def\Tiny{\tiny}
        \newcommand\bbox[2][]{\boxed{#2}}";
    let mut macros = Macros::default();
    macros.define(DEFINITIONS, Span::NOWHERE).expect("they are definitions");
    macros
});

/// The character of `\unicode{x2AEB}` or `\unicode{10987}`.
pub fn character(code: &str) -> Option<char> {
    let hex = code.trim_start_matches('0').strip_prefix('x');
    let number = hex.map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16));
    char::from_u32(number.ok()?).filter(|character| !character.is_ascii())
}

/// An array's columns with `*{3}{c}` written out, `p{2cm}` as `l`, and no `@{}` that only sets a gap.
pub fn columns(begin: &Lexeme, stream: &mut Stream) -> Result<String> {
    const MOST: usize = 1000;
    stream.optional(begin)?;
    let (mut written, mut columns) = (Stream::new(stream.argument(begin)?), String::new());
    while let Some(next) = written.next() {
        match next.token {
            Token::Char('*') if let Ok(count) = written.word(begin)?.parse::<usize>() => {
                let repeated = written.word(begin)?;
                columns += &repeated.repeat(count.min(MOST / repeated.len().max(1)));
            }
            Token::Char('p') => columns += written.argument(begin).map(|_| "l")?,
            Token::Char('@') => {
                let between = written.argument(begin)?;
                let is_gap = |name: &str| name.len() == 2 || name.ends_with("quad") || name.ends_with("space");
                if !between.first().is_none_or(|first| first.command().is_some_and(is_gap)) {
                    columns.push('@');
                }
            }
            _ => columns += &to_tex(&[next]),
        }
    }
    Ok(columns)
}

fn is_typeface(name: &str) -> bool {
    match name.strip_prefix("\\math") {
        Some(face) => {
            matches!(face, "rm" | "bf" | "sf" | "tt" | "it" | "bb" | "cal" | "scr" | "frak" | "normal" | "bbm" | "ds")
        }
        None if let Some(face) = name.strip_prefix("\\text") => matches!(face, "" | "rm" | "bf" | "sf" | "tt" | "it"),
        None => matches!(&name[1..], "boldsymbol" | "bm" | "pmb" | "symbf" | "mbox" | "operatorname"),
    }
}

fn is_accent(name: &str) -> bool {
    name.len() > 2 && accent_mark(name).is_some() || matches!(name, "\\overline" | "\\underline" | "\\sqrt")
}

/// Braces around an argument that has one of its own, as in `\hat\mathbf{x}` and `x_\hat{a}`. A macro's body needs
/// them too, since it is expanded before `\hat` can take it whole.
pub fn brace_arguments(tokens: Vec<Lexeme>) -> Vec<Lexeme> {
    const FUNCTIONS: [&str; 7] = ["\\max", "\\min", "\\sup", "\\inf", "\\log", "\\ln", "\\exp"];
    let takes_one = |lexeme: &Lexeme| lexeme.command().is_some_and(|name| is_accent(name) || is_typeface(name));
    let mut output: Vec<Lexeme> = Vec::with_capacity(tokens.len());
    // The depth of the author's braces at each one that was added and is still open.
    let (mut added, mut depth) = (Vec::new(), 0);
    for next in tokens {
        let (name, span) = (next.command().unwrap_or_default(), next.span);
        let is_script = output.last().is_some_and(|last| last.is('_') || last.is('^'));
        if is_script && name == "\\limits" {
            output.insert(output.len() - 1, next);
            continue;
        }
        if is_script && (is_accent(name) || FUNCTIONS.contains(&name))
            || output.last().is_some_and(takes_one) && takes_one(&next)
        {
            output.extend(tokenize("{", span));
            added.push(depth);
        }
        depth += next.nesting();
        let is_starred = next.is('*') && output.last().is_some_and(|last| last.command() == Some("\\operatorname"));
        let is_whole = !takes_one(&next) && !is_starred;
        output.push(next);
        while added.pop_if(|open| is_whole && *open == depth).is_some() {
            output.extend(tokenize("}", span));
        }
    }
    output
}
