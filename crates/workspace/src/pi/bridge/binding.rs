//! Binds a window and tab of the app, and finds them again after it rearranges its windows.

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::Value;

use super::Bridge;
use crate::failure::{Result, fail};
use crate::gates;
use crate::language::Line;
use crate::protocol::Binding;

const RECHECK_AFTER: Duration = Duration::from_secs(5);

struct AppWindow {
    /// With no tab.
    binding: Binding,
    /// Each tab's name and id. Empty if the app lists none.
    tabs: Vec<(String, String)>,
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl AppWindow {
    /// Older versions of the app name the fields another way, and list no tabs.
    fn read(window: &Value) -> Option<Self> {
        let id = window["window_id"].as_u64().or(window["windowID"].as_u64())?;
        let tab_roots = items(&window["tabs"]).flat_map(|tab| items(&tab["repo_paths"]));
        let roots = tab_roots.chain(items(&window["rootFolderPaths"])).filter_map(text);
        let tab =
            |tab: &Value| Some((text(&tab["name"])?, text(&tab["context_id"]).unwrap_or_default()));
        Some(Self {
            binding: Binding {
                window_id: id.try_into().ok()?,
                tab: String::new(),
                workspace_id: text(&window["workspace"]["id"])
                    .or_else(|| text(&window["workspaceID"])),
                workspace_name: text(&window["workspace"]["name"])
                    .or_else(|| text(&window["workspaceName"])),
                workspace_roots: roots.unique().collect(),
            },
            tabs: items(&window["tabs"]).filter_map(tab).collect(),
        })
    }

    fn with_tab(&self, tab: &str) -> Binding {
        Binding { tab: tab.to_owned(), ..self.binding.clone() }
    }

    /// The tab's name or id as the app spells it.
    fn find_tab(&self, wanted: &str) -> Result<String> {
        let spellings =
            self.tabs.iter().flat_map(|(name, id)| [name, id]).filter(|it| !it.is_empty());
        let exact = spellings.clone().find(|&it| it == wanted);
        match exact
            .or_else(|| spellings.clone().find(|it| it.to_lowercase() == wanted.to_lowercase()))
        {
            Some(found) => Ok(found.clone()),
            None if self.tabs.is_empty() => Ok(wanted.to_owned()),
            None => fail!(
                "window {} has no tab {wanted:?}; its tabs are: {}",
                self.binding.window_id,
                self.tabs.iter().map(|(name, _)| name).format(", "),
            ),
        }
    }
}

/// The windows that show the bound workspace: by its id, else its roots, else its name.
fn showing<'w>(bound: &Binding, windows: &'w [AppWindow]) -> Vec<&'w AppWindow> {
    let roots = |binding: &Binding| binding.workspace_roots.iter().cloned().sorted().collect_vec();
    let tests: [&dyn Fn(&Binding) -> bool; 4] = [
        &|it| bound.workspace_id.is_some() && it.workspace_id == bound.workspace_id,
        &|it| !bound.workspace_roots.is_empty() && roots(it) == roots(bound),
        &|it| bound.workspace_name.is_some() && it.workspace_name == bound.workspace_name,
        &|it| {
            bound.tab_key().0.is_empty()
                && bound.workspace_roots.is_empty()
                && it.window_id == bound.window_id
        },
    ];
    let mut matches =
        tests.iter().map(|test| windows.iter().filter(|it| test(&it.binding)).collect_vec());
    matches.find(|found| !found.is_empty()).unwrap_or_default()
}

impl Bridge<'_> {
    fn windows(&self) -> Result<Vec<AppWindow>> {
        let answer = self.ask(["--raw-json", "-q", "-e", "windows"].map(str::to_owned).into())?;
        match answer.as_array().or(answer["windows"].as_array()) {
            Some(windows) => Ok(windows.iter().filter_map(AppWindow::read).collect()),
            None => fail!("RepoPrompt's list of windows could not be read"),
        }
    }

    pub(crate) fn bind(&mut self, window_id: u32, tab: &str) -> Result<Binding> {
        let windows = self.windows()?;
        let Some(window) = windows.iter().find(|it| it.binding.window_id == window_id) else {
            let known = windows.iter().map(|AppWindow { binding, .. }| {
                format!(
                    "{} ({})",
                    binding.window_id,
                    binding.workspace_name.as_deref().unwrap_or("empty")
                )
            });
            fail!("RepoPrompt has no window {window_id}; its windows are: {}", known.format(", "));
        };
        let binding = window.with_tab(&window.find_tab(tab)?);
        (self.link.binding, self.link.checked) = (Some(binding.clone()), Some(Instant::now()));
        self.catch_up();
        Ok(binding)
    }

    /// Rechecks the binding and brings its tab in line with the branch. Returns what to warn of.
    pub(crate) fn catch_up(&mut self) -> Option<String> {
        let warning = self.recheck();
        // If the app is down, this waits for the next call.
        _ = self.follow_branch();
        warning
    }

    fn recheck(&mut self) -> Option<String> {
        let is_due = self.link.checked.is_none_or(|checked| checked.elapsed() >= RECHECK_AFTER);
        let bound = self.link.binding.clone().filter(|_| is_due)?;
        let windows = self.windows();
        self.link.checked = Some(Instant::now());
        let windows = windows.ok()?;
        let found = showing(&bound, &windows);
        let same = found.iter().find(|it| it.binding.window_id == bound.window_id);
        let window = same.or_else(|| found.iter().exactly_one().ok());
        self.link.binding = window.map(|window| window.with_tab(&bound.tab));
        let (old, name) = (bound.window_id, bound.workspace_name.unwrap_or_default());
        match (window, found.len()) {
            _ if same.is_some() => None,
            (Some(new), _) => Some(format!(
                "workspace {name:?} moved from window {old} to window {}; the binding followed it.",
                new.binding.window_id
            )),
            (None, 0) => {
                Some(format!("no window shows workspace {name:?} any more, so nothing is bound."))
            }
            (None, count) => Some(format!(
                "workspace {name:?} left window {old}, and {count} others show it, so nothing is bound."
            )),
        }
    }

    /// After a line that may have changed the windows, the next one looks again.
    pub(super) fn follow_workspace_changes(&mut self, line: &Line) {
        if line.calls().any(|call| {
            gates::switches_in_place(call)
                || (call.tool == "manage_workspaces" && gates::deletes(call))
        }) {
            self.link.checked = None;
        }
    }
}
