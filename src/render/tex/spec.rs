//! The names of this format.

use crate::book::FormatSpec;

pub const TEX: &str = "tex";

pub const SPEC: FormatSpec = FormatSpec {
    name: TEX,
    // It is made to become a PDF, and to Quarto `pdf` and `latex` are one.
    condition_names: &["tex", "latex", "pdf"],
    raw_languages: &["latex"],
    main_file: Some("tex/main.tex"),
};
