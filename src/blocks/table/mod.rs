//! `{table}`.

use super::Kind;

pub const KIND: Kind =
    Kind { name: "table", bare_key: None, definer: None, show_keys: &[], show: |_, _| Ok(Default::default()) };

/// The keys that shape a table of models, here and in `{regress}`.
pub const KEYS: &[&str] = &["keep", "drop", "rename", "digits", "below", "stars", "stats", "rows", "columns"];

/// The models side by side, as the block's [`KEYS`] ask.
pub fn of_models(
    _models: &[std::sync::Arc<crate::model::Model>],
    _block: &super::Block,
    _context: &super::Context,
) -> crate::diagnostic::Result<crate::exhibit::Exhibit> {
    todo!()
}
