//! The fonts that come with Typst.

/// The only call for them, since each other one would put another copy in the binary.
#[inline(never)]
pub fn embedded_fonts() -> std::vec::IntoIter<&'static [u8]> {
    Vec::from_iter(typst_assets::fonts()).into_iter()
}
