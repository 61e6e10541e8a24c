//! How Kotlin projects are laid out, which is much as Java's are.

use sextant_resolve::language::Words;
use sextant_resolve::{Conventions, Frameworks};

use crate::java::resolve::CONVENTIONS as JAVA;

/// The functions that an operator, a loop, a delegate or a destructuring calls.
static OPERATORS: Words = Words::new(
    "compareTo contains dec div divAssign equals get getValue hashCode hasNext inc invoke iterator \
    minus minusAssign next not plus plusAssign provideDelegate rangeTo rangeUntil rem remAssign set \
    setValue times timesAssign toString unaryMinus unaryPlus",
);

/// The annotations that only the compiler reads.
static INERT: Words = Words::new(
    "Composable Deprecated JvmField JvmInline JvmName JvmOverloads JvmStatic JvmSynthetic OptIn \
    PublishedApi Suppress Synchronized Throws Transient Volatile get:JvmName set:JvmName",
);

pub(in crate::kotlin) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| (JAVA.is_test_path)(path) || is_in_test_source_set(path),
    is_tooling: |name| name.ends_with(".gradle.kts"),
    overview_stems: &[],
    is_called_implicitly: |name| {
        OPERATORS.contains(name)
            || name.strip_prefix("component").is_some_and(|it| it.parse::<u8>().is_ok())
            || (JAVA.is_called_implicitly)(name)
    },
    frameworks: &Frameworks {
        reflects_on_state: true,
        is_inert: |name| INERT.contains(name),
        ..Frameworks::NONE
    },
    ..JAVA
};

/// `src/commonTest`, `src/jvmTest`.
fn is_in_test_source_set(path: &str) -> bool {
    let mut folders = path.split('/').skip_while(|&it| it != "src").skip(1);
    folders.next().is_some_and(|it| it.ends_with("Test"))
}
