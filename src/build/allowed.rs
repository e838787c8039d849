//! The warnings that a project has chosen to accept.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, FileId};
use crate::document::Document;
use crate::project::Config;

#[derive(Clone, Debug, Default)]
pub struct Allowed {
    everywhere: Vec<Code>,
    in_file: Vec<(Code, FileId)>,
}

impl Allowed {
    /// A chapter's front matter speaks for its own files, and a lone file's for the whole project.
    pub fn new(config: &Config, documents: &[Arc<Document>]) -> Allowed {
        let mut allowed = Allowed { everywhere: config.allow.clone(), in_file: Vec::new() };
        for document in documents {
            for &code in &document.front.allow {
                if config.is_lone {
                    allowed.everywhere.push(code);
                } else {
                    allowed.in_file.extend(document.file_ids().map(|file| (code, file)));
                }
            }
        }
        allowed
    }

    pub fn remove_from(&self, diagnostics: &mut Vec<Diagnostic>) {
        let covers = |found: &Diagnostic| {
            self.everywhere.contains(&found.code) || self.in_file.contains(&(found.code, found.span.file))
        };
        diagnostics.retain(|found| found.is_failure() || !covers(found));
    }
}
