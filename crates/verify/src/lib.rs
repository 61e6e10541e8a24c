//! Finds what a change broke.
