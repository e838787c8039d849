//! `repgen inspect`.

use crate::harness::Project;

#[test]
fn it_shows_how_a_file_is_read() {
    let project = Project::new().file("d.csv", "Towns\ntown;x;y\nBern;1,5;3\nChur;NA;lost\nSion;2;4\n");
    let shown = project.run(&["inspect", "d.csv"]).succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = [
        "3 rows, 3 columns",
        "separated by `;`; names on line 2; decimal mark `,`",
        "town text 0 Bern, Chur, Sion x numbers 1 1.5 to 2",
        "line 4 of d.csv has `lost`",
        "town x y Bern 1.5 3 Chur NA lost",
    ];
    parts.iter().for_each(|part| assert!(shown.contains(part), "no `{part}` in: {shown}"));
}

#[test]
fn its_block_builds_with_the_flags_it_was_given() {
    let project = Project::new().file("data/2020 wave.csv", "pay: net,x\n\"1,200\",-99\n3,4\nTotal,5\n");
    let flags = ["inspect", "data/2020 wave.csv", "--thousands", ",", "--missing", "-99", "--drop-lines", "4"];
    let shown = project.run(&flags).succeeds().stdout;
    let block = shown[shown.find("```").unwrap()..].replace("\n# ", "\n");
    project
        .write("chapter.md", format!("{block}\n```{{compute}}\nvalues:\n  a: sum(`pay: net`) + sum(is.na(x))\n```\n"));
    assert_eq!(project.results()["values"]["a"]["value"], 1204.0);
}
