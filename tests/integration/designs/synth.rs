//! `{synth}`, against a quadratic programme.

use super::answers::{cases, normals, on_data};
use super::{fence, on_table, term, terms};
use crate::harness::{assert_close, text_of};

fn prisons(name: &str, y: &str, treated: &str, more: &str) -> String {
    fence(
        &format!("synth {name}"),
        &format!("data: prisons\ny: {y}\nunit: state\ntime: year\ntreated: {treated}\n{more}"),
    )
}

const TEXAS: &str = "state == \"Texas\" & year >= 1993";

#[test]
fn gaps_are_those_of_quadprog() {
    let cases = cases("synthetic.json");
    let block = |(index, case): (usize, &serde_json::Value)| {
        let treated = format!("state == {} & year >= 1993", case["unit"]);
        prisons(&format!("m{index}"), case["y"].as_str().unwrap(), &treated, "show: none")
    };
    let results = on_data(&cases.iter().enumerate().map(block).collect::<String>()).results();
    for (index, case) in cases.iter().enumerate() {
        let gaps = Vec::from_iter(case["gaps"].as_array().unwrap().iter().map(|gap| gap.as_f64().unwrap()));
        let (model, size) =
            (&results["models"][format!("m{index}")], gaps.iter().fold(0.0, |most, gap| gap.abs().max(most)));
        assert_eq!(terms(model).len(), 1 + gaps.len());
        let events = gaps.iter().enumerate().map(|(event, gap)| (format!("event({event})"), *gap));
        for (name, gap) in events.chain([("overall".into(), gaps.iter().sum::<f64>() / gaps.len() as f64)]) {
            let found = term(model, &name)["estimate"].as_f64().unwrap();
            assert!((found - gap).abs() < 1e-5 * size, "{} {name}: {found} against {gap}", case["y"]);
        }
    }
}

#[test]
fn a_known_mix_and_effect_are_recovered() {
    let (mut draw, mut csv) = (normals(3), "unit,time,y\n".to_owned());
    for time in 0..16 {
        let others = [0; 9].map(|_| draw());
        others.iter().zip(1..).for_each(|(y, unit)| csv += &format!("{unit},{time},{y}\n"));
        csv += &format!("0,{time},{}\n", 0.25 * others[0] + 0.75 * others[4] + 7.0 * f64::from(time >= 12));
    }
    let project = on_table(&csv, &fence("synth m", "y: y\nunit: unit\ntime: time\ntreated: unit == 0 & time >= 12"));
    let results = project.results();
    let overall = term(&results["models"]["m"], "overall");
    assert_close(&overall["estimate"], 7.0, 1e-9);
    assert_close(&overall["p"], 0.1, 1e-12);
    assert!(overall["se"].is_null());
    let text = text_of(&project.page());
    assert!(text.contains("he weights are 5 (0.75), 1 (0.25)") && text.contains("[0.100]"), "{text}");
    assert!(!text.contains("in parentheses"), "{text}");
}

#[test]
fn placebo_p_values_are_even_when_there_is_no_effect() {
    let (mut draw, mut csv, mut chapter) = (normals(4), "sample,unit,time,y\n".to_owned(), String::new());
    for sample in 0..100 {
        let trend = [0; 14].map(|_| draw());
        for unit in 0..10 {
            let loading = draw();
            (0..14).for_each(|time| csv += &format!("{sample},{unit},{time},{}\n", loading * trend[time] + draw()));
        }
        let keys = format!("y: y\nunit: unit\ntime: time\ntreated: unit == 0 & time >= 11\nsubset: sample == {sample}");
        chapter += &fence(&format!("synth m{sample}"), &(keys + "\nshow: none"));
    }
    let results = on_table(&csv, &chapter).results();
    let all = Vec::from_iter(
        results["models"].as_object().unwrap().values().map(|it| term(it, "overall")["p"].as_f64().unwrap()),
    );
    let below = |limit: f64| all.iter().filter(|p| **p <= limit + 1e-9).count();
    assert!((3..=19).contains(&below(0.1)) && (36..=64).contains(&below(0.5)), "{all:?}");
}

#[test]
fn gaps_in_the_panel_are_counted_and_bad_input_is_named() {
    let gaps = "subset: (state != \"Ohio\" | year != 1990) & (state != \"Texas\" | year != 1986)";
    let project = on_data(&prisons("m", "bmprison", TEXAS, gaps));
    let text = text_of(&project.page());
    assert!(
        text.contains("50 of periods that the treated unit lacks") && text.contains("14 of 1 unit that lacks a period"),
        "{text}"
    );
    project.build("pdf").succeeds();
    for (treated, more, message) in [
        ("year >= 1993 & statefip < 5", "", "3 units are treated, such as state = Alabama"),
        ("state == \"Texas\"", "", "has 0 complete rows before the treatment"),
        ("state == \"Texas\" & year == 1993", "", "the treatment switches off"),
        (TEXAS, "subset: statefip == 48 | statefip == 1", "there is no comparison group"),
        (TEXAS, "se: hc1", "one treated unit gives no standard error"),
    ] {
        on_data(&prisons("m", "bmprison", treated, more)).errors().says(message);
    }
}

#[test]
fn a_weight_of_two_is_a_period_that_comes_twice() {
    let (mut draw, mut csv) = (normals(6), "unit,time,y,copy,w\n".to_owned());
    for (unit, time) in (0..5).flat_map(|unit| (0..12).map(move |time| (unit, time))) {
        let (y, weight) = (draw(), 1 + usize::from(time % 3 == 0));
        (0..weight).for_each(|copy| csv += &format!("{unit},{},{y},{copy},{weight}\n", 2 * time + copy));
    }
    let keys = "y: y\nunit: unit\ntime: time\ntreated: unit == 0 & time >= 16\nshow: none";
    let blocks =
        fence("synth twice", keys) + &fence("synth weighted", &format!("{keys}\nsubset: copy == 0\nweights: w"));
    let models = &on_table(&csv, &blocks).results()["models"];
    for field in ["estimate", "p"] {
        let expected = term(&models["twice"], "overall")[field].as_f64().unwrap();
        assert_close(&term(&models["weighted"], "overall")[field], expected, 1e-9);
    }
}
