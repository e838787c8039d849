use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{files_below, repository};

#[test]
fn a_module_imports_only_from_those_listed_after_it() {
    let root = std::fs::read_to_string(repository().join("src/lib.rs")).unwrap();
    let order: Vec<&str> = root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    let mut upward = Vec::new();
    for (path, bytes) in files_below(&repository().join("src"))
        .into_iter()
        .filter(|(path, _)| path.ends_with(".rs") && !path.ends_with("tests.rs"))
    {
        let Some(rank) = order.iter().position(|module| path.split(['/', '.']).next() == Some(module)) else {
            continue;
        };
        let source = String::from_utf8(bytes).unwrap();
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        for used in code.flat_map(|line| line.split("crate::").skip(1)) {
            let named = if used.starts_with('{') { used } else { used.split("::").next().unwrap() };
            let words = named.split(|character: char| !character.is_alphanumeric());
            upward.extend(words.filter(|word| order[..rank].contains(word)).map(|word| format!("{path} uses {word}")));
        }
    }
    assert!(order.len() > 10 && upward.is_empty(), "{upward:#?}");
}

/// The paths that a `use` names, such as `a::b` and `a::c` for `a::{b,c}`.
fn paths_in(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut own) = (Vec::new(), Vec::new(), String::new());
    for character in tree.chars().chain([',']) {
        match character {
            '{' => prefixes.push(std::mem::take(&mut own)),
            ',' | '}' => {
                paths.push(prefixes.concat() + &std::mem::take(&mut own));
                prefixes.truncate(prefixes.len() - usize::from(character == '}'));
            }
            _ => own.extend((!character.is_whitespace()).then_some(character)),
        }
    }
    paths
}

#[test]
fn the_files_and_folders_in_a_folder_import_one_another_in_no_circle() {
    let files = files_below(&repository().join("src")).into_iter().filter(|(path, _)| !path.ends_with("tests.rs"));
    let module = |path: &str| path.trim_end_matches(".rs").trim_end_matches("/mod").to_owned();
    let sources: BTreeMap<String, String> =
        files.map(|(path, bytes)| (module(&path), String::from_utf8_lossy(&bytes).into())).collect();
    let mut imports = BTreeSet::new();
    for (module, source) in &sources {
        let own: Vec<&str> = module.split('/').collect();
        for path in source.split("\nuse ").skip(1).flat_map(|rest| paths_in(rest.split(';').next().unwrap())) {
            let mut used = own.clone();
            for segment in path.split("::") {
                match segment {
                    "crate" => used.clear(),
                    "super" => _ = used.pop(),
                    _ => used.push(segment),
                }
            }
            let fork = own.iter().zip(&used).position(|(own, used)| own != used);
            imports.extend(fork.map(|fork| (own[..=fork].join("/"), used[..=fork].join("/"))));
        }
    }
    assert!(imports.contains(&("estimate/linear".into(), "estimate/absorb".into())));
    // What imports nothing that is left, or is imported by nothing, is in no circle.
    loop {
        let (importers, imported): (BTreeSet<String>, BTreeSet<String>) = imports.iter().cloned().unzip();
        let count = imports.len();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == count {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
