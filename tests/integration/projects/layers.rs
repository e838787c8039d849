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
