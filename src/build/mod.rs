//! Runs the stages in order, and writes the outputs.
