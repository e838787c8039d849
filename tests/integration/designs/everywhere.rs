//! Every kind of model goes through everything that takes a model.

use super::answers::normals;
use super::{fence, on_table, term};
use crate::harness::{assert_close, text_of};

/// A block, its keys with `out` for the outcome, and a term.
const MODELS: [(&str, &str, &str); 23] = [
    ("regress", "formula: out ~ x\nse: jackknife(id)", "x"),
    ("regress", "formula: out ~ x\nse: wild(id, reps = 99)", "x"),
    ("regress", "formula: out ~ x\nse: bootstrap(id, reps = 20)", "x"),
    ("regress", "formula: out ~ chosen\nse: permute(chosen, by = t, reps = 99)", "chosen"),
    ("regress", "formula: out ~ x\nse: driscoll_kraay(t)", "x"),
    ("regress", "formula: out ~ x\nse: conley(north, east, km = 300)", "x"),
    ("regress", "formula: out ~ x\nse: newey_west(t)\nsubset: id == 1", "x"),
    ("regress", "formula: out ~ x | id[t]", "x"),
    ("regress", "formula: out ~ x\nmethod: quantile\ntau: 0.3", "x"),
    ("regress", "formula: round(exp(out / 2)) ~ x\nmethod: negbin", "x"),
    ("regress", "formula: I((out > 0) + (out > 1)) ~ x\nmethod: ordered_logit", "x"),
    ("regress", "formula: I((out > 0) + (out > 1)) ~ x\nmethod: ordered_probit", "x"),
    ("did", "method: callaway_santanna", "overall"),
    ("did", "method: sun_abraham", "overall"),
    ("did", "method: imputation", "overall"),
    ("did", "method: twfe", "overall"),
    ("rd", "running: x", "jump"),
    ("rd", "running: x\ntreated: x > 0 & north > 41", "corrected"),
    ("match", "method: aipw", "difference"),
    ("match", "method: ipw", "difference"),
    ("match", "method: nearest", "difference"),
    ("match", "method: nearest\nestimand: ate", "difference"),
    ("synth", "unit: id\ntime: t\ntreated: id == 1 & t > 7", "overall"),
];

fn table() -> String {
    let (mut draw, mut csv) = (normals(5), "id,t,on,north,east,x,chosen,y,z,w\n".to_owned());
    for (id, t) in (1..=30).flat_map(|id| (1..=10).map(move |t| (id, t))) {
        let (on, x, chosen) = (u8::from(t >= [4, 7, 99][id % 3]), draw(), u8::from(draw() > 0.6));
        let [y, z] = [(); 2].map(|()| x + f64::from(on) + 2.0 * draw());
        csv += &format!("{id},{t},{on},{},{},{x},{chosen},{y},{z},{}\n", 40 + id % 10, 3 * (id / 10), 1 + (id + t) % 3);
    }
    csv
}

fn keys(kind: &str, own: &str) -> String {
    match kind {
        "regress" => own.into(),
        "did" => format!("y: out\nunit: id\ntime: t\ntreated: on\n{own}"),
        "match" => format!("y: out\ntreated: chosen\ncontrols: x + t\n{own}"),
        _ => format!("y: out\n{own}"),
    }
}

fn chapter(kind: &str, keys: &str, term: &str) -> String {
    let design = if kind == "regress" { String::new() } else { format!("design: {kind}\n") };
    let entry = (design + &keys.replace("out", "y")).replace('\n', "\n    ");
    [
        fence(&format!("{kind} m"), &format!("data: d\neach:\n  out: [y, z]\n{keys}")),
        fence("table", "models: m\ncaption: Both"),
        fence("plot", "kind: coefficients\nmodels: m"),
        fence("interpret", "model: m_y"),
        fence("simulate s", &format!("data: d\nreps: 2\nmodels:\n  again:\n    {entry}\nrecord:\n  b: again[{term}]")),
        fence("compute", &format!("data: d\nvalues:\n  own: m_y[{term}]\n  p: pvalue(own)\n  simulated: mean(s$b)")),
        fence("check", &format!("models: m\nclaims:\n  - pvalue(model[{term}]) > 0")),
    ]
    .concat()
}

#[test]
fn every_model_is_shown_simulated_locked_and_exported() {
    let csv = table();
    for (kind, own, name) in MODELS {
        println!("{kind}: {own}");
        let project = on_table(&csv, &chapter(kind, &keys(kind, own), name))
            .file("repgen.toml", "chapters = [\"chapter.md\"]\nprovenance = true\n");
        project.run(&["lock"]).succeeds();
        project.run(&["build", "--to", "html,json", "--locked"]).succeeds();

        let results: serde_json::Value = serde_json::from_str(&project.read("_build/results.json")).unwrap();
        let results = &results["chapters"]["chapter"];
        let [first, second] = ["m_y", "m_z"].map(|model| term(&results["models"][model], name));
        assert_ne!(first["estimate"], second["estimate"]);
        for (value, field) in [("own", "estimate"), ("simulated", "estimate"), ("p", "p")] {
            assert_close(&results["values"][value]["value"], first[field].as_f64().unwrap(), 1e-9);
        }
        let page = project.read("_build/chapter.html");
        assert!(page.contains("<svg") && page.contains("<table"));
        assert!(["predict", "fitted"].iter().any(|word| text_of(&page).contains(word)), "{}", text_of(&page));
        assert!(text_of(&project.read("_build/provenance.html")).contains("m_z"));
        assert!(project.read("repgen.lock").contains("models.m_z.terms]"));

        project.run(&["export", "--to", "r"]).succeeds();
        let script = project.read("_build/r/chapter.R");
        let skipped = script.lines().filter_map(|line| line.strip_prefix("skip(\"")?.split('"').next());
        assert_eq!(Vec::from_iter(skipped), ["s", "simulated"]);
    }
}

#[test]
fn every_design_takes_the_shared_keys() {
    let csv = table();
    for (kind, own, name) in MODELS.into_iter().filter(|(kind, own, _)| *kind != "regress" && !own.ends_with("ate")) {
        let keys = keys(kind, own).replace("out", "y");
        let controls = if kind == "match" { "" } else { "controls: I(x^2)\n" };
        let se = if kind == "synth" { "placebos" } else { "cluster(id)" };
        let shared = format!("{controls}se: {se}\nlevel: 0.9\ntitle: Shared\nshow: [table, figure, table]");
        let blocks = fence(&format!("{kind} weighted"), &format!("{keys}\nweights: w\n{shared}"))
            + &fence(
                &format!("{kind} plain"),
                &format!("{keys}\n{}", shared.replace("[table, figure, table]", "none")),
            );
        let project = on_table(&csv, &blocks);
        let models = &project.results()["models"];
        assert_ne!(term(&models["weighted"], name)["estimate"], term(&models["plain"], name)["estimate"], "{own}");
        let page = project.page();
        assert!(page.matches("<table").count() == 1 && page.contains("Shared"), "{own}");
    }
}
