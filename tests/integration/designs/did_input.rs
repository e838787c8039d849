//! Panels that `{did}` must refuse, and rows that it must count.

use super::{fence, on_table, term, terms};
use crate::harness::{Project, assert_close, text_of};

/// A unit for each start, over five years. The effect is 2, and the noise sums to zero over each pair of units.
fn panel(starts: &[i32]) -> String {
    let mut csv = String::from("id,year,start,x,y\n");
    for (id, start) in starts.iter().enumerate() {
        for year in 2001..=2005 {
            let noise = f64::from((id as i32 / 2 + 1) * year % 7) * if id % 2 == 0 { 0.1 } else { -0.1 };
            let y = (id * 3) as f64 + f64::from(year % 4) + 2.0 * f64::from(year >= *start) + noise;
            csv += &format!("u{id},{year},{start},{},{y:.1}\n", id * 5 % 7);
        }
    }
    csv
}

const STAGGERED: [i32; 8] = [2003, 2003, 2004, 2004, 2100, 2100, 2100, 2100];

fn did(csv: &str, keys: &str) -> Project {
    let defaults = ["y: y", "unit: id", "time: year", "treated: year >= start"];
    let is_given = |line: &&str| keys.lines().any(|own| own.split(':').next() == line.split(':').next());
    let body: Vec<&str> = defaults.into_iter().filter(|line| !is_given(line)).chain(keys.lines()).collect();
    on_table(csv, &fence("did m", &body.join("\n")))
}

#[test]
fn a_faulty_panel_is_refused_by_its_unit_or_row() {
    let csv = panel(&STAGGERED);
    did(&(csv.clone() + "u1,2002,2003,5,1.5\n"), "").errors().says("id = u1 has more than one row where year = 2002");
    for (keys, message) in [
        ("treated: year == start", "switches off: id = u0 is treated where year = 2003, but not at 2004"),
        ("treated: year >= 2003", "no comparison group: every unit is treated from year = 2003 on"),
        ("subset: start < 2100\ncomparison: never", "every unit is treated in the end"),
        ("treated: start < 2100", "every treated unit is treated from its first row"),
        ("treated: year > 2010", "no row of the sample is treated"),
        ("treated: start", "must be true or false, or 1 or 0, but is 2003"),
        ("treated: year >= ifelse(start == 2100, NA, start)", "is missing in every row of id = u4"),
        ("controls: start", "there is no overlap"),
        ("controls: I(year >= start)\nmethod: twfe", "cannot be told from"),
        ("controls: x | year", "controls are plain terms"),
        ("se: cluster(year)", "the rows of id = u0 lie in more than one cluster"),
        ("time: as.character(year)", "write `time: as.numeric(as.character(year))`"),
        ("se: hc1", "clustered one way"),
        ("method: imputation\ncomparison: never", "cannot take `comparison: never`"),
        ("window: [2, 4]", "a window runs"),
    ] {
        did(&csv, keys).errors().says(message);
    }
}

#[test]
fn rows_left_out_are_counted() {
    let project = did(&panel(&[1990, 1990, 2003, 2003, 2005, 2005]), "");
    let text = text_of(&project.page());
    assert!(
        text.contains("10 from 2 units treated from the start and 4 in 1 period with no unit to compare with"),
        "{text}"
    );
    let model = &project.results()["models"]["m"];
    assert_eq!(model["nobs"], 16);
    assert_close(&term(model, "overall")["estimate"], 2.0, 1e-9);
}

#[test]
fn a_missing_outcome_does_not_delay_the_treatment() {
    let keys = "y: ifelse(start == 2003 & year == 2003, NA, y)";
    let model = &did(&panel(&STAGGERED), keys).results()["models"]["m"];
    assert_close(&term(model, "event(2)")["estimate"], 2.0, 1e-9);
    let absent = did(&panel(&STAGGERED), "subset: start != 2003 | year != 2003");
    absent.build("json").says("2 units, such as id = u0, have no row just before the first treated one");
}

#[test]
fn event_time_counts_periods() {
    let names = |keys: &str| {
        let results = did(&panel(&[2003, 2003, 2100, 2100]), keys).results();
        terms(&results["models"]["m"]).iter().map(|term| term["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let all = "overall event(-2) event(0) event(1) event(2)";
    assert_eq!(names("time: 4 * year"), all);
    assert_eq!(names("time: year + ifelse(year > 2002, 199998, 199910)"), all);
    assert_eq!(names("subset: year != 2004"), "overall event(-2) event(0) event(2)");
}

#[test]
fn cohorts_of_one_have_no_interval_where_their_noise_is_unseen() {
    let csv = panel(&[2002, 2003, 2004, 2100, 2100, 2100, 2100]);
    for method in ["callaway_santanna", "sun_abraham", "imputation", "twfe"] {
        let results = did(&csv, &format!("method: {method}")).results();
        assert!(terms(&results["models"]["m"]).iter().all(|term| term["se"].is_null()), "{method}");
    }
    let results = did(&panel(&[2003, 2003, 2003, 2003, 2100]), "").results();
    assert!(term(&results["models"]["m"], "overall")["se"].is_null());
}
