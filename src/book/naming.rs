//! Names and letters for what the book adds.

/// The first of `wanted`, `wanted-1`, `wanted-2`, … that is not taken, after the `tried` that are known to be.
pub fn free_name(wanted: &str, tried: &mut usize, is_taken: impl Fn(&str) -> bool) -> String {
    loop {
        let name = if *tried == 0 { wanted.into() } else { format!("{wanted}-{tried}") };
        *tried += 1;
        if !is_taken(&name) {
            return name;
        }
    }
}

/// a, b, … z, aa, ab, …, from 1.
pub fn letters(count: usize) -> String {
    let last = char::from(b'a' + ((count - 1) % 26) as u8);
    if count > 26 { format!("{}{last}", letters((count - 1) / 26)) } else { last.into() }
}

/// Starts the numbers of what the ordinary edition lacks.
pub const SUPPLEMENT: &str = "S";
