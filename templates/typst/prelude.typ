// What every chapter imports. Raw Typst blocks can use all of it.

#import "theme.typ": *
#import "page.typ": *
#import "titles.typ": *
#import "blocks.typ": *
#import "tables.typ": booktabs
#import "math.typ": *
