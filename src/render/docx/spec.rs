//! The names of this format.

use crate::book::FormatSpec;

pub const DOCX: &str = "docx";

pub const SPEC: FormatSpec = FormatSpec {
    name: DOCX,
    condition_names: &["docx", "word", "openxml"],
    raw_languages: &["openxml", "docx"],
    main_file: Some("NAME.docx"),
};
