//! Names in the output that only some systems can hold.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Result};

/// On a Mac or on Windows one file would silently replace the other, whether it is built there or copied there.
pub fn check_cases<'a>(paths: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = BTreeMap::new();
    for path in paths {
        if let Some(other) = seen.insert(path.to_lowercase(), path) {
            let error =
                Code::Output.error(format!("`{other}` and `{path}` would be one file on a disk that ignores case"));
            return Err(error.hint("rename one of the labels, or of the files that the text links to"));
        }
    }
    Ok(())
}

/// Whether Windows keeps this name for a device, with any extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'])
}

/// Refuses what Windows would take for a device, a stream or another name.
pub fn check_name(path: &str) -> Result<()> {
    let is_unfit = |name: &&str| {
        is_device(name) || name.contains(['<', '>', ':', '"', '|', '?', '*', '\\']) || name.ends_with(['.', ' '])
    };
    match path.split('/').find(is_unfit) {
        Some(name) => Err(Code::Output
            .error(format!("Windows cannot have a file or folder called `{name}`"))
            .hint("rename the source, the label or the roster's id that it is named after")),
        None => Ok(()),
    }
}

#[cfg(test)]
#[test]
fn windows_reserves_devices_and_some_signs() {
    for path in ["aux.html", "NUL/index.html", "tables/com1.tar.gz", "a:b.html", "id./a.pdf"] {
        assert!(check_name(path).is_err(), "{path}");
    }
    for path in ["auxiliary.html", "com10.html", "files/_up/a b.csv", ".repgen-files"] {
        assert!(check_name(path).is_ok(), "{path}");
    }
}
