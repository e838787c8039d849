//! The parts of a name or a number that the book has settled, for formats that count for themselves.

/// "Table 2.1" as its noun and its number.
pub fn noun_and_number(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once(' ').filter(|(_, number)| number.ends_with(|c: char| c.is_ascii_digit()))
}

/// The "2.1" of "(2.1)".
pub fn in_parentheses(number: &str) -> Option<&str> {
    number.strip_prefix('(')?.strip_suffix(')')
}

/// "A.12" as "A." and "12".
pub fn prefix_and_digits(number: &str) -> (&str, &str) {
    number.split_at(number.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}
