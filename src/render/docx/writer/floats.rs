//! Figures and images, and the captions and notes around them and around tables.

use super::state::{Frame, Writer};
use crate::book::tree::{Float, FloatContent, Image, Length};
use crate::render::docx::markup::{Paragraph, Run, put};
use crate::render::docx::package::Part;
use crate::render::docx::pictures::Picture;
use crate::render::docx::survey::address;
use crate::render::xml::Escaped;

/// How much of a page's height a picture may take, so that its caption has room.
const TALLEST: f64 = 0.8;
/// English Metric Units, in which drawings are measured, in a point.
const UNITS: f64 = 12_700.0;
/// By which Word knows that a picture has an SVG.
const SVG_EXTENSION: &str = "{96DAC541-7B7A-43D3-8B79-37D633B846F1}";

impl Writer<'_> {
    /// It stays where it is written: Word's floating frames are hard to edit around.
    pub(super) fn float(&mut self, float: &Float) {
        let has_caption = float.name.is_some() || !float.caption.is_empty();
        if float.name.is_none() {
            self.anchor(self.bookmark(float.id.as_deref()));
        }
        if float.caption_first {
            self.caption(float, Paragraph::new("TableCaption").kept(true));
        }
        let is_followed = has_caption && !float.caption_first || !float.notes.is_empty();
        let around = Paragraph::new(if has_caption { "CaptionedFigure" } else { "Figure" }).kept(is_followed);
        let mut notes = &float.notes[..];
        match &float.content {
            FloatContent::Table(table) => self.table(table, std::mem::take(&mut notes)),
            FloatContent::Image(image) => self.paragraph(around, |writer| writer.image(image)),
            FloatContent::Figure(figure) => {
                let index = self.context.survey.figures.get_index_of(&address(figure));
                let prepared = self.context.prepared;
                match index.map(|index| &prepared.figures[index]) {
                    Some(Ok(pages)) => pages.iter().for_each(|page| {
                        let width = Some(Length::Percent(100.0));
                        self.paragraph(around.clone(), |writer| writer.picture(page, [width, None], &figure.alt));
                    }),
                    Some(Err(error)) => self.diagnostics.push(error.clone().at(self.span)),
                    None => {}
                }
            }
            FloatContent::Nodes { columns, body } => {
                let keeps_with_next = is_followed && float.content.is_row_of_pictures();
                self.in_frame(Frame { keeps_with_next, ..self.flow.frame.clone() }, |writer| match *columns {
                    columns @ 2.. => writer.side_by_side(&vec![1; body.len().clamp(1, columns)], body),
                    _ => writer.nodes(body),
                });
            }
        }
        if !float.caption_first {
            self.caption(float, Paragraph::new("ImageCaption").kept(!notes.is_empty()));
        }
        self.styled_text("FigureNote", notes);
        self.end_prose();
    }

    fn caption(&mut self, float: &Float, paragraph: Paragraph) {
        self.paragraph(paragraph, |writer| {
            if let Some(name) = &float.name {
                writer.in_run(Run::default().in_style("Strong"), |writer| {
                    writer.name(name, float.id.as_deref());
                    writer.text(float.stop());
                });
                writer.text(if float.caption.is_empty() { "" } else { " " });
            }
            writer.unbroken(|writer| writer.inlines(&float.caption));
        });
    }

    pub(super) fn image(&mut self, image: &Image) {
        let (index, prepared) =
            (self.context.survey.images.get_index_of(image.asset.path.as_str()), self.context.prepared);
        if let Some(picture) = index.and_then(|index| prepared.images[index].as_ref()) {
            self.picture(picture, [image.width, image.height], &image.alt);
        }
    }

    /// It keeps its shape, within the width and the height that are `asked` for and that the page has.
    fn picture(&mut self, picture: &Picture, asked: [Option<Length>; 2], alt: &str) {
        let room = [self.width(), self.flow.frame.room[1]].map(|twips| f64::from(twips) / 20.0);
        let scales = (0..2).filter_map(|side| match asked[side]? {
            Length::Percent(percent) => Some(room[side] * percent / 100.0 / picture.size[side]),
            Length::Points(points) => Some(points / picture.size[side]),
        });
        let scale = scales.reduce(f64::min).unwrap_or(1.0);
        let scale = scale.min(room[0] / picture.size[0]).min(TALLEST * room[1] / picture.size[1]);
        let [width, height] = picture.size.map(|points| (points * scale * UNITS).round().max(1.0) as u64);

        let mut blip = format!("<a:blip r:embed=\"{}\">", self.store(&picture.raster));
        if let Some(vector) = &picture.vector {
            let id = self.store(vector);
            put!(
                blip,
                "<a:extLst><a:ext uri=\"{SVG_EXTENSION}\"><asvg:svgBlip r:embed=\"{id}\" \
                 xmlns:asvg=\"http://schemas.microsoft.com/office/drawing/2016/SVG/main\"/></a:ext></a:extLst>"
            );
        }
        self.drawings += 1;
        let (id, alt, extent) = (self.drawings, Escaped(alt), format!("cx=\"{width}\" cy=\"{height}\""));
        let drawing = format!(
            "<w:drawing><wp:inline distT=\"0\" distB=\"0\" distL=\"0\" distR=\"0\"><wp:extent {extent}/>\
             <wp:docPr id=\"{id}\" name=\"Picture {id}\" descr=\"{alt}\"/>\
             <wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect=\"1\"/></wp:cNvGraphicFramePr>\
             <a:graphic><a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><pic:pic>\
             <pic:nvPicPr><pic:cNvPr id=\"{id}\" name=\"Picture {id}\"/><pic:cNvPicPr/></pic:nvPicPr>\
             <pic:blipFill>{blip}</a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
             <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {extent}/></a:xfrm>\
             <a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
             </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>"
        );
        self.sign(&drawing);
    }

    fn store(&mut self, part: &Part) -> String {
        self.media.push(part.clone());
        self.relate("image", part.path.trim_start_matches("word/"))
    }
}
