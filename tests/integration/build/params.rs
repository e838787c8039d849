//! Parameters and profiles. In `DATA`, x is 0 to 3 and y is 2, 2, 4 and 8.

use serde_json::Value;

use super::{DATA, book};
use crate::harness::{Project, Run, assert_close, text_of};

fn with_front(front: &str, rest: &str) -> Project {
    Project::chapter(&format!("---\n{front}\n---\n\n{DATA}{rest}"))
}

fn build(project: &Project, flags: &str) -> Run {
    let target = if project.path("repgen.toml").exists() { "." } else { "chapter.md" };
    project.run(&[&["build", target, "--to", "html,json"][..], &Vec::from_iter(flags.split_whitespace())].concat())
}

fn results(project: &Project, folder: &str) -> Value {
    serde_json::from_str::<Value>(&project.read(&format!("{folder}/results.json"))).unwrap()["chapters"]["chapter"]
        .take()
}

fn with_settings(settings: &str, text: &str) -> Project {
    let project = book(&[("chapter.md", text)]);
    project.write("repgen.toml", project.read("repgen.toml") + settings);
    project
}

#[test]
fn the_command_comes_before_the_profile_and_that_before_the_default() {
    let project = with_settings(
        "[params]\nleast = 2\n[profiles.key]\ntitle = \"Answers\"\nparams = { least = 4 }\n",
        &format!(
            "{DATA}```{{compute}}\nvalues:\n  named: mean(y[y >= params$least])\n  bare: mean(y[y >= least])\n```\n"
        ),
    );
    for (flags, folder, mean) in [
        ("", "_build", 4.0),
        ("--profile key", "_build-key", 6.0),
        ("--profile key --param least=5", "_build-key", 8.0),
        ("-P least:3", "_build", 6.0),
    ] {
        build(&project, flags).succeeds();
        for name in ["named", "bare"] {
            assert_close(&results(&project, folder)["values"][name]["value"], mean, 1e-12);
        }
        assert_eq!(project.read(&format!("{folder}/chapter.html")).contains("Answers"), folder != "_build");
    }
}

#[test]
fn a_parameter_stands_in_keys_formulas_files_and_prose() {
    let project = with_front(
        "params: { year: 2024, n: 3, code: \"007\", shift: -2, keep: [0, 3], who: { label: Name, value: \"*x*\" } }",
        "```{data own}\nfile: w{year}.csv\n```\n\n```{data same}\nfile: wparams$year.csv\n```\n\n\
         ```{data rows}\nn: params$n\n```\n\n```{data bare}\nn: n\n```\n\n\
         ```{regress m}\ny ~ I(x * params$shift)\ndata: d\nsubset: x %in% params$keep\n```\n\n\
         Got `= params$year` `= code` `= params$shift^2` `= params$who` {{< meta params.n >}} `= sum(own$v)`.\n\n\
         [Data](w{year}.csv)\n",
    )
    .file("w2024.csv", "v\n1\n2\n")
    .file("w1999.csv", "v\n10\n20\n30\n");
    assert!(text_of(&project.page()).contains("Got 2024 007 4 *x* 3 3."));
    let found = project.results();
    assert_eq!([&found["data"]["rows"]["rows"], &found["data"]["bare"]["rows"]], [3, 3]);
    // Through (0, 2) and (3, 8).
    assert_close(&found["models"]["m"]["terms"][1]["estimate"], -1.0, 1e-12);

    build(&project, "--param year=1999 --param n=5 --param code=<b>12").succeeds();
    assert!(text_of(&project.read("_build/chapter.html")).contains("Got 1999 <b>12 4 *x* 5 60."));
    assert_eq!(results(&project, "_build")["data"]["same"]["rows"], 3);
    assert!(project.path("_build/files/w1999.csv").exists() && !project.path("_build/files/w2024.csv").exists());
}

#[test]
fn a_column_comes_before_a_bare_parameter_and_a_data_set_may_be_called_params() {
    assert!(text_of(&with_front("params: { y: 100 }", "Got `= mean(y)` `= params$y`.").page()).contains("Got 4 100."));
    let project = Project::chapter(
        "```{data params}\ncsv: |\n  a\n  7\n```\n\n```{compute}\nvalues:\n  v: params$a\n```\n\nGot `= params$a`.",
    );
    assert!(text_of(&project.page()).contains("Got 7."));
    assert_close(&project.results()["values"]["v"]["value"], 7.0, 0.0);
}

