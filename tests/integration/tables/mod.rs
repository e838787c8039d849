//! `{table}`, and the table of a `{regress}` block.

mod journals;

use crate::harness::{Project, text_of};

const RATINGS: &str = "
```{data ratings}
file: TeachingRatings.dta
variables:
  course_eval: { label: course evaluation, units: points }
  female: { label: sex, levels: { 0: male, 1: female } }
```
```{regress}
show: none
models:
  by_sex: { formula: course_eval ~ female, title: Short }
  both: { formula: course_eval ~ female * minority, title: Long }
  turned: { formula: course_eval ~ minority * female + I(1 - minority), title: Long }
```
";

fn rated(table: &str) -> Project {
    Project::chapter(&format!("{RATINGS}```{{table}}\n{table}\n```\n")).data("TeachingRatings.dta")
}

#[track_caller]
fn assert_shows(project: &Project, phrases: &[&str]) -> String {
    let text = text_of(&project.page());
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
    text
}

#[test]
fn a_table_speaks_the_codebooks_words() {
    assert_shows(
        &rated("models: [by_sex]"),
        &[
            "course evaluation (points)",
            "sex: female −0.168 (0.051) Observations 463",
            "Standard errors, in parentheses, are heteroskedasticity-robust (HC1). Reference level: sex = male.",
        ],
    );
}

#[test]
fn models_share_rows_and_titles() {
    let project = rated("models: [by_sex, both, turned]\nbelow: none");
    assert_shows(
        &project,
        &[
            "course evaluation (points) Short Long (1) (2) (3)",
            "sex: female × minority −0.229 −0.229 1 − minority dropped",
            "In (3), the term 1 − minority is dropped as collinear with the intercept and minority.",
        ],
    );
    assert!(project.page().contains("colspan=\"2\""));
}

#[test]
fn keys_choose_what_is_shown() {
    let table =
        "models: [by_sex, both]\nkeep: [female]\nrename: { female: Woman }\ndigits: 2\nstars: true\nstats: [nobs]";
    let text =
        assert_shows(&rated(table), &["Woman −0.17*** −0.13** (0.05) (0.06) Observations 463 463", "*** p < 0.01"]);
    assert!(text.contains("not shown: minority and sex × minority in (2).") && !text.contains("Intercept"), "{text}");
    assert_shows(&rated("models: by_sex\nbelow: ci"), &["[−0.269, −0.067]", "95% confidence intervals"]);
    assert_shows(&rated("models: by_sex\nbelow: t"), &["(−3.27)"]);
    assert_shows(&rated("models: by_sex\nbelow: p"), &["(<0.001)", "(0.001)"]);
}

