//! What lands on the pages, read from Typst's frames.

use typst::layout::{Frame, FrameItem, Point};

use repgen::build::{Builder, Options};
use repgen::control::Control;
use repgen::project::{Inputs, Location};
use repgen::render::pdf::Cache;
use repgen::render::{RenderContext, Renderer};

/// A run of text, with its edges and size in points.
#[derive(Debug)]
pub struct Run {
    pub text: String,
    pub page: usize,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

/// Where the text of an A4 page ends.
pub const RIGHT_EDGE: f64 = 595.28 * (1.0 - 0.145);

fn context_of(files: &[(&str, &str)]) -> RenderContext {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let target = if files.len() == 1 { folder.path().join(files[0].0) } else { folder.path().to_owned() };
    let inputs = Inputs::of(Location::find(&target, None).unwrap(), false);
    let built = Builder::new(inputs, Options::default(), Control::default()).build(|_, _| {});
    assert_eq!(built.diagnostics, []);
    built.context.unwrap()
}

fn collect(frame: &Frame, origin: Point, page: usize, runs: &mut Vec<Run>) {
    for (position, item) in frame.items() {
        let at = origin + *position;
        match item {
            FrameItem::Group(group) => collect(&group.frame, at, page, runs),
            FrameItem::Text(text) => runs.push(Run {
                text: text.text.to_string(),
                page,
                left: at.x.to_pt(),
                right: (at.x + text.width()).to_pt(),
                baseline: at.y.to_pt(),
                size: text.size.to_pt(),
            }),
            _ => {}
        }
    }
}

fn runs_of(files: &[(&str, &str)]) -> Vec<Run> {
    let RenderContext { book, templates, .. } = context_of(files);
    let (mut diagnostics, mut runs) = (Vec::new(), Vec::new());
    Cache::default().typeset(&book, &templates, &mut diagnostics, |document| {
        for (index, page) in document.pages().iter().enumerate() {
            collect(&page.frame, Point::zero(), index + 1, &mut runs);
        }
        Ok(())
    });
    assert_eq!(diagnostics, []);
    runs
}

pub fn article(source: &str) -> Vec<Run> {
    runs_of(&[("paper.md", source)])
}

pub fn all<'a>(runs: &'a [Run], text: &str) -> Vec<&'a Run> {
    runs.iter().filter(|run| run.text.trim() == text).collect()
}

#[track_caller]
pub fn one<'a>(runs: &'a [Run], text: &str) -> &'a Run {
    let found = all(runs, text);
    assert_eq!(found.len(), 1, "`{text}` in {runs:?}");
    found[0]
}

#[track_caller]
pub fn assert_within_margins(runs: &[Run]) {
    // Punctuation may hang a little.
    let outside = runs.iter().find(|run| run.right > RIGHT_EDGE + 3.0 || run.baseline > 841.0);
    assert!(outside.is_none(), "{outside:?}");
}

/// A table of computed numbers with a heading for each column.
fn table(columns: usize, rows: &str) -> String {
    let headings: Vec<_> = (0..columns).map(|column| format!("Head{column}")).collect();
    format!("```{{table}}\ncolumns: [{}]\nrows:\n{rows}```\n", headings.join(", "))
}

#[test]
fn typst_syntax_in_text_stays_text() {
    const HOSTILE: &str = r#"#panic() $x$ ] ") *b* <l> @r // c \u{41} ~"#;
    let source = format!("```{{data d}}\ncsv: |\n  name\n  \"{}\"\n```\n\n", HOSTILE.replace('"', "\"\""));
    let runs = article(&format!("{source}```{{summary}}\nhead: 1\n```\n\n`{HOSTILE}`\n\n```\n{HOSTILE}\n```\n"));
    let text: String = runs.iter().map(|run| run.text.as_str()).collect();
    assert_eq!(text.matches(HOSTILE).count(), 3, "{text}");
}

