//! The stable name of each kind of diagnostic. `book/diagnostics.md` lists them, and `allow` takes a warning's.

macro_rules! codes {
    (errors { $($error:ident $error_name:literal $error_help:literal,)* }
     warnings { $($warning:ident $warning_name:literal $warning_help:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $error_help] $error,)*
            $(#[doc = $warning_help] $warning,)*
        }

        impl Code {
            /// The codes that only errors have.
            pub const ERRORS: &[Code] = &[$(Code::$error,)*];
            /// The codes that a warning can have, which a project can allow.
            pub const WARNINGS: &[Code] = &[$(Code::$warning,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$error => $error_name,)*
                    $(Code::$warning => $warning_name,)*
                }
            }

            pub fn help(self) -> &'static str {
                match self {
                    $(Code::$error => $error_help,)*
                    $(Code::$warning => $warning_help,)*
                }
            }
        }
    };
}

codes! {
    errors {
        Syntax "syntax" "text that cannot be parsed",
        Unclosed "unclosed" "a bracket, quote, fence, div or formula without its other end",
        UnknownKey "unknown-key" "a key that the block or the settings do not take",
        MissingKey "missing-key" "a key or a name that the block needs",
        ConflictingKeys "conflicting-keys" "keys that cannot be used together",
        InvalidValue "invalid-value" "a value that its key or argument does not take",
        UnknownName "unknown-name" "a column, model, function, term or level that does not exist",
        Duplicate "duplicate" "a name, key or id that is given twice",
        Cycle "cycle" "a result, an include or a macro that needs itself",
        Limit "limit" "input past a stated limit or the memory budget, or code that does not end",

        File "file" "a file that is missing, unreadable or out of reach",
        DataFile "data-file" "a data file that is damaged, or can be read in two ways",
        DataStep "data-step" "a step or a codebook that does not fit the data",

        Expression "expression" "an operation on values of the wrong kind or length",
        NotFinite "not-finite" "a missing, infinite or undefined value where a number is needed",
        NoRows "no-rows" "a sample or a subset with nothing in it",

        Formula "formula" "a formula that describes no model",
        Estimation "estimation" "a model that cannot be fitted to its sample",
        NoStandardError "no-standard-error" "a standard error or a test that the data cannot support",
        Prediction "prediction" "a prediction that the model cannot make",

        Plot "plot" "a figure that cannot be drawn",
        Check "check" "a published value or a claim that does not hold",

        Math "math" "TeX that cannot be read",
        Reference "reference" "a reference, footnote or link with nothing to point to",
        Condition "condition" "a condition that is misspelt, or that would show content because of an undefined name",
        Bibliography "bibliography" "a citation, an entry or a style that cannot be used",

        Pdf "pdf" "something that the PDF cannot show",
        Docx "docx" "something that the Word file cannot show, or a `reference-doc` that cannot be read",
        Template "template" "a project's template that fails",
        Lock "lock" "a `repgen.lock` that is damaged or differs from the build",
        Output "output" "an output file that cannot be written",
        System "system" "a port, a thread or a file watch that the system refuses",
        Internal "internal" "a fault in repgen itself",
    }
    warnings {
        FewClusters "few-clusters" "clustered standard errors from fewer than 30 clusters",
        FewEffectiveClusters "few-effective-clusters" "a clustered standard error for a treatment that only a few clusters have, or lack",
        ThinComparison "thin-comparison" "a discontinuity or a weighted comparison that rests on few rows, or on groups that stay unlike",
        UncertainTiming "uncertain-timing" "a unit with no row just before its first treated one",
        NoEventStudy "no-event-study" "two-way effects that have no event times, since every unit is treated in the end",
        ExactFit "exact-fit" "a model with as many parameters as rows",
        NoInterpretation "no-interpretation" "a note that no true sentence can be written of a variable",
        UnusedName "unused-name" "a name on a `{regress}` block whose `models` have their own",

        AbsentLevel "absent-level" "a codebook value that the data do not have",

        FailedReplications "failed-replications" "a recorded value that is missing in every replication",

        CheckedTwice "checked-twice" "a published value that differs in one check, and is met by another expression in a second",

        TangledLine "tangled-line" "a line with several values at one place on its axis",

        UnusedCaption "unused-caption" "a caption or a note for a block that shows no table or figure",
        UnknownCallout "unknown-callout" "a callout of a kind that does not exist",
        TextAsCondition "text-as-condition" "a `when-meta` or `unless-meta` whose value is neither true nor false",
        MisspeltName "misspelt-name" "a profile or a parameter that is declared nowhere, and is spelt like one that is",
        UnusedRoster "unused-roster" "a roster of which no column is used, so that every student gets the same edition",
        HtmlTable "html-table" "an HTML table, which the PDF shows as loose text",
        RemoteImage "remote-image" "an image at a web address, which is shown as a link",
        ImageSize "image-size" "an image's width or height that is not a length",

        UnclosedFence "unclosed-fence" "a fence that is still open when the next one starts",
        CodeNotRun "code-not-run" "R, Python or Stata code, which is shown and not run",
        BlockNotRun "block-not-run" "what looks like a block or an inline value, but is typed so that it does not run",
        RawLatex "raw-latex" "LaTeX outside math",
        UnknownShortcode "unknown-shortcode" "a shortcode that is shown as typed",
        UnusedFootnote "unused-footnote" "a footnote that nothing calls",
        ExtraCells "extra-cells" "a table's row or header with too many cells",
        EquationId "equation-id" "an equation's id that does not start with `eq-`",
        WrappedLine "wrapped-line" "a line that starts a list, a quote or a heading, but may be a wrapped paragraph",
        DeadLink "dead-link" "an HTML link or a `[text][label]` that leads nowhere",
        Unsupported "unsupported" "a setting, format, class or option of Quarto or bookdown that repgen does not honour",
        ChangingDate "changing-date" "a date such as `today`, which is left out",

        NoBibliography "no-bibliography" "a citation in a project with no bibliography",
        DuplicateWork "duplicate-work" "two bibliography entries with one key",
        UnreadableField "unreadable-field" "a field of a bibliography entry that is left out",

        MissingGlyph "missing-glyph" "a character that no font of the PDF has",
        OffPage "off-page" "text that runs off the PDF's page, or is shrunk too far to read",
        CrowdedSlide "crowded-slide" "a slide that fits only in type too small for a room",
        ArrayRules "array-rules" "rules or merged cells in a matrix, which Word's equations cannot have",
        Typst "typst" "Typst's own warning about a raw block or a template",
        Latex "latex" "what the LaTeX output cannot have: a deck, or a command that only the web and the PDF know",

        UnknownTemplate "unknown-template" "a file in `templates/` that replaces nothing",
    }
}
