//! Compiles a prompt into the code it is about.
