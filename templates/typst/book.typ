// A book. Each variable is already a Typst value, or a list of arguments.

#import "prelude.typ": *
#import "front.typ": front

#show: set-up.with({{ document }})

#title-page(..front)

#set page(numbering: "i")
#counter(page).update(1)
#running(phrases.contents, none, opens: true)
#chapter-title(1, phrases.contents, title: phrases.contents)
{% for entry in contents %}
#contents-entry({{ entry.target }}, {{ entry.depth }}, {{ entry.number }}, {{ entry.title }})
{%- endfor %}

#set page(numbering: "1")
#counter(page).update(1)
{% for chapter in chapters %}
#pagebreak(weak: true)
#include {{ chapter }}
{% endfor %}
