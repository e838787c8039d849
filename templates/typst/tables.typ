// Tables in the manner of a journal.
//
// A column has `align`, the `words` that cannot wrap and the shapes of its `numbers`. A row is an array of cells. A
// cell has `x`, `span`, `verdict`, `is-long` and `lines`; a line is content, or a number as (whole, fraction, marks).
// A section has a `heading`, `rows`, and a `foot`: how many of its last rows stay with the end of the table.

#import "theme.typ": *
#import "blocks.typ": small-print

#let table-size = 0.88 * text-size
#let gaps = (roomy: 1.5 * table-size, tight: 0.75 * table-size)
// A table shrinks to no less than this, and past that is split by columns.
#let smallest = 0.76
#let split-scale = 0.88
// A table that takes more of the page than this may break across pages.
#let tallest-unbroken = (numbers: 50%, words: 30%)
// A taller row may break too.
#let tallest-row = 12 * table-size

// Stars are raised already.
#let after-point(fraction, marks) = fraction + if marks.trim("*") == "" { marks } else { super(marks) }
#let widest(items) = calc.max(0pt, ..items.map(item => measure(item).width))

// How wide each column is with nothing wrapped (`full`), how narrow it may become (`least`), and
// how much text it holds (`bulk`).
#let measured(columns, head, body) = {
  let texts(rows) = {
    let found = columns.map(_ => ())
    for row in rows { for cell in row { if cell.span == 1 { found.at(cell.x) += cell.lines.filter(line => type(line) == content) } } }
    found.map(lines => lines.map(line => measure(line).width))
  }
  let sizes = columns.zip(texts(head), texts(body)).enumerate().map(((x, (column, heads, cells))) => {
    let (head, body) = (heads, cells).map(widths => calc.max(0pt, ..widths))
    let whole = widest(column.numbers.map(number => number.first()))
    let rest = widest(column.numbers.map(number => after-point(..number.slice(1))))
    let full = calc.max(whole + rest, head, body)
    let least = calc.max(whole + rest, widest(column.words), calc.min(body, if x == 0 { 12 } else { 7 } * table-size))
    (whole: whole, rest: rest, full: full, least: calc.min(least, full), align: column.align, bulk: (heads + cells).sum(default: 0pt).pt() + 1)
  })
  for cell in (head + body).sum(default: ()).filter(cell => cell.span > 1) {
    let covered = range(cell.x, cell.x + cell.span)
    let needed = widest(cell.lines.map(line => if type(line) == array { line.join() } else { line }))
    for (key, wanted) in (full: needed, least: calc.min(needed, 8 * table-size)) {
      let lacking = wanted - covered.map(x => sizes.at(x).at(key)).sum() - (cell.span - 1) * gaps.tight
      if lacking > 0pt { for x in covered { sizes.at(x).at(key) += lacking / cell.span } }
    }
  }
  sizes.map(size => size + (full: calc.max(size.full, size.least)))
}

#let total(sizes, key, gap) = sizes.map(size => size.at(key) + gap).sum()

// Widths for at least `floor` and at most `room`: gaps close first, then text wraps, then the type shrinks.
#let fitted(sizes, floor, room) = {
  let full = total(sizes, "full", gaps.tight)
  if full <= room {
    let width = calc.min(room, calc.max(floor, total(sizes, "full", gaps.roomy)))
    let gap = calc.min(gaps.roomy, gaps.tight + (width - full) / sizes.len())
    let spare = (width - total(sizes, "full", gap)) / sizes.len()
    return (widths: sizes.map(size => size.full + gap + spare), gap: gap, factor: 1)
  }
  let gap = if total(sizes, "least", gaps.roomy) < 0.8 * room { gaps.roomy } else { gaps.tight }
  let least = total(sizes, "least", gap)
  let factor = calc.min(1, room / least)
  let widths = sizes.map(size => (size.least + gap) * factor)
  // What is left is shared out by bulk, and a column that needs less than its share passes the rest on.
  let spare = calc.max(room - least, 0pt)
  let wants = sizes.map(size => size.full - size.least).enumerate().sorted(key: ((x, wanted)) => wanted / sizes.at(x).bulk)
  let bulk = sizes.map(size => size.bulk).sum()
  for (x, wanted) in wants {
    let given = calc.min(wanted, spare * sizes.at(x).bulk / bulk)
    bulk -= sizes.at(x).bulk
    widths.at(x) += given
    spare -= given
  }
  (widths: widths, gap: gap * factor, factor: factor)
}

