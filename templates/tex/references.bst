% A natbib style that prints the `natbib` and `printed` fields of an entry, in the order of `position`.
% An entry without them is set from its usual fields, by author and year.

ENTRY { author booktitle editor institution journal natbib pages position printed publisher school title volume year } {} {}

INTEGERS { count index }
STRINGS { people }

FUNCTION {or.else} { swap$ duplicate$ empty$ 'pop$ { swap$ pop$ } if$ }

FUNCTION {read.people} { author editor or.else "{Anonymous}" or.else 'people := people num.names$ 'count := }

FUNCTION {surname} { people swap$ "{vv~}{ll}" format.name$ }

FUNCTION {label} {
  "{" #1 surname *
  count #2 > { " et~al." * } { count #2 = { " and " * #2 surname * } 'skip$ if$ } if$
  "}(" * year "n.d." or.else * ")" *
}

FUNCTION {names} {
  people #1 "{vv~}{ll}{, ff}{, jj}" format.name$
  #2 'index :=
  { index count #1 + < } {
    index count = { ", and " } { ", " } if$ *
    people index "{ff }{vv~}{ll}{, jj}" format.name$ *
    index #1 + 'index :=
  } while$
}

% Adds the text on top of the stack to that beneath it: as a sentence, or after a comma.
FUNCTION {sentence} { duplicate$ empty$ 'pop$ { swap$ add.period$ " " * swap$ * } if$ }
FUNCTION {clause} { duplicate$ empty$ 'pop$ { swap$ ", " * swap$ * } if$ }

FUNCTION {italic} { duplicate$ empty$ 'skip$ { "\emph{" swap$ * "}" * } if$ }

FUNCTION {from.fields} {
  names year sentence
  journal booktitle or.else empty$ { title italic } { title } if$ sentence
  journal booktitle or.else italic sentence
  volume clause pages clause
  publisher institution or.else school or.else sentence add.period$
}

FUNCTION {default.type} {
  read.people
  newline$ "\bibitem[" natbib empty$ 'label { natbib } if$ * "]{" * cite$ * "}" * write$ newline$
  printed empty$ 'from.fields { printed } if$ write$ newline$
}

FUNCTION {article} { default.type }
FUNCTION {book} { default.type }
FUNCTION {booklet} { default.type }
FUNCTION {inbook} { default.type }
FUNCTION {incollection} { default.type }
FUNCTION {inproceedings} { default.type }
FUNCTION {manual} { default.type }
FUNCTION {mastersthesis} { default.type }
FUNCTION {misc} { default.type }
FUNCTION {phdthesis} { default.type }
FUNCTION {proceedings} { default.type }
FUNCTION {techreport} { default.type }
FUNCTION {unpublished} { default.type }

READ

FUNCTION {place} {
  read.people
  position empty$ { #1 surname purify$ "l" change.case$ " z" * year "" or.else * } { position } if$ 'sort.key$ :=
}

FUNCTION {open} { "\begin{thebibliography}{99}" write$ newline$ }
FUNCTION {close} { newline$ "\end{thebibliography}" write$ newline$ }

ITERATE {place}
SORT
EXECUTE {open}
ITERATE {call.type$}
EXECUTE {close}
