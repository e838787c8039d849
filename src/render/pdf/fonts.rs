//! The embedded fonts and the project's own. The system's are never used, so every machine makes the same PDF.

use std::sync::{LazyLock, OnceLock};

use typst::foundations::Bytes;
use typst::text::{Font, FontBook, FontInfo};
use typst::utils::LazyHash;

use crate::diagnostic::{Code, Diagnostic, Spanned};
use crate::render::fonts::embedded_fonts;

pub struct Fonts {
    pub book: LazyHash<FontBook>,
    faces: Vec<Face>,
    project: Vec<bytes::Bytes>,
}

#[derive(Clone)]
struct Face {
    data: Bytes,
    index: u32,
    /// Which of the project's files it is from.
    file: Option<usize>,
    font: OnceLock<Option<Font>>,
}

static EMBEDDED: LazyLock<Vec<(FontInfo, Face)>> =
    LazyLock::new(|| embedded_fonts().flat_map(|data| faces_of(Bytes::new(data), None)).collect());

pub fn prepare_embedded() {
    LazyLock::force(&EMBEDDED);
}

fn faces_of(data: Bytes, file: Option<usize>) -> impl Iterator<Item = (FontInfo, Face)> {
    (0..ttf_parser::fonts_in_collection(&data).unwrap_or(1)).map_while(move |index| {
        Some((FontInfo::new(&data, index)?, Face { data: data.clone(), index, file, font: OnceLock::new() }))
    })
}

impl Fonts {
    pub fn load(project: &[Spanned<bytes::Bytes>]) -> Fonts {
        let project: Vec<bytes::Bytes> = project.iter().map(|file| file.value.clone()).collect();
        let own = project.iter().enumerate().flat_map(|(file, data)| faces_of(Bytes::new(data.clone()), Some(file)));
        let (infos, faces): (Vec<FontInfo>, Vec<Face>) = EMBEDDED.iter().cloned().chain(own).unzip();
        Fonts { book: LazyHash::new(FontBook::from_infos(infos)), faces, project }
    }

    pub fn are_for(&self, project: &[Spanned<bytes::Bytes>]) -> bool {
        self.project.iter().eq(project.iter().map(|file| &file.value))
    }

    pub fn errors(&self, project: &[Spanned<bytes::Bytes>]) -> Vec<Diagnostic> {
        let unread =
            project.iter().enumerate().filter(|(file, _)| self.faces.iter().all(|face| face.file != Some(*file)));
        let error = Code::Pdf
            .error("this is not a font that the PDF can use")
            .hint("use a TrueType or OpenType file: `.ttf`, `.otf`, `.ttc` or `.otc`");
        unread.map(|(_, file)| error.clone().at(file.span)).collect()
    }

    /// Parses a face when it is first used.
    pub fn get(&self, index: usize) -> Option<Font> {
        let face = self.faces.get(index)?;
        face.font.get_or_init(|| Font::new(face.data.clone(), face.index)).clone()
    }

    fn infos(&self) -> impl Iterator<Item = &FontInfo> {
        (0..).map_while(|index| self.book.info(index))
    }

    /// In the order that the project lists them, each once.
    pub fn project_families(&self) -> indexmap::IndexSet<&str> {
        let own = self.infos().zip(&self.faces).filter(|(_, face)| face.file.is_some());
        own.map(|(info, _)| info.family.as_str()).collect()
    }

    pub fn cover(&self, character: char) -> bool {
        self.infos().any(|info| info.coverage.contains(character as u32))
    }
}
