//! `{summary}`. Expected numbers are R's, with sandwich for standard errors.

mod balance;

use crate::data::last_table;
use crate::harness::{Project, text_of};

fn ratings(keys: &str) -> Project {
    let data = "file: TeachingRatings.dta\nobservation: course\nvariables:\n  \
                course_eval: { label: rating, units: points }\n  female: { label: sex, levels: { 0: man, 1: woman } }";
    Project::chapter(&format!("```{{data d}}\n{data}\n```\n\n```{{summary}}\n{keys}\n```\n"))
        .data("TeachingRatings.dta")
}

fn small(keys: &str) -> Project {
    let table = "g,h,x,y\na,u,1,2\na,v,2,NA\nb,u,6,5\nNA,u,3,1\nb,u,NA,3\n";
    Project::chapter(&format!("```{{data d}}\nd.csv\n```\n\n```{{summary}}\n{keys}\n```\n")).file("d.csv", table)
}

#[test]
fn two_keys_give_means_and_counts() {
    assert_eq!(
        last_table(&ratings("of: course_eval\nby: [female, minority]")),
        "minority / sex 0 1 / Mean of rating (points) / man 4.066 4.093 / woman 3.938 3.736 / \
         Count / man 240 28 / woman 159 36"
    );
}

#[test]
fn differences_have_the_saturated_regressions_errors() {
    assert_eq!(
        last_table(&ratings("of: course_eval\nby: [female, minority]\nstats: mean\ndifferences: true")),
        "minority / sex 0 1 Difference / Mean of rating (points) / man 4.066 4.093 0.027 / (0.127) / \
         woman 3.938 3.736 -0.202 / (0.095) / Difference -0.128 -0.357 -0.229 / (0.055) (0.148) (0.158)"
    );
    let clustered = ratings("of: course_eval\nby: female\ndifferences: true\nse: cluster(age)");
    assert!(last_table(&clustered).ends_with("man 4.069 268 / woman 3.901 195 / Difference -0.168 / (0.078)"));
    assert!(text_of(&clustered.page()).contains("clustered by age"));
}

#[test]
fn an_empty_cell_has_no_mean_and_no_difference() {
    let shown = last_table(&small("of: x\nby: [g, h]\nstats: mean\ndifferences: true\ndigits: 1"));
    assert_eq!(shown, "h / g u v Difference / Mean of x / a 1.0 2.0 1.0 / b 6.0 / Difference 5.0");
}

#[test]
fn descriptive_statistics_count_missing_values() {
    assert_eq!(
        last_table(&small("of: [x, g]")),
        "N Missing Mean SD Min Median Max / x 4 1 3.000 2.160 1 2.5 6 / g 4 1 / a 2 0.500 / b 2 0.500"
    );
    assert_eq!(
        last_table(&small("of: 2 * x\nstats: [sum, p25, iqr]\nsubset: h == \"u\"")),
        "Sum 25% IQR / 2 × x 20 4 5"
    );
}

#[test]
fn keys_alone_give_a_cross_tabulation() {
    for keys in ["by: [g, h]", "by: g\nof: h"] {
        let project = small(keys);
        assert_eq!(last_table(&project), "h / g u v Total / a 1 1 2 / b 2 0 2 / Total 3 1 4");
        assert!(text_of(&project.page()).contains("Left out: 1 row with no value for g or h."));
    }
}

#[test]
fn correlations_use_the_rows_with_both_values() {
    // x = 1, 6, 3 and y = 2, 5, 1: (25/3) / sqrt(38/3 × 26/3).
    assert_eq!(last_table(&small("correlation: true")), "x y / x 1.000 / y 0.795 1.000");
    assert_eq!(last_table(&small("of: [x, y]\ncorrelation: spearman")), "x y / x 1.000 / y 0.500 1.000");
}

#[test]
fn head_shows_the_first_rows() {
    let project = ratings("of: [age, beauty, course_eval]\nhead: 2");
    assert_eq!(last_table(&project), "age beauty course_eval / 36 0.2899 4.3 / 59 -0.7377 4.5");
    assert!(text_of(&project.page()).contains("The first 2 of 463 courses."));
}

#[test]
fn mistakes_are_named() {
    small("of: [x, log(y - 2)]").errors().says("`log(y - 2)` is infinite or undefined");
    small("of: x\nstats: [meen]").errors().says("did you mean `mean`");
    small("of: x\ndifferences: true").errors().says("`differences` needs");
    small("subset: x > 9").errors().says("no rows");
}

#[test]
fn spearman_ranks_only_the_rows_that_a_pair_shares() {
    // The four shared rows' ranks each differ by 1, so rho is 1 − 6 × 4 / (4 × 15).
    let data = "```{data d}\ncsv: |\n  x,y\n  -1,2\n  2,-1\n  2,NA\n  4,40\n  NA,2.5\n  60,3\n```";
    let page = Project::chapter(&format!("{data}\n```{{summary}}\ncorrelation: spearman\n```")).page();
    assert!(text_of(&page).contains("y 0.600 1.000"));
}
