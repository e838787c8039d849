//! Chunks of other languages, such as `{r}`, which are listed and never run.

use super::chunk_options::{count_parts, named_arguments, option_line, spanned_options};
use super::parser::Parser;
use crate::diagnostic::Spanned;
use crate::document::ast::{BlockKind, Caption, Listing};
use crate::document::source_map::SourceMap;
use crate::document::{labels, unsupported};

/// A chunk's id and caption. In bookdown a caption makes a figure or table of a chunk with any label.
fn id_and_caption(options: &[(&str, Spanned<String>)]) -> (Option<Spanned<String>>, Option<Spanned<String>>) {
    let option = |keys: &[&str]| options.iter().find(|(key, _)| keys.contains(key)).map(|(_, value)| value.clone());
    let label = option(&["label"]);
    let in_bookdown = [("fig.cap", labels::FIGURE), ("tab.cap", labels::TABLE)].into_iter().find_map(|(key, kind)| {
        let label = label.as_ref().filter(|_| option(&[key]).is_some())?;
        Some(Spanned::new(format!("{}-{}", kind.prefix, label.value), label.span))
    });
    let id = label.filter(|id| labels::kind_of(&id.value).is_some()).or(option(&["lst-label"])).or(in_bookdown);
    (id, option(&["fig-cap", "tbl-cap", "lst-cap", "fig.cap", "tab.cap"]))
}

impl Parser<'_, '_> {
    /// A chunk keeps its label and caption, so that references lead to it. `source` is `code` as it stands in the file.
    pub(super) fn chunk(
        &mut self,
        language: &str,
        header: Spanned<&str>,
        code: &str,
        source: Spanned<&str>,
    ) -> Option<BlockKind> {
        let hint = format!(
            "to only show it, write ```{language} without braces; to compute, use a block such as `{{regress}}` or an inline value"
        );
        self.warn_not_run(language, header.span, hint);
        let display = self.chapter.chunk_display.with_options(header.value, code);
        if let Some((_, arguments)) = code.split_once("opts_chunk$set") {
            self.chapter.chunk_display = self.chapter.chunk_display.with(arguments);
        }
        if !display.include {
            return None;
        }
        let mut options = spanned_options(source.value, source.span);
        let in_header = |value: String| Spanned::new(value, header.span);
        options.extend(named_arguments(header.value).into_iter().map(|(key, value)| (key, in_header(value))));
        let first = header.value.trim_start_matches([' ', ',']).split([',', '}']).next().unwrap_or("").trim();
        options.extend((!first.is_empty() && !first.contains('=')).then(|| ("label", in_header(first.into()))));
        let table_options =
            ["kable(", "kbl("].iter().find_map(|call| code.split_once(call)).map(|(_, rest)| named_arguments(rest));
        let table_caption = table_options.into_iter().flatten().find(|(key, _)| *key == "caption");
        options.extend(table_caption.map(|(_, caption)| ("tab.cap", in_header(caption))));
        for (key, value) in &options {
            if let Some(warning) = unsupported::in_option(key, &value.value, value.span) {
                self.chapter.warn_once(key, warning);
            }
        }
        let (id, caption) = id_and_caption(&options);
        let text = caption.map(|caption| self.chapter.phrase(&caption.value, SourceMap::exact(caption.span)));
        self.chapter.ids.extend(id.iter().map(|id| id.value.clone()));
        let caption = Caption { id, text: text.unwrap_or_default(), ..Caption::default() };
        if !display.echo && caption.id.is_none() && caption.text.is_empty() {
            return None;
        }
        let lines = code.lines().skip_while(|line| option_line(line).is_some() || line.trim().is_empty());
        let shown: Vec<&str> = lines.filter(|line| display.echo && !line.trim_end().ends_with("| hide_line")).collect();
        let (language, parts) = (Some(language.to_lowercase()), count_parts(code));
        Some(BlockKind::Listing(Listing { language, code: self.chapter.shown_code(&shown.join("\n")), caption, parts }))
    }
}
