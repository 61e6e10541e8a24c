//! `bind_context` and `manage_workspaces`: windows, workspaces and tabs.

use itertools::Itertools;
use serde_json::json;
use sextant_syntax::counted;

use super::refusal;
use crate::app_state::{DEFAULT_NAME, FIRST_WINDOW, Window};
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail, failure};
use crate::markdown::Page;

pub(super) fn bind_context(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    match args.keyword("op", &["list", "status", "bind"])? {
        "list" => windows(cx),
        "status" => Ok(status(cx)),
        _ => fail!("in Pi, rp_bind binds a window and tab; `tabs select NAME` changes the tab"),
    }
}

pub(super) fn status(cx: &Context<'_>) -> Output {
    let mut page = Page::new("Status");
    page.field("Backend", "embedded");
    if cx.window != Window::first() {
        page.field("Window", cx.window.id);
        page.field("Workspace", &cx.window.workspace).field("Tab", &cx.window.tab);
    }
    page.field("Roots", cx.roots.absolute_names().join(", "));
    cx.output(page.finish(), || json!({ "window": cx.window, "roots": cx.roots.absolute_names() }))
}

fn list_tabs(cx: &Context<'_>, window: &Window, page: &mut Page) -> Result<()> {
    for tab in &cx.app_state.workspace(&window.workspace)?.tabs {
        let mark = if tab.name == window.tab { " (current)" } else { "" };
        let files = counted(tab.selection.0.len(), "file");
        page.line(format_args!("- Tab `{}`{mark}: {files} selected", tab.name));
    }
    Ok(())
}

fn windows(cx: &Context<'_>) -> Result<Output> {
    let roots = cx.roots.absolute_names();
    let mut page = Page::new("Windows");
    page.field("Roots", roots.join(", "));
    let mut data = Vec::new();
    for window in &cx.app_state.windows {
        let mark = if window.id == cx.window.id { " (bound)" } else { "" };
        page.section(format_args!("Window {}{mark}: workspace {}", window.id, window.workspace));
        list_tabs(cx, window, &mut page)?;
        let tabs = cx.app_state.workspace(&window.workspace)?.tabs.iter().map(|tab| &tab.name);
        let tabs = tabs.collect_vec();
        data.push(json!({ "window_id": window.id, "workspace": window.workspace, "tabs": tabs }));
    }
    Ok(cx.output(page.finish(), || json!({ "windows": data, "roots": roots })))
}

pub(super) fn manage(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let actions = [
        "list",
        "switch",
        "create",
        "delete",
        "list_tabs",
        "select_tab",
        "create_tab",
        "close_tab",
        "hide",
        "unhide",
        "add_folder",
        "remove_folder",
    ];
    let action = args.keyword("action", &actions)?;
    if action.ends_with("folder") || args.has("folder_path") {
        let alternative = "In Pi, the user can add roots with the `workspaceRoots` setting";
        return Err(refusal::needs_app("Choosing a workspace's folders", alternative));
    }
    let window = match args.count("window_id")? {
        Some(id) if id != cx.window.id => cx.app_state.window(id)?,
        _ => cx.window.clone(),
    };
    let mut page = Page::new("Workspaces");
    match action {
        "list" => {
            for workspace in &cx.app_state.workspaces {
                let mark = if workspace.name == window.workspace { " (current)" } else { "" };
                let tabs = counted(workspace.tabs.len(), "tab");
                page.line(format_args!("- `{}`{mark}: {tabs}", workspace.name));
            }
        }
        "list_tabs" => list_tabs(cx, &window, &mut page)?,
        "switch" => _ = page.line(switch(cx, args, window.id, &name(args, "workspace")?)?),
        "create" => _ = page.line(create(cx, args, window.id)?),
        "delete" => _ = page.line(delete(cx, &name(args, "workspace")?)?),
        "select_tab" => {
            let tab = existing_tab(cx, &window, args)?;
            page.line(show(cx, Window { tab, ..window }));
        }
        "create_tab" => _ = page.line(create_tab(cx, args, window)?),
        "close_tab" => _ = page.line(close_tab(cx, args, &window)?),
        _ => {
            return Err(refusal::needs_app("Hiding a workspace", "`workspace delete` removes one"));
        }
    }
    Ok(page.finish().into())
}

fn name(args: Args<'_>, key: &str) -> Result<String> {
    let name = args.any_text(&[key, "name"])?.filter(|name| !name.trim().is_empty());
    name.ok_or_else(|| failure!("`{key}` is missing"))
}

