//! Slopes, the tests of instruments, and time series.

mod refusals;
mod sizes;

use crate::harness::{Project, assert_close, repository, text_of};
use crate::models::{compute, on_file, regress};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/fixtures/series").join(name)).unwrap()
}

fn on_open_data() -> Project {
    let files = ["CPS1985.csv", "card.csv", "mroz.csv", "FrozenJuice.csv"];
    files.into_iter().fold(Project::chapter(&fixture("chapter.md")), Project::data)
}

#[test]
fn each_value_agrees_with_its_oracle() {
    let (results, answers) = (on_open_data().results(), fixture("answers-r.tsv") + &fixture("answers-python.tsv"));
    let differs = |line: &str| {
        let [name, field, answer, tolerance] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let [answer, tolerance] = [answer, tolerance].map(|number| number.parse::<f64>().unwrap());
        let ours = &results["values"][name][field];
        let agrees = ours.as_f64().is_some_and(|ours| (ours - answer).abs() <= tolerance * answer.abs());
        (!agrees).then(|| format!("{name}.{field}: {ours}, not {answer}"))
    };
    let faults: Vec<String> = answers.lines().filter_map(differs).collect();
    assert!(answers.lines().count() > 80 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_page_shows_the_stages_the_fan_and_the_multipliers() {
    let project = on_open_data();
    let page = project.page();
    let text = text_of(&page);
    for words in ["[0.224, 0.754]", "ADF(2, t) tests for a unit root", "50%, 80% and 95% forecast intervals"] {
        assert!(text.replace("80%,", "80%").contains(words), "the page lacks {words}");
    }
    // All three columns have the women who earn a wage.
    assert!(text.contains("428 428 428"), "{text}");
    assert!(text_of(&project.read("_build/figures/fig-multipliers.svg")).contains("umulative multiplier"));
}

/// `noise` predicts nothing, and `w` acts on `y` by itself.
const INSTRUMENTS: &str = "```{data d}
n: 400
seed: 2
steps:
  - derive: { z: normal(), w: normal(), noise: normal(), u: normal() }
  - derive: { x: z + w + u + normal(), y: x + 3 * w + u }
```
```{regress}
show: none
models:
  idle: y ~ 1 | x ~ noise
  at_odds: y ~ 1 | x ~ z + w
```
```{compute}
show: table
values:
  unbounded: anderson_rubin(idle)
  empty: anderson_rubin(at_odds)
  top: high(unbounded)
```
From `= low(unbounded)` to `= top`, and `= interval(empty)`.
";

#[test]
fn a_confidence_set_may_be_unbounded_or_empty() {
    let project = Project::chapter(INSTRUMENTS);
    let values = &project.results()["values"];
    assert!(values["unbounded"]["low"].is_null() && values["unbounded"]["high"].is_null());
    assert_eq!(values["empty"]["intervals"], serde_json::json!([]));
    let text = text_of(&project.page());
    assert!(text.contains("From −∞ to ∞, and ∅.") && text.contains("(−∞,"), "{text}");
}

#[test]
fn a_draw_with_by_is_shared_within_groups_and_a_recursion_restarts_in_each() {
    let source = "```{data d}
n: 4000
seed: 1
steps:
  - derive:
      g: row() %% 1000
      effect: normal(g, 2, by = g)
      coin: bernoulli(by = g)
      path: recursive(1 + 0 * g, 0.5, by = g)
```
```{compute}
values:
  within: max(sd(effect, by = g)) + max(sd(coin, by = g))
  between: sd(effect - g)
  top: max(path)
```";
    let values = &Project::chapter(source).results()["values"];
    assert!(values["within"]["value"].as_f64().unwrap() < 1e-9);
    assert!((values["between"]["value"].as_f64().unwrap() - 2.0).abs() < 0.15);
    assert_eq!(values["top"]["value"], 1.875);
}

#[test]
fn a_forecast_follows_dates_in_any_order_of_rows() {
    let days = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let row = |index: usize| {
        let (month, noise) = (index % 12, if (index / 12).is_multiple_of(2) { 0.5 } else { -0.5 });
        let year = 2001 + index / 12;
        let day = days[month] + usize::from(month == 1 && year.is_multiple_of(4));
        format!("{year}-{:02}-{day},{}\n", month + 1, 10.0 * month as f64 + noise)
    };
    let rows: String = (0..48).rev().map(row).collect();
    let source = "```{data d}\nfile: d.csv\n```\n```{regress m}\nformula: y ~ factor(month(date))\nshow: none\n```\n\
                  ```{compute}\nvalues:\n  march: forecast(m, 15, time = date)\n```\n\
                  ```{plot}\nkind: forecast\nmodels: m\ntime: date\nlabel: fig-f\ncaption: F\n```";
    let project = Project::chapter(source).file("d.csv", format!("date,y\n{rows}"));
    assert_close(&project.results()["values"]["march"]["value"], 20.0, 1e-9);
    project.page();
    assert!(text_of(&project.read("_build/figures/fig-f.svg")).contains("2005"));
}

#[test]
fn the_slope_under_a_log_holds_for_values_of_every_size() {
    let source = "```{data d}
n: 300
seed: 3
steps:
  - derive: { x: lognormal(0, 4), y: log(x) + normal() }
```
```{regress m}
formula: y ~ log(x)
show: none
```
```{compute}
values:
  found: slope(m, x)
  exact: m[log(x)] * mean(1 / x)
```";
    let values = &Project::chapter(source).results()["values"];
    for field in ["value", "se"] {
        assert_close(&values["found"][field], values["exact"][field].as_f64().unwrap(), 1e-6);
    }
}

#[test]
fn a_forecast_takes_future_values_of_a_lag_of_zero_and_absorbed_trends_are_as_typed_ones() {
    let chapter = "```{data d}\nfile: Grunfeld.csv\n```\n\
        ```{regress}\nshow: none\nmodels:\n  \
          run: { formula: \"invest ~ lag(value, 0:1, time = year, by = firm)\", subset: firm == \"IBM\" }\n  \
          typed: { formula: \"invest ~ value + lag(value, time = year, by = firm)\", subset: firm == \"IBM\" }\n  \
          absorbed: \"invest ~ lag(value, 0:1, time = year, by = firm) + capital + I(capital^2) | firm[year]\"\n  \
          dummies: \"invest ~ lag(value, 0:1, time = year, by = firm) + capital + I(capital^2) + firm * year\"\n```\n\
        ```{compute}\nvalues:\n  \
          a: forecast(run, 2, value = c(900, 950))\n  b: forecast(typed, 2, value = c(900, 950))\n  \
          c: slope(absorbed, capital)\n  d2: slope(dummies, capital)\n  \
          e: cumulative(absorbed, value)\n  f: cumulative(dummies, value)\n  \
          g: fitted(absorbed)[30]\n  h: fitted(dummies)[30]\n```\n";
    let values = &Project::chapter(chapter).data("Grunfeld.csv").results()["values"];
    for [short, long] in [["a", "b"], ["c", "d2"], ["e", "f"], ["g", "h"]] {
        assert_close(&values[short]["value"], values[long]["value"].as_f64().unwrap(), 1e-6);
    }
}

#[test]
fn a_panels_multiplier_counts_a_lag_however_it_is_written_or_refuses_it() {
    let project = |lag: &str| {
        let model = regress(&format!("formula: invest ~ log(value) + {}", lag.replace('…', "time = year, by = firm")));
        on_file("Grunfeld.csv", &(model + &compute(&[("sum", "cumulative(m, log(value))")])))
    };
    for lag in ["lag(log(value), 2, …)", "lag(k = 2, x = log(value), …)"] {
        let results = project(lag).results();
        let slope = |index: usize| results["models"]["m"]["terms"][index]["estimate"].as_f64().unwrap();
        assert_close(&results["values"]["sum"]["value"], slope(1) + slope(2), 1e-12);
    }
    for lag in ["log(lag(value, …))", "lag(log(value), 1 + 1, …)", "I(lag(log(value), …))"] {
        project(lag).errors().says("repeats earlier values of `log(value)`");
    }
}

#[test]
fn a_panels_multiplier_refuses_a_lag_that_a_step_or_the_file_made() {
    let x = |unit: usize, year: usize| (unit * 7 + year * year * (unit + 3)) % 11;
    let is_treated = |unit: usize, year: usize| u8::from(year > 3 + unit % 5);
    let line = |(unit, year): (usize, usize)| {
        let (y, other) = ((unit * unit + 5 * year * unit + year) % 13, u8::from(year > 2 + unit % 7));
        let (now, earlier) = (is_treated(unit, year), is_treated(unit, year - 2));
        format!("{unit},{year},{y},{},{},{now},{earlier},{other}\n", x(unit, year), x(unit, year - 1))
    };
    let cells = || (0..12).flat_map(|unit| (2..13).map(move |year| (unit, year)));
    let csv = "unit,year,y,x,x_before,law,law_before,other\n".to_owned() + &String::from_iter(cells().map(line));
    let project = |steps: &str, formula: &str, of: &str| {
        let data = format!("```{{data d}}\nfile: d.csv\n{steps}```\n");
        let blocks = regress(&format!("formula: {formula}")) + &compute(&[("sum", &format!("cumulative(m, {of})"))]);
        Project::chapter(&(data + &blocks)).file("d.csv", &csv)
    };
    project("", "y ~ x + x_before", "x").errors().says("`x_before` repeats earlier values of `x`");
    let by_year = "steps:\n  - sort: [year, x]\n";
    project(by_year, "y ~ law + law_before | unit", "law")
        .errors()
        .says("`law_before` repeats earlier values of `law`");
    let shuffled = "steps:\n  - sort: y\n  - derive: { a: \"lag(x, time = year, by = unit)\", b: log(1 + a) }\n  - rename: { x: z }\n";
    project(shuffled, "y ~ z + b", "z").errors().says("`b` repeats earlier values of `z`");
    let by_outcome = "steps:\n  - sort: y\n";
    project(by_outcome, "y ~ x + x_before", "x").errors().says("`x_before` repeats earlier values of `x`");
    project(by_outcome, "y ~ law + law_before", "law").errors().says("`law_before` repeats earlier values of `law`");
    for steps in ["", by_outcome] {
        let results = project(steps, "y ~ law + other + x | unit", "law").results();
        assert_eq!(results["values"]["sum"]["value"], results["models"]["m"]["terms"][0]["estimate"]);
    }
}
