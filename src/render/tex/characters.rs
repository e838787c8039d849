//! Characters beyond ASCII: those that both engines print, and those that have a command.

/// Whether Latin Modern has it under both pdfLaTeX and XeLaTeX.
pub fn is_native(character: char) -> bool {
    match character {
        '\0'..='\u{17f}' => !"ĦħĸĿŀŉŦŧſ".contains(character),
        _ => "ƒǍǎǏǐǑǒǓǔǦǧǪǫǰǴǵȘșȚțȷˆˇ˘˙˛˜˝ḍḥḷṃṅṇṛṣṭỲỳ‐‑–—‖‘’‚“”„†‡•…‰‱‹›※‽⁄₡₤₦₩₫€₱℃№™←↑→↓".contains(character),
    }
}

/// The math that stands for a character.
pub fn symbol(character: char) -> Option<&'static str> {
    const SYMBOLS: &str = "−- ≤\\leq ≥\\geq ≠\\neq ≈\\approx ∞\\infty ∈\\in √\\surd ′' ″'' ⋮\\vdots ⋯\\cdots ✓\\surd \
        α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ζ\\zeta η\\eta θ\\theta ι\\iota κ\\kappa λ\\lambda μ\\mu \
        ν\\nu ξ\\xi οo π\\pi ρ\\rho σ\\sigma ς\\varsigma τ\\tau υ\\upsilon φ\\varphi χ\\chi ψ\\psi ω\\omega \
        ϵ\\epsilon ϑ\\vartheta ϕ\\phi ϖ\\varpi ϱ\\varrho Γ\\Gamma Δ\\Delta ∆\\Delta Θ\\Theta Λ\\Lambda Ξ\\Xi Π\\Pi \
        Σ\\Sigma Υ\\Upsilon Φ\\Phi Ψ\\Psi Ω\\Omega ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₊_+ ₋_- ᵢ_i ⱼ_j ₖ_k ₙ_n ₜ_t \
        ⁰^0 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ⁿ^n ᵀ^T ∑\\sum ∏\\prod ∫\\int ∂\\partial ∇\\nabla ∀\\forall ∃\\exists \
        ∅\\emptyset ∉\\notin ∩\\cap ∪\\cup ⊂\\subset ⊃\\supset ⊆\\subseteq ⊇\\supseteq ∧\\wedge ∨\\vee ∼\\sim ≃\\simeq \
        ≅\\cong ≡\\equiv ∝\\propto ≪\\ll ≫\\gg ⊥\\perp ⊤\\top ∣\\mid ∥\\parallel ⋅\\cdot ∘\\circ ∗\\ast ⋆\\star ∓\\mp \
        ⊕\\oplus ⊗\\otimes ↔\\leftrightarrow ⇒\\Rightarrow ⇐\\Leftarrow ⇔\\Leftrightarrow ↦\\mapsto ⟨\\langle \
        ⟩\\rangle ⌊\\lfloor ⌋\\rfloor ⌈\\lceil ⌉\\rceil ℓ\\ell ℝ\\mathbb{R} ℕ\\mathbb{N} ℤ\\mathbb{Z} ℚ\\mathbb{Q} \
        ℂ\\mathbb{C} 𝔼\\mathbb{E} ℙ\\mathbb{P} ⩽\\leqslant ⩾\\geqslant □\\square ∎\\blacksquare";
    entry(SYMBOLS, character)
}

/// Also for the signs that text has, but that a formula spaces or sets in its own way.
pub fn math_symbol(character: char) -> Option<&'static str> {
    const SYMBOLS: &str = "×\\times ±\\pm ÷\\div ·\\cdot ¬\\neg →\\to ←\\leftarrow ↑\\uparrow ↓\\downarrow …\\ldots \
        †\\dagger ‡\\ddagger ‖\\| µ\\mu °^\\circ ¹^1 ²^2 ³^3 ’'";
    entry(SYMBOLS, character).or_else(|| symbol(character))
}

/// The math accent for a combining mark, as on the β̂ or the x̄ of a label.
pub fn accent(mark: char) -> Option<&'static str> {
    const ACCENTS: &str = "\u{300}\\grave \u{301}\\acute \u{302}\\hat \u{303}\\tilde \u{304}\\bar \u{305}\\bar \
        \u{306}\\breve \u{307}\\dot \u{308}\\ddot \u{30c}\\check \u{20d7}\\vec";
    entry(ACCENTS, mark)
}

fn entry(table: &'static str, character: char) -> Option<&'static str> {
    if character.is_ascii() { None } else { table.split(' ').find_map(|entry| entry.strip_prefix(character)) }
}

pub fn is_greek(character: char) -> bool {
    matches!(character, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}')
}

/// Such as a soft hyphen, a joiner or a mark of direction.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
