// Faces, colours and measures. Every other template takes them from here.

#import "settings.typ": font-size, is-article

#let serif = "Libertinus Serif"
#let mono-font = "DejaVu Sans Mono"
#let math-font = "New Computer Modern Math"

#let text-size = if font-size == none { 11pt } else { font-size }
#let margins = (x: 14.5%, top: 10.5%, bottom: 10.5%)

#let accent-color = if is-article { black } else { rgb("#8c2d1c") }
#let muted = rgb("#5f5a52")
#let shade = rgb("#f6f4ef")
#let hairline = rgb("#d5d0c4")

#let callout-colors = (
  note: rgb("#23578c"),
  tip: rgb("#2c6638"),
  important: rgb("#a82a24"),
  warning: rgb("#855400"),
  caution: rgb("#6c3d91"),
)
#let code-colors = (
  comment: muted,
  fence: muted,
  keyword: accent-color,
  key: callout-colors.note,
  string: callout-colors.tip,
  constant: callout-colors.warning,
  function: callout-colors.caution,
)
#let verdict-colors = (matches: rgb("#e3f1e2"), close: rgb("#fbf1d5"), differs: rgb("#fbe2de"))

// In the book's language.
#let phrases = (
  abstract: {{ words.abstract }},
  contents: {{ words.contents }},
  continued: {{ words.continued }},
  interpretation: {{ words.interpretation }},
)
