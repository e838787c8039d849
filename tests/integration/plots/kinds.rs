//! What each kind draws. The numbers are R's, or exact.

use super::drawing::assert_reaches;
use super::{WORKERS, data, model, plot, project, refusal};

#[test]
fn a_histogram_counts_as_r_does_and_a_density_has_area_one() {
    let bars = plot(WORKERS, "x: wage\nbinwidth: 5").0.bars();
    assert_eq!(
        bars.iter().map(|bar| bar[1][1].round()).collect::<Vec<_>>(),
        [125.0, 243.0, 111.0, 31.0, 21.0, 2.0, 1.0]
    );
    let (figure, _) = plot(WORKERS, "x: log(wage)\nnormal: [2, 0.5]");
    let area: f64 = figure.bars().iter().map(|bar| (bar[2][0] - bar[0][0]) * bar[1][1]).sum();
    assert!((area - 1.0).abs() < 0.01, "{area}");
    assert_reaches(&figure.curves()[0], [2.0, 0.7978846], [0.04, 0.003]);
}

#[test]
fn evenly_spaced_values_get_a_bar_each() {
    let bars = plot(&data("x 0.1 0.2 0.2 0.3 0.3 0.3 0.5"), "x: x").0.bars();
    assert_eq!(bars.len(), 4);
    assert_reaches(&bars[2], [0.25, 3.0], [0.002, 0.01]);
}

#[test]
fn a_line_is_sorted_broken_at_gaps_and_clipped() {
    let table = data("x,y 2,2 1,1 3,NA 4,4 5,1000000");
    let (figure, page) = plot(&table, "kind: line\nx: x\ny: y\nylim: [0, 10]\nhline: { half: max(x) / 2 }");
    let lines = figure.lines();
    assert_eq!(lines.len(), 2);
    assert_reaches(&lines[0][..1], [1.0, 1.0], [0.01; 2]);
    assert_reaches(&lines[1], [4.0, 10.4], [0.01, 0.02]);
    assert!((figure.guides()[0][0][1] - 2.5).abs() < 0.02);
    assert!(page.contains("Lines break at 1 row"), "{page}");
}

#[test]
fn dates_have_calendar_ticks_and_reference_lines() {
    let (figure, _) = plot(&data("t,y 2019-12-01,1 2021-01-15,2"), "kind: line\nx: t\ny: y\nvline: 2020-03-01");
    assert!(figure.texts().contains(&"Jan 2020"), "{:?}", figure.texts());
    assert!(figure.alt().contains("marks 2020-03-01"), "{}", figure.alt());
}

#[test]
fn sloped_and_curved_references_are_expressions() {
    let keys = "x: x\ny: y\nabline: [min(y), 2]\ncurve: x^2\nxlab: size $\\alpha$ of `= nrow(d)` rows";
    let (figure, _) = plot(&data("x,y 0,1 4,16"), keys);
    assert_reaches(&figure.guides()[0], [4.16, 9.32], [0.03; 2]);
    assert!(figure.guides()[1].iter().all(|[x, y]| (y - x * x).abs() < 0.06));
    assert!(figure.texts().contains(&"size α of 2 rows"), "{:?}", figure.texts());
}

#[test]
fn bins_hold_equal_counts_and_keep_ties_together() {
    let means = plot(&data("x,y 1,1 2,3 2,5 3,0 4,2 8,10"), "kind: binned\nx: x\ny: y\nbins: 3").0.discs();
    assert_eq!(means.len(), 3);
    assert_reaches(&means[..1], [5.0 / 3.0, 3.0], [0.02; 2]);
    assert_reaches(&means[2..], [6.0, 6.0], [0.02; 2]);
}

#[test]
fn coefficients_and_residuals_are_the_models() {
    let source = WORKERS.to_owned() + &model("m", "wage ~ education");
    let (figure, _) = plot(&source, "kind: coefficients\nmodels: m\nrename: { education: schooling }");
    assert!(figure.texts().contains(&"schooling") && !figure.texts().contains(&"Intercept"));
    let interval = &figure.lines()[0];
    assert!((interval[0][0] - 0.5848344).abs() < 0.001 && (interval[1][0] - 0.9160871).abs() < 0.001, "{interval:?}");
    assert_reaches(&plot(&source, "kind: residuals\nmodels: m").0.discs()[..1], [5.2577063, -0.1577063], [0.02, 0.04]);
}

