//! Keeping work between builds.
