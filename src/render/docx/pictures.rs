//! Figures and images in the forms that Word reads.
//!
//! A drawing is kept as plain SVG with its letters as outlines, since Word knows neither our fonts nor much CSS. A PNG
//! stands behind it for programs that read no SVG.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontResolver, Indent, Tree, WriteOptions};
use typst::visualize::{ExchangeFormat, ImageFormat, RasterFormat, RasterImage, VectorFormat};
use xxhash_rust::xxh3::xxh3_64;

use super::package::Part;
use super::{outlines, pdf_page};
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::exhibit::Figure;
use crate::render::{svg, svg_reading};

/// How many pixels wide the PNG behind a drawing is: about 130 an inch across the text. It is at most twice as tall.
const PIXELS: f32 = 820.0;

pub struct Picture {
    /// In points.
    pub size: [f64; 2],
    pub raster: Part,
    pub vector: Option<Part>,
}

/// Named by what it holds, so that a picture shown twice is stored once.
fn media(kind: &str, bytes: impl Into<Bytes>) -> Part {
    let (bytes, extension): (Bytes, _) = (bytes.into(), kind.trim_end_matches("+xml"));
    Part {
        path: format!("word/media/{:016x}.{extension}", xxh3_64(&bytes)),
        content_type: format!("image/{kind}"),
        bytes,
    }
}

fn unreadable(reason: impl std::fmt::Display) -> Diagnostic {
    Code::Docx
        .error(format!("the Word file cannot show this image: {reason}"))
        .hint("use a PNG, JPEG, GIF, WebP, SVG or PDF file")
}

fn png([width, height]: [u32; 2], color: png::ColorType, pixels: &[u8]) -> Result<Part> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels)).map_err(unreadable)?;
    Ok(media("png", bytes))
}

pub struct Painter(Arc<Database>);

impl Painter {
    pub fn new(project: &[Spanned<Bytes>]) -> Painter {
        Painter(svg_reading::fonts(project))
    }

    /// A picture for each page that the figure takes.
    pub fn figure(&self, figure: &Figure) -> Result<Vec<Picture>> {
        svg::draw_pages(figure).iter().map(|page| self.drawing(page.as_bytes(), Some(page.as_str()))).collect()
    }

    pub fn image(&self, bytes: &Bytes) -> Result<Picture> {
        match ImageFormat::detect(bytes) {
            Some(ImageFormat::Vector(VectorFormat::Svg)) => self.drawing(bytes, None),
            Some(ImageFormat::Vector(VectorFormat::Pdf)) => {
                let page = pdf_page::first_as_svg(bytes);
                let (svg, size) = page.ok_or_else(|| unreadable("the PDF is damaged or has a password"))?;
                Ok(Picture { size, ..self.drawing(svg.as_bytes(), None)? })
            }
            Some(ImageFormat::Raster(format)) => {
                let data = typst::foundations::Bytes::new(bytes.clone());
                let image = RasterImage::plain(data, format).map_err(unreadable)?;
                let pixels = [image.width(), image.height()];
                // Not every Word reads WebP, or turns a photograph as its camera asks.
                let raster = match (format, image.exif_rotation().unwrap_or(1)) {
                    (RasterFormat::Exchange(ExchangeFormat::Png), 1) => media("png", bytes.clone()),
                    (RasterFormat::Exchange(ExchangeFormat::Jpg), 1) => media("jpeg", bytes.clone()),
                    (RasterFormat::Exchange(ExchangeFormat::Gif), 1) => media("gif", bytes.clone()),
                    _ => png(pixels, png::ColorType::Rgba, &image.dynamic().to_rgba8())?,
                };
                let dots = image.dpi().filter(|dots| *dots >= 1.0).unwrap_or(96.0);
                Ok(Picture { size: pixels.map(|pixels| f64::from(pixels) * 72.0 / dots), raster, vector: None })
            }
            None => Err(unreadable("its format is unknown")),
        }
    }

    /// `own` is the same text, if it is one of our figures.
    fn drawing(&self, svg: &[u8], own: Option<&str>) -> Result<Picture> {
        let (lacks_letters, fallback) = (AtomicBool::new(false), FontResolver::default_fallback_selector());
        let mut options = svg_reading::options(&self.0);
        options.font_resolver.select_fallback = Box::new(|letter, used, fonts| {
            let font = fallback(letter, used, fonts);
            lacks_letters.fetch_or(font.is_none(), Ordering::Relaxed);
            font
        });
        let tree = Tree::from_data(svg, &options).map_err(unreadable)?;
        // The reader's own fonts may have the letters that ours lack.
        let preserve_text = lacks_letters.load(Ordering::Relaxed);
        let plain =
            own.filter(|_| !preserve_text).and_then(|own| outlines::lettered(own, &tree)).unwrap_or_else(|| {
                tree.to_string(&WriteOptions { preserve_text, indent: Indent::None, ..WriteOptions::default() })
            });

        let size = [tree.size().width(), tree.size().height()];
        let scale = f32::min(PIXELS / size[0], 2.0 * PIXELS / size[1]);
        let pixels = size.map(|length| (length * scale).round().max(1.0) as u32);
        let mut canvas = Pixmap::new(pixels[0], pixels[1]).ok_or_else(|| unreadable("it has no size"))?;
        canvas.fill(Color::WHITE);
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut canvas.as_mut());
        Ok(Picture {
            size: size.map(|length| 0.75 * f64::from(length)),
            raster: png(pixels, png::ColorType::Rgba, canvas.data())?,
            vector: Some(media("svg+xml", plain)),
        })
    }
}
