//! A chapter of 30 pages, with 750 formulas, 12 models, 5 tables and 5 figures, for repgen and for Quarto.

use crate::tables::Draws;

pub const MARKER: &str = "Opening words";
pub const MODELS: usize = 12;
const SECTIONS: usize = 15;
const ADDED: [&str; MODELS] = [
    "1",
    "experience",
    "experience + I(experience^2)",
    "gender",
    "union",
    "gender * union",
    "occupation",
    "sector",
    "ethnicity + region",
    "married",
    "experience + gender + union",
    "experience * gender + occupation",
];
const PLOTTED: [&str; 5] = ["education", "experience", "age", "log(age)", "sqrt(experience)"];
const WORDS: &str = "the of a to and in that is we for sample average line prediction workers compare estimate larger \
                     between groups each residual follows from when data regression slope variance because only";

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Repgen,
    Quarto,
}

/// `number` keeps a book's chapters apart, in their labels and in their formulas.
pub fn text(tool: Tool, number: usize) -> String {
    let mut draws = Draws::new(number as u64);
    let numbering = if tool == Tool::Quarto { "number-sections: true\n" } else { "" };
    let mut text = format!("---\ntitle: Wages {number}\n{numbering}---\n\n{MARKER}.\n\n{}", setup(tool));
    for section in 0..SECTIONS {
        text += &format!("## Section {section} {{#sec-s{number}-{section}}}\n\n");
        for paragraph in 0..5 {
            text += &prose(&mut draws);
            text += &format!("$$\n{}\n$$ {{#eq-e{number}-{section}-{paragraph}}}\n\n", display(&mut draws));
        }
        let (exhibit, label) = (section / 3, format!("x{number}-{section}"));
        text += &match section % 3 {
            0 => format!("See @tbl-{label}.\n\n{}", table(tool, exhibit, &label)),
            1 => format!("See @fig-{label}.\n\n{}", figure(tool, PLOTTED[exhibit], &label)),
            _ => format!("See @eq-e{number}-{section}-0.^[As in @sec-s{number}-0.]\n\n"),
        };
    }
    text
}

/// Nine sentences, each with a formula.
fn prose(draws: &mut Draws) -> String {
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    let mut sentence = || {
        let said: Vec<&str> = (0..16).map(|_| words[draws.below(words.len())]).collect();
        format!("Then {} ${}$ {}.", said[..8].join(" "), symbol(draws), said[8..].join(" "))
    };
    (0..9).map(|_| sentence()).collect::<Vec<_>>().join("\n") + "\n\n"
}

fn symbol(draws: &mut Draws) -> String {
    let (letter, index) =
        (["X", "Y", "W", "Z", "u", r"\beta", r"\gamma", r"\varepsilon"][draws.below(8)], draws.below(12));
    match draws.below(5) {
        0 => format!("{letter}_{{{index}}}"),
        1 => format!(r"\widehat{{{letter}}}_{{{index}}}"),
        2 => format!(r"\mathbb{{E}}\left({letter}_{{{index}}} \mid X\right)"),
        3 => format!(r"\overline{{{letter}}} + \log {letter}_{{{index}}}^2"),
        _ => format!(r"\mathsf{{Var}}({letter}_{{{index}}}) \geq 0"),
    }
}

fn display(draws: &mut Draws) -> String {
    let [a, b, c] = std::array::from_fn(|_| symbol(draws));
    match draws.below(3) {
        0 => format!(r"{a} = \dfrac{{\sum_{{t=1}}^n \left({b}\right)^2}}{{\sqrt{{{c}}}}}"),
        1 => format!(
            r"\begin{{aligned}} {a} &= \frac{{1}}{{n}} \sum_{{t=1}}^n {b} \\ &\approx \underbrace{{{c}}}_{{\text{{error}}}} \end{{aligned}}"
        ),
        _ => format!(r"\begin{{pmatrix}} {a} \\ {b} \end{{pmatrix}} \overset{{p}}{{\to}} {c}"),
    }
}

fn setup(tool: Tool) -> String {
    let formulas = ADDED.iter().enumerate().map(|(model, added)| (model, format!("log(wage) ~ education + {added}")));
    if tool == Tool::Repgen {
        let models: String = formulas.map(|(model, formula)| format!("  m{model}: {formula}\n")).collect();
        return format!("```{{data d}}\nfile: wages.csv\n```\n\n```{{regress}}\nmodels:\n{models}show: none\n```\n\n");
    }
    let fits: String =
        formulas.map(|(model, formula)| format!("m{model} <- feols({formula}, d, vcov = \"hetero\")\n")).collect();
    format!(
        "```{{r}}\n#| include: false\nknitr::opts_chunk$set(echo = FALSE)\nlibrary(fixest)\nlibrary(modelsummary)\n\
         d <- read.csv(\"wages.csv\")\n{fits}\
         rows <- sapply(mget(paste0(\"m\", 0:11)), function(m) coeftable(m)[\"education\", 1:2])\n\
         cat(\"answer\", format(rows, digits = 15), \"\\n\", file = \"answer.txt\")\n```\n\n"
    )
}

fn table(tool: Tool, exhibit: usize, label: &str) -> String {
    let models = (exhibit * MODELS / 5..(exhibit + 1) * MODELS / 5).map(|model| format!("m{model}"));
    let models = models.collect::<Vec<_>>().join(", ");
    match tool {
        Tool::Repgen => format!("```{{table}}\nmodels: [{models}]\nlabel: tbl-{label}\ncaption: Wages\n```\n\n"),
        Tool::Quarto => format!(
            "```{{r}}\n#| label: tbl-{label}\n#| tbl-cap: Wages\nmodelsummary(list({models}), gof_map = c(\"nobs\", \"r.squared\"))\n```\n\n"
        ),
    }
}

fn figure(tool: Tool, x: &str, label: &str) -> String {
    match tool {
        Tool::Repgen => {
            format!("```{{plot}}\nx: {x}\ny: wage\nfit: linear\nlabel: fig-{label}\ncaption: Wages\n```\n\n")
        }
        Tool::Quarto => format!(
            "```{{r}}\n#| label: fig-{label}\n#| fig-cap: Wages\nplot(wage ~ {x}, d)\nabline(lm(wage ~ {x}, d))\n```\n\n"
        ),
    }
}
