// What formulas are set with. Their spacing and styles arrive decided, by TeX's rules.

#import "theme.typ": serif

#let tight = h(0pt)
#let unseen = hide
#let words = text.with(font: serif, weight: "regular", style: "normal")
#let heavy(body) = context text(stroke: 0.03em + text.fill, body)
#let negated = math.cancel.with(angle: 24deg, length: 1em, stroke: 0.04em)
#let strut(height, depth) = box(height: height + depth, baseline: depth)
#let slab(width, height, shift) = context box(width: width, height: height, baseline: -shift, fill: text.fill)
#let mirrored(body) = box(scale(x: -100%, body))

#let width-of(body) = measure(math.equation(block: true, body)).width

// Takes no width: `share` of it hangs to the left.
#let overlap(body, share) = context {
  let width = width-of(body)
  h(-share * width) + body + h((share - 1) * width)
}

// A box around a part. The large leading lets `top` and `bottom` alone decide its height.
#let sealed(body, alt, top: "bounds", bottom: "bounds", ..options) = box(..options, {
  set par(leading: 8em)
  set text(top-edge: top, bottom-edge: bottom)
  math.equation(alt: alt, body)
})

// Each row has `cells` and `alt`, and may have a `number` and an `anchor`. Rows are centred together, move left to
// make room for their numbers, and shrink if that is not enough.
#let display-math(alignments, ..rows) = block(above: 1.15em, below: 1.15em, layout(room => {
  let rows = rows.pos()
  let size = text.size
  let widths = rows.map(row => row.cells.map(cell => width-of(cell.body)))
  let columns = range(alignments.len()).map(at => calc.max(..widths.map(row => row.at(at))))
  let numbers = rows.map(row => if "number" in row { words(size: size, row.number) })
  let number-widths = numbers.map(number => if number == none { 0pt } else { width-of(number) })
  let reserved = if numbers.any(number => number != none) { calc.max(..number-widths) + size } else { 0pt }
  let natural = columns.sum()
  // The room has no end while a table measures its cells.
  let full = if float.is-infinite(room.width.pt()) { natural + reserved } else { room.width }
  let free = calc.max(full - reserved, size)
  let factor = if natural > free { free / natural } else { 1 }
  let indent = calc.min(full - natural * factor, 2 * (free - natural * factor)) / 2

  set text(size: size * factor)
  show math.equation: set align(left)
  for (index, row) in rows.enumerate() {
    let line = h(indent)
    for (cell, width, column, alignment) in row.cells.zip(widths.at(index), columns, alignments) {
      let spare = (column - width) * factor
      let before = if alignment == left { 0pt } else if alignment == right { spare } else { spare / 2 }
      line += h(before) + cell.body + h(spare - before)
    }
    let number = numbers.at(index)
    if number != none { line += h(full - indent - natural * factor - number-widths.at(index)) + number }
    let alt = if number == none { row.alt } else { row.alt + " " + row.number }
    let is-near-edge = rows.len() > 1 and (index == 0 or index == rows.len() - 2)
    block(width: full, spacing: 0.42em, breakable: false, sticky: is-near-edge, {
      row.at("anchor", default: none)
      math.equation(block: true, alt: alt, line)
    })
  }
}))
