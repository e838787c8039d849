//! The preamble of `main.tex`, with only what the text uses.

use super::escape::escaped;
use super::needs::Needs;
use super::writer::Writer;
use crate::book::tree::{Book, CLAIMS, Layout, Placement};

/// What the preamble must serve.
pub struct Contents<'a> {
    /// All the LaTeX after it, and the author's own lines in it.
    pub texts: &'a [&'a str],
    /// The files that it brings in.
    pub inputs: &'a [&'a str],
    pub own: &'a str,
}

pub fn write(book: &Book, writer: &Writer, contents: &Contents) -> String {
    let groups = [
        [class(book), page(&book.layout), packages(book, writer, contents)].concat(),
        [settings(book, writer, contents), theorems(book, writer)].concat(),
        writer.macros.definitions().map(String::from).collect(),
        contents.inputs.iter().map(|name| format!("\\input{{{name}}}")).collect(),
        contents.own.lines().map(String::from).collect(),
    ];
    groups.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n\n").collect()
}

fn class(book: &Book) -> Vec<String> {
    let size = book.layout.font_size.unwrap_or(11.0);
    let (standard, class) = (size.round().clamp(10.0, 12.0), if book.is_article { "article" } else { "report" });
    let mut lines = vec![
        "% Compile with pdflatex or xelatex, and bibtex.".to_owned(),
        format!("\\documentclass[{standard}pt]{{{class}}}"),
        "\\usepackage{iftex}".into(),
        "\\ifPDFTeX\\usepackage[T1]{fontenc}\\fi".into(),
        "\\usepackage{lmodern}".into(),
    ];
    lines.extend((size != standard).then(|| format!("\\usepackage[fontsize={size}pt]{{scrextend}}")));
    lines.extend(language(&book.lang).map(|name| format!("\\usepackage[provide=*,{name}]{{babel}}")));
    lines
}

/// Babel's name for a language of the catalogue other than English.
fn language(tag: &str) -> Option<&'static str> {
    const NAMES: [(&str, &str); 6] = [
        ("de", "german"),
        ("fr", "french"),
        ("es", "spanish"),
        ("it", "italian"),
        ("pt", "portuguese"),
        ("nl", "dutch"),
    ];
    let code = tag.split(['-', '_']).next()?.to_lowercase();
    NAMES.into_iter().find(|(known, _)| *known == code).map(|(_, name)| name)
}

fn page(layout: &Layout) -> Vec<String> {
    const PAPERS: [(&str, f64, f64); 2] = [("a4paper", 595.3, 841.9), ("letterpaper", 612.0, 792.0)];
    let (width, height) = layout.page_size;
    let paper = PAPERS.iter().find(|paper| (paper.1 - width).abs() < 1.0 && (paper.2 - height).abs() < 1.0);
    let paper = paper.map_or_else(|| format!("papersize={{{width:.1}bp,{height:.1}bp}}"), |paper| paper.0.into());
    let sides = layout.sides().map(|(side, points)| (side, (points.unwrap_or(72.0) / 0.072).round() / 1000.0));
    let margins = match sides.iter().all(|(_, inches)| *inches == sides[0].1) {
        true => format!("margin={}in", sides[0].1),
        false => sides.map(|(side, inches)| format!("{side}={inches}in")).join(","),
    };
    let mut lines = vec![format!("\\usepackage[{paper},{margins}]{{geometry}}")];
    lines.extend(layout.line_stretch.map(|stretch| format!("\\usepackage{{setspace}}\n\\setstretch{{{stretch}}}")));
    lines
}

fn has(contents: &Contents, tex: &str) -> bool {
    contents.texts.iter().any(|text| text.contains(tex))
}

fn has_floats(writer: &Writer) -> bool {
    writer.nouns.contains_key("table") || writer.nouns.contains_key("figure")
}