#[test]
fn the_r_script_has_the_values() {
    let project = with_front(
        "params: { shift: -2 }",
        "```{data e}\nfrom: d\nsteps:\n  - derive: { z: y + shift^2 + params$shift^2 }\n```\n",
    );
    project.run(&["export"]).succeeds();
    assert!(project.read("_build/r/chapter.R").contains("y + (-2)^2 + (-2)^2"));
}

#[test]
fn a_slip_is_named() {
    let settings = "[params]\nthreshold = 20\n[profiles.answers]\nparams = { solutions = true }\n";
    for (text, flags, message) in [
        ("", "--profile answer", "no profile `answer`; did you mean `answers`?"),
        ("", "--param treshold=1", "no parameter `treshold`; did you mean `threshold`?"),
        ("", "--param threshold=many", "takes a number, but is given `many`"),
        ("`= params$treshold`", "", "did you mean `threshold`?"),
        ("`= treshold`", "", "did you mean `threshold`?"),
        ("```{data d}\nn: params$treshold\n```", "", "did you mean `threshold`?"),
        ("```{data d}\nn: 3\nseed: params$treshold\n```", "", "did you mean `threshold`?"),
        ("```{data d}\nfile: {params$treshold}.csv\n```", "", "did you mean `threshold`?"),
        ("[a]{.content-hidden when-meta=params.solution}", "", "did you mean `solutions`?"),
        ("[a]{.content-hidden when-profile=answer}", "", "did you mean `answers`?"),
        ("[a]{.content-visible when-profile=answer}", "--strict", "did you mean `answers`? [misspelt-name]"),
    ] {
        build(&with_settings(settings, text), flags).fails().says(message);
    }
    build(&with_settings("[profiles.key]\ntitel = \"x\"\n", ""), "").fails().says("repgen.toml:4:1").says("`title`?");
    build(&with_settings("[params]\nsolutions = false\n[profiles.key.params]\nsolution = true\n", ""), "--strict")
        .fails()
        .says("did you mean `solutions`?");
}

#[test]
fn a_switch_that_only_a_profile_has_is_off_elsewhere() {
    let project = with_settings(
        "[profiles.key]\nparams = { solutions = true }\n",
        "Got [A]{.content-visible when-meta=solutions}[B]{.content-hidden when-meta=params.solutions}\
         [C]{.content-visible unless-profile=key}.",
    );
    for (flags, folder, shown) in
        [("--strict", "_build", "BC"), ("--profile key", "_build-key", "A"), ("--param solutions=yes", "_build", "AC")]
    {
        build(&project, flags).succeeds();
        assert!(
            text_of(&project.read(&format!("{folder}/chapter.html"))).contains(&format!("Got {shown}.")),
            "{flags}"
        );
    }
}

#[test]
fn the_lock_has_the_parameters_and_each_edition_that_was_locked() {
    let project = with_settings(
        "[params]\nleast = 2\n[profiles.key]\nparams = { solutions = true }\n[profiles.hard]\nparams = { least = 4 }\n",
        &format!("{DATA}```{{compute}}\nvalues:\n  v: mean(y[y >= params$least])\n```\n"),
    );
    project.run(&["lock"]).succeeds();
    let ordinary = project.read("repgen.lock");
    assert!(ordinary.contains("[params]\nleast = { value = 2 }\n"), "{ordinary}");
    build(&project, "--locked --profile key").succeeds();
    build(&project, "--locked --param least=1").fails().says("the parameter `least` has changed").says("was 2, now 1");
    build(&project, "--locked --profile hard").fails().says("was 4.0, now 6.0").says("`repgen lock --profile hard`");

    project.run(&["lock", "--profile", "hard"]).succeeds();
    project.run(&["lock"]).succeeds();
    assert!(project.read("repgen.lock").starts_with(&ordinary));
    build(&project, "--locked --profile hard").succeeds();

    project.write("repgen.toml", format!("provenance = true\n{}", project.read("repgen.toml")));
    for (flags, command) in
        [("", "repgen build --locked rebuilds"), ("--param least=1", "repgen build --param least=1 rebuilds")]
    {
        build(&project, flags).succeeds();
        assert!(text_of(&project.read("_build/provenance.html")).contains(command), "{command}");
    }

    // As an earlier repgen wrote it.
    project.write(
        "repgen.lock",
        "format = 1\n[chapters.chapter.data]\nd = { rows = 4 }\n[chapters.chapter.values]\nv = { value = 4.0 }\n",
    );
    build(&project, "--locked").succeeds();
}

