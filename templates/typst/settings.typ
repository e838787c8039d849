// What the author set in the front matter or repgen.toml.

#let is-article = {{ layout.is_article }}
#let font-size = {{ layout.font_size }}
#let own-margins = {{ layout.margins }}
#let has-line-numbers = {{ layout.line_numbers }}
// What `linestretch` adds between lines, and so between blocks. Single lines are 1.3em apart.
#let extra-leading = ({{ layout.line_stretch }} - 1) * 1.3em
#let leading = 0.64em + extra-leading
// An article's paragraphs are indented, and a book's spaced.
#let paragraph-indent = if is-article { 1.4em } else { 0em }
#let paragraph-spacing = if is-article { leading } else { 1.15em + extra-leading }

#let unnumbered-lines(body) = if has-line-numbers { set par.line(numbering: none); body } else { body }