// Runs of columns that each fit the page beside the first column, about equally full. Columns under one heading stay
// together if they fit.
#let runs(sizes, head, room) = {
  let all = total(sizes, "least", gaps.tight)
  if all * smallest <= room or sizes.len() < 3 { return (range(sizes.len()),) }
  let first = sizes.first().least + gaps.tight
  let free = calc.max(room / split-scale - first, table-size)
  let even = (all - first) / calc.ceil((all - first) / free)
  let width-of(from, to) = total(sizes.slice(from, to), "least", gaps.tight)
  let groups = head.sum(default: ()).filter(cell => cell.x > 0 and width-of(cell.x, cell.x + cell.span) <= free)
  let cuts = range(1, sizes.len() + 1).filter(x => groups.all(cell => x <= cell.x or cell.x + cell.span <= x))
  let (found, used) = ((), free)
  for (from, to) in cuts.windows(2) {
    let width = width-of(from, to)
    if used + width > free or used + width / 2 > even { found.push((0,)); used = 0pt }
    found.last() += range(from, to)
    used += width
  }
  found
}

// `ending` is the notes. With `is-tied`, no page break falls between the rows of the foot, or before the notes.
#let draw(shown, sizes, head, sections, fit, ending, is-tied: false) = {
  let line-of(line, cell) = if type(line) != array { line } else {
    let (whole, rest) = sizes.at(cell.x)
    let slack = 0.01pt
    box(width: whole * fit.factor + slack, h(1fr) + line.first())
    box(width: rest * fit.factor + slack, after-point(..line.slice(1)) + h(1fr))
  }
  let body-of(cell) = cell.lines.map(line => line-of(line, cell)).join(linebreak())
  let covered(cell) = {
    if cell.span == 1 { return if cell.x in shown { (shown.position(x => x == cell.x),) } else { () } }
    range(shown.len()).filter(at => cell.x <= shown.at(at) and shown.at(at) < cell.x + cell.span)
  }
  let is-tall(row) = row.any(cell => cell.is-long and covered(cell) != () and {
    measure(body-of(cell), width: covered(cell).map(at => fit.widths.at(at)).sum() - fit.gap).height > tallest-row
  })
  let row-cells(row, is-head, inset) = {
    let breakable = is-tall(row)
    for cell in row {
      let span = if cell.span == 1 { int(cell.x in shown) } else { covered(cell).len() }
      if span == 0 { continue }
      let body = body-of(cell)
      let is-spanning = cell.span > 1 and (is-head or cell.x > 0)
      if is-head and is-spanning and body != none { body = block(width: 100%, stroke: (bottom: 0.3pt), outset: (bottom: 0.42em), body) }
      (table.cell(
        colspan: span,
        align: if is-spanning { center } else { sizes.at(cell.x).align } + if is-head and not breakable { bottom } else { top },
        fill: if cell.verdict != none { verdict-colors.at(cell.verdict) },
        breakable: breakable,
        inset: inset,
        body,
      ),)
    }
  }
  // The tie is a cell that cannot break. It spans the foot, in a last column that has no width.
  let foot = sections.map(section => section.foot).sum(default: 0)
  let tie = table.cell(rowspan: calc.max(1, foot + int(ending != none)), breakable: false, inset: 0pt, none)
  let filler = if is-tied { (table.cell(inset: 0pt, none),) } else { () }
  let first-of-foot = sections.position(section => section.foot > 0)
  // Rows stand a little further from a rule than from each other.
  let cells(rows, is-head: false, foot: 0, opens-foot: false) = for (index, row) in rows.enumerate() {
    let (top, bottom) = (0, rows.len() - 1).map(edge => if index == edge { 0.66em } else { 0.46em })
    row-cells(row, is-head, (top: top, bottom: bottom))
    if index < rows.len() - foot { filler } else if is-tied and opens-foot and index == rows.len() - foot { (tie,) }
  }
  let rule(weight) = table.hline(stroke: weight)
  let head-cells = (rule(0.8pt), ..cells(head, is-head: true), ..if head != () { (rule(0.45pt),) })
  set text(size: table-size * fit.factor)
  table(
    columns: fit.widths + filler.map(_ => 0pt),
    stroke: none,
    inset: (x: fit.gap / 2 - 0.05pt, y: 0.46em),
    // A header is repeated on each page, and cannot break.
    ..if head.any(is-tall) { head-cells } else { (table.header(..head-cells),) },
    ..for (index, section) in sections.enumerate() {
      if index > 0 { (rule(0.3pt),) }
      if section.heading != none {
        let heading = table.cell(colspan: shown.len(), align: left, inset: (top: 0.8em, bottom: 0.2em), emph(section.heading))
        (table.header(level: 2, repeat: false, heading, ..filler),)
      }
      cells(section.rows, foot: section.foot, opens-foot: index == first-of-foot)
    },
    rule(0.8pt),
    ..if is-tied and ending != none { (table.cell(colspan: shown.len(), inset: (x: 0pt, top: 0.75em, bottom: 0pt), ending),) },
  )
  if not is-tied { ending }
}

