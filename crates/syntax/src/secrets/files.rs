//! Files that exist to hold secrets.

use super::{Secret, SecretKind};

/// Whether the file at `path`, which uses `/`, exists to hold secrets.
#[rustfmt::skip]
pub fn is_secret_file(path: &str) -> bool {
    let name = name_of(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    is_settings(&name)
        || matches!(extension, "pem" | "key" | "p12" | "pfx" | "crt" | "cer" | "der" | "pk8" | "p8" | "ppk" | "jks" | "keystore")
        || matches!(name.as_str(), "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519" | ".netrc" | "_netrc" | ".pgpass" | ".htpasswd" | ".git-credentials")
}

fn name_of(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase()
}

/// Whether it is made of `KEY=value` lines, whose keys are safe to show.
fn is_settings(name: &str) -> bool {
    name.starts_with(".env") || name.ends_with(".env") || matches!(name, ".npmrc" | ".pypirc")
}

/// Everything in a secret file but the keys of its settings. Comments hold old values, so they go too.
pub(super) fn values(path: &str, text: &str) -> Vec<Secret> {
    let has_keys = is_settings(&name_of(path));
    let (mut found, mut start, mut open_quote) = (Vec::new(), 0, None);
    for line in text.split('\n') {
        let key = if has_keys && open_quote.is_none() { key_length(line) } else { 0 };
        let value = line[key..].trim();
        open_quote = match open_quote {
            Some(quote) => (!value.contains(quote)).then_some(quote),
            None => ['"', '\'']
                .into_iter()
                .find(|&q| value.strip_prefix(q).is_some_and(|v| !v.contains(q))),
        };
        if !value.is_empty() {
            found.push(Secret {
                span: (start + key..start + line.len()).into(),
                kind: SecretKind::FileValue,
            });
        }
        start += line.len() + 1;
    }
    found
}

/// The length of the `KEY=` that starts `line`; zero if there is none.
fn key_length(line: &str) -> usize {
    let Some((key, value)) = line.split_once('=') else { return 0 };
    let name = key.trim_start_matches(['#', ' ']).trim_start_matches("export ").trim();
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    // The last line of an encoded value ends in `=` too, and mixes cases as keys do not.
    let is_padding = value.trim_matches('=').is_empty() && name.contains(char::is_lowercase);
    if is_name && !is_padding { key.len() + 1 } else { 0 }
}
