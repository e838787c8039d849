//! What the cells of a column mean: numbers, dates, codes, labels, or missing values.

pub mod codes;
pub mod dates;
pub mod dictionary;
pub mod infer;
pub mod missing;
pub mod missing_codes;
pub mod notation;
pub mod numbers;
pub mod serial_dates;
pub mod times;
pub mod words;