fn numbered(name: &str) -> String {
    format!(
        "## Part{name} {{#sec-{name}}}\n\n### Sub{name} {{#sec-sub{name}}}\n\n| a |\n|---|\n| 1 |\n\n: T {{#tbl-{name}}}\n\n\
         $$ x $$ {{#eq-{name}}}\n\n::: {{.lemma}}\nLemma{name}^[Note{name}]\n:::\n\n\
         ```{{plot}}\nx: x\ny: y\nlabel: fig-{name}\n```\n\n\
         See{name} [-@sec-{name}] [-@sec-sub{name}] [-@tbl-{name}] [-@eq-{name}] [-@fig-{name}].\n\n"
    )
}

#[test]
fn what_two_editions_show_has_one_number() {
    let only = |condition: &str, name: &str| format!("::: {{.content-visible {condition}}}\n{}:::\n\n", numbered(name));
    let parts = [
        numbered("a"),
        only("when-profile=key", "k"),
        only("unless-profile=key", "h"),
        only("when-meta=more", "m"),
        numbered("z"),
    ];
    let project = with_front("title: T\nnumber-sections: true\nparams: { more: false }", &parts.concat());
    let expected = |name: &str, number: &str, note: usize| {
        [
            format!("See{name} {number} {number}.1 {number} {number} {number}."),
            format!("Lemma {number}. Lemma{name}{note}"),
        ]
    };
    for (flags, folder, shown) in [
        ("", "_build", &[("a", "1", 1), ("h", "2", 2), ("z", "3", 3)][..]),
        ("--profile key", "_build-key", &[("a", "1", 1), ("k", "S1", 4), ("z", "3", 3)]),
        ("--param more=true", "_build", &[("h", "2", 2), ("m", "S1", 4), ("z", "3", 3)]),
        ("--param more=true --profile key", "_build-key", &[("k", "S2", 5), ("m", "S1", 4), ("z", "3", 3)]),
    ] {
        build(&project, flags).succeeds();
        let text = text_of(&project.read(&format!("{folder}/chapter.html")));
        for words in shown.iter().flat_map(|(name, number, note)| expected(name, number, *note)) {
            assert!(text.contains(&words), "{flags}: no `{words}` in {text}");
        }
    }
}

#[test]
fn two_versions_with_one_id_have_one_number_and_a_profiles_chapter_moves_no_other() {
    let table = |condition: &str| format!("| a |\n|---|\n| 1 |\n\n: T {{#tbl-x .content-visible {condition}}}\n\n");
    let text = format!("{}{}See @tbl-x.", table("when-profile=key"), table("unless-profile=key"));
    let project = book(&[("one.md", ""), ("two.md", &text)]).file("extra.md", "# Extra {#sec-e}\n\nIn @sec-e.");
    let settings = project.read("repgen.toml");
    project
        .write("repgen.toml", format!("{settings}[profiles.key]\nchapters = [\"one.md\", \"extra.md\", \"two.md\"]\n"));
    build(&project, "--profile key").succeeds();
    assert!(text_of(&project.read("_build-key/two.html")).contains("See Table 2.1."));
    assert!(text_of(&project.read("_build-key/extra.html")).contains("In Chapter S1."));
    project.write("repgen.toml", format!("{settings}[profiles.key]\nchapters = [\"two.md\"]\n"));
    build(&project, "--profile key").fails().says("`two.md` would have another number without `one.md`");
}

#[test]
fn kinds_of_theorem_can_share_a_counter() {
    let kinds = ["lemma", "theorem", "example", "lemma"].map(|kind| format!("::: {{.{kind}}}\nx\n:::\n\n")).concat();
    let text = text_of(&with_front("shared-counter: [theorem, lemma]", &kinds).page());
    assert!(text.contains("Lemma 1. x Theorem 2. x Example 1. x Lemma 3. x"), "{text}");
    let text = text_of(&with_settings("shared_counter = [\"lem\", \"exm\"]\n", &kinds).page());
    assert!(text.contains("Lemma 1.1. x Theorem 1.1. x Example 1.2. x Lemma 1.3. x"), "{text}");
    with_front("shared-counter: [theorem, lema]", "").errors().says("did you mean `lemma`?");
}
