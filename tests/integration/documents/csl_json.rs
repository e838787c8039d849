//! Bibliographies in CSL-JSON and CSL-YAML. The expected text is that of Pandoc's citeproc.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{article, assemble};
use crate::harness::{Project, text_of};

const WORKS: &str = r#"[
	{"id": "article", "type": "article-journal", "title": "Minimum wages & employment in New Jersey: a 5% {case} of <i>de facto</i> H<sub>2</sub>O",
		"author": [{"family": "Card", "given": "David"}, {"family": "Berg", "non-dropping-particle": "van den", "given": "Gerard J."}],
		"container-title": "American Economic Review", "volume": 84, "issue": "4", "page": "772-793",
		"issued": {"date-parts": [[1994, 9]]}, "DOI": "10.1/a_b"},
	{"id": "book", "type": "book", "title": "Über \"die\" \ud835\udefd", "author": [{"literal": "Bank and Fund"}],
		"publisher": "Taylor and Francis", "publisher-place": "London", "edition": "2", "issued": {"date-parts": [["2001"]]}},
	{"id": "chapter", "type": "chapter", "title": "Panel data", "container-title": "Handbook of econometrics",
		"author": [{"family": "Gaulle", "dropping-particle": "de", "given": "Charles", "suffix": "Jr."}],
		"editor": [{"family": "Griliches", "given": "Zvi"}], "publisher": "Elsevier", "page": "1-9", "issued": {"raw": "1984"}},
	{"id": "report", "type": "report", "title": "Costs in US$", "author": [{"family": "Da Silva Reis", "given": "Ana"}],
		"genre": "Working Paper", "number": "991", "publisher": "NBER", "issued": {"literal": "forthcoming"}},
	{"id": "page", "type": "webpage", "title": "Notes", "container-title": "A Blog", "author": [{"family": "Ek", "given": "Bo"}],
		"URL": "https://example.org/a%20b~c#d", "issued": {"date-parts": [[2020, 3, 7]]}}
]"#;

fn listing(file: &str, works: &str) -> Project {
    article(&format!("---\nbibliography: {file}\nnocite: '@*'\n---\n")).file(file, works)
}

#[test]
fn each_kind_of_item_is_listed_as_pandoc_lists_it() {
    let page = text_of(&listing("r.json", WORKS).page().replace("<sub>2</sub>", "₂"));
    for expected in [
        "Bank and Fund. 2001. Über “Die” 𝛽. 2nd ed. Taylor and Francis.",
        "Card, David, and Gerard J. van den Berg. 1994. “Minimum Wages & Employment in New Jersey: A 5% {Case} of de \
         Facto H₂O.” American Economic Review 84 (4): 772–93. https://doi.org/10.1/a_b.",
        "Da Silva Reis, Ana. forthcoming. Costs in US$. Working Paper No. 991. NBER.",
        "Ek, Bo. 2020. “Notes.” A Blog, March 7. https://example.org/a%20b~c#d.",
        "Gaulle, Charles de, Jr. 1984. “Panel Data.” In Handbook of Econometrics, edited by Zvi Griliches. Elsevier.",
    ] {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
}

#[test]
fn a_title_keeps_its_capitals_in_a_style_of_sentence_case() {
    let works =
        "references:\n- id: a\n  type: book\n  title: Wages in New Jersey\n  author: [{family: Ek}]\n  issued: 1994\n";
    let project = article("---\nbibliography: r.yaml\ncsl: apa\n---\n@a").file("r.yaml", works);
    assert!(text_of(&project.page()).contains("Ek. (1994). Wages in New Jersey."));
}

#[test]
fn a_file_that_cannot_be_read_is_the_one_error() {
    for (works, report) in [
        ("[{\"id\": \"a\"},\n {\"id\": \"b\" \"x\"}]", "error r.json:2:"),
        ("[{\"title\": \"A\"}]", "error r.json:1:3 this item has no `id`"),
    ] {
        assemble(&article("---\nbibliography: r.json\n---\n@a").file("r.json", works)).reports(&[report]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn text_is_never_taken_for_tex(title in "[xX{}$&%#_~^@=é\\\\]{1,12}") {
        let works = serde_json::json!([{ "id": "a", "type": "article-journal", "title": "T", "container-title": format!("J{title}x") }]);
        let page = text_of(&listing("r.json", &works.to_string()).page());
        prop_assert!(page.to_lowercase().contains(&format!("j{title}x").to_lowercase()), "{}", page);
    }
}
