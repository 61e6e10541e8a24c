//! Generates the extension's view of [`Request`], its results and [`Event`].

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::*;

const HEADER: &str = "\
// Generated from the engine's types. To update it:
//   UPDATE_PROTOCOL=1 cargo test -p sextant-engine current
";

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only types with a name of their own have a path.
        if T::output_path().is_some() {
            let declaration =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(T::ident(&self.config), declaration.clone())
            {
                return assert_eq!(earlier, declaration, "two types have one name");
            }
            T::visit_dependencies(self);
        }
    }
}

/// What each method returns.
#[derive(TS)]
#[ts(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its declaration is used")]
struct Results {
    index: IndexReport,
    status: Status,
    doctor: Diagnosis,
    cache: CacheReport,
    compile: CompileResponse,
    def: Definitions,
    impls: Definitions,
    refs: References,
    verify: Report,
    context: CompileResponse,
    begin_turn: Option<Verdict>,
    tool_started: (),
    dialog_closed: (),
    tool_finished: (),
    stranded_uses: Option<StrandedUses>,
    verify_turn: Option<Verdict>,
    check_now: Checked,
    list_checkers: CheckerList,
    allow_checkers: (),
    interrupt: (),
    workspace: WorkspaceStep,
    withhold: (),
    compare_disks: bool,
}

#[test]
fn the_extension_has_the_current_types() {
    let mut all =
        Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<Request>();
    all.visit::<Results>();
    all.visit::<Event>();
    all.visit::<Error>();
    all.visit::<settings::Settings>();
    let text =
        all.by_name.values().fold(HEADER.to_owned(), |text, declaration| text + "\n" + declaration);
    let expected: String = text.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    assert_current("extension/protocol.ts", &expected);
}

/// Checks a generated file of the package, or writes it if `UPDATE_PROTOCOL` is set.
pub(crate) fn assert_current(name: &str, expected: &str) {
    let path = format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("UPDATE_PROTOCOL").is_some() {
        fs::write(&path, expected).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == expected,
        "{name} is out of date; set UPDATE_PROTOCOL=1"
    );
}