fn show(cx: &mut Context<'_>, window: Window) -> String {
    let Window { id, workspace, tab } = &window;
    let news = format!("Window {id} shows workspace `{workspace}`, tab `{tab}`.");
    if window.id == cx.window.id {
        cx.window = window.clone();
    }
    cx.app_state.show(window);
    news
}

fn switch(cx: &mut Context<'_>, args: Args<'_>, id: u32, workspace: &str) -> Result<String> {
    let tabs = &cx.app_state.workspace(workspace)?.tabs;
    let tab = tabs.first().map_or(DEFAULT_NAME, |tab| &tab.name).to_owned();
    let fresh_id = cx.app_state.windows.iter().map(|window| window.id).max().unwrap_or(0) + 1;
    let id = if args.is_on("open_in_new_window")? { fresh_id } else { id };
    Ok(show(cx, Window { id, workspace: workspace.to_owned(), tab }))
}

fn create(cx: &mut Context<'_>, args: Args<'_>, id: u32) -> Result<String> {
    let name = name(args, "name")?;
    if cx.app_state.workspace(&name).is_ok() {
        fail!("the workspace `{name}` already exists");
    }
    let opens =
        args.is_on("open_in_new_window")? | (args.boolean("switch_to_created")? != Some(false));
    cx.app_state.tab_mut(&name, DEFAULT_NAME);
    let opened = if opens { switch(cx, args, id, &name)? } else { String::new() };
    Ok(format!("Created workspace `{name}`. {opened}").trim_end().to_owned())
}

fn delete(cx: &mut Context<'_>, name: &str) -> Result<String> {
    cx.app_state.workspace(name)?;
    let stays_open = |window: &&Window| [FIRST_WINDOW, cx.window.id].contains(&window.id);
    if let Some(window) =
        cx.app_state.windows.iter().filter(stays_open).find(|it| it.workspace == name)
    {
        fail!("window {} shows `{name}`; switch it to another workspace first", window.id);
    }
    cx.app_state.windows.retain(|window| window.workspace != name);
    cx.app_state.workspaces.retain(|workspace| workspace.name != name);
    Ok(format!("Deleted workspace `{name}`."))
}

fn existing_tab(cx: &Context<'_>, window: &Window, args: Args<'_>) -> Result<String> {
    known_tab(cx, window, name(args, "tab")?)
}

fn known_tab(cx: &Context<'_>, window: &Window, tab: String) -> Result<String> {
    let mut known = cx.app_state.workspace(&window.workspace)?.tabs.iter().map(|tab| &tab.name);
    if !known.clone().contains(&tab) {
        fail!("there is no tab {tab:?}; the tabs are: {}", known.join(", "));
    }
    Ok(tab)
}

fn create_tab(cx: &mut Context<'_>, args: Args<'_>, window: Window) -> Result<String> {
    let is_free = |name: &String| known_tab(cx, &window, name.clone()).is_err();
    let numbered = || (2..).map(|number| format!("tab {number}")).find(is_free);
    let Some(name) = args.text("name")?.or_else(numbered).filter(is_free) else {
        fail!("a tab of that name already exists");
    };
    let forks = args.keyword("mode", &["blank", "fork"])? == "fork";
    let source = args.text("source_tab")?.or_else(|| forks.then(|| window.tab.clone()));
    let source = source.map(|source| known_tab(cx, &window, source)).transpose()?;
    let binds = args.is_on("bind")? || args.is_on("focus")?;

    let source =
        source.map(|it| cx.app_state.tab_mut(&window.workspace, &it).clone()).unwrap_or_default();
    let tab = cx.app_state.tab_mut(&window.workspace, &name);
    (tab.prompt, tab.selection) = (source.prompt, source.selection);
    let next = if binds {
        show(cx, Window { tab: name.clone(), ..window })
    } else {
        "`tabs select NAME` moves to it.".to_owned()
    };
    Ok(format!("Created tab `{name}`. {next}"))
}

fn close_tab(cx: &mut Context<'_>, args: Args<'_>, window: &Window) -> Result<String> {
    let name = existing_tab(cx, window, args)?;
    let tabs = cx.app_state.tabs_mut(&window.workspace);
    let Some(heir) = tabs.iter().map(|tab| tab.name.clone()).find(|other| *other != name) else {
        fail!("`{name}` is the only tab; `select clear && prompt clear` empties it");
    };
    tabs.retain(|tab| tab.name != name);
    for other in cx.app_state.windows.iter_mut().chain([&mut cx.window]) {
        if other.workspace == window.workspace && other.tab == name {
            other.tab.clone_from(&heir);
        }
    }
    Ok(format!("Closed tab `{name}`. The current tab is `{}`.", cx.window.tab))
}
