// Everything in a chapter but its headings, formulas and tables.

#import "theme.typ": *
#import "settings.typ": extra-leading, is-article, unnumbered-lines
#import "page.typ": capitals, go-to

#let anchor(name) = [#metadata(none)#label(name)]
#let link-to(target, body) = go-to(target, text(fill: if is-article { rgb("#14305c") } else { accent-color }, body))
#let note(number, body) = footnote(numbering: _ => number, h(0.3em) + body)
#let code(source) = raw(source)
#let divider = block(width: 100%, spacing: 2em, align(center, line(length: 4em, stroke: 0.5pt + muted)))

#let small-print(body) = {
  set text(size: 0.82 * text-size, style: "normal")
  set par(leading: 0.52em, first-line-indent: 0pt)
  body + parbreak()
}

// Each line is an array of (class, text). A listing with long lines is set smaller before any line is wrapped.
#let listing(longest-line: 0, ..lines) = block(
  width: 100%,
  fill: shade,
  inset: (x: 0.85em, y: 0.8em),
  radius: 2pt,
  spacing: 1.15em,
  breakable: lines.pos().len() > 12 or longest-line > 200,
  layout(room => {
    let advance = 0.603
    let size = room.width / (advance * calc.max(longest-line, 1))
    show raw: set text(size: calc.max(0.62 * text-size, calc.min(size, 0.76 * text-size)))
    set par(justify: false, leading: 0.6em)
    let colored(class, words) = if class in code-colors.keys() { text(fill: code-colors.at(class), words) } else { words }
    let lines = lines.pos().map(line => line.map(part => colored(..part)).join())
    show raw.line: line => lines.at(line.number - 1)
    raw("\n" * (lines.len() - 1), block: true)
  }),
)

// `runs-in` says whether the body starts with a paragraph.
#let theorem(kind: "theorem", name: "", title: none, runs-in: true, anchor: none, body) = {
  let is-claim = kind in ("theorem", "lemma", "corollary", "proposition", "conjecture")
  let is-aside = kind in ("proof", "solution", "remark")
  let head = text(style: "normal", {
    anchor
    let named = if is-aside { emph } else { strong }
    if title == none { named(name + ".") } else { named(name) + [ (#title).] }
  })
  let bar = if not is-aside and not is-article { (left: 1.2pt + if is-claim { accent-color } else { hairline }) }
  block(width: 100%, spacing: 1.45em + extra-leading, stroke: bar, outset: (y: 0.3em), inset: (left: if bar == none { 0em } else { 1em }), {
    set text(style: "italic") if is-claim
    if runs-in { head + h(0.5em) } else { block(sticky: true, below: 0.8em + extra-leading, head) }
    body
    if kind == "proof" { box() + h(1fr) + sym.wj + box(width: 0.58em, height: 0.58em, stroke: 0.5pt) }
    parbreak()
  })
}

#let panel(title, body, ..style) = block(width: 100%, spacing: 1.4em + extra-leading, inset: (x: 1.05em, y: 0.95em), ..style, {
  set text(size: 0.95 * text-size)
  block(sticky: true, below: 0.8em + extra-leading, title)
  body + parbreak()
})

#let callout(kind: "note", title: [], anchor: none, body) = {
  let color = callout-colors.at(kind)
  panel(anchor + text(fill: color, strong(title)), body, fill: color.lighten(94%), stroke: (left: 2pt + color))
}

#let interpretation(body) = panel(capitals(phrases.interpretation), body, fill: shade, radius: 2pt)

// Each entry is an anchor, a marker or none, and the text.
#let references(..entries) = {
  set text(size: 0.95em)
  set par(justify: false, leading: 0.55em + extra-leading)
  let hang = if entries.pos().len() > 99 { 2.6em } else { 2em }
  for (anchor, marker, body) in entries.pos() {
    block(spacing: 0.85em + extra-leading, par(hanging-indent: hang, {
      anchor + if marker != none { box(width: hang, marker) } + body
    }))
  }
}

#let captioned(body, kind: image, anchor: none, name: none, caption: none, caption-first: false, notes: none) = {
  let words = if name != none { strong(name) + if caption != none { h(0.6em, weak: true) + " " } } + caption
  set text(style: "normal")
  show figure: set block(breakable: true, spacing: 0pt)
  // A caption of one line is centred, and a longer one fills the text's width.
  show figure.caption: it => block(sticky: caption-first, {
    set text(size: 0.92 * text-size)
    set par(leading: 0.55em)
    align(left, it.body)
  })
  anchor
  if words == none { align(center, body) } else {
    let position = if caption-first { top } else { bottom }
    figure(body, kind: kind, supplement: none, numbering: none, gap: 0.9em, caption: figure.caption(words, position: position))
  }
  if notes != none { block(above: 0.8em, width: 100%, align(center, block(align(left, small-print(notes))))) }
}

#let exhibit(body, breakable: false, ..parts) = block(width: 100%, spacing: 1.8em + extra-leading / 2, breakable: breakable, {
  unnumbered-lines(captioned(body, ..parts))
})

// Never wider than the text, nor so tall that its caption has no room.
#let picture(drawing) = layout(room => {
  let size = measure(drawing, ..room)
  let factor = calc.min(1, room.width / size.width, 0.82 * room.height / size.height)
  if factor > 0.999 { drawing } else { scale(factor * 100%, reflow: true, block(..size, drawing)) }
})

#let side-by-side(columns, ..parts) = grid(columns: columns, gutter: 1.4em, ..parts)

// A fenced div or a bracketed span. Style your own classes here.
#let div(classes, body) = {
  let has(..names) = names.pos().any(name => name in classes)
  if has("aside", "column-margin", "small") { block(inset: (left: 2em), small-print(body)) }
  else if has("center", "text-center") { block(width: 100%, align(center, { set par(first-line-indent: 0pt); body + parbreak() })) }
  else { body }
}
#let span(classes, body) = if "mark" in classes { highlight(body) } else { body }
