//! Every other feature at a small size, a usual one and ten times that, to show up anything that grows faster than its job.

use std::path::{Path, PathBuf};

use crate::chapter::{MARKER, Tool};
use crate::process::{Cost, Peers, REPGEN, output_of, script, write};
use crate::tables::{self, Firms, REGRESSORS};
use crate::{documents, fresh_folder, lengths};

const ROWS: usize = 100_000;
/// The sizes, in percent of the usual one.
const SCALES: [usize; 3] = [1, 100, 1000];
const PAGES: &[&str] = &["build", "--to", "html"];

enum Feature {
    /// A file of this extension and usual number of rows, read for a regression.
    Reading(&'static str, usize),
    /// Steps on the panel, then a summary that needs their result.
    Steps(&'static str),
    /// Blocks on the panel, and the command to run. `X` stands for the ten regressors.
    Blocks(&'static str, &'static [&'static str]),
    /// 30-page chapters, to this format. The small size is a chapter of one block, which shows the cost of starting.
    Book(&'static str),
    /// From saving a changed model of the panel to its served page.
    ModelEdit,
    /// A project with some number of one thing, the usual number, and the command to run.
    Many(fn(usize) -> PathBuf, usize, &'static [&'static str]),
}

const LOCKED: &str = "{regress m}\ny ~ X | worker + year";
const FEATURES: &[(&str, Feature)] = &[
    ("read-csv", Feature::Reading("csv", ROWS)),
    ("read-stata", Feature::Reading("dta", ROWS)),
    ("read-excel", Feature::Reading("xlsx", ROWS / 10)),
    ("read-parquet", Feature::Reading("parquet", ROWS)),
    ("step-filter", Feature::Steps("filter: x1 > 0 & year != 2003")),
    ("step-derive", Feature::Steps("derive: { y: y - mean(y, by = firm) + lag(x1, time = year, by = worker) }")),
    ("step-select-rename", Feature::Steps("select: [x1, x2]\n  - rename: { x1: y }")),
    ("step-sort", Feature::Steps("sort: [firm, x1]")),
    ("step-join", Feature::Steps("select: [worker, year]\n  - join: { data: d, by: [worker, year] }")),
    ("step-append", Feature::Steps("append: d")),
    (
        "step-longer",
        Feature::Steps("select: [worker, x1, x2, x3]\n  - longer: { columns: [x1, x2, x3], names: k, values: y }"),
    ),
    (
        "step-wider",
        Feature::Steps(
            "select: [worker, year, y]\n  - wider: { names: year, values: y, prefix: y }\n  - rename: { y2000: y }",
        ),
    ),
    ("step-aggregate", Feature::Steps("aggregate: { by: [firm, year], values: { y: median(y) } }")),
    (
        "poisson-effects",
        Feature::Blocks(
            "{regress m}\nformula: round(exp(y / 5)) ~ X | worker + firm + year\nmethod: poisson\nse: cluster(worker)",
            PAGES,
        ),
    ),
    (
        "instruments-effects",
        Feature::Blocks("{regress m}\ny ~ x1 + x2 | worker + firm + year | I(x3 + x4) ~ x4 + x5", PAGES),
    ),
    ("logit", Feature::Blocks("{regress m}\nformula: I(y > 0) ~ X\nmethod: logit", PAGES)),
    ("two-way-clusters", Feature::Blocks("{regress m}\nformula: y ~ X\nse: cluster(worker, firm)", PAGES)),
    ("bootstrap-rows", Feature::Blocks("{regress m}\nformula: y ~ X\nse: bootstrap(reps = 99)", PAGES)),
    (
        "permutations",
        Feature::Blocks("{regress m}\nformula: y ~ x1 + x2\nse: permute(x1, by = year, reps = 99)", PAGES),
    ),
    (
        "slope",
        Feature::Blocks(
            "{regress m}\nformula: I(y > 0) ~ X\nmethod: logit\n```\n```{compute}\nvalues:\n  v: slope(m, x1)",
            PAGES,
        ),
    ),
    ("jackknife", Feature::Blocks("{regress m}\nformula: y ~ X\nse: jackknife(I(firm %% 50))", PAGES)),
    ("wild", Feature::Blocks("{regress m}\nformula: y ~ X\nse: wild(I(worker %% 50))", PAGES)),
    ("driscoll-kraay", Feature::Blocks("{regress m}\nformula: y ~ X\nse: driscoll_kraay(worker %% 200)", PAGES)),
    ("negbin", Feature::Blocks("{regress m}\nformula: round(exp(y / 5)) ~ x1 + x2\nmethod: negbin", PAGES)),
    ("quantile", Feature::Blocks("{regress m}\nformula: y ~ x1 + x2\nmethod: quantile", PAGES)),
    ("ordered-logit", Feature::Blocks("{regress m}\nformula: ntile(y, 4) ~ x1 + x2\nmethod: ordered_logit", PAGES)),
    ("group-trends", Feature::Blocks("{regress m}\ny ~ x1 + x2 | worker[year] + year", PAGES)),
    (
        "did",
        Feature::Blocks(
            "{did m}\ny: y\nunit: worker\ntime: year\ntreated: worker %% 3 > 0 & year > 2003 + worker %% 3",
            PAGES,
        ),
    ),
    ("rd", Feature::Blocks("{rd m}\ny: y\nrunning: x1", PAGES)),
    ("match", Feature::Blocks("{match m}\ny: y\ntreated: x1 / 3 + x3 > 0\ncontrols: x1 + x2", PAGES)),
    (
        "subsets",
        Feature::Blocks(
            "{regress m}\neach:\n  k: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nformula: y ~ x1\nsubset: firm %% 10 != k",
            PAGES,
        ),
    ),
    ("spearman", Feature::Blocks("{summary}\nof: x1..x10\ncorrelation: spearman", PAGES)),
    ("unit-root", Feature::Blocks("{compute}\nvalues:\n  v: adf(y)", PAGES)),
    (
        "break-search",
        Feature::Blocks(
            "{regress m}\nformula: y ~ X\nse: classical\n```\n```{compute}\nvalues:\n  v: break_test(m)",
            PAGES,
        ),
    ),
    ("factor-of-500", Feature::Blocks("{regress m}\ny ~ x1 + factor(worker %% 500)", PAGES)),
    (
        "interpretation",
        Feature::Blocks(
            "{regress m}\nformula: y ~ x1 * factor(year) + poly(x2, 3) + x3 * x4\nshow: interpretation",
            PAGES,
        ),
    ),
    ("summary", Feature::Blocks("{summary}\nof: [y, x1, x2, x3]\nstats: [mean, sd, median]\nby: year", PAGES)),
    ("plot-scatter", Feature::Blocks("{plot}\nx: x1\ny: y\nfit: linear", PAGES)),
    ("plot-histogram", Feature::Blocks("{plot}\nkind: histogram\nx: y", PAGES)),
    ("plot-line", Feature::Blocks("{plot}\nkind: line\nx: row()\ny: cumsum(y)", PAGES)),
    ("plot-density", Feature::Blocks("{plot}\nkind: density\nx: y", PAGES)),
    ("plot-box", Feature::Blocks("{plot}\nkind: box\nx: factor(year)\ny: y", PAGES)),
    ("plot-bar", Feature::Blocks("{plot}\nkind: bar\nx: factor(year)\ny: y", PAGES)),
    ("plot-loess", Feature::Blocks("{plot}\nx: x1\ny: y\nfit: loess", PAGES)),
    ("plot-acf", Feature::Blocks("{plot}\nkind: acf\nx: y\nlags: 12", PAGES)),
    ("plot-binned", Feature::Blocks("{plot}\nkind: binned\nx: x1\ny: y", PAGES)),
    ("plot-coefficients", Feature::Blocks("{plot}\nkind: coefficients\nmodels: fit", PAGES)),
    ("plot-predictions", Feature::Blocks("{plot}\nkind: predictions\nmodels: fit\nx: x1", PAGES)),
    ("plot-partial", Feature::Blocks("{plot}\nkind: partial\nmodels: fit\nx: x1", PAGES)),
    ("plot-residuals", Feature::Blocks("{plot}\nkind: residuals\nmodels: fit", PAGES)),
    (
        "plot-frames",
        Feature::Blocks(
            "{simulate s}\nsample: d\nreps: 6\nmodels:\n  line: y ~ x1\nrecord:\n  b: line[x1]\n```\n\n```{plot}\nkind: frames\ndata: s\nx: x1\ny: y",
            PAGES,
        ),
    ),
    ("lock", Feature::Blocks(LOCKED, &["lock"])),
    ("export", Feature::Blocks(LOCKED, &["export", "--to", "r"])),
    ("watch-model-edit", Feature::ModelEdit),
    ("book-html", Feature::Book("html")),
    ("book-pdf", Feature::Book("pdf")),
    ("book-docx", Feature::Book("docx")),
    ("book-tex", Feature::Book("tex")),
    ("bibliography", Feature::Many(lengths::works_of_many, 500, PAGES)),
    ("one-author", Feature::Many(lengths::works_of_one, 100, PAGES)),
    ("values", Feature::Many(lengths::values, 400, PAGES)),
    ("models", Feature::Many(lengths::models, 100, PAGES)),
    ("synth", Feature::Many(lengths::synthetic_periods, 100, PAGES)),
    ("slides", Feature::Many(lengths::slides, 30, &["build"])),
    ("editions-html", Feature::Many(lengths::editions, 20, &["build", "--each", "roster.csv", "--to", "html"])),
    ("editions-pdf", Feature::Many(lengths::editions, 20, &["build", "--each", "roster.csv", "--to", "pdf"])),
];

pub fn report(peers: &Peers, is_wanted: impl Fn(&str) -> bool) {
    let wanted: Vec<_> = FEATURES.iter().filter(|(name, _)| is_wanted(&format!("growth-{name}"))).collect();
    if wanted.is_empty() {
        return;
    }
    let panels = SCALES.map(|scale| {
        let folder = fresh_folder(&format!("growth-{scale}"));
        tables::write(&folder.join("panel.csv"), ROWS * scale / 100, Firms::Random);
        (scale, folder)
    });
    println!("\n| Feature | Small | Usual | Ten times that | Growth |\n|---|---|---|---|--:|");
    for (name, feature) in wanted {
        let [small, usual, large] = panels.each_ref().map(|(scale, panel)| measure(feature, *scale, panel, peers));
        println!("| {name} | {small} | {usual} | {large} | {:.1} |", large.seconds / usual.seconds);
    }
}

fn measure(feature: &Feature, scale: usize, panel: &Path, peers: &Peers) -> Cost {
    let (folder, arguments) = prepare(feature, scale, panel, peers);
    match feature {
        Feature::ModelEdit => documents::our_save_to_page(peers, &folder, 3),
        _ => peers.measure(&folder, &[&[REPGEN], arguments.as_slice()].concat(), 3).0,
    }
}

fn prepare(feature: &Feature, scale: usize, panel: &Path, peers: &Peers) -> (PathBuf, Vec<&'static str>) {
    let (mut file, mut arguments) = ("panel.csv".to_owned(), PAGES.to_vec());
    let blocks = match *feature {
        Feature::Reading(extension, rows) => {
            tables::write(&panel.join("read.csv"), rows * scale / 100, Firms::Random);
            file = format!("read.{extension}");
            if extension != "csv" {
                output_of(&mut peers.command(panel, &["python", &script("convert.py"), "read.csv", &file]));
            }
            format!("{{regress m}}\ny ~ {REGRESSORS}")
        }
        Feature::Steps(steps) => {
            format!("{{data e}}\nfrom: d\nsteps:\n  - {steps}\n```\n\n```{{summary}}\ndata: e\nof: y\nstats: mean")
        }
        Feature::Blocks(blocks, command) => {
            arguments = command.to_vec();
            let fit = if blocks.contains("models: fit") { "{regress fit}\ny ~ X\nshow: none\n```\n\n```" } else { "" };
            format!("{fit}{blocks}").replace('X', REGRESSORS)
        }
        // The words that each edit changes stand in the formula too, so that the model is fitted again.
        Feature::ModelEdit => {
            format!("{{regress m}}\nformula: y ~ {REGRESSORS} + I(x1^2 * (\"{MARKER}\" != \"\"))\n```\n\n```\n{MARKER}")
        }
        Feature::Book(format) => {
            arguments = vec!["build", "--to", format];
            if scale >= 100 {
                return (documents::project("book", Tool::Repgen, scale / 100), arguments);
            }
            "{regress m}\ny ~ x1".to_owned()
        }
        Feature::Many(project, usual, command) => return (project(usual * scale.max(10) / 100), command.to_vec()),
    };
    write(&panel.join("job.md"), &format!("```{{data d}}\nfile: {file}\n```\n\n```{blocks}\n```\n"));
    (panel.to_owned(), arguments)
}
