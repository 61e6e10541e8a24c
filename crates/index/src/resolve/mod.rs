//! Resolves names, at query time.
