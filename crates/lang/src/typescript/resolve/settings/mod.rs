//! What `tsconfig.json`, `package.json`, workspace files and frameworks say about where modules are.

mod aliases;
mod auto_imports;
mod configs;
mod json;
mod packages;
mod workspaces;

pub(super) use aliases::{Alias, Aliases};
pub(super) use auto_imports::AutoImports;
pub(super) use configs::{Config, Configs, Projects};
pub(crate) use json::Json;
pub(super) use packages::{Package, Packages, Provider, Target};
