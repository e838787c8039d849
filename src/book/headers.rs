//! The macros in what Quarto would put into the head of a page or of a LaTeX document.

use crate::diagnostic::{At, Result, Spanned};
use crate::math::Macros;
use crate::project::{Header, Inputs};

/// Only a file that is named and cannot be read is an error: the rest is code for LaTeX or for a browser.
pub fn define(header: &Header, inputs: &Inputs, macros: &mut Macros) -> Result<()> {
    let text = match header {
        Header::Text(text) => text.value.as_str().into(),
        Header::File(written) => {
            inputs.resolve_link(written).and_then(|path| inputs.source(&path)).at(written.span)?.text
        }
    };
    let (Header::Text(Spanned { span, .. }) | Header::File(Spanned { span, .. })) = header;
    // LaTeX runs in the folder of the file that has the setting, and most packages are not there.
    macros
        .define_from_header(&text, &mut |name| Some(inputs.source(&inputs.resolve(span.file, name).ok()?).ok()?.text));
    Ok(())
}
