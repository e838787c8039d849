//! The atoms of a list, and TeX's spacing between them.

use katex::build_html::DomType::{self, Mbin, Mclose, Mop, Mopen, Mord, Mpunct, Mrel};
use katex::spacing_data::{SPACINGS, TIGHT_SPACINGS};

pub struct Piece {
    pub code: String,
    /// `None` for a space, which its neighbours see past.
    pub class: Option<DomType>,
    /// Whether Typst is sure to add no space beside it. Other pieces are fenced off by spaces of no width.
    pub is_inert: bool,
}

impl Piece {
    pub fn new(code: String, class: DomType) -> Piece {
        Piece { code, class: Some(class), is_inert: false }
    }

    pub fn ordinary(code: String) -> Piece {
        Piece::new(code, Mord)
    }

    pub fn inert(code: String, class: DomType) -> Piece {
        Piece { is_inert: true, ..Piece::new(code, class) }
    }

    pub fn space(em: f64) -> Piece {
        Piece { code: format!("#h({em:.3}em)"), class: None, is_inert: true }
    }

    pub fn map(self, wrap: impl FnOnce(&str) -> String) -> Piece {
        Piece { code: wrap(&self.code), ..self }
    }
}

/// The pieces as one, which is never empty. In scripts (`is_tight`) TeX spaces only operators.
pub fn join(mut pieces: Vec<Piece>, is_tight: bool, may_break: bool) -> Piece {
    demote_unary_signs(&mut pieces);
    let table = if is_tight { &TIGHT_SPACINGS } else { &SPACINGS };
    let mut code = String::new();
    let mut left_class: Option<DomType> = None;
    let mut left: Option<&Piece> = None;
    for piece in &pieces {
        let glue = left_class.zip(piece.class).and_then(|(left, right)| table.get(left.as_str())?.get(right.as_str()));
        code.push_str(match (left, glue.map(|glue| glue.number as u8)) {
            (None, _) => "",
            (_, Some(3)) => " thin ",
            (_, Some(4)) => " med ",
            (_, Some(_)) => " thick ",
            (Some(left), None) if is_number(left) && is_number(piece) => "",
            (Some(left), None) if left.is_inert && piece.is_inert => " ",
            (Some(_), None) => " tight ",
        });
        if may_break && piece.class == Some(Mbin) {
            code.extend(["class(\"binary\", ", &piece.code, ")"]);
        } else {
            code.push_str(&piece.code);
        }
        left_class = piece.class.or(left_class);
        left = Some(piece);
    }
    if code.is_empty() {
        code.push_str("tight");
    }
    let is_inert = [pieces.first(), pieces.last()].into_iter().flatten().all(|edge| edge.is_inert);
    Piece { code, class: Some(Mord), is_inert }
}

fn is_number(piece: &Piece) -> bool {
    piece.code.bytes().all(|byte| byte.is_ascii_digit())
}

/// A binary operator that lacks an operand on either side is an ordinary symbol.
fn demote_unary_signs(pieces: &mut [Piece]) {
    let mut classes = pieces.iter_mut().filter_map(|piece| piece.class.as_mut()).peekable();
    let mut left = Mopen;
    while let Some(class) = classes.next() {
        let right = classes.peek().map_or(Mclose, |right| **right);
        let lacks_operand =
            matches!(left, Mbin | Mopen | Mrel | Mop | Mpunct) || matches!(right, Mrel | Mclose | Mpunct);
        if *class == Mbin && lacks_operand {
            *class = Mord;
        }
        left = *class;
    }
}
