//! `{interpret}`.

use super::Kind;

pub const KIND: Kind =
    Kind { name: "interpret", bare_key: None, definer: None, show_keys: &[], show: |_, _| Ok(Default::default()) };

/// Adds the model's default interpretation to `shown`.
pub fn show_interpretation(
    _model: &std::sync::Arc<crate::model::Model>,
    _context: &super::Context,
    _shown: &mut super::Shown,
) -> crate::diagnostic::Result<()> {
    Ok(())
}

/// The fitted equation.
pub fn equation(_model: &std::sync::Arc<crate::model::Model>) -> crate::diagnostic::Result<crate::exhibit::Exhibit> {
    todo!()
}
