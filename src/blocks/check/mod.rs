//! `{check}`.

use super::Kind;

pub const KIND: Kind =
    Kind { name: "check", bare_key: None, definer: None, show_keys: &[], show: |_, _| Ok(Default::default()) };
