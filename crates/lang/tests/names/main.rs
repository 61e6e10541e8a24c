//! What each language adds to verify's name rules.

mod go;
mod python;
mod python_globals;
mod rust;
mod typescript;
