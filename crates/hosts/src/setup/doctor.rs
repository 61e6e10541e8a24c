//! Whether each installed host is set up, for `doctor`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;
use sextant_engine::Check;
use sextant_workspace::find_program;

use super::entries::{self, NAME};
use crate::Host;
use crate::host::read_settings;

/// One check for each host that has a folder of settings here.
pub fn checks() -> Vec<Check> {
    let installed = Host::ALL.into_iter().filter(|it| it.home().is_some_and(|it| it.is_dir()));
    let check = |host: Host| match state(host) {
        Ok(detail) => Check::fine(host.id(), detail),
        Err((detail, remedy)) => Check::fault(host.id(), detail, &remedy),
    };
    installed.map(check).collect()
}

/// What was found, with a remedy if that is a fault.
fn state(host: Host) -> Result<String, (String, String)> {
    let setup = format!("`sextant setup {}`", host.id());
    let fault = |detail: String| Err((detail, format!("run {setup}")));
    let read = |file: Option<PathBuf>| {
        let file = file.unwrap_or_default();
        let mend =
            |why| (format!("{} cannot be read: {why}", file.display()), "mend it".to_owned());
        read_settings(&file).map_err(mend)
    };
    let (settings, config) = (read(host.hooks_file())?, read(host.servers_file())?);
    let events = entries::subscriptions(host).iter().map(|it| it.0);
    let hooks = events.map(|event| (event, own_hook(host, &settings, event))).collect_vec();
    let server = config[host.pick("mcpServers", "mcp_servers")][NAME]["command"].as_str();
    let has_hooks = hooks.iter().any(|(_, hook)| hook.is_some());
    let is_plugin =
        |(name, is_on): (&String, &Value)| name.starts_with("sextant@") && is_on == true;
    let has_plugin = settings["enabledPlugins"].as_object().into_iter().flatten().any(is_plugin);

    if (has_hooks || has_plugin)
        && (settings["disableAllHooks"] == true || config["features"]["hooks"] == false)
    {
        let key = host.pick("disableAllHooks", "features.hooks");
        return Err(("its settings switch all hooks off".into(), format!("remove `{key}`")));
    }
    match (has_hooks, has_plugin) {
        (true, true) => {
            let remedy =
                format!("run `sextant setup {} --remove`, or disable the plugin", host.id());
            return Err(("the plugin is on too, so each hook runs twice".into(), remedy));
        }
        (false, true) if find_program(&[NAME]).is_none() => {
            return Err((
                "the plugin is on, but `sextant` is not on PATH".into(),
                "put it there".into(),
            ));
        }
        (false, true) => return Ok("the plugin is on".into()),
        (false, false) if server.is_some() => {
            return Ok(format!("MCP alone; {setup} adds the hooks"));
        }
        (false, false) => return Ok(format!("not set up; {setup} does that")),
        (true, false) => {}
    }
    let missing = hooks.iter().filter(|(_, hook)| hook.is_none()).map(|it| it.0).join(", ");
    if !missing.is_empty() {
        return fault(format!("no hook for {missing}"));
    }
    let Some(server) = server else { return fault("the MCP server is missing".into()) };
    let programs = hooks.iter().flat_map(|(_, hook)| hook).map(|it| &*it.program).chain([server]);
    let programs = programs.unique().collect_vec();
    let is_gone = |it: &&&str| !Path::new(it).is_file() && find_program(&[it]).is_none();
    if let Some(gone) = programs.iter().find(is_gone) {
        return fault(format!("it runs {gone}, which is not there"));
    }
    let is_trusted = |(event, hook): &(&str, Option<OwnHook>)| {
        hook.as_ref().is_some_and(|it| it.is_trusted_by_codex(event, &config))
    };
    if host == Host::Codex && !hooks.iter().all(is_trusted) {
        let remedy = "start `codex`, and trust them when it asks or in /hooks";
        return Err(("the hooks are not all trusted and on".into(), remedy.into()));
    }
    Ok(format!("hooks and MCP server, running {}", programs.join(" and ")))
}

struct OwnHook {
    program: String,
    /// Its group's place among the event's, and its own in the group.
    place: (usize, usize),
}

fn own_hook(host: Host, settings: &Value, event: &str) -> Option<OwnHook> {
    settings["hooks"][event].as_array()?.iter().enumerate().find_map(|(group, it)| {
        it["hooks"].as_array()?.iter().enumerate().find_map(|(at, handler)| {
            Some(OwnHook { program: entries::program_of_hook(host, handler)?, place: (group, at) })
        })
    })
}

impl OwnHook {
    /// Whether Codex has a hash for it. Only Codex can tell if that is still the hook's.
    fn is_trusted_by_codex(&self, event: &str, config: &Value) -> bool {
        let file = Host::Codex.hooks_file().and_then(|it| dunce::canonicalize(it).ok());
        let is_its_key = |key: &str| {
            key.rsplitn(4, ':').collect_tuple().is_some_and(|(at, group, name, path)| {
                (group.parse(), at.parse()) == (Ok(self.place.0), Ok(self.place.1))
                    && name.replace('_', "").eq_ignore_ascii_case(event)
                    && dunce::canonicalize(path).ok() == file
            })
        };
        config["hooks"]["state"].as_object().into_iter().flatten().any(|(key, state)| {
            is_its_key(key) && state["trusted_hash"].is_string() && state["enabled"] != false
        })
    }
}
