//! Renames and moves in Go.

mod crossing;
mod imports;

use sextant_facts::{Flags, Kind};
use sextant_index::tree::split;
use sextant_refactor::language::Refactors;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;

use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "_ break case chan const continue default defer else fallthrough for func go goto if import \
     interface map package range return select struct switch type var",
);

/// The methods of the standard library's interfaces: the name, the number of parameters, and a part
/// of the signature. No type says that it has one of these for that reason.
const STANDARD_METHODS: [(&str, usize, &str); 35] = [
    ("Error", 0, ") string"),
    ("String", 0, ") string"),
    ("GoString", 0, ") string"),
    ("Format", 2, "fmt.State"),
    ("Unwrap", 0, "error"),
    ("Is", 1, "error) bool"),
    ("As", 1, ") bool"),
    ("Read", 1, "[]byte) ("),
    ("Write", 1, "[]byte) ("),
    ("ReadAt", 2, "[]byte"),
    ("WriteAt", 2, "[]byte"),
    ("ReadByte", 0, "byte, "),
    ("ReadRune", 0, "error)"),
    ("UnreadByte", 0, ") error"),
    ("UnreadRune", 0, ") error"),
    ("WriteByte", 1, "byte) error"),
    ("WriteString", 1, "string) ("),
    ("ReadFrom", 1, "io.Reader"),
    ("WriteTo", 1, "io.Writer"),
    ("Seek", 2, "int64"),
    ("ServeHTTP", 2, "http.Request"),
    ("RoundTrip", 1, "http.Request"),
    ("Less", 2, "int) bool"),
    ("Swap", 2, "int)"),
    ("MarshalJSON", 0, "[]byte"),
    ("UnmarshalJSON", 1, "[]byte"),
    ("MarshalText", 0, "[]byte"),
    ("UnmarshalText", 1, "[]byte"),
    ("MarshalBinary", 0, "[]byte"),
    ("UnmarshalBinary", 1, "[]byte"),
    ("MarshalXML", 2, "xml.Encoder"),
    ("UnmarshalXML", 2, "xml.Decoder"),
    ("LogValue", 0, "slog.Value"),
    ("Scan", 1, ") error"),
    ("Value", 0, "driver.Value"),
];

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |_, name| naming::refusal(name, &KEYWORDS),
    fixes_name,
    // A file's tests cannot stay behind in the package that it leaves.
    moves_with: |snapshot, from, to| {
        let tests = [from, to].map(|it| Some(format!("{}_test.go", it.strip_suffix(".go")?)));
        match tests {
            [Some(old), Some(new)]
                if split(from).0 != split(to).0 && snapshot.file(&old).is_some() =>
            {
                vec![(old, new)]
            }
            _ => Vec::new(),
        }
    },
    mend_imports: imports::mend,
    own_location: &["go:embed", "runtime.Caller", "testdata"],
    ..PLAIN
};

fn fixes_name(definition: Definition<'_>, header: &str) -> bool {
    let parameters =
        definition.children_of_kind(Kind::Parameter).filter(|it| !it.has(Flags::RECEIVER));
    let signature = (definition.name(), parameters.count());
    match definition.kind() {
        Kind::Function if definition.parent().is_none() => {
            signature.0 == "init"
                || (signature.0 == "main" && definition.source().package() == Some("main"))
        }
        Kind::Method => {
            let mut standard = STANDARD_METHODS.iter();
            standard.any(|&(name, count, part)| (name, count) == signature && header.contains(part))
        }
        _ => false,
    }
}
