//! `repgen licences`: the notices that must travel with the binary.

pub fn text() -> String {
    let embedded = [
        include_str!("../../NOTICE.md"),
        include_str!("../../LICENSE-MIT"),
        include_str!("../../LICENSE-APACHE"),
        include_str!("../../licences/typst-assets.txt"),
        include_str!("../../licences/katex-fonts.txt"),
        include_str!("../../licences/hayagriva.txt"),
    ];
    format!("{}\n\n{}", embedded.join("\n\n"), two_face::acknowledgement::listing().to_md())
}