#[test]
fn facets_and_lists_make_panels_with_the_codebooks_words() {
    let (figure, _) = plot(WORKERS, "x: [age, education]\ny: wage\nfacet: union\ncolor: gender");
    assert_eq!(figure.svg.matches("class=\"axis\"").count(), 4);
    assert!(["union: yes", "female", "age"].iter().all(|words| figure.texts().contains(words)));
    assert!(plot(SAMPLES, "x: slope\nfacet: n\ndata: mc").0.texts().contains(&"n = 20"));
    refusal(WORKERS, "x: age\ny: wage\nbins: 3").says("`bins` does nothing in a plot of kind `scatter`");
}

const SAMPLES: &str = "```{simulate mc}\nn: [3, 20]\nreps: 30\nseed: 1\ndraw:\n  x: uniform(0, 1)\n  y: normal(x, 1)\n  \
                       word: ifelse(x < 0.3, \"a\", ifelse(x < 0.6, \"b\", \"c\"))\n\
                       models:\n  fit: y ~ x\nrecord:\n  slope: fit[x]\nshow: none\n```\n";

#[test]
fn frames_move_on_the_page_and_stand_still_in_print() {
    let project = project(SAMPLES, "kind: frames\ndata: mc\nframes: 4\nsubset: n == 20");
    let page = project.page();
    assert_eq!(page.matches("class=\"frame\"").count(), 4);
    assert!(page.contains("plot-pause") && page.contains("4 of the 30 samples of size 20"));
    let print = project.read("_build/figures/fig-it.svg");
    assert_eq!((print.matches("class=\"axis\"").count(), print.matches("<circle").count()), (4, 80));
    assert!(print.starts_with("<svg xmlns=") && print.ends_with("</svg>") && print.contains("fill=\"#0072b2\""));
    project.build("pdf").succeeds();
}

#[test]
fn a_level_keeps_its_place_in_frames_that_lack_others() {
    let (figure, _) = plot(SAMPLES, "kind: frames\ndata: mc\nx: word\nframes: 8\nncol: 1");
    assert_eq!(
        figure.texts().iter().filter(|words| ["a", "b", "c"].contains(words)).collect::<Vec<_>>(),
        [&"a", &"b", &"c"]
    );
}

#[test]
fn bins_are_described_once_though_a_facet_has_few_values() {
    let table = data("x,g,y 1,a,1 2,a,2 3,a,4 4,a,3 1,b,2 2,b,5");
    let (_, page) = plot(&table, "kind: binned\nx: x\ny: y\nfacet: g\nbins: 2");
    assert_eq!(page.matches("Each point").count(), 1, "{page}");
}

#[test]
fn titles_ticks_notes_and_descriptions_are_in_the_documents_language() {
    let source =
        "---\nlang: de\n---\n\n".to_owned() + &data("t,y 2019-12-01,1e6 2020-03-01,3e6 2020-11-15,9e6 2021-01-15,NA");
    let (figure, page) = plot(&source, "kind: line\nx: t\ny: y");
    assert!(["Mai 2020", "4 Mio."].iter().all(|tick| figure.texts().contains(tick)), "{:?}", figure.texts());
    assert!(figure.alt().starts_with("Liniendiagramm von y gegen t. Die Linie von y steigt"), "{}", figure.alt());
    assert!(page.contains("Die Linien sind unterbrochen, wo y fehlt"), "{page}");
    assert!(plot(&source, "x: y").0.texts().contains(&"Anzahl"));
}

#[test]
fn a_note_gives_the_confidence_level_in_full() {
    let (_, text) =
        plot(&format!("{WORKERS}{}", model("m", "wage ~ age\nlevel: 0.9999")), "kind: coefficients\nmodels: m");
    assert!(text.contains("99.99% confidence intervals"), "{text}");
}
