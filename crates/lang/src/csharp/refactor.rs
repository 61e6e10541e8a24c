//! Renames in C#. A namespace does not depend on a folder, so a move changes no code.

use sextant_facts::{Flags, Kind};
use sextant_refactor::language::Refactors;
use sextant_resolve::language::Words;

use crate::java::refactor::is_top_level_type;
use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "_ abstract as base bool break byte case catch char checked class const continue decimal default \
     delegate do double else enum event explicit extern false finally fixed float for foreach goto \
     if implicit in int interface internal is lock long namespace new null object operator out \
     override params private protected public readonly ref return sbyte sealed short sizeof \
     stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe \
     ushort using virtual void volatile while",
);
/// What `foreach`, `await`, `using`, `fixed` and deconstruction call.
static PATTERN_METHODS: Words = Words::new(
    "GetEnumerator GetAsyncEnumerator GetAwaiter Deconstruct GetPinnableReference Dispose DisposeAsync",
);

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |_, name| naming::refusal(name, &KEYWORDS),
    fixes_name: |it, _| {
        let is_main = it.name() == "Main" && it.has(Flags::STATIC);
        let is_pattern =
            PATTERN_METHODS.contains(it.name()) && !it.has(Flags::PRIVATE | Flags::PROTECTED);
        it.kind() == Kind::Method && (is_main || is_pattern)
    },
    // The parts of a type may have files that are tied to its own by name.
    names_its_file: |it| is_top_level_type(it) && !it.has(Flags::PARTIAL),
    ..PLAIN
};