#[test]
fn rows_are_computed_for_each_column() {
    let table = "models: [by_sex, both]\ndrop: [intercept]\nrows:
  Women: predict(model, female = 1, minority = 0)
  Minority: model[minority]
  Interacted: has(model, minority:female)
  Mean: mean(course_eval)
  Sample: [\"full-time\", NA]";
    assert_shows(
        &rated(table),
        &["Women 3.901 3.938 (", "Minority 0.027 (", "Interacted No Yes Mean 3.998 3.998 Sample full-time Obs"],
    );
    let plain = "columns: [Men, Women]\nrows:\n  Courses: [count(female == 0), count(female == 1)]";
    assert_shows(&rated(plain), &["Men Women Courses 268 195"]);
}

#[test]
fn panels_have_their_own_rows() {
    let table =
        "panels:\n  One: [by_sex, NA]\n  Two: [both, turned]\nkeep: [female]\nstats: none\nbelow: none\ncolumns: [A, B]
rows:\n  Other: model[minority]\n  Common: [Yes, No]";
    assert_shows(
        &rated(table),
        &["A B (1) (2) One sex: female −0.168 Two sex: female −0.128 −0.128 Other 0.027 0.027 Common Yes No"],
    );
}

#[test]
fn slips_in_a_table_are_each_reported() {
    rated("models: [by_sex, both]\nkeep: [femal]\ncolumns: [A]\nrows:\n  A: has(model, minorty)\n  B: [1]\n  C: model[age]")
        .errors()
        .says("did you mean `female`?")
        .says("1 heading for 2 columns")
        .says("did you mean `minority`?")
        .says("1 entry for 2 columns")
        .says("`by_sex` has no term `age`");
}

#[test]
fn the_note_names_what_the_numbers_rest_on() {
    let chapter = "```{data roads}\nfile: Fatalities.csv\n```\n```{regress}\nse: cluster(state)\nmodels:
  pooled: { formula: fatal ~ beertax, weights: pop, se: hc3, subset: year > 1982 }
  within: fatal ~ beertax + jail | state + year
  instrumented: fatal ~ 1 | state | spirits ~ beertax\n```";
    assert_shows(
        &Project::chapter(chapter).data("Fatalities.csv"),
        &[
            "Fixed effects: state No Yes Yes Fixed effects: year No Yes No Estimator OLS OLS 2SLS Observations 288 335 336",
            "First-stage",
            "(HC3) in (1); clustered by state (48 clusters) in (2) and (3).",
            "In (1), rows are weighted by pop. In (3), the instrument for spirits is beertax.",
            "Reference level: jail = no.",
            "Rows left out: 48 outside the subset in (1); 1 with a missing value (jail) in (2).",
        ],
    );
    let chapter = "```{data cps}\nfile: CPS1985.csv\n```\n```{regress m}\nlog(wage) ~ education + experience + age\nshow: table\n```";
    assert_shows(&Project::chapter(chapter).data("CPS1985.csv"), &["(n/a)", "row 444", "whose leverage is 1"]);
}

#[test]
fn digits_suit_tiny_and_huge_coefficients() {
    let chapter =
        "```{regress}\nmodels:\n  tiny: I(course_eval / 1e4) ~ female\n  huge: I(course_eval * 1e6) ~ female\n```";
    let project = Project::chapter(&format!("{RATINGS}{chapter}")).data("TeachingRatings.dta");
    assert_shows(&project, &["sex: female −0.0000168 −168,004 (0.0000051) (51,"]);
}

#[test]
fn a_column_of_large_estimates_shares_its_decimals() {
    let chapter = "```{data ceos}\nfile: ceosal1.csv\n```\n```{regress m}\nsalary ~ finance + consprod + utility\n```";
    assert_shows(
        &Project::chapter(chapter).data("ceosal1.csv"),
        &["Intercept 1139.3 (70.0)", "consprod 583.1 (298.2)"],
    );
}

#[test]
fn a_regressand_can_be_renamed_or_left_out() {
    assert_shows(&rated("models: [by_sex]\nrename: { course_eval: Rating }"), &["Rating Short"]);
    let text = assert_shows(&rated("models: [by_sex]\nrename: { course_eval: \"\" }"), &["Short Intercept"]);
    assert!(!text.contains("course evaluation"), "{text}");
}

#[test]
fn a_table_with_no_estimate_says_nothing_of_standard_errors() {
    let table = "models: [by_sex]\nkeep: []\nrows:\n  Mean evaluation: mean(course_eval)";
    let text = assert_shows(&rated(table), &["Mean evaluation 3.998"]);
    assert!(!text.contains("Standard errors") && !text.contains("not shown"), "{text}");
}

#[test]
fn the_note_of_a_computed_table_names_each_kind_of_error_once() {
    let models =
        "```{regress}\nformula: y ~ x\nshow: none\nmodels:\n  a: . ~ .\n  b: . ~ .\n  c: { se: classical }\n```\n";
    let table = "```{table}\ncolumns: [A, B, C]\nrows:\n  Slope: [a[x], b[x], c[x]]\n```";
    let page = crate::build::chapter(&format!("{models}{table}")).page();
    assert!(page.contains("are heteroskedasticity-robust (HC1) for a and b; classical for c."), "{page}");
}

fn small(variables: &str, blocks: &str) -> Project {
    let rows = "y,x,z,g\n7000,1,3,$a^2$\n21000,2,1,b\n33000,3,4,$a^2$\n49000,4,1,b\n58000,5,9,$a^2$\n76000,6,2,b\n";
    Project::chapter(&format!("```{{data d}}\nfile: d.csv\n{variables}\n```\n\n{blocks}\n")).file("d.csv", rows)
}

#[test]
fn a_product_keeps_the_brackets_of_its_factors() {
    let project = small("", "```{regress m}\ny ~ I(x - 3):I(z > 2) + z:log(x + 1)\nshow: table\n```");
    assert_shows(&project, &["(x − 3) × (z > 2)", "log(x + 1)"]);
    assert!(!text_of(&project.page()).contains("(log(x + 1))"));
}

#[test]
fn commas_are_in_every_number_of_a_column_or_in_none() {
    // By hand, the slope is 236000 / 17.5 and the intercept is 40666.7 less 3.5 slopes.
    let project = small("", "```{regress m}\ny ~ x\nshow: table\nbelow: ci\ndigits: 0\n```");
    assert_shows(&project, &["Intercept −6,533 [−", "x 13,486 ["]);
    let summary = "```{summary}\nof: [y, y / 10, 1990 + x]\nstats: [max]\n```";
    assert_shows(&small("", summary), &["76,000", "7,600", "x 1996"]);
}

#[test]
fn an_authors_labels_may_hold_math_and_a_files_text_may_not() {
    let variables = "variables:\n  x: { label: 'slope $\\beta_1$ *here*', units: US$/A$ }\n  z: $5 to $10";
    let blocks = "```{regress m}\ny ~ x + z + g\nshow: table\n```\n```{summary}\nof: x\nby: g\n```";
    let page = small(variables, blocks).page();
    assert!(page.contains("aria-label=\"slope β₁ *here* (US$/A$)\""), "{page}");
    assert_eq!(page.matches("\\beta_1</annotation>").count(), 2);
    let text = text_of(&page);
    assert!(text.contains("$5 to $10") && text.contains("g = $a^2$") && !page.contains("a^2</annotation>"), "{text}");
}

#[test]
fn a_screen_reader_gets_headers_and_names() {
    let page = rated("models: [by_sex]").page();
    assert!(page.contains("<th scope=\"row\" rowspan=\"2\"><span>sex: female</span></th>"), "{page}");
    assert_eq!(page.matches("data-spoken=\"standard error\"").count(), 2);
    assert!(page.contains("aria-label=\"R²\""));
    assert!(rated("models: [by_sex]\nbelow: p").page().contains("data-spoken=\"p-value\""));

    let page = Project::chapter("| Term | Meaning |\n|-|-|\n| bias | a mean error |\n").page();
    assert!(page.contains("<table aria-label=\"Term, Meaning\">") && page.contains("<th scope=\"row\"><span>bias"));
}

#[test]
fn a_panel_does_not_take_the_titles_of_another() {
    let models = "```{regress}\nformula: y ~ x\nshow: none\nmodels:\n  a: . ~ .\n  b: { title: Logit }\n```\n";
    let table = "```{table}\npanels:\n  One: [a]\n  Two: [b]\nkeep: [x]\n```";
    assert_shows(&small("", &format!("{models}{table}")), &["y One x", "Two Logit x"]);
}

#[test]
fn tables_speak_the_documents_language() {
    let blocks = "```{regress}\nweights: z\nstars: true\ndrop: [g]\nmodels:\n  a: y ~ x + I(2 * x) + g\n  b: y ~ x | g\n```\n\
        ```{summary}\nof: x\nby: g\ndifferences: true\n```\n```{summary}\nhead: 2\ncorrelation: true\n```\n\
        ```{check}\nsource: X\nwithin: 1\npublished:\n  nobs(a): 6\nclaims: [nobs(b) > 1]\n```\n```{check}\n```";
    let project = small("", blocks);
    let english = text_of(&project.page());
    project.write("chapter.md", format!("---\nlang: de\n---\n{}", project.read("chapter.md")));
    let german = assert_shows(
        &project,
        &[
            "Feste Effekte: g Nein Ja Beobachtungen 6 6",
            "Die Zeilen sind mit z gewichtet.",
            "In (1) gilt: der Term 2 × x entfällt wegen Kollinearität mit x.",
            "Die ersten 2 von 6 Zeilen.",
            "1 Wert: 1 stimmt.",
        ],
    );
    for word in [
        "Intercept",
        "Standard errors",
        "dropped",
        "not shown",
        "Mean",
        "Difference",
        "correlations",
        "Source",
        "Published",
        "Claim",
        " and ",
        " the ",
    ] {
        assert!(english.contains(word) && !german.contains(word), "`{word}` in:\n{german}");
    }
}

#[test]
fn with_several_endogenous_regressors_the_f_is_called_conditional() {
    let chapter = "```{data d}\nfile: Fatalities.csv\n```\n```{regress}\nmodels:
  one: fatal ~ 1 | state | spirits ~ beertax\n  two: fatal ~ 1 | state | spirits + unemp ~ beertax + income\n```";
    let page = Project::chapter(chapter).data("Fatalities.csv").page();
    for label in ["First-stage F, spirits", "Conditional F, spirits", "Conditional F, unemp"] {
        assert!(page.contains(&format!("aria-label=\"{label}\"")), "no {label}");
    }
}

#[test]
fn the_note_says_where_a_computed_interval_comes_from_and_why_an_error_is_missing() {
    let table = "models: [by_sex]\nbelow: ci\nrows:\n  Ratio: exp(model[female])\n  Gap: by_sex[female] - both[female]";
    // The ends are exp(−0.269) and exp(−0.067).
    assert_shows(
        &rated(table),
        &["[0.764, 0.935]", "takes its interval and p-value from", "mixes the estimates of different"],
    );
}

#[test]
fn terms_that_share_a_label_each_keep_their_numbers() {
    let project = |keys: &str| {
        let data = "```{data d}\ncsv: |\n  y,a,b,g,u,v\n  1,0,0,0,1,0\n  4,1,0,1,2,1\n  6,0,1,2,0,3\n  9,1,1,1,4,2\n  12,2,1,2,3,5\n  \
               14,1,2,0,1,4\nvariables:\n  a: years\n  b: years\n  g: { levels: { 0: low, 1: high, 2: high } }\n```\n";
        Project::chapter(&format!("{data}```{{regress m}}\nshow: table\nbelow: none\ndigits: 1\n{keys}\n```\n"))
    };
    // In every row, y = 1 + 3a + 5b.
    assert_shows(&project("formula: z ~ a + b\neach: { z: [y] }\nlayout: rows"), &["years years", "1.0 3.0 5.0"]);
    // The groups' means are 7.5, 6.5 and 9.
    assert_shows(&project("formula: y ~ factor(g)\nscale: slopes"), &["g: high −1.0 g: high 1.5"]);
    let text = assert_shows(&project("formula: y ~ 1 | a + b ~ u + v"), &[]);
    assert_eq!(text.matches("Conditional").count(), 2, "{text}");
}
