// Titles, headings and the table of contents. Their numbers arrive settled.

#import "theme.typ": *
#import "settings.typ": extra-leading, is-article, unnumbered-lines
#import "page.typ": capitals, go-to

#let ragged(body) = {
  set par(justify: false, leading: 0.55em)
  set text(hyphenate: false)
  body
}

// A heading that shows `body`. Its bookmark can hold only plain text.
#let bookmarked(bookmark, body, ..options) = {
  show heading: block(body)
  heading(bookmarked: true, ..options, bookmark)
}

#let ornament = line(length: 4em, stroke: 0.7pt + accent-color)

// Each of the `subjects` is a label, such as "Keywords:", and its text.
#let abstract(body, subjects: ()) = if body != none or subjects != () {
  block(inset: (x: 3em), above: 2.2em, below: 2.4em + extra-leading, width: 100%, {
    set text(size: 0.93em)
    if body != none {
      block(sticky: true, below: 0.9em + extra-leading, width: 100%, align(center, capitals(phrases.abstract)))
      body + parbreak()
    }
    for (index, (label, terms)) in subjects.enumerate() {
      block(above: if index == 0 { 1.3em } else { 0.64em } + extra-leading, below: 0pt, par(justify: false, emph(label) + " " + terms))
    }
  })
}

#let title-page(title: none, subtitle: none, authors: (), date: none, summary: none, subjects: ()) = {
  page(header: none, footer: none, numbering: none, unnumbered-lines({
    v(2fr)
    align(center, ragged({
      show std.title: set text(size: 28pt, weight: "regular")
      if title != none { std.title(title) }
      if subtitle != none { block(above: 2em, text(size: 16pt, style: "italic", fill: muted, subtitle)) }
      block(above: 3em, below: 3em, ornament)
      for author in authors { block(spacing: 1em, text(size: 14pt, author)) }
    }))
    v(1fr)
    abstract(summary, subjects: subjects)
    v(2fr)
    align(center, text(fill: muted, date))
  }))
}

#let byline(authors, date) = {
  if authors != () { block(above: 1.5em, text(size: 1.08em, authors.join(", ", last: {{ words.before_last }}))) }
  if date != none { block(above: 1em, text(fill: muted, date)) }
}

#let title-block(title: none, subtitle: none, authors: (), date: none, summary: none, subjects: ()) = {
  show std.title: set text(size: 1.7 * text-size, weight: "regular")
  if title != none or subtitle != none or authors != () or date != none {
    unnumbered-lines(block(width: 100%, below: 2.6em, inset: (top: 2em, x: 1.5em), align(center, ragged({
      set par(linebreaks: "optimized")
      if title != none { std.title(title) }
      if subtitle != none { block(above: 1.3em, text(size: 1.2em, style: "italic", subtitle)) }
      if authors != () {
        let names = authors.map(author => box(smallcaps(author)))
        block(above: 2.2em, text(size: 1.12em, par(leading: 0.8em, names.join(h(1.8em, weak: true) + " "))))
      }
      if date != none { block(above: 1.5em, date) }
    }))))
  }
  abstract(summary, subjects: subjects)
}

#let part(anchor, bookmark, title) = page(header: none, footer: none, {
  show heading: set text(size: 24pt, weight: "regular")
  v(1fr)
  anchor
  align(center, bookmarked(bookmark, title, level: 1) + block(above: 2.5em, ornament))
  v(2fr)
})

// `kicker` is "Chapter 2" or "Appendix A". 
#let chapter-title(level, bookmark, kicker: none, title: none, subtitle: none, authors: (), date: none, summary: none, subjects: ()) = {
  block(width: 100%, inset: (top: 4.5em), below: 2.8em, ragged({
    if kicker != none { block(below: 1.3em, text(size: 1.15em, capitals(kicker))) }
    show heading: set text(size: 23pt, weight: "regular")
    bookmarked(bookmark, title, level: level)
    if subtitle != none { block(above: 1.3em, text(size: 1.25em, style: "italic", fill: muted, subtitle)) }
    byline(authors, date)
    block(above: 1.7em, ornament)
  }))
  abstract(summary, subjects: subjects)
}

// `depth` 1 is the first level below a chapter's title; `level` also counts chapters and parts.
#let section(depth, level, bookmark, number: none, listed: true, body) = {
  let (size, above, below) = ((if is-article { 1.2 } else { 1.3 }, 2.1, 1.05), (if is-article { 1.04 } else { 1.1 }, 1.75, 0.9), (1, 1.5, 0.8)).at(calc.min(depth, 3) - 1)
  show heading: set text(size: size * text-size)
  show heading: set text(style: "italic") if depth >= 3
  show heading: set text(weight: "regular") if depth >= 4
  show heading: set block(above: above * text-size + extra-leading / size, below: below * text-size + extra-leading / size)
  let number = if number != none { text(fill: accent-color, number + " ") + h(0.45em) }
  bookmarked(bookmark, number + body, level: level, outlined: listed)
}

// `depth` is -1 for a part, 0 for a chapter, and then as for sections.
#let contents-entry(target, depth, number, title) = {
  let page = context counter(page).at(target).first()
  set par(justify: false, leading: 0.64em)
  show: unnumbered-lines
  if depth < 0 { return block(above: 2.2em, below: 1em, sticky: true, go-to(target, text(size: 1.1em, capitals(title)))) }
  let (indent, hang) = ((0em, 1.7em), (1.7em, 2.4em), (4.1em, 3.1em)).at(depth)
  set text(weight: "semibold") if depth == 0
  set text(size: 0.95em) if depth == 2
  let dots = if depth == 0 { h(1fr) } else { box(width: 1fr, inset: (left: 0.4em), repeat(text(fill: muted)[.], gap: 0.45em)) }
  let hang = if number == none { 0em } else { hang }
  block(above: if depth == 0 { 1.35em } else { 0.68em }, below: 0.68em, inset: (left: indent + hang), go-to(target, {
    if number != none { h(-hang) + box(width: hang, number) }
    title + dots + box(width: 2em, align(right, page))
  }))
}
