//! The slow work, done side by side before the text is written: formulas are parsed, and pictures painted.

use rayon::prelude::*;

use super::pictures::{Painter, Picture};
use super::survey::Survey;
use crate::book::tree::Book;
use crate::diagnostic::{Diagnostic, Result};
use crate::math::tree::List;

/// Each is in the order of the [`Survey`].
pub struct Prepared {
    pub formulas: Vec<Result<List>>,
    pub figures: Vec<Result<Vec<Picture>>>,
    pub images: Vec<Option<Picture>>,
}

impl Prepared {
    pub fn new(survey: &Survey, book: &Book, diagnostics: &mut Vec<Diagnostic>) -> Prepared {
        let formulas: Vec<_> = survey.formulas.iter().collect();
        let figures: Vec<_> = survey.figures.values().collect();
        let images: Vec<_> = survey.images.values().collect();
        let paint = || -> (Vec<_>, Vec<_>) {
            if figures.is_empty() && images.is_empty() {
                return Default::default();
            }
            let painter = Painter::new(&book.fonts);
            let figures = figures.par_iter().with_max_len(1).map(|figure| painter.figure(figure));
            let images = images.par_iter().with_max_len(1).map(|image| painter.image(&image.asset.bytes));
            rayon::join(|| figures.collect(), || images.collect())
        };
        let (formulas, (figures, painted)) =
            rayon::join(|| formulas.par_iter().map(|formula| formula.parse()).collect(), paint);
        let images = painted.into_iter().zip(images);
        let images =
            images.map(|(picture, image)| picture.map_err(|error| diagnostics.push(error.at(image.span))).ok());
        Prepared { formulas, figures, images: images.collect() }
    }
}