#[test]
fn a_listing_keeps_its_lines_and_indentation() {
    let runs = article("```r\nif (x)\n\n\tgo # why\n```\n");
    let (first, comment) = (one(&runs, "if"), one(&runs, "# why"));
    let character = (first.right - first.left) / 2.0;
    assert!((comment.left - first.left - 7.0 * character).abs() < 0.1);
    assert!(comment.baseline - first.baseline > 2.0 * first.size);
}

#[test]
fn a_derivation_longer_than_a_page_breaks_between_rows() {
    let runs = article(&format!("$$\\begin{{aligned}}{}\\end{{aligned}}$$\n", "x &= y\\\\".repeat(70)));
    let signs = all(&runs, "=");
    assert_eq!((signs.len(), signs[69].page), (70, 2));
    assert_within_margins(&runs);
}

#[test]
fn numbers_line_up_on_their_points() {
    let runs = article(&table(1, "  first: [\"fixed(1234.5, 1)\"]\n  second: [-0.25]\n"));
    let points: Vec<_> = runs.iter().filter(|run| run.text.starts_with('.')).collect();
    assert_eq!(points.len(), 2, "{runs:?}");
    assert!((points[0].left - points[1].left).abs() < 0.01);
}

#[test]
fn a_wide_table_shrinks_and_a_wider_one_splits() {
    let wide = |columns| {
        let row = |name: String| format!("  {name}: [{}]\n", vec!["-12.25"; columns].join(", "));
        let names = (0..15).map(|row| format!("r{row}")).chain(["Stub".to_owned()]);
        article(&table(columns, &names.map(row).collect::<String>()))
    };
    let (narrow, shrunk, split) = (wide(3), wide(13), wide(40));
    assert!(one(&shrunk, "Stub").size < one(&narrow, "Stub").size);
    assert!(all(&split, "Stub").len() > 1);
    assert!((0..40).all(|column| all(&split, &format!("Head{column}")).len() == 1));
    assert_within_margins(&shrunk);
    assert_within_margins(&split);
}

#[test]
fn a_split_table_keeps_the_columns_of_one_heading_together() {
    let models: String = (0..21).map(|model| format!("  m{model}: {{ title: Group{} }}\n", model / 3)).collect();
    let data = "```{data d}\ncsv: |\n  x,y\n  0,2\n  1,2\n  2,4\n  3,8\n```\n";
    let runs = article(&format!("{data}```{{regress}}\nformula: y ~ x\ndigits: 5\nmodels:\n{models}```\n"));
    assert!(all(&runs, "Intercept").len() > 1);
    assert!((0..7).all(|group| all(&runs, &format!("Group{group}")).len() == 1));
}

#[test]
fn a_caption_stays_with_its_table() {
    let rows = |count: usize| format!("| Head |\n|---|\n{}\n: Words {{#tbl-a}}\n", "| row |\n".repeat(count));
    for (lines, count) in [(28, 9), (31, 9), (31, 40), (32, 40), (33, 40)] {
        let runs = article(&("Line.\n\n".repeat(lines) + &rows(count)));
        let caption = runs.iter().find(|run| run.text.ends_with("Words")).unwrap();
        assert_eq!(caption.page, all(&runs, "row")[0].page, "{lines} lines, then {count} rows");
        assert!(count > 9 || all(&runs, "Head").len() == 1);
    }
}

#[test]
fn a_long_table_repeats_its_head_and_keeps_each_error_with_its_estimate() {
    let rows: String = (0..240).map(|row| format!("  g{:02},{}\n", row % 60, row * row % 17)).collect();
    let model = "```{regress m}\nformula: y ~ g\ntitle: Heading\nshow: table\n```\n";
    let runs = article(&format!("```{{data d}}\ncsv: |\n  g,y\n{rows}```\n\n{model}"));
    let pages = runs.last().unwrap().page;
    assert!(pages > 1);
    assert_eq!(all(&runs, "Heading").len(), pages);
    for page in 2..=pages {
        let first = runs.iter().find(|run| run.page == page && run.text.starts_with('.')).unwrap();
        assert!(!first.text.ends_with(')'), "page {page} starts with a standard error");
    }
}

