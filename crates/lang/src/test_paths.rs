//! The names for tests that all languages share.

use sextant_index::tree::split;

/// Folders that hold only tests and their fixtures, in whatever language those are.
const FOLDERS: [&str; 2] = ["__mocks__", "testdata"];
const STEM_ENDINGS: [&str; 6] = ["_test", "_tests", "_spec", "_unittest", "Test", "Tests"];

/// Whether a path is that of tests, where any folder called `test` holds them too.
pub(crate) fn is_usual(path: &str) -> bool {
    is_unmistakable(path) || is_under(path, "test")
}

/// Whether a path is that of tests in every language.
pub(crate) fn is_unmistakable(path: &str) -> bool {
    let (folders, name) = split(path);
    let stem = name.split('.').next().unwrap_or(name);
    folders.split('/').any(holds_tests)
        || stem == "tests"
        || stem.starts_with("test_")
        || STEM_ENDINGS.iter().any(|end| stem.ends_with(end))
        || has_infix(path, &["test", "spec"])
}

/// `tests`, and kinds of them: `tests_e2e`, `integration-tests`, `Shop.Tests`.
fn holds_tests(folder: &str) -> bool {
    FOLDERS.contains(&folder)
        || folder.split(['_', '-', '.']).any(|word| matches!(word, "tests" | "Tests" | "e2e"))
}

pub(crate) fn is_under(path: &str, folder: &str) -> bool {
    split(path).0.split('/').any(|it| it == folder)
}

/// Whether a file's name has one of these after a dot, as `cart.spec.ts` has `spec`.
pub(crate) fn has_infix(path: &str, infixes: &[&str]) -> bool {
    split(path).1.split('.').skip(1).any(|part| infixes.contains(&part))
}

#[cfg(test)]
mod tests {
    use sextant_resolve::is_test_path;

    #[test]
    fn each_language_has_its_conventions() {
        crate::register();
        let tests = "tests/a.py app/tests.py test/a.py a/test_b.py a/conftest.py gin_test.go \
            a/test/b.ts a.spec.tsx a.cy.js src/CartTest.java spec/cart.rb a/testdata/b.txt \
            tests_e2e/a.py api-tests/a.ts __tests__/a.ts";
        let others = "shop/test/client.py shop/test/client.pyi src/testing.py latest.go \
            contest/a.rs spec/api.ts a.testing.ts messages.cy.json";
        for path in tests.split(' ') {
            assert!(is_test_path(path), "{path}");
        }
        for path in others.split(' ') {
            assert!(!is_test_path(path), "{path}");
        }
    }
}
