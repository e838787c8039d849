// The page, its running heads, and what every document sets.

#import "theme.typ": *

#let capitals(body) = text(size: 0.76em, tracking: 0.12em, weight: "semibold", fill: accent-color, upper(body))

// Typst finds a label only on its second pass. Showing the text on the first as well spares it a third.
#let go-to(target, body) = if type(target) != label { link(target, body) } else {
  context if query(target) == () { body } else { link(target, body) }
}

// Says what the running head shows from here on. A page with an `opens` mark has no head.
#let running(first, second, opens: false) = [#metadata((first: first, second: second, opens: opens))<running>]

#let running-head = context {
  let next = query(selector(<running>).after(here())).at(0, default: none)
  let is-on-page = next != none and next.location().page() == here().page()
  let mark = if is-on-page { next } else { query(selector(<running>).before(here())).at(-1, default: none) }
  let is-blank = mark == none or (mark.value.first == [] and mark.value.second == none)
  if not (is-blank or is-on-page and mark.value.opens) {
    set text(size: 0.84em, fill: muted)
    set par(justify: false, leading: 0.4em)
    block(stroke: (bottom: 0.4pt + hairline), inset: (bottom: 0.6em), grid(
      columns: (auto, auto),
      column-gutter: 1fr,
      align: (left + bottom, right + bottom),
      pad(right: 2em, mark.value.first), emph(mark.value.second),
    ))
  }
}

#let set-up(title: none, authors: (), lang: "en", region: none, paper: "a4", fonts: (), body) = {
  set document(title: title, author: authors, date: none)
  set page(paper: paper, margin: margins, header: running-head, header-ascent: 32%, numbering: "1")
  set page(footer: context align(center, text(size: 0.86em, fill: muted, counter(page).display(page.numbering))))
  set text(font: (serif, ..fonts), size: text-size, lang: lang, region: region, costs: (hyphenation: 150%))
  set par(justify: true, leading: 0.64em, spacing: 1.15em)
  set strong(delta: 200)
  set list(indent: 0.7em, body-indent: 0.6em, marker: ([•], [–], [·]).map(text.with(fill: muted)))
  set enum(indent: 0.5em, body-indent: 0.6em)
  set terms(separator: linebreak(), hanging-indent: 1.6em)
  set footnote.entry(separator: line(length: 22%, stroke: 0.4pt + muted), indent: 0pt, gap: 0.6em)
  show footnote.entry: set text(size: 0.82 * text-size, style: "normal")
  show footnote.entry: set par(leading: 0.55em, spacing: 0.7em)
  show math.equation: set text(font: math-font)
  show raw: set text(font: (mono-font, ..fonts), style: "normal")
  show quote.where(block: true): set pad(x: 1.8em)
  show quote.where(block: true): set block(above: 1.2em, below: 1.2em)
  show quote.where(block: true): set text(size: 0.95em)
  show heading: set text(weight: "semibold", hyphenate: false)
  show heading: set par(justify: false, leading: 0.5em)
  body
}
