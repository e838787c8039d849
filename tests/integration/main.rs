//! Builds projects through the real binary.

mod harness;

mod build;
mod check;
mod compute;
mod data;
mod designs;
mod documents;
mod estimation;
mod export;
mod expressions;
mod html;
mod interpret;
mod latex;
mod limits;
mod lock;
mod math;
mod models;
mod pdf;
mod plots;
mod projects;
mod provenance;
mod series;
mod simulate;
mod summary;
mod tables;
mod watch;
mod word;
mod words;
