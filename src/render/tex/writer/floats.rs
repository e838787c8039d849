//! Tables, figures and images, with their captions and notes.

use bytes::Bytes;

use super::{Nesting, Picture, Writer};
use crate::book::tree::{Float, FloatContent, Image, Length, Node, Placement};
use crate::render::svg;
use crate::render::tex::counters::counter_of;
use crate::render::tex::escape::escaped;
use crate::render::tex::pictures;
use crate::render::tex::spec::TEX;
use crate::render::tex::table::{self, Fitting};

impl Writer<'_> {
    pub(super) fn float(&mut self, float: &Float) {
        let is_boxed = self.nesting.is_argument || self.nesting.is_in_float;
        let Some((counter, noun, number)) = counter_of(float) else { return self.in_place(float, None) };
        self.nouns.entry(counter.into()).or_insert_with(|| escaped(noun));
        let reach = self.counters.reach(counter, number);
        self.line(&reach);
        if is_boxed {
            return self.in_place(float, Some(counter));
        }
        // Under `floats: here` or `end`, the preamble holds them all in place.
        let is_held = !float.may_float && self.book.layout.floats == Placement::Float;
        if let (FloatContent::Table(table), "table") = (&float.content, counter) {
            let label = self.find(float.id.as_deref()).map(|label| &*label.name);
            let text = table::file(TEX, label, float, table, Fitting::Page);
            let input = self.input(float, text);
            return self.line(&if is_held { format!("{{\\floatplacement{{table}}{{H}}{input}}}") } else { input });
        }
        let mut pages = self.pages(float);
        let last = pages.pop();
        // A float is one page at most.
        pages.iter().for_each(|page| self.centred(|writer| writer.line(page)));
        let placement = if is_held || !pages.is_empty() { "[H]" } else { "" };
        self.environment(counter, placement, |writer| {
            writer.line("\\centering");
            let caption =
                format!("\\caption{{{}}}\n{}", writer.phrase(&float.caption), writer.label(float.id.as_deref()));
            writer.within(Nesting { is_in_float: true, ..writer.nesting }, |writer| {
                writer.captioned(float, &caption, last.as_slice())
            });
        });
    }

    /// One that LaTeX does not place: a panel, a listing, or one with no number or in a box.
    fn in_place(&mut self, float: &Float, counter: Option<&str>) {
        let (text, label) = (self.phrase(&float.caption), self.label(float.id.as_deref()));
        let caption = match (counter, float.name.as_deref().map(escaped)) {
            (Some(counter), _) => format!("\\captionof{{{counter}}}{{{text}}}{label}"),
            (None, None) if text.is_empty() => label,
            (None, None) => format!("\\par\\smallskip{label}{{\\small {text}\\par}}\\smallskip\\nopagebreak"),
            (None, Some(name)) => {
                let stop = float.stop();
                format!(
                    "\\par\\smallskip{label}{{\\small\\textbf{{{name}{stop}}} {text}\\par}}\\smallskip\\nopagebreak"
                )
            }
        };
        let pages = self.pages(float);
        self.centred(|writer| writer.captioned(float, &caption, &pages));
    }

    fn captioned(&mut self, float: &Float, caption: &str, pages: &[String]) {
        self.line(if float.caption_first { caption } else { "" });
        self.line(&pages.join("\\par\n"));
        let mut notes = &float.notes[..];
        match &float.content {
            FloatContent::Table(table) => {
                let is_boxed = self.nesting.is_argument || self.nesting.is_in_float;
                let text = table::file(TEX, None, float, table, if is_boxed { Fitting::Width } else { Fitting::Page });
                let input = self.input(float, text);
                self.line(&input);
                notes = &[];
            }
            FloatContent::Nodes { columns: columns @ 2.., body } => self.side_by_side(*columns, body),
            FloatContent::Nodes { body, .. } => self.nodes(body),
            FloatContent::Figure(_) | FloatContent::Image(_) => {}
        }
        self.line(if float.caption_first { "" } else { caption });
        if !notes.is_empty() {
            let notes = self.phrase(notes);
            self.line(&format!("\\floatnotes{{{notes}}}"));
        }
    }

    fn side_by_side(&mut self, columns: usize, body: &[Node]) {
        let width = format!("[t]{{{:.2}\\linewidth}}", 0.96 / columns as f64);
        for (index, node) in body.iter().enumerate() {
            if index > 0 {
                self.line(if index % columns == 0 { "\\par\\medskip" } else { "\\hfill" });
            }
            self.environment("minipage", &width, |writer| {
                writer.line("\\vspace{0pt}\\centering");
                let nesting = Nesting { is_in_float: true, ..writer.nesting };
                writer.within(nesting, |writer| writer.nodes(std::slice::from_ref(node)));
            });
        }
    }

    /// An `\includegraphics` for each page of a figure or image.
    fn pages(&mut self, float: &Float) -> Vec<String> {
        match &float.content {
            FloatContent::Figure(figure) => {
                let page = |drawing: String| {
                    let path = self.store(float.id.as_deref(), drawing.into());
                    format!("\\includegraphics[width=\\linewidth,height=0.8\\textheight,keepaspectratio]{{{path}}}")
                };
                svg::draw_pages(figure).into_iter().map(page).collect()
            }
            FloatContent::Image(image) => vec![self.image(image, float.id.as_deref())],
            FloatContent::Table(_) | FloatContent::Nodes { .. } => Vec::new(),
        }
    }

    /// Its file is named after `id`, or else as the author's is.
    pub(super) fn image(&mut self, image: &Image, id: Option<&str>) -> String {
        let asset = &image.asset;
        let path = self.images.get(&asset.path).cloned().unwrap_or_else(|| {
            self.span = image.span;
            let stem = std::path::Path::new(&asset.path).file_stem().and_then(|stem| stem.to_str());
            self.store(id.or(stem), asset.bytes.clone())
        });
        self.images.insert(asset.path.clone(), path.clone());
        let size = |(name, length, whole): (&str, Option<Length>, &str)| match length? {
            Length::Percent(percent) => Some(format!("{name}={:.2}{whole}", (percent / 100.0).clamp(0.01, 1.0))),
            Length::Points(points) => Some(format!("{name}={:.1}bp", points.clamp(1.0, 2000.0))),
        };
        let sizes = [("width", image.width, "\\linewidth"), ("height", image.height, "\\textheight")];
        let options = match sizes.into_iter().filter_map(size).collect::<Vec<_>>().join(",") {
            none if none.is_empty() => none,
            both if both.contains(',') => format!("[{both},keepaspectratio]"),
            one => format!("[{one}]"),
        };
        let tex = format!("\\includegraphics{options}{{{path}}}");
        if matches!(image.width, Some(Length::Percent(_))) { tex } else { format!("\\fitted{{{tex}}}") }
    }

    fn file_name(&mut self, folder: &str, id: Option<&str>) -> String {
        self.unnamed += usize::from(id.is_none());
        let name = id.map_or_else(|| format!("{}-{}", self.stem, self.unnamed), String::from);
        self.files.claim(&format!("{folder}/{}", name.replace('/', "-")), "/_")
    }

    fn store(&mut self, id: Option<&str>, bytes: Bytes) -> String {
        let path = format!("{}.{}", self.file_name("figures", id), pictures::extension(&bytes));
        self.pictures.push(Picture { path: path.clone(), bytes, span: self.span });
        path
    }

    fn input(&mut self, float: &Float, text: String) -> String {
        let path = self.file_name("tables", float.id.as_deref());
        self.inputs.push((format!("{path}.tex"), text));
        format!("\\input{{{path}}}")
    }
}
