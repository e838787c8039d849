//! Rebuilds on change, and serves the result.
