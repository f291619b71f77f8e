// The PDF's layout. Everything that it prints comes from this JSON, as text and never as markup.
#let report = json(bytes(sys.inputs.report))

#let ink = rgb("#1b2733")
#let muted = rgb("#566370")
#let rule = rgb("#dfe4ea")
#let brand = rgb("#0b5c9c")
#let text-width = 170mm // A4 less its margins
#let small(body) = text(size: 7.5pt, fill: muted, body)
#let eyebrow(body, fill: muted) = text(size: 7pt, weight: 600, tracking: 0.06em, fill: fill, upper(body))

#set document(title: report.study + ": " + report.scope)
#set text(font: ("Inter", "DejaVu Sans Mono"), size: 9pt, fill: ink, lang: "en")
#set par(leading: 0.62em, spacing: 0.9em)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 20mm, bottom: 22mm),
  footer: context small(grid(
    columns: (1fr, auto),
    gutter: 1em,
    [#report.study · #report.scope],
    [Page #counter(page).display("1 of 1", both: true)],
  )),
)
#show heading: set text(weight: 600)
#show strong: it => text(weight: 600, it.body)
#show heading.where(level: 1): it => block(
  width: 100%, above: 2em, below: 0.8em, inset: (bottom: 5pt), stroke: (bottom: 1pt + ink), sticky: true,
  text(size: 14pt, it.body),
)
#show heading.where(level: 2): it => block(above: 1.6em, below: 0.7em, sticky: true, text(size: 12pt, it.body))

// A very long name has nowhere to break, and would run over its neighbours.
#let in-pieces(word) = word.text.clusters().chunks(4).map(piece => box(piece.join())).join()
#show regex("\S{60,}"): in-pieces

#let table-block(part) = block(above: 1.6em, breakable: part.rows.len() > 14, {
  block(sticky: true, below: 0.6em, strong(part.caption))
  set text(size: 8pt, number-width: "tabular")
  let head = part.columns.map(label => text(size: 7.5pt, weight: 600, fill: muted, label))
  context {
    let needed = head.enumerate().map(((x, label)) => {
      calc.max(measure(label).width, ..part.rows.map(row => measure(row.at(x)).width)) + 10.1pt
    })
    let spare = text-width - needed.sum()
    show regex("\S{11,}"): word => if spare < 0pt { in-pieces(word) } else { word }
    table(
      // Spare room is shared out evenly. Where there is none, words wrap and numbers never do.
      columns: needed.enumerate().map(((x, width)) => {
        if spare >= 0pt { width + spare / needed.len() } else if x < part.text_columns { calc.min(width.pt(), 130) * 1fr } else { width }
      }),
      align: (x, _) => if x < part.text_columns { left } else { right },
      inset: (x: 5pt, y: 4pt),
      stroke: (_, _) => (bottom: 0.5pt + rule),
      fill: (_, y) => if y == 0 { rgb("#f4f6f9") },
      table.header(..head),
      ..part.rows.flatten(),
    )
  }
  if part.note != "" { block(above: 0.7em, small(part.note)) }
})

#let figure-block(part) = block(above: 1.5em, breakable: false, layout(room => {
  let drawings = part.drawings.map(svg => image(bytes(svg), format: "svg", alt: part.description))
  let sizes = drawings.map(measure)
  // One scale for all figures keeps their labels alike, unless the page is too small for it.
  let factor = calc.min(
    0.74,
    (room.width - 12pt) / sizes.map(size => size.width).sum(),
    200mm / calc.max(..sizes.map(size => size.height)),
  )
  stack(dir: ltr, spacing: 12pt, ..drawings.map(drawing => scale(factor * 100%, reflow: true, drawing)))
  block(above: 0.6em, small(part.caption))
}))

#let show-block(part) = if part.type == "headline" {
  block(below: 1.1em, sticky: true, text(size: 10.5pt, part.text))
} else if part.type == "caution" {
  block(
    width: 100%, spacing: 0.5em, inset: (x: 8pt, y: 6pt), breakable: false,
    fill: rgb("#fff7e6"), stroke: (left: 2pt + rgb("#e69f00")),
    text(size: 8.5pt)[#text(weight: 600, fill: rgb("#7a4b00"))[Caution.] #part.text],
  )
} else if part.type == "table" {
  table-block(part)
} else if part.type == "figure" {
  figure-block(part)
} else if part.type == "methods" {
  block(above: 1.6em, below: 0.7em, sticky: true, strong[Methods])
  block(sticky: true, text(size: 8.5pt, part.text))
  block(sticky: true, small(part.references.join(". ") + "."))
}

#eyebrow("Phasemark · " + report.scope, fill: brand)
#block(above: 0.9em, below: 1.6em, text(size: 21pt, weight: 600, report.study))
#grid(
  columns: (auto, 1fr), column-gutter: 1.5em, row-gutter: 0.8em,
  ..report.facts.map(((label, value)) => (text(fill: muted, label), value)).flatten(),
)
#if report.description != "" { block(above: 1.2em, small(report.description)) }

#block(above: 1.8em, grid(
  columns: (1fr,) * 5, column-gutter: 4pt, inset: 7pt,
  fill: (x, _) => if report.sections.at(x).standing == "current" { rgb("#e9f2fa") } else { rgb("#f4f6f9") },
  stroke: (x, _) => (top: 2.5pt + (current: brand, earlier: rgb("#8fb8dc"), later: rule).at(report.sections.at(x).standing)),
  ..report.sections.map(section => {
    let current = section.standing == "current"
    eyebrow([Phase #section.number#if current [ · current]], fill: if current { brand } else { muted })
    linebreak()
    text(size: 8pt, weight: 600, section.title)
  }),
))

#if report.summary.len() > 0 [= Summary]
#for item in report.summary {
  block(breakable: false, below: 1.2em)[
    #link(label("result-" + item.number), text(weight: 600, fill: brand)[#item.number #item.title])
    #text(fill: muted)[of #item.subtitle]
    #if item.stale [*(stale)*] \
    #item.headline
  ]
}
#block(above: 2em, small(report.closing))

#for section in report.sections.filter(section => section.results.len() > 0 or section.omissions != "") {
  if section.results.len() > 0 { pagebreak(weak: true) }
  heading(level: 1)[#section.number #section.title]
  text(fill: muted)[#section.question #section.omissions]
  for (index, item) in section.results.enumerate() {
    if index > 0 { block(above: 2.4em, below: 0pt, sticky: true, line(length: 100%, stroke: 0.5pt + ink)) }
    [#heading(level: 2)[#item.number #item.title]#label("result-" + item.number)]
    block(below: 1.1em, sticky: true, text(fill: muted, item.subtitle))
    for part in item.blocks { show-block(part) }
    block(above: 1em, small(item.provenance))
  }
}
