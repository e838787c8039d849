use std::sync::Arc;

use super::citations::WORKS;
use super::{PICTURE, assemble, book, builder, rebuild};

#[test]
fn an_edit_redoes_only_what_it_changes_and_equals_a_clean_build() {
    let one = "# One\n![A](a.svg){#fig-a}\n\n@ab\n\n{{< include _i.md >}}";
    let project =
        book("bibliography = 'r.bib'\nmacros = 'm.tex'", &[one, "# Two\n@fig-a $\\f$", "# Three\n`= nrow(d)`"])
            .file("_i.md", "```{data d}\nn: 3\n```")
            .file("m.tex", "\\def\\f{g}")
            .file("r.bib", WORKS);
    let mut builder = builder(&project);
    let mut before = rebuild(&mut builder).clean();
    // The fourth chapter is the bibliography.
    let edits: [(&str, String, &[usize]); 10] = [
        ("c1.md", one.into(), &[]),
        ("c1.md", one.replace("# One\n", "# One\nMore words.\n\n"), &[0]),
        ("c1.md", one.replace("# One\n", "# One\n![](a.svg){#fig-first}\n\n"), &[0, 1]),
        ("_i.md", "```{data d}\nn: 4\n```".into(), &[2]),
        ("a.svg", PICTURE.replace('9', "10"), &[0]),
        ("m.tex", "\\def\\f{hh}".into(), &[1]),
        ("c3.md", "# Three\n@ab2".into(), &[0, 2, 3]),
        ("r.bib", WORKS.replace("Variances", "Wide variances"), &[2, 3]),
        ("c1.md", one.replace("fig-a", "fig-ab"), &[0, 1]),
        ("c1.md", one.replace("fig-a", "fig-abcdefgh"), &[0]),
    ];
    for (name, text, changed) in edits {
        project.write(name, &text);
        let (after, clean) = (rebuild(&mut builder), assemble(&project));
        let is_new = |index: &usize| !Arc::ptr_eq(&before.book.chapters[*index], &after.book.chapters[*index]);
        assert_eq!((0..4).filter(is_new).collect::<Vec<_>>(), changed, "{name}: {text}");
        assert_eq!(after.reports, clean.reports);
        assert!((0..4).all(|chapter| after.text(chapter) == clean.text(chapter)), "{name}: {text}");
        let followed = builder.inputs.followed();
        assert!(
            ["_i.md", "a.svg", "m.tex", "r.bib"].iter().all(|file| followed.iter().any(|path| path.ends_with(file)))
        );
        before = after;
    }
}
