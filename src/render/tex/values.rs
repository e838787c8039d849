//! `values.tex`: a macro for each computed value.

use unicode_normalization::UnicodeNormalization;

use super::characters::symbol;
use super::escape::escaped;
use super::needs::self_contained;
use crate::blocks::Role;
use crate::book::letters;
use crate::diagnostic::Span;
use crate::engine::Results;
use crate::render::format::PrintedValue;

pub fn printed_values(results: &Results) -> Vec<PrintedValue> {
    let of_chapter = |(chapter, stem): (usize, &str)| {
        let values = results.defined(chapter).filter(|defined| defined.role == Role::Value).filter_map(|defined| {
            let printed = results.inline(chapter, defined.name, Span::NOWHERE).ok()?.to_string();
            Some(PrintedValue { chapter: stem.into(), name: defined.name.into(), printed })
        });
        values.collect::<Vec<_>>()
    };
    results.stems().enumerate().flat_map(of_chapter).collect()
}

pub fn file(values: &[PrintedValue]) -> String {
    let mut names: Vec<String> = values.iter().map(|value| capitalised(&value.name)).collect();
    // Where names meet, all of them change: a manuscript that used the plain one then stops, and prints no other value.
    for index in repeated(&names) {
        if values.iter().any(|other| other.chapter != values[index].chapter) {
            names[index].insert_str(0, &capitalised(&values[index].chapter));
        }
    }
    while let clashing @ [_, ..] = &repeated(&names)[..] {
        let plain = names.clone();
        for &index in clashing {
            names[index] +=
                &letters(plain[..=index].iter().filter(|name| **name == plain[index]).count()).to_uppercase();
        }
    }
    let mut tex = String::from("% Each value as the text prints it. Before a space, write \\valName{}.\n");
    for (value, name) in values.iter().zip(names) {
        let source = format!("{} in {}", value.name, value.chapter);
        let source = source.replace(|c: char| c.is_control() || c == '\\' || c == '^', " ");
        tex += &format!("\\newcommand{{\\val{name}}}{{{}}} % {source}\n", body(&value.printed));
    }
    self_contained(&tex)
}

fn repeated(names: &[String]) -> Vec<usize> {
    let mut counts = rustc_hash::FxHashMap::<&str, usize>::default();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    (0..names.len()).filter(|index| counts[&*names[*index]] > 1).collect()
}

/// A command's name has only letters: `beta_1` is `BetaOne`.
fn capitalised(name: &str) -> String {
    const DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let mut words = String::new();
    for character in name.nfkd().filter(|c| !unicode_normalization::char::is_combining_mark(*c)) {
        words += &match (character.to_digit(10), symbol(character)) {
            (Some(digit), _) => format!(" {} ", DIGITS[digit as usize]),
            (_, Some(command)) => format!(" {command} "),
            _ if character.is_ascii() => character.into(),
            _ => format!(" {} ", letters(character as usize)),
        };
    }
    let words = words.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    if name.is_empty() { "X".into() } else { name }
}

/// It serves in text and in a formula.
fn body(printed: &str) -> String {
    let is_number = printed.chars().all(|c| c.is_ascii_digit() || "−.,%".contains(c));
    if is_number {
        return escaped(printed).replace("$-$", "\\ensuremath{-}").replace(',', "{,}");
    }
    format!("\\ifmmode\\expandafter\\mbox\\fi{{{}}}", escaped(printed))
}
