//! A formula as Office Math, which Word's equation editor opens.
//!
//! Word spaces signs by its own rules, which are close to TeX's. What it needs beyond TeX is structure: brackets that
//! hold their contents, and sums and functions that hold their operands.

mod atoms;
mod face;
mod runs;
mod terms;
mod width;

pub use self::atoms::needs_table;
use self::face::Face;
pub use self::width::{column_ems, ems};
use super::markup::{Run, put};
use crate::diagnostic::Diagnostic;
use crate::math::tree::Node;
use crate::render::xml::Escaped;

/// One formula as it is being written.
struct Math<'o> {
    out: &'o mut String,
    /// Where the last run ended, and its properties. A like run that follows it there joins it.
    last_run: (usize, String),
    problems: Vec<Diagnostic>,
}

/// Appends an `m:oMath` in the colour and size of the text `around` it, and says what it could not show.
pub fn write(nodes: &[Node], is_display: bool, around: &Run, out: &mut String) -> Vec<Diagnostic> {
    let face = Face { is_display, color: around.color, half_points: around.half_points, ..Face::default() };
    let mut math = Math { out, last_run: (0, String::new()), problems: Vec::new() };
    math.argument("oMath", nodes, face);
    math.problems
}

impl Math<'_> {
    /// An element with its properties, such as `<m:chr m:val="∑"/>`.
    fn element(&mut self, name: &str, properties: &[(&str, &str)], content: impl FnOnce(&mut Self)) {
        self.out.extend(["<m:", name, ">"]);
        if !properties.is_empty() {
            self.out.extend(["<m:", name, "Pr>"]);
            for (key, value) in properties {
                put!(*self.out, "<m:{key} m:val=\"{}\"/>", Escaped(value));
            }
            self.out.extend(["</m:", name, "Pr>"]);
        }
        content(self);
        self.out.extend(["</m:", name, ">"]);
    }

    /// An element that is never left empty, since Word would show a dotted box in it.
    fn filled(&mut self, name: &str, face: Face, content: impl FnOnce(&mut Self)) {
        self.element(name, &[], |math| {
            let start = math.out.len();
            content(math);
            if math.out.len() == start {
                math.nothing(face);
            }
        });
    }

    fn argument(&mut self, name: &str, nodes: &[Node], face: Face) {
        self.filled(name, face, |math| math.list(nodes, face));
    }
}
