//! Our MCP server in Codex's `config.toml`. All else in it stays, comments too.

use toml_edit::{Array, DocumentMut, Table, TableLike, Value, value};

use super::entries::{self, NAME};

const SERVERS: &str = "mcp_servers";

/// The text with a server that runs `program`, or without ours. One that is there keeps its other keys.
pub(super) fn with_server(text: &str, program: Option<&str>) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = text[..error.span().map_or(0, |it| it.start)].matches('\n').count() + 1;
        format!("{} on line {line}", error.message().trim_end())
    })?;
    let present = document.get(SERVERS).and_then(|it| it.get(NAME));
    let is_us = |word: &Value| word.as_str().is_some_and(entries::is_ours);
    let command =
        present.and_then(|it| it.get("command")?.as_value()).filter(|it| is_us(it)).cloned();
    // Or else it may go through a launcher, such as `npx`.
    let args = present.and_then(|it| it.get("args")?.as_array());
    let is_ours = command.is_some() || args.is_some_and(|it| it.iter().any(is_us));
    match (present.is_some(), program) {
        (true, Some(_)) if !is_ours => return Err(entries::server_is_taken()),
        (is_present, Some(program)) => {
            if !is_present {
                let mut server = Table::new();
                server["command"] = value(program);
                server["args"] = value(Array::from_iter(["mcp"]));
                servers(&mut document)?.insert(NAME, server.into());
            }
            let server = &mut document[SERVERS][NAME];
            if let Some(old) = command.filter(|it| it.as_str() != Some(program)) {
                let mut new = Value::from(program);
                new.decor_mut().clone_from(old.decor());
                server["command"] = new.into();
            }
            let passed = server["env_vars"].or_insert(value(Array::new())).as_array_mut();
            let passed = passed.ok_or("the server's `env_vars` is not a list")?;
            for name in entries::VARIABLES {
                if !passed.iter().any(|it| it.as_str() == Some(name)) {
                    passed.push(name);
                }
            }
        }
        (true, None) if is_ours => {
            let server = servers(&mut document)?.remove(NAME);
            // A comment above a table may be about anything.
            let above = server.as_ref().and_then(|it| it.as_table()?.decor().prefix()?.as_str());
            if let Some(comment) = above.filter(|it| it.contains('#')) {
                let rest = document.trailing().as_str().unwrap_or_default();
                document.set_trailing(format!("{comment}{rest}"));
            }
        }
        _ => return Ok(text.to_owned()),
    }
    Ok(document.to_string())
}

fn servers(document: &mut DocumentMut) -> Result<&mut dyn TableLike, String> {
    let unwritten = || {
        let mut table = Table::new();
        table.set_implicit(true);
        table.into()
    };
    let servers = document.entry(SERVERS).or_insert_with(unwritten);
    servers.as_table_like_mut().ok_or_else(|| format!("`{SERVERS}` is not a table"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PROGRAM: &str = r"C:\it's here\sextant.exe";

    #[test]
    fn a_server_of_the_users_own_keeps_its_keys_and_comments() {
        let before = "# mine\n[mcp_servers.sextant]\ncommand = \"sextant\" # on PATH\nargs = [\"mcp\"]\nenabled = true\n";
        let after = with_server(before, Some("/opt/sextant")).unwrap();
        let added = after.strip_prefix(&before.replace("\"sextant\"", "\"/opt/sextant\"")).unwrap();
        assert!(added.starts_with("env_vars = [\"CODEX_HOME\", ") && added.lines().count() == 1);
        assert_eq!(with_server(&after, None).unwrap(), "# mine\n");
        assert!(with_server("a = 1\nb = ", Some(PROGRAM)).unwrap_err().ends_with("on line 2"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn removal_undoes_any_setup(
            servers in prop::sample::select(vec![
                "",
                "mcp_servers = { notes = { command = 'notes' } }\n",
                "mcp_servers.notes.command = 'notes'\n",
                "\n[mcp_servers]\nnotes = { command = 'notes' }\n",
                "\n# Notes\n[mcp_servers.notes]\ncommand   =   'notes'\n[mcp_servers.notes.env]\nA = '1'\n",
            ]),
            head in prop::sample::subsequence(vec!["# Top\n", "model = \"big\" # é\n", "\n"], 0..=3),
            tail in prop::sample::subsequence(vec!["\n[tui]\na = 1\n", "[[x]]\n", "# End\n"], 0..=3),
        ) {
            let before = [head.concat(), servers.to_owned(), tail.concat()].concat();
            let after = with_server(&before, Some(PROGRAM)).unwrap();
            let parsed: toml::Value = toml::from_str(&after).unwrap();
            prop_assert_eq!(parsed[SERVERS][NAME]["command"].as_str(), Some(PROGRAM));
            prop_assert_eq!(&with_server(&after, Some(PROGRAM)).unwrap(), &after);
            prop_assert_eq!(with_server(&after, None).unwrap(), before);
        }
    }
}