fn packages(book: &Book, writer: &Writer, contents: &Contents) -> Vec<String> {
    // Commands that stand for the packages which the text needs but does not call.
    let implied = [
        (writer.nouns.keys().any(|name| name != "table" && name != "figure"), "\\theoremstyle"),
        (has_floats(writer), "\\captionof"),
        (has(contents, "}[H]") || has_floats(writer) && book.layout.floats != Placement::Float, "\\floatplacement"),
        (has(contents, "\\begin{equation*}") || has(contents, "\\["), "\\eqref"),
        (has(contents, "\\ref{") || has(contents, "\\cite") || !book.is_article, "\\href"),
    ];
    let implied = implied.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, command)| command);
    let texts = contents.texts.iter().copied().chain(writer.macros.definitions()).chain(implied);
    let needs = Needs::of(texts, &|name| writer.macros.defines(name));
    let citations = &writer.citations;
    let mut lines: Vec<String> = Vec::new();
    for package in needs.packages() {
        let options = match package {
            "caption" => "[font=small,labelfont=bf,labelsep=period]",
            "natbib" if citations.numbering.is_some() => "[numbers,square]",
            "natbib" => "[round]",
            // Anchors that are not named after counters stay apart when a counter is set.
            "hyperref" => "[hidelinks,hypertexnames=false]",
            _ => "",
        };
        lines.push(format!("\\usepackage{options}{{{package}}}"));
    }
    if book.layout.line_numbers {
        let at = lines.iter().position(|line| line.ends_with("{hyperref}")).unwrap_or(lines.len());
        lines.insert(at, "\\usepackage{lineno}\n\\linenumbers".into());
    }
    if !citations.entries.is_empty() {
        lines.push(match &citations.numbering {
            Some((before, after)) => format!("\\renewcommand{{\\bibnumfmt}}[1]{{{before}#1{after}}}"),
            None => format!("\\setcitestyle{{aysep={{{}}}}}", citations.separator),
        });
        lines.push("\\renewcommand{\\bibsection}{} % the text has its own heading".into());
    }
    lines.extend(needs.definitions);
    lines
}

fn settings(book: &Book, writer: &Writer, contents: &Contents) -> Vec<String> {
    let mut lines = vec!["\\setlength{\\emergencystretch}{3em}".to_owned()];
    let usual_depth = if book.is_article { 3 } else { 2 };
    lines.extend(
        writer
            .numbered_depth
            .filter(|depth| *depth > usual_depth)
            .map(|depth| format!("\\setcounter{{secnumdepth}}{{{depth}}}")),
    );
    if has_floats(writer) {
        lines.push(match book.layout.floats {
            Placement::Float => "\\makeatletter\\def\\fps@table{htbp}\\def\\fps@figure{htbp}\\makeatother".into(),
            _ => "\\floatplacement{table}{H}\\floatplacement{figure}{H}".into(),
        });
    }
    // amsmath allows ten columns.
    if has(contents, "matrix}") {
        lines.push("\\setcounter{MaxMatrixCols}{100}".into());
    }
    let of_text =
        ["table", "figure", "proof"].into_iter().filter_map(|name| Some((name, writer.nouns.get(name)?.clone())));
    let fixed = [("abstract", "Abstract"), ("contents", "Contents"), ("chapter", "Chapter"), ("appendix", "Appendix")];
    let fixed = fixed[..if book.is_article { 2 } else { 4 }]
        .iter()
        .map(|(name, noun)| (*name, escaped(&book.words.noun(noun))));
    let reworded =
        of_text.chain(fixed).filter(|(name, noun)| language(&book.lang).is_some() || !noun.eq_ignore_ascii_case(name));
    lines.extend(reworded.map(|(name, noun)| format!("\\AtBeginDocument{{\\renewcommand{{\\{name}name}}{{{noun}}}}}")));
    lines
}

fn theorems(book: &Book, writer: &Writer) -> Vec<String> {
    let mut theorems: Vec<_> =
        writer.nouns.iter().filter(|(name, _)| !["table", "figure", "proof"].contains(&name.as_str())).collect();
    let is_upright = |name: &str| !CLAIMS.contains(&name.trim_end_matches('*'));
    theorems.sort_by_key(|(name, _)| is_upright(name));
    let mut lines = Vec::new();
    for (index, (name, noun)) in theorems.iter().enumerate() {
        if is_upright(name) && (index == 0 || !is_upright(theorems[index - 1].0)) {
            lines.push("\\theoremstyle{definition}".to_owned());
        }
        lines.push(match name.ends_with('*') {
            true => format!("\\newtheorem*{{{name}}}{{{noun}}}"),
            false => format!("\\newtheorem{{{name}}}{{{noun}}}{}", if book.is_article { "" } else { "[chapter]" }),
        });
    }
    lines
}
