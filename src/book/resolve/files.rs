//! Links and images, and the files that they bring into the output.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::inlines::push_text;
use super::resolver::Resolver;
use crate::blocks::Download;
use crate::book::index::Lookup;
use crate::book::tree::{Asset, Image, Inline, Inlines, Length, Target};
use crate::diagnostic::{Code, Result, Span, Spanned, nearest};
use crate::document::{ast, foreign_code_in};
use crate::project::{InputPath, points_in};
use crate::words::book::DOWNLOAD;
use crate::words::{Piece, pieces};

fn scheme(address: &str) -> Option<String> {
    let (scheme, _) = address.split_once(':').or(address.starts_with("//").then_some(("https", "")))?;
    (scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c)))
        .then(|| scheme.to_lowercase())
}

/// A link cannot hold another, such as a reference in its text.
fn unlinked(text: Inlines) -> Inlines {
    let inner = text.into_iter().flat_map(|inline| match inline {
        Inline::Link(_, text) => text,
        Inline::Styled(style, text) => vec![Inline::Styled(style, unlinked(text))],
        other => vec![other],
    });
    inner.collect()
}

/// Whether an address needs code that is not run, or a value that is missing. Either has had its report.
fn is_unknown(address: &Spanned<String>) -> bool {
    foreign_code_in(&address.value).is_some() || address.value.contains("{{<")
}

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

impl Resolver<'_, '_> {
    pub(super) fn link(&mut self, address: &Spanned<String>, text: &[ast::Inline]) -> Inlines {
        let text = unlinked(self.inlines(text));
        let quoted = self.with_quoted_values(address);
        let address = quoted.as_ref().unwrap_or(address);
        if is_unknown(address) {
            return text;
        }
        if scheme(&address.value).is_some() {
            return vec![Inline::Link(Target::Url(address.value.clone()), text)];
        }
        let (path, id) = address.value.split_once('#').unwrap_or((&address.value, ""));
        let path = Spanned::new(decoded(path.split('?').next().unwrap_or(path)), address.span);
        let stem = self.chapter_at(&path);
        let target = match (stem, decoded(id)) {
            (None, _) if !path.value.is_empty() => self.linked_file(&path),
            (stem, id) if id.is_empty() => {
                Some(Target::Anchor { stem: stem.unwrap_or_else(|| self.plan.stem.clone()), id: None })
            }
            (None, id) if id.starts_with("ref-") && self.cites(&id) => Some(Target::Citation(id)),
            (stem, id) => {
                let anchor = self.find(Lookup::Anchor { stem, id }, address.span);
                return self.link_to(anchor.as_deref(), text);
            }
        };
        match target {
            Some(target) => vec![Inline::Link(target, text)],
            None => text,
        }
    }

    fn cites(&self, id: &str) -> bool {
        self.dependencies.citations.iter().flat_map(|citations| &citations.works).any(|work| work.id == id)
    }

    /// The stem of a link that may mean a chapter. Its folder matters only where sources share a stem.
    fn linked_stem(&self, written: &Spanned<String>) -> Option<String> {
        let path = self.environment.inputs.resolve_link(written).ok().filter(|_| !written.value.is_empty())?;
        let settings = &self.plan.settings;
        let is_same = |own: &InputPath| (own.folder(), own.stem()) == (path.folder(), path.stem());
        // The project's own folder stands for its first page.
        let position = settings.paths.iter().position(|own| is_same(own) || path.as_str().is_empty());
        let stem = position.map_or(path.stem(), |position| &settings.stems[position]);
        matches!(path.extension().as_str(), "md" | "qmd" | "rmd" | "html" | "").then(|| stem.into())
    }

    fn chapter_at(&self, written: &Spanned<String>) -> Option<String> {
        self.plan.settings.page_of(&self.linked_stem(written)?).map(String::from)
    }

    fn near_chapter(&self, written: &Spanned<String>) -> Option<&InputPath> {
        let paths = &self.plan.settings.paths;
        let stem = nearest(&self.linked_stem(written)?, paths.iter().map(InputPath::stem))?;
        paths.iter().find(|path| path.stem() == stem)
    }

    fn linked_file(&mut self, written: &Spanned<String>) -> Option<Target> {
        let written = &self.path_with_params(written).map_err(|error| self.report(error.at(written.span))).ok()?;
        let settings = &self.plan.settings;
        if settings.formats.writes(&settings.name, &written.value) {
            return Some(Target::Url(written.value.clone()));
        }
        // Copying it would publish the source of an unfinished chapter, or of solutions left out on purpose.
        if self.environment.inputs.resolve_link(written).is_ok_and(|path| path.is_markdown() && self.read(path).is_ok())
        {
            let error = Code::Reference.error(format!("`{}` is not a chapter of this project", written.value));
            self.report(error.at(written.span).hint("list it under the book's `chapters`, or remove the link"));
            return None;
        }
        let error = match self.asset(written) {
            Ok(asset) => return Some(Target::File(asset)),
            Err(error) => error,
        };
        let error = match self.near_chapter(written) {
            Some(path) => Code::Reference.error(format!("no chapter `{}`; did you mean `{path}`?", written.value)),
            None if written.value.starts_with("www.") => error.hint("a web address starts with `https://`"),
            None => error,
        };
        self.report(error.at(written.span));
        None
    }

    /// Quarto reads the paths in an included file from the chapter's folder, so that is the second guess.
    fn asset(&mut self, written: &Spanned<String>) -> Result<Arc<Asset>> {
        let inputs = self.environment.inputs;
        self.read(inputs.resolve_link(written)?).or_else(|error| {
            let chapter = self.document.and_then(|document| inputs.source(&document.path).ok());
            match chapter.filter(|chapter| chapter.id != written.span.file) {
                Some(chapter) => {
                    inputs.resolve(chapter.id, &written.value).and_then(|path| self.read(path)).or(Err(error))
                }
                None => Err(error),
            }
        })
    }