// About the height of a table of numbers in which only the notes wrap. It spares most tables a trial layout.
#let plain-height(rows, notes-lines) = {
  let lines = rows.map(row => calc.max(1, ..row.map(cell => cell.lines.len())))
  (lines.sum(default: 0) * 1.16 + lines.len() * 0.42 + notes-lines * 1.1 + 2) * table-size
}

#let rows-of(sections) = sections.map(section => section.rows).sum(default: ())

// `too-wide`, if given, stands in for a table that would have to shrink or split.
#let booktabs(columns: (), head: (), sections: (), notes: none, too-wide: none) = {
  set text(size: table-size, number-width: "tabular", hyphenate: false, overhang: false)
  set par(justify: false, leading: 0.5em)
  layout(room => {
    let body = rows-of(sections)
    let sizes = measured(columns, head, body)
    if too-wide != none and total(sizes, "least", gaps.tight) > room.width { return too-wide }
    let headings = widest(sections.map(section => section.heading)) + gaps.roomy
    // Notes run at the table's width, so a narrow table is let out for them.
    let notes-width = widest((notes,))
    let floor = calc.max(headings, calc.min(0.58 * room.width, 0.62 * notes-width))
    let has-numbers = columns.any(column => column.numbers != ())
    let is-plain = has-numbers and (head + body).all(row => row.all(cell => not cell.is-long)) and sections.all(section => section.heading == none) and total(sizes, "full", gaps.tight) <= room.width
    let tallest = room.height * if has-numbers { tallest-unbroken.numbers } else { tallest-unbroken.words }
    let parts = runs(sizes, head, room.width)
    for (index, shown) in parts.enumerate() {
      let fit = fitted(shown.map(x => sizes.at(x)), if parts.len() > 1 { room.width } else { floor }, room.width)
      let ending = if index == parts.len() - 1 and notes != none {
        set text(number-width: auto)
        block(above: 0.75em, width: 100%, inset: (x: fit.gap / 2), align(left, small-print(notes)))
      }
      let width = fit.widths.sum()
      let drawn(sections, is-tied: false) = draw(shown, sizes, head, sections, fit, ending, is-tied: is-tied)
      let height-of(sections) = {
        if is-plain { return plain-height(head + rows-of(sections), calc.ceil(notes-width / width)) }
        measure(drawn(sections), width: width).height
      }
      let is-tall = body.len() > 30 or height-of(sections) > tallest
      let foot = sections.map(section => section + (heading: none, rows: section.rows.slice(section.rows.len() - section.foot)))
      let part = drawn(sections, is-tied: is-tall and body != () and height-of(foot) < 0.6 * room.height)
      if index > 0 { block(above: 1.6em, below: 0.7em, sticky: true, emph(phrases.continued)) }
      align(center, block(width: width, spacing: 0pt, breakable: is-tall, part))
    }
  })
}
