//! The syntax of expressions and formulas, which share R's grammar.

mod accents;
mod deparse;
mod lexer;
mod parser;
pub mod r;
mod tree;

pub use accents::composed;
pub use deparse::{deparse_number, spell_name, spell_number};
pub use lexer::is_long_id;
pub use parser::parse;
pub use tree::{Argument, BinaryOp, Expr, ExprKind, UnaryOp};
