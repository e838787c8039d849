// The page, its running heads, and what every document sets.

#import "theme.typ": *
#import "settings.typ": *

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

// An article's head is its title on odd pages, and its authors on even ones.
#let article-head(authors) = context {
  let mark = query(selector(<running>).before(here())).at(0, default: none)
  if mark != none {
    let names = authors.join(", ", last: {{ words.before_last }})
    let shows-names = calc.even(here().page()) and names != none and names.len() < 80
    set par(justify: false, leading: 0.4em)
    align(center, text(size: 0.88em, tracking: 0.04em, smallcaps(if shows-names { names } else { mark.value.first })))
  }
}

#let set-up(title: none, authors: (), lang: "en", region: none, paper: "a4", fonts: (), body) = {
  set document(title: title, author: authors, date: none)
  set page(paper: paper, margin: margins, header: running-head, header-ascent: 32%, numbering: "1")
  set page(footer: context align(center, text(size: 0.86em, fill: muted, counter(page).display(page.numbering))))
  set page(header: article-head(authors), header-ascent: 40%) if is-article
  set page(margin: own-margins) if own-margins != (:)
  set page(header: none) if own-margins.at("top", default: 1in) < 3.5 * text-size
  set page(footer: none) if own-margins.at("bottom", default: 1in) < 1.5 * text-size
  set text(font: (serif, ..fonts), size: text-size, lang: lang, region: region, costs: (hyphenation: 150%))
  set par(justify: true, leading: leading, spacing: paragraph-spacing, first-line-indent: paragraph-indent)
  set block(spacing: 1.15em + extra-leading) if is-article
  show list.where(tight: false): set list(spacing: 1.15em + extra-leading) if is-article
  show enum.where(tight: false): set enum(spacing: 1.15em + extra-leading) if is-article
  set terms(spacing: 1.15em + extra-leading) if is-article
  set par.line(numbering: number => text(size: 0.65 * text-size, fill: muted, weight: "regular", style: "normal", str(number))) if has-line-numbers
  show footnote.entry: set par.line(numbering: none)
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
  show quote.where(block: true): set block(above: 1.2em + extra-leading, below: 1.2em + extra-leading)
  show quote.where(block: true): set text(size: 0.95em)
  show heading: set text(weight: "semibold", hyphenate: false)
  show heading: set par(justify: false, leading: 0.5em)
  body
}
