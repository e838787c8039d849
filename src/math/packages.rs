//! Commands of common LaTeX packages that the parser lacks.

/// Each command with the TeX that it stands for.
pub const COMMANDS: &[(&str, &str)] = &[
    ("\\symbfit", "\\boldsymbol"),
    ("\\symbfup", "\\mathbf"),
    ("\\mathbfit", "\\boldsymbol"),
    ("\\mathbold", "\\boldsymbol"),
    ("\\symup", "\\mathrm"),
    ("\\mathup", "\\mathrm"),
    ("\\symrm", "\\mathrm"),
    ("\\symit", "\\mathnormal"),
    ("\\symsf", "\\mathsf"),
    ("\\symtt", "\\mathtt"),
    ("\\symcal", "\\mathcal"),
    ("\\symscr", "\\mathscr"),
    ("\\symfrak", "\\mathfrak"),
    ("\\symbb", "\\mathbb"),
    ("\\mathbbm", "\\mathbb"),
    ("\\mathds", "\\mathbb"),
    ("\\mathcolor", "\\textcolor"),
    ("\\mbox", "\\text"),
    ("\\textsl", "\\textit"),
    ("\\textsuperscript", "\\TextOrMath{${}^{\\text{#1}}$}{{}^{\\text{#1}}}"),
    ("\\textsubscript", "\\TextOrMath{${}_{\\text{#1}}$}{{}_{\\text{#1}}}"),
    ("\\ensuremath", "\\TextOrMath{$#1$}{#1}"),
    ("\\nicefrac", "{{}^{#1}\\!/_{\\!#2}}"),
    ("\\sfrac", "\\nicefrac"),
    ("\\widebar", "\\overline"),
    ("\\overbar", "\\overline"),
    ("\\Hat", "\\hat"),
    ("\\Bar", "\\bar"),
    ("\\Tilde", "\\tilde"),
    ("\\cancelto", "\\cancel{#2}^{#1}"),
    ("\\prescript", "{}^{#1}_{#2}#3"),
    ("\\sideset", "\\mathop{{\\vphantom{#3}}#1\\!#3\\nolimits#2}"),
    ("\\overunderset", "\\overset{#1}{\\underset{#2}{#3}}"),
    ("\\xlongrightarrow", "\\xrightarrow"),
    ("\\xlongleftarrow", "\\xleftarrow"),
    ("\\centernot", "\\not"),
    ("\\Perp", "\\html@mathml{\\mathrel{\\perp\\mkern-10mu\\perp}}{\\mathrel{\\char\"2AEB}}"),
    ("\\upmodels", "\\Perp"),
    ("\\Vbar", "\\Perp"),
    ("\\eqdef", "\\overset{\\mathrm{def}}{=}"),
    ("\\iddots", "\\mathinner{\\char\"22F0}"),
    ("\\iiiint", "\\int\\!\\!\\!\\iiint"),
    ("\\idotsint", "\\int\\!\\cdots\\!\\int"),
    ("\\bigtimes", "\\mathop{\\Large\\times}"),
    ("\\slash", "/"),
    ("\\euro", "\\text{€}"),
    ("\\texteuro", "\\text{€}"),
    ("\\textperthousand", "\\text{‰}"),
    ("\\qed", "\\quad\\square"),
    ("\\hfill", "\\qquad"),
    ("\\strut", "\\mathstrut"),
    ("\\shoveleft", "#1"),
    ("\\shoveright", "#1"),
    ("\\smashoperator", "#1"),
    ("\\mleft", "\\mathopen{}\\left"),
    ("\\mright", "\\right"),
    ("\\toprule", "\\hline"),
    ("\\midrule", "\\hline"),
    ("\\bottomrule", "\\hline"),
    // These only steer LaTeX's own machinery.
    ("\\qedhere", ""),
    ("\\xspace", ""),
    ("\\protect", ""),
    ("\\displaybreak", ""),
    ("\\displaylimits", ""),
    ("\\/", ""),
];

/// What one of [`COMMANDS`] stands for. `name` has no backslash.
pub fn package_command(name: &str) -> Option<&'static str> {
    COMMANDS.iter().find(|(command, _)| command[1..] == *name).map(|(_, body)| *body)
}

/// The TeX that a command stands for, given the tokens of its argument.
type Rewrite = fn(&[&str]) -> String;

/// Commands whose meaning depends on their argument.
pub const REWRITES: [(&str, Rewrite); 3] = [("\\mathbb", blackboard), ("\\symbf", bold), ("\\textsc", small_capitals)];

fn to_tex(token: &&str) -> String {
    if token.starts_with('\\') && token.ends_with(char::is_alphabetic) {
        format!("{token} ")
    } else {
        token.to_string()
    }
}

/// The web fonts have no double-struck 1, which is the usual indicator function.
fn blackboard(tokens: &[&str]) -> String {
    match tokens {
        ["1"] => "{\\html@mathml{\\mathrm{1\\mkern-4.3mu l}}{\\char\"1D7D9}}".to_owned(),
        _ => format!("\\Bbb{{{}}}", tokens.iter().map(to_tex).collect::<String>()),
    }
}

/// As unicode-math sets it: upright Latin letters, and italic Greek.
fn bold(tokens: &[&str]) -> String {
    let is_latin = tokens.iter().all(|token| token.len() == 1);
    let font = if is_latin { "mathbf" } else { "boldsymbol" };
    format!("{{\\{font}{{{}}}}}", tokens.iter().map(to_tex).collect::<String>())
}

fn small_capitals(tokens: &[&str]) -> String {
    let letters = tokens.iter().map(|token| match token.starts_with(char::is_lowercase) {
        true => format!("{{\\footnotesize {}}}", token.to_uppercase()),
        false => to_tex(token),
    });
    format!("\\text{{{}}}", letters.collect::<String>())
}
