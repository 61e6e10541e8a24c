//! `secret`: the change writes a private key, a token or a password into a file.
//!
//! A warning, which never shows the value.

use sextant_syntax::secrets::{self, SecretKind};

use super::Found;
use crate::analysis::Review;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in &review.change.edits {
        for secret in secrets::find(edit.new.file.path(), edit.new.text) {
            let is_new =
                || edit.old.is_none_or(|old| !old.text.contains(secret.span.of(edit.new.text)));
            if secret.kind <= SecretKind::GeneratedValue && edit.touches(secret.span) && is_new() {
                found.warning(
                    edit.new,
                    secret.span,
                    format!("this looks like {}", secret.kind.label()),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

    #[test]
    fn a_new_secret_is_reported_without_its_value() {
        let token = ["ghp_", &"aB3dE6gH9".repeat(4)].concat();
        let report = check_change(&format!(
            "=== a.py (after)\nkey = '{token}'\n#^ warning secret\n\
             === b.py (before)\nold = '{token}'\n=== b.py (after)\nrenamed = '{token}'\n"
        ));
        assert!(!serde_json::to_string(&report).unwrap().contains("aB3dE6gH9"));
    }
}
