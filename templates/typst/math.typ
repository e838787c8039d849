// What formulas are set with. Their spacing and styles arrive decided, by TeX's rules.

#import "theme.typ": serif
#import "settings.typ": extra-leading, unnumbered-lines
#import "fitting.typ": page-room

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

// An array whose cells may span columns. Each row has a `strut` and `cells`. Each line is the rows and columns before its
// start, the same for its end, and whether it is dashed.
#let math-grid(count, rows, lines) = context {
  let widths = (0pt,) * count
  for cell in rows.map(row => row.cells).flatten().sorted(key: cell => cell.count) {
    let lacking = width-of(cell.body) - widths.slice(cell.column, count: cell.count).sum()
    for column in range(cell.column, cell.column + cell.count) { widths.at(column) += calc.max(lacking, 0pt) / cell.count }
  }
  let sum(sizes, end) = sizes.slice(0, end).sum(default: 0pt)
  let bodies = rows.map(row => {
    let (body, end) = (row.strut, 0)
    for cell in row.cells {
      end = cell.column + cell.count
      let spare = sum(widths, end) - sum(widths, cell.column) - width-of(cell.body)
      let before = if cell.align == left { 0pt } else if cell.align == right { spare } else { spare / 2 }
      body += h(before) + cell.body + h(spare - before)
    }
    body + h(widths.sum() - sum(widths, end))
  })
  let heights = bodies.map(body => measure(math.equation(block: true, body)).height)
  // A matrix is centred on the axis, a quarter of an em above the baseline.
  let corner(row, column) = (sum(widths, column), sum(heights, row) - heights.sum() / 2 - 0.25em)
  box(width: 0pt, height: 0pt, for (top, left, bottom, right, is-dashed) in lines {
    let stroke = (paint: text.fill, thickness: 0.04em, dash: if is-dashed { "dashed" } else { "solid" })
    place(line(start: corner(top, left), end: corner(bottom, right), stroke: stroke))
  })
  tight
  math.display(math.mat(delim: none, row-gap: 0pt, ..bodies.map(body => (body,))))
}

// A box around a part. The large leading lets `top` and `bottom` alone decide its height.
#let sealed(body, alt, top: "bounds", bottom: "bounds", ..options) = box(..options, {
  set par(leading: 8em)
  set text(top-edge: top, bottom-edge: bottom)
  math.equation(alt: alt, body)
})

// A display shrinks to no less than this if it can wrap instead.
#let smallest-unwrapped = 0.6

// A row as lines no wider than `room`, each a row of one cell. The last keeps the number.
#let wrapped(row, room) = {
  if "parts" not in row { return (row + (cells: (math.equation(row.cells.map(cell => cell.body).join()),)),) }
  let (lines, used) = ((), 0pt)
  for (part, alt) in row.parts.zip(row.part-alts) {
    let width = width-of(part.body)
    if lines == () or used + width > room {
      used = if lines == () { 0pt } else { 2 * text.size }
      lines.push((body: h(used), alt: ""))
    }
    lines.last().body += part.body
    lines.last().alt += alt + " "
    used += width
  }
  let rows = lines.map(line => (cells: (math.equation(line.body),), alt: line.alt))
  rows.first().anchor = row.at("anchor", default: none)
  if "number" in row { rows.last().number = row.number }
  rows
}

#let number-of(row, size) = if "number" in row { words(size: size, row.number) }
#let number-width(row) = if "number" in row { width-of(number-of(row, text.size)) } else { 0pt }
#let cell-sizes(rows) = for row in rows { (for cell in row.cells { (measure(math.equation(block: true, cell.body)),) },) }
#let columns-of(sizes) = array.zip(..sizes).map(column => calc.max(..column.map(cell => cell.width)))

#let number-room(row) = if "number" in row { row.number.len() * 1em } else { 0em }
#let alt-of(row) = if "number" in row { row.alt + " " + row.number } else { row.alt }

// Whether a row would stand in the middle with room for its number, however much it takes of what it may.
#let is-sure-to-fit(row, room) = "at-most" in row and not float.is-infinite(room.width.pt()) and {
  let (width, height) = row.at-most
  (width + 2 * number-room(row)).to-absolute() < room.width and height.to-absolute() < page-room().height
}

// A row in the middle of its line. Nothing is measured, which halves the work.
#let centred-row(row) = {
  show math.equation: set align(center)
  let line = math.equation(block: true, alt: alt-of(row), row.cells.first().body)
  if "number" in row {
    let room = number-room(row)
    let number = align(right, text(top-edge: "bounds", bottom-edge: "bounds", number-of(row, text.size)))
    line = unnumbered-lines(text(dir: ltr, h(room) + box(width: 100% - 2 * room, line) + box(width: room, number)))
  }
  block(width: 100%, spacing: 0pt, breakable: false, row.at("anchor", default: none) + line)
}

// Rows are centred together and move left to make room for their numbers. If that is not enough they shrink, or wrap.
#let display-rows(alignments, rows, room) = {
  if rows.len() == 1 and is-sure-to-fit(rows.first(), room) { return centred-row(rows.first()) }
  let size = text.size
  let reserved = if rows.any(row => "number" in row) { calc.max(..rows.map(number-width)) + size } else { 0pt }
  let sizes = cell-sizes(rows)
  if rows.any(row => "parts" in row) and columns-of(sizes).sum() * smallest-unwrapped > room.width - reserved {
    rows = rows.map(row => wrapped(row, room.width - reserved)).sum()
    (alignments, sizes) = ((left,), cell-sizes(rows))
  }
  let columns = columns-of(sizes)
  let natural = columns.sum()
  // The room has no end while a table measures its cells.
  let full = if float.is-infinite(room.width.pt()) { natural + reserved } else { room.width }
  let free = calc.max(full - reserved, size)
  let tallest = calc.max(..sizes.flatten().map(cell => cell.height))
  let factor = calc.min(free / calc.max(natural, free), page-room().height / calc.max(tallest, page-room().height))
  let indent = calc.min(full - natural * factor, 2 * (free - natural * factor)) / 2

  set text(size: size * factor)
  show math.equation: set align(left)
  for (index, row) in rows.enumerate() {
    let line = h(indent)
    for (cell, extent, column, alignment) in row.cells.zip(sizes.at(index), columns, alignments) {
      let spare = (column - extent.width) * factor
      let before = if alignment == left { 0pt } else if alignment == right { spare } else { spare / 2 }
      line += h(before) + cell.body + h(spare - before)
    }
    let number = number-of(row, size)
    if number != none { line += h(full - indent - natural * factor - number-width(row)) + number }
    let is-near-edge = rows.len() > 1 and tallest < 10 * size and (index == 0 or index == rows.len() - 2)
    block(width: full, spacing: 0.42em, breakable: false, sticky: is-near-edge, {
      row.at("anchor", default: none)
      math.equation(block: true, alt: alt-of(row), line)
    })
  }
}

// Each row has `cells` and `alt`, and may have a `number`, an `anchor`, the `parts` that it can wrap between, and the
// width and height that it takes `at-most`.
// Typst hashes the whole text of a closure each time that it makes one, so this one is short.
#let display-math(alignments, ..rows) = block(spacing: 1.15em + extra-leading, layout(room => display-rows(alignments, rows.pos(), room)))
