//! How modules are named and loaded.

use sextant_index::File;
use sextant_verify::checks::{ModuleChecks, ModuleUnit};
use sextant_verify::view::{ChangeFacts, FileFacts};

use super::BasicChecks;

impl ModuleChecks for BasicChecks {
    fn module_unit(&self) -> ModuleUnit {
        ModuleUnit::File
    }

    fn specifier_separator(&self) -> char {
        '/'
    }

    fn is_absolute(&self, _: &str) -> bool {
        false
    }

    fn is_standard_module(&self, _: &str) -> bool {
        false
    }

    fn may_now_be_library(&self, _: ChangeFacts<'_, '_>, _: &str) -> bool {
        true
    }

    fn package_manifest(&self) -> Option<&'static str> {
        None
    }

    fn optional_imports_may_fail(&self) -> bool {
        true
    }

    fn carries_its_modules(&self, _: FileFacts<'_>) -> bool {
        false
    }

    fn minds_cycles(&self) -> bool {
        false
    }

    fn is_loaded_before(&self, _: &File, _: &File) -> bool {
        false
    }
}
