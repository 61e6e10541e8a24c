//! What Sextant knows about one file, as plain data.
