// Lets a numbered table or figure give way to the text when its page has no room left for it.
//
// It asks for the foot of a page, so that it never comes before its place. repgen finds it by the two labels here, and
// lifts it to that place, or to the top of a later page.

#import "theme.typ": text-size
#import "settings.typ": extra-leading, paragraph-indent, paragraph-spacing

#let clearance = 2.8 * text-size

// The width and height of the text. It needs a context.
#let text-area() = {
  let (width, height) = if page.flipped { (page.height, page.width) } else { (page.width, page.height) }
  if width == auto or height == auto { return none }
  let margin(whole, ..names) = {
    let sides = page.margin
    let side = if type(sides) != dictionary { sides } else { names.pos().map(name => sides.at(name, default: none)).find(side => side != none) }
    if side in (auto, none) { return 2.5 / 21 * calc.min(width, height) }
    let side = side + 0% + 0pt
    side.ratio * whole + side.length.to-absolute()
  }
  (
    width: width - margin(width, "left", "inside") - margin(width, "right", "outside"),
    height: height - margin(height, "top") - margin(height, "bottom"),
  )
}

// A table has at most so many `lines`, if a line holds so many `characters`. That spares most a trial layout.
#let floating(body, is-short: false, lines: none, characters: 0, under-heading: false) = context {
  let room = text-area()
  let fits = room != none and (is-short
    or lines != none and characters * 0.36 * text-size < room.width and lines * 1.45 * text-size < 0.9 * room.height
    or measure(body, width: room.width, height: 1e4pt).height < 0.93 * room.height)
  if not fits { return place.flush() + body }
  // Room for the lines that the heading needs beneath it.
  let reserve = if under-heading { 4 * (1.4em + extra-leading) }
  if under-heading { v(reserve) }
  place(bottom, float: true, clearance: clearance, [#block(width: 100%, body)<floating>])
  if under-heading { v(-reserve) }
  place(top, [#block(width: 0pt, height: clearance)<float-gauge>])
}

// A paragraph that stays on the page of what follows it.
#let lead-in(body, follows-paragraph: false) = block(sticky: true, width: 100%, above: paragraph-spacing, {
  if follows-paragraph { h(paragraph-indent) }
  body + parbreak()
})