#[test]
fn a_book_has_a_title_page_contents_parts_and_running_heads() {
    let config = "title = \"Opus\"\nchapters = [{ part = \"Basics\", chapters = [\"a.md\", \"b.md\"] }]\n";
    let long = format!("# Alpha\n\n## Start\n\n{}", "Line.\n\n".repeat(50));
    let runs = runs_of(&[("repgen.toml", config), ("a.md", &long), ("b.md", "# Beta\n\nEnd.\n")]);
    let pages = |text: &str| all(&runs, text).iter().map(|run| run.page).collect::<Vec<_>>();
    assert_eq!(pages("Opus"), [1]);
    assert_eq!(pages("Basics"), [3]);
    assert_eq!(pages("Beta"), [2, 6]);
    assert_eq!(pages("1\u{2002}Alpha"), [5]);
    // The part's page is the first that counts, so the second chapter starts on page 4.
    let entry = all(&runs, "Beta")[0];
    assert!(all(&runs, "4").iter().any(|number| number.page == 2 && (number.baseline - entry.baseline).abs() < 0.01));
}

#[test]
fn a_kept_cache_gives_the_bytes_of_a_fresh_one() {
    let render = |cache: &mut Cache, source: &str| {
        cache.render(&context_of(&[("paper.md", source)]), &mut Vec::new()).remove(0).bytes
    };
    let mut kept = Cache::default();
    let before = render(&mut kept, "## One\n\nText^[Note.] and $x$.\n");
    let edited = "## One\n\nNew $y$.\n\nText^[Note.] and $x$.\n";
    let after = render(&mut kept, edited);
    assert!(after != before && after == render(&mut Cache::default(), edited));
}

#[test]
fn a_colon_stays_on_the_page_of_the_listing_that_it_introduces() {
    let pair = |count: usize| format!("{}Lead:\n\n```\ncode\nmore\nlast\n```\n\n", "Filler.\n\n".repeat(1 + count % 4));
    let runs = article(&(0..60).map(pair).collect::<String>());
    let pages = |text| all(&runs, text).iter().map(|run| run.page).collect::<Vec<_>>();
    assert_eq!(pages("Lead:").len(), 60);
    assert_eq!(pages("Lead:"), pages("code"));
}

#[test]
fn the_foot_of_a_long_table_stays_with_its_last_estimates() {
    let mut moved = false;
    for groups in (21..=29).step_by(2) {
        let rows: String = (0..120).map(|row| format!("  g{:02},{}\n", row % groups, row * row % 17)).collect();
        let runs =
            article(&format!("```{{data d}}\ncsv: |\n  g,y\n{rows}```\n\n```{{regress m}}\ny ~ g\nshow: table\n```\n"));
        let last = one(&runs, &format!("g: g{:02}", groups - 1)).page;
        let note = runs.iter().find(|run| run.text.starts_with("Standard errors")).unwrap().page;
        assert_eq!([one(&runs, "Observations").page, note], [last; 2], "{groups} groups");
        moved |= last > 1;
    }
    assert!(moved);
}

#[test]
fn an_error_is_under_its_estimate_and_counts_are_centred_however_long_the_label() {
    let data = "```{data d}\ncsv: |\n  x,y\n  0,2\n  1,2\n  2,4\n  3,8\n```\n";
    let keys =
        format!("y ~ x\nshow: table\nkeep: [x]\nstars: [0.5, 0.4, 0.3]\nrename: {{ x: {} }}", "word ".repeat(70));
    let runs = article(&format!("{data}```{{regress m}}\n{keys}\n```\n"));
    let (estimate, error) = (all(&runs, "2")[0], one(&runs, "(0"));
    assert!((estimate.right - error.right).abs() < 0.1 && error.baseline - estimate.baseline < 1.3 * error.size);
    let centres = ["y", "4", "0.833"].map(|text| one(&runs, text)).map(|run| (run.left + run.right) / 2.0);
    assert!(centres.iter().all(|centre| (centre - centres[0]).abs() < 0.1), "{centres:?}");
}
