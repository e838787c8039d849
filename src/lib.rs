//! Markdown with regression blocks in, HTML and PDF reports out.
//!
//! `files → document → blocks → values and exhibits → numbered book → each format`
//!
//! A module imports only from those listed after it.

pub mod cli;

pub mod watch;

pub mod build;

pub mod provenance;

pub mod lock;

pub mod export;

pub mod render;

pub mod book;

pub mod engine;

pub mod blocks;

pub mod interpret;

pub mod exhibit;

pub mod math;

pub mod model;

pub mod expr;

pub mod estimate;

pub mod read;

pub mod frame;

pub mod document;

pub mod syntax;

pub mod project;

pub mod words;

pub mod control;

pub mod diagnostic;
