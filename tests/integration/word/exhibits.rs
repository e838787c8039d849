//! Tables, figures and images.

use roxmltree::Node;

use super::reading::{all, attribute, value, words};
use super::{built, of, paper};
use crate::harness::Project;

fn tables<'a, 'x>(root: Node<'a, 'x>) -> Vec<Node<'a, 'x>> {
    all(root, "tbl").filter(|table| value(*table, "tblStyle") == Some("Table")).collect()
}

#[test]
fn a_table_has_its_rules_its_head_and_its_points_in_line() {
    let docx = built(&paper());
    let document = docx.document();
    let rows: Vec<Node> = all(tables(document.root())[0], "tr").collect();
    let rule = |row: Node, side| {
        all(row, "tcBorders").flat_map(|sides| all(sides, side)).next().map(|line| attribute(line, "sz").to_owned())
    };
    let head = rows.iter().take_while(|row| all(**row, "tblHeader").count() == 1).count();
    let rules = [
        rule(rows[0], "top"),
        rule(rows[head - 1], "bottom"),
        rule(rows[head], "bottom"),
        rule(rows[rows.len() - 1], "bottom"),
    ];
    assert_eq!(rules, [Some("8".into()), Some("4".into()), None, Some("8".into())]);
    assert_eq!(value(rows[0], "gridSpan"), Some("2"));

    // R: coef(lm(log(wage) ~ education + gender + experience, CPS1985))["education"] is 0.0980.
    let estimate = rows.iter().position(|row| words(*row).starts_with("education")).unwrap();
    let [above, below] = [rows[estimate], rows[estimate + 1]].map(|row| row.last_child().unwrap());
    assert_eq!(words(above), "0.098***");
    let stops = [above, below]
        .map(|cell| all(cell, "tab").map(|tab| [attribute(tab, "val"), attribute(tab, "pos")]).next().unwrap());
    assert_eq!((stops[0][0], stops[0]), ("decimal", stops[1]));
    assert!(docx.styled("TableNote")[0].starts_with("Standard errors, in parentheses"));
}

#[test]
fn a_wide_table_fits_the_page_and_loses_no_cell() {
    for (count, is_split) in [(10, false), (80, true)] {
        let row = |cell: &dyn Fn(usize) -> String| {
            (0..count).map(|at| format!("| {} ", cell(at))).collect::<String>() + "|\n"
        };
        let docx =
            of(&[row(&|at| format!("h{at}")), row(&|_| "--:".into()), row(&|at| format!("{}.1234", 1000 + at))]
                .concat());
        let document = docx.document();
        let parts = tables(document.root());
        assert_eq!(parts.len() > 1, is_split);
        // A4 less two inches.
        assert!(
            parts.iter().all(|part| attribute(all(*part, "tblW").next().unwrap(), "w").parse::<u32>().unwrap() <= 9026)
        );
        assert!((0..count).all(|at| docx.text().contains(&format!("\n{}.1234\n", 1000 + at))));
    }
}

#[test]
fn a_figure_is_plain_svg_with_a_png_behind_it() {
    let docx = built(&paper());
    let (document, related) = (docx.document(), docx.xml("word/_rels/document.xml.rels"));
    let [raster, vector] = ["blip", "svgBlip"].map(|name| {
        let id = attribute(all(document.root(), name).next().unwrap(), "embed");
        format!("word/{}", attribute(related.descendants().find(|own| attribute(*own, "Id") == id).unwrap(), "Target"))
    });
    assert!(attribute(all(document.root(), "docPr").next().unwrap(), "descr").contains("education"));
    assert!(["<text", "<style", "var("].iter().all(|css| !docx.part(&vector).contains(css)));
    assert_eq!(all(docx.xml(&vector).root(), "circle").count(), 534);
    assert!(docx.part(&vector).contains("fill=\"#201E1B\" d=\"M"), "no title in outlines");

    let mut reader = png::Decoder::new(std::io::Cursor::new(&docx.parts[&raster])).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row = reader.next_frame(&mut pixels).unwrap().line_size;
    // Only the axis's title is this low.
    assert!(pixels[pixels.len() - 30 * row..].iter().any(|level| *level < 80));
}

#[test]
fn an_authors_images_keep_their_shape() {
    let mut photo = Vec::new();
    png::Encoder::new(&mut photo, 96, 48).write_header().unwrap().write_image_data(&[0; 96 * 48]).unwrap();
    let drawing =
        "<svg xmlns='http://www.w3.org/2000/svg' width='4000' height='1000'><rect width='9' height='9'/></svg>";
    let project =
        Project::chapter("A ![a \"b\"](a.png) and ![](a.png){height=2in}.^[![](a.png)]\n\n![Wide](b.svg){#fig-b}\n");
    let project = project.file("a.png", &photo).file("b.svg", drawing);
    let docx = built(&project);
    let document = docx.document();
    let sizes: Vec<_> = all(document.root(), "extent")
        .map(|size| ["cx", "cy"].map(|side| attribute(size, side).parse::<u32>().unwrap()))
        .collect();
    // An inch is 914,400 units, and the text is 9,026 twentieths of a point wide.
    assert_eq!(sizes, [[914_400, 457_200], [3_657_600, 1_828_800], [9026 * 635, 1_432_878]]);
    assert_eq!(docx.parts.values().filter(|bytes| **bytes == photo).count(), 1);

    project.write("a.png", "not an image");
    project.build("docx").fails().says("cannot show this image").says("chapter.md:1");
}
