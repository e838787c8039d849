<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{#- The styles of the Word file. Those that Word or pandoc has go by their names there, so that a `reference-doc` made
    for Quarto replaces them. Lengths are in twentieths of a point. Word insists on the order of properties. #}
{%- set serif = "Times New Roman" %}
{%- set mono = "Consolas" %}
{%- set keep = "<w:keepNext/><w:keepLines/>" %}
{%- set centred = '<w:jc w:val="center"/>' %}
{%- set flush = '<w:ind w:firstLine="0"/>' %}
{%- set bold = "<w:b/><w:bCs/>" %}
{%- set italic = "<w:i/><w:iCs/>" %}

{%- macro size(share) %}
  {%- set half_points = (2 * share * font_size) | round | int -%}
  <w:sz w:val="{{ half_points }}"/><w:szCs w:val="{{ half_points }}"/>
{%- endmacro %}
{%- macro spacing(before, after, stretch=1) -%}
  <w:spacing w:before="{{ before }}" w:after="{{ after }}" w:line="{{ (240 * stretch) | round | int }}" w:lineRule="auto"/>
{%- endmacro %}
{%- macro color(hex) %}<w:color w:val="{{ hex }}"/>{% endmacro %}
{%- macro style(type, id, name, base, next=none, own=true) %}
<w:style w:type="{{ type }}"{% if own %} w:customStyle="1"{% endif %} w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/>
  {%- if next %}<w:next w:val="{{ next }}"/>{% endif %}<w:qFormat/>
{%- endmacro %}
{%- macro paragraph(id, name, base, layout="", look="", next=none, own=true) -%}
  {{ style("paragraph", id, name, base, next, own) }}<w:pPr>{{ layout }}</w:pPr><w:rPr>{{ look }}</w:rPr></w:style>
{%- endmacro %}
{%- macro character(id, name, look="", base="DefaultParagraphFont", own=true) -%}
  {{ style("character", id, name, base, none, own) }}<w:rPr>{{ look }}</w:rPr></w:style>
{%- endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="{{ serif }}" w:hAnsi="{{ serif }}" w:cs="{{ serif }}"/>{{ size(1) }}<w:lang w:val="{{ lang }}"/></w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr></w:style>
<w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont"><w:name w:val="Default Paragraph Font"/><w:semiHidden/></w:style>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:semiHidden/><w:tblPr><w:tblInd w:w="0" w:type="dxa"/><w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>

{#- Text. Between lines that are far apart, an indent parts paragraphs better than a space does. #}
{%- set is_spread = line_stretch >= 1.4 %}
{%- set gap = 0 if is_spread else 140 %}
{%- set lines = line_stretch %}
{{- paragraph("BodyText", "Body Text", "Normal", spacing(gap, gap, lines) ~ ('<w:ind w:firstLine="480"/>' if is_spread else ""), own=false) }}
{{- paragraph("FirstParagraph", "First Paragraph", "BodyText", flush, next="BodyText") }}
{{- paragraph("Compact", "Compact", "BodyText", spacing(gap // 4, gap // 4, lines) ~ flush) }}
{{- paragraph("ListParagraph", "List Paragraph", "FirstParagraph", own=false) }}
{{- paragraph("BlockText", "Block Text", "FirstParagraph", '<w:ind w:left="480" w:right="480"/>', next="BodyText", own=false) }}
{{- paragraph("DefinitionTerm", "Definition Term", "FirstParagraph", keep ~ spacing(140, 0, lines), bold, next="Definition") }}
{{- paragraph("Definition", "Definition", "FirstParagraph", spacing(0, gap, lines) ~ '<w:ind w:left="480"/>') }}
{{- paragraph("SmallPrint", "Small Print", "Normal", spacing(100, 140), size(0.82)) }}
{{- paragraph("FootnoteText", "footnote text", "Normal", "<w:suppressLineNumbers/>" ~ spacing(0, 60), size(0.84), own=false) }}
{{- paragraph("Bibliography", "Bibliography", "Normal", spacing(0, 100, lines) ~ '<w:ind w:left="480" w:hanging="480"/>', own=false) }}
{{- paragraph("HorizontalRule", "Horizontal Rule", "Normal", '<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="808080"/></w:pBdr>' ~ spacing(0, 240)) }}
{{- paragraph("Footer", "footer", "Normal", centred, size(0.9), own=false) }}

{#- Titles and headings #}
{{- paragraph("Title", "Title", "Normal", keep ~ spacing(480, 240) ~ centred, size(1.8), next="BodyText", own=false) }}
{{- paragraph("Subtitle", "Subtitle", "Normal", keep ~ spacing(0, 280) ~ centred, italic ~ size(1.25), next="BodyText", own=false) }}
{{- paragraph("Author", "Author", "Normal", keep ~ spacing(140, 20) ~ centred, size(1.1), next="BodyText") }}
{{- paragraph("Affiliation", "Affiliation", "Normal", keep ~ spacing(0, 20) ~ centred, size(0.88)) }}
{{- paragraph("Date", "Date", "Normal", spacing(160, 240) ~ centred, next="BodyText", own=false) }}
{{- paragraph("AbstractTitle", "Abstract Title", "Normal", keep ~ spacing(300, 60) ~ centred, bold ~ size(0.92), next="Abstract") }}
{{- paragraph("Abstract", "Abstract", "Normal", spacing(60, 160, lines) ~ '<w:ind w:left="720" w:right="720"/><w:jc w:val="both"/>', size(0.92)) }}
{{- paragraph("Keywords", "Keywords", "Abstract", spacing(40, 40) ~ '<w:jc w:val="left"/>') }}
{{- paragraph("Part", "Part", "Normal", keep ~ spacing(480, 720) ~ centred ~ '<w:outlineLvl w:val="0"/>', "<w:smallCaps/>" ~ size(1.8)) }}
{%- for level in range(1, 10) %}
  {%- set number = '<w:numPr><w:ilvl w:val="' ~ (level - 1) ~ '"/><w:numId w:val="1"/></w:numPr>' if numbers_headings else "" %}
  {%- set rank = ([level, 4] | min) - 1 %}
  {%- set layout = keep ~ number ~ spacing([400, 320, 260, 200][rank], [160, 120, 100, 80][rank]) ~ '<w:outlineLvl w:val="' ~ (level - 1) ~ '"/>' %}
  {{- paragraph("Heading" ~ level, "heading " ~ level, "Normal", layout, [bold, bold, bold ~ italic, italic][rank] ~ size([1.4, 1.15, 1, 1][rank]), next="FirstParagraph", own=false) }}
{%- endfor %}
{{- paragraph("TOCHeading", "TOC Heading", "Normal", keep ~ spacing(400, 160), bold ~ size(1.4), own=false) }}
{%- for level in range(1, 4) %}
  {{- paragraph("TOC" ~ level, "toc " ~ level, "Normal", spacing(120 if level == 1 else 0, 40) ~ '<w:ind w:left="' ~ (280 * (level - 1)) ~ '"/>', own=false) }}
{%- endfor %}

{#- Mathematics #}
{{- paragraph("Equation", "Equation", "Normal", spacing(60, 60 if gap else 180) ~ centred, next="FirstParagraph") }}
{{- paragraph("EquationRow", "Equation Row", "Equation", spacing(40, 40)) }}
{{- paragraph("Statement", "Statement", "FirstParagraph", spacing(140, 140, lines), next="BodyText") }}
{{- paragraph("Theorem", "Theorem", "Statement", "", italic, next="BodyText") }}
{{- paragraph("Proof", "Proof", "Statement", next="BodyText") }}

{#- Tables and figures #}
{{- paragraph("Caption", "caption", "Normal", "<w:keepLines/>" ~ spacing(100, 100) ~ centred, size(0.92), own=false) }}
{{- paragraph("TableCaption", "Table Caption", "Caption", keep ~ spacing(280, 120)) }}
{{- paragraph("ImageCaption", "Image Caption", "Caption", spacing(60, 160)) }}
{{- paragraph("Figure", "Figure", "Normal", spacing(200, 120) ~ centred) }}
{{- paragraph("CaptionedFigure", "Captioned Figure", "Figure", spacing(240, 60)) }}
{{- paragraph("FigureNote", "Figure Note", "SmallPrint", "<w:keepLines/>" ~ spacing(0, 240)) }}
{{- paragraph("TableText", "Table Text", "Compact", spacing(50, 30) ~ flush ~ '<w:jc w:val="left"/>', size(0.9)) }}
{{- paragraph("TableTextClose", "Table Text Close", "TableText", spacing(0, 30)) }}
{{- paragraph("TableSpanner", "Table Spanner", "TableText", '<w:pBdr><w:bottom w:val="single" w:sz="2" w:space="2" w:color="auto"/></w:pBdr>') }}
{{- paragraph("TablePanel", "Table Panel", "TableText", keep ~ spacing(90, 20), italic) }}
{{- paragraph("TableContinued", "Table Continued", "TablePanel", spacing(240, 80)) }}
{{- paragraph("TableNote", "Table Note", "SmallPrint", "<w:keepLines/>" ~ spacing(80, 280)) }}
{{- paragraph("TableSpacer", "Table Spacer", "Normal", '<w:suppressLineNumbers/><w:spacing w:before="0" w:after="0" w:line="80" w:lineRule="exact"/>', '<w:sz w:val="4"/>') }}
{%- for id in ["Table", "Layout"] %}
  {{- style("table", id, id, "TableNormal") }}</w:style>
{%- endfor %}

{#- Boxes #}
{%- set frame %}<w:pBdr>{% for side in ["top", "left", "bottom", "right"] %}<w:{{ side }} w:val="single" w:sz="4" w:space="5" w:color="F6F4EF"/>{% endfor %}</w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="F6F4EF"/>{% endset %}
{%- set inset = '<w:ind w:left="110" w:right="110"/>' %}
{{- paragraph("Interpretation", "Interpretation", "Normal", frame ~ spacing(80, 120, lines) ~ inset, size(0.95), next="BodyText") }}
{{- paragraph("InterpretationTitle", "Interpretation Title", "Interpretation", keep ~ spacing(240, 0), bold ~ "<w:smallCaps/>", next="Interpretation") }}
{{- paragraph("SourceCode", "Source Code", "Normal", frame ~ spacing(200, 200) ~ inset, size(0.8)) }}
{{- paragraph("CalloutTitle", "Callout Title", "Normal", keep ~ spacing(120, 60), bold) }}
{%- for kind, ink, fill in [["Note", "23578C", "F1F5F9"], ["Tip", "2C6638", "F1F7F2"], ["Important", "A82A24", "FBF1F0"], ["Warning", "855400", "FAF5EC"], ["Caution", "6C3D91", "F6F2F9"]] %}
  {{- style("table", "Callout" ~ kind, "Callout " ~ kind, "TableNormal") -}}
  <w:tblPr><w:tblBorders><w:left w:val="single" w:sz="18" w:space="0" w:color="{{ ink }}"/></w:tblBorders><w:tblCellMar><w:bottom w:w="60" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{{ fill }}"/></w:tcPr></w:style>
{%- endfor %}

{#- Characters #}
{{- character("Emphasis", "Emphasis", italic, own=false) }}
{{- character("Strong", "Strong", bold, own=false) }}
{{- character("Hyperlink", "Hyperlink", color("23578C"), own=false) }}
{{- character("FootnoteReference", "footnote reference", '<w:vertAlign w:val="superscript"/>', own=false) }}
{{- character("SectionNumber", "Section Number") }}
{{- character("VerbatimChar", "Verbatim Char", '<w:rFonts w:ascii="' ~ mono ~ '" w:hAnsi="' ~ mono ~ '"/><w:noProof/>' ~ size(0.82)) }}
{%- for token, ink in [["Comment", "5F5A52"], ["Constant", "855400"], ["Function", "6C3D91"], ["Attribute", "23578C"], ["Keyword", "8C2D1C"], ["String", "2C6638"]] %}
  {{- character(token ~ "Tok", token ~ "Tok", color(ink), "VerbatimChar") }}
{%- endfor %}
</w:styles>
