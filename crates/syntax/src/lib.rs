//! Turns one file's text into facts.
