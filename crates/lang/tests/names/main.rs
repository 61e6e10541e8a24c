//! What each language adds to verify's name rules.

mod csharp;
mod go;
mod java;
mod kotlin;
mod libraries;
mod lombok;
mod markup;
mod php;
mod python;
mod python_fixtures;
mod python_globals;
mod python_records;
mod rust;
mod rust_declarations;
mod typescript;
mod typescript_properties;
