//! Figures, images and rare characters as files that both engines can include.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytes::Bytes;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::Size;
use krilla::image::Image;
use krilla::page::PageSettings;
use krilla::{Document, SerializeSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use typst::visualize::{ExchangeFormat, ImageFormat, VectorFormat};
use usvg::fontdb::{Database, FaceInfo};

use crate::diagnostic::Spanned;
use crate::render::svg_reading;

/// A CSS pixel, in points.
const PIXEL: f32 = 0.75;

/// That of the file which LaTeX gets for an image.
pub fn extension(image: &[u8]) -> &'static str {
    match ExchangeFormat::detect(image) {
        Some(ExchangeFormat::Png) => "png",
        Some(ExchangeFormat::Jpg) => "jpg",
        _ => "pdf",
    }
}

pub struct Fonts(Arc<Database>);

impl Fonts {
    pub fn load(project: &[Spanned<Bytes>]) -> Fonts {
        Fonts(svg_reading::fonts(project))
    }

    /// The face that has the character and looks most like Latin Modern, with its width in ems.
    fn find(&self, character: char) -> Option<(&FaceInfo, f32)> {
        let mut faces: Vec<&FaceInfo> = self.0.faces().collect();
        faces.sort_by_key(|face| {
            let is_regular = face.style == usvg::fontdb::Style::Normal && face.weight.0 <= 450;
            (!is_regular, !face.post_script_name.starts_with("NewCM"))
        });
        faces.into_iter().find_map(|face| {
            let advance = self.0.with_face_data(face.id, |data, index| {
                let font = ttf_parser::Face::parse(data, index).ok()?;
                Some(f32::from(font.glyph_hor_advance(font.glyph_index(character)?)?) / f32::from(font.units_per_em()))
            });
            Some((face, advance??))
        })
    }

    pub fn cover(&self, character: char) -> bool {
        self.find(character).is_some()
    }

    /// An image as LaTeX can include it.
    pub fn includable(&self, image: &Bytes) -> Result<Bytes, String> {
        let raster = match ExchangeFormat::detect(image) {
            Some(ExchangeFormat::Png | ExchangeFormat::Jpg) => return Ok(image.clone()),
            Some(ExchangeFormat::Gif) => Image::from_gif(image.to_vec().into(), true)?,
            Some(ExchangeFormat::Webp) => Image::from_webp(image.to_vec().into(), true)?,
            None if ImageFormat::detect(image) == Some(VectorFormat::Pdf.into()) => return Ok(image.clone()),
            None => return self.pdf(&[image]),
        };
        let (mut document, (width, height)) = (document(), raster.size());
        let size = Size::from_wh(PIXEL * width as f32, PIXEL * height as f32).ok_or("it has no size")?;
        document.start_page_with(PageSettings::new(size)).surface().draw_image(raster, size);
        finish(document)
    }

    /// A page for each SVG drawing, with its words as text.
    fn pdf(&self, drawings: &[impl AsRef<[u8]>]) -> Result<Bytes, String> {
        let options = svg_reading::options(&self.0);
        let mut document = document();
        for drawing in drawings {
            let tree = usvg::Tree::from_data(drawing.as_ref(), &options).map_err(|error| error.to_string())?;
            let size =
                Size::from_wh(PIXEL * tree.size().width(), PIXEL * tree.size().height()).ok_or("it has no size")?;
            document.start_page_with(PageSettings::new(size)).surface().draw_svg(&tree, size, SvgSettings::default());
        }
        finish(document)
    }

    /// `characters.tex`, which lets both engines print characters that their fonts lack, and the PDF of their shapes.
    pub fn characters(&self, characters: &BTreeSet<char>) -> (String, Option<Bytes>) {
        let (mut tex, mut pages) = (String::from(include_str!("characters.tex")), Vec::new());
        for &character in characters {
            let code = format!("{:04X}", character as u32);
            let shape = match self.find(character) {
                Some((face, advance)) => {
                    let family = face.families.first().map_or("", |(name, _)| name).replace(['"', '\'', '<', '&'], "");
                    // A mark has no width of its own, and stands over the letter before it.
                    let (width, x, lap) = if advance > 0.0 { (100.0 * advance, 0, "") } else { (100.0, 100, "\\llap") };
                    pages.push(format!(
                        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"130\">\
                         <text x=\"{x}\" y=\"100\" font-size=\"100\" font-family=\"'{family}'\">&#x{code};</text></svg>"
                    ));
                    // Chinese and Japanese have no spaces to break a line at.
                    let gap = if ('\u{2e80}'..='\u{9fff}').contains(&character) { "\\allowbreak" } else { "" };
                    format!("{lap}{{\\charactershape{{{}}}}}{gap}", pages.len())
                }
                None => format!("\\mbox{{[U+{code}]}}\\allowbreak"),
            };
            tex += &format!("\\rarecharacter{{{code}}}{{{shape}}}\n");
        }
        (tex, self.pdf(&pages).ok().filter(|_| !pages.is_empty()))
    }
}

/// In the version that pdfLaTeX writes, since it warns of any later one.
fn document() -> Document {
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish().unwrap_or_default();
    Document::new_with(SerializeSettings {
        configuration,
        xmp_metadata: false,
        enable_tagging: false,
        ..Default::default()
    })
}

fn finish(document: Document) -> Result<Bytes, String> {
    document.finish().map(Bytes::from).map_err(|_| "it cannot be written as a PDF".into())
}
