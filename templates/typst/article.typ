// A lone source file. Each variable is already a Typst value, or a list of arguments.

#import "prelude.typ": *
#import "front.typ": front

#show: set-up.with({{ document }})

#title-block(..front)

{% if contents %}
#block(below: 2.5em, {
  block(sticky: true, below: 1em, capitals(phrases.contents))
  {%- for entry in contents %}
  contents-entry({{ entry.target }}, {{ entry.depth }} - 1, {{ entry.number }}, {{ entry.title }})
  {%- endfor %}
})
{% endif %}

{% for chapter in chapters %}
#include {{ chapter }}
{% endfor %}