    fn read(&mut self, path: InputPath) -> Result<Arc<Asset>> {
        let asset = |path: &InputPath| {
            // Its own folder keeps it clear of the files that repgen writes.
            let parts = path.as_str().split('/').map(|part| if part == ".." { "_up" } else { part });
            let output = ["files"].into_iter().chain(parts).collect::<Vec<_>>().join("/");
            Ok(Arc::new(Asset { path: output, bytes: self.environment.inputs.bytes(path)? }))
        };
        self.dependencies.files.entry(path).or_insert_with_key(asset).clone().inspect(|asset| self.publish(asset))
    }

    fn publish(&mut self, asset: &Arc<Asset>) {
        if self.is_published() {
            self.assets.insert(asset.path.clone(), asset.clone());
        }
    }

    /// The sentence that links to what a block offers.
    pub(super) fn downloads(&mut self, downloads: &[Download], span: Span) -> Inlines {
        let mut links = Vec::new();
        for download in downloads {
            let asset = match download {
                Download::File(path) => self.read(path.clone()),
                Download::Rows { name, csv } => {
                    let name = name.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "_");
                    let asset =
                        Arc::new(Asset { path: format!("files/{}/{name}.csv", self.plan.stem), bytes: csv.clone() });
                    self.publish(&asset);
                    Ok(asset)
                }
            };
            let Ok(asset) = asset.map_err(|error| self.report(error.at(span))) else { continue };
            let separator = if links.is_empty() { "" } else { ", " };
            push_text(&mut links, separator);
            let shown = asset.path.strip_prefix("files/").unwrap_or(&asset.path).replace("_up/", "");
            links.push(Inline::Link(Target::File(asset), vec![Inline::Code(shown)]));
        }
        let sentence = pieces(self.plan.settings.words.get(DOWNLOAD)).into_iter().flat_map(|piece| match piece {
            Piece::Text(text) => vec![Inline::Text(text.into())],
            Piece::Slot(_) => links.clone(),
        });
        sentence.collect()
    }

    pub(super) fn inline_image(&mut self, image: &ast::Image) -> Inline {
        let inline = self.image(image);
        let Some(id) = &image.attributes.id else { return inline };
        self.define_anchor(id, image.source.span);
        Inline::with_id(id, vec![inline])
    }

    /// Quarto's books leave the extension out, to show one file on the web and another in print.
    fn image_file(&mut self, written: &Spanned<String>) -> Result<Arc<Asset>> {
        self.asset(written).or_else(|error| {
            let is_bare = written.value.rsplit('/').next().is_some_and(|name| !name.contains('.'));
            let mut paths =
                ["png", "svg", "jpg"].iter().filter(|_| is_bare).map(|end| format!("{}.{end}", written.value));
            paths.find_map(|path| self.asset(&Spanned::new(path, written.span)).ok()).ok_or(error)
        })
    }

    /// The image, or what stands in for it.
    pub(super) fn image(&mut self, image: &ast::Image) -> Inline {
        let ast::Image { source, attributes, caption } = image;
        let alt =
            attributes.get("fig-alt").or(attributes.get("alt")).map_or_else(|| ast::plain_text(caption), String::from);
        let quoted = self.with_quoted_values(source);
        let source = quoted.as_ref().unwrap_or(source);
        if is_unknown(source) {
            return Inline::Text(alt);
        }
        if matches!(scheme(&source.value).as_deref(), Some("http" | "https")) {
            let warning = Code::RemoteImage.warning("a document opens no connection, so this image is shown as a link");
            self.report(warning.at(source.span).hint("save the image in the project, and give its path"));
            let text = if alt.is_empty() { source.value.clone() } else { alt };
            return Inline::Link(Target::Url(source.value.clone()), vec![Inline::Text(text)]);
        }
        let [width, height] = ["width", "height"].map(|key| {
            let typed = attributes.get(key).filter(|typed| *typed != "auto")?;
            let length = length(typed);
            if length.is_none() {
                let warning =
                    Code::ImageSize.warning(format!("`{typed}` is not a {key}, and is ignored")).at(source.span);
                self.report(warning.hint("write a number with `%`, `px`, `pt`, `in`, `cm`, `mm` or `em`"));
            }
            length
        });
        let path = self.path_with_params(&Spanned::new(decoded(&source.value), source.span));
        match path.and_then(|path| self.image_file(&path)) {
            Ok(asset)
                if [".mp4", ".webm", ".mov", ".mp3"].iter().any(|end| asset.path.to_lowercase().ends_with(end)) =>
            {
                Inline::Link(
                    Target::File(asset),
                    vec![Inline::Text(if alt.is_empty() { source.value.clone() } else { alt })],
                )
            }
            Ok(asset) => Inline::Image(Box::new(Image { asset, span: source.span, alt, width, height })),
            Err(error) => {
                self.report(error.at(source.span));
                Inline::Text(alt)
            }
        }
    }
}

fn length(typed: &str) -> Option<Length> {
    let (number, unit) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(typed.len()));
    let number: f64 = if number.is_empty() && unit.starts_with('\\') { 1.0 } else { number.parse().ok()? };
    let length = match unit.trim() {
        "%" => Length::Percent(number),
        "\\textwidth" | "\\linewidth" | "\\columnwidth" => Length::Percent(100.0 * number),
        "" => Length::Points(number * points_in("px")?),
        unit => Length::Points(number * points_in(unit)?),
    };
    (number > 0.0 && number < 1e5).then_some(length)
}
