//! The user's guards, applied to the app.
//!
//! The app reads and writes files itself. So the files that a call will touch are worked out here
//! and put to the hooks first, and those that its answer names are put to them afterwards.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Bridge, Route};
use crate::app_state::{AppState, Window};
use crate::args::Args;
use crate::embedded::{Context, Outcome, RunOptions};
use crate::failure::{Result, fail};
use crate::gates::{self, keyword};
use crate::guard::{Guard, Lines, whole};
use crate::language::{Call, Segment, tools};
use crate::markdown::backticks;
use crate::protocol::RpExecParams;
use crate::roots::{Place, Roots};

/// Which files' text a call sends to a model.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Nothing,
    /// Those that it names.
    Named,
    /// Those that the same call finds on the embedded backend.
    Found,
    Selected,
    /// Any that the app's own agent picks.
    Any,
}

fn reach(call: &Call) -> Reach {
    let says = |key, words: &[&str]| {
        call.layers().any(|it| keyword(it, key).is_some_and(|word| words.contains(&&*word)))
    };
    match tools::canonical(&call.tool) {
        "read_file" | "apply_edits" => Reach::Named,
        "get_code_structure" if named_paths(call).is_empty() => Reach::Selected,
        "file_search" | "get_code_structure" | "git" => Reach::Found,
        "manage_selection" if !says("view", &["content", "codemaps"]) => Reach::Nothing,
        "prompt" if !says("op", &["export"]) => Reach::Nothing,
        "context_builder" | "agent_run" => Reach::Any,
        "get_file_tree" | "file_actions" | "bind_context" | "manage_workspaces"
        | "manage_worktree" => Reach::Nothing,
        _ if call.is_builtin() => Reach::Nothing,
        // Chats, plans and reviews all send the selection, and so may a tool that we do not know.
        _ => Reach::Selected,
    }
}

fn named_paths(call: &Call) -> Vec<String> {
    let of_layer = |layer| {
        let args = Args::new(layer, None);
        let slices = args.objects("slices").unwrap_or_default().into_iter();
        let sliced = slices.filter_map(|slice| slice.required("path").ok());
        args.paths()
            .unwrap_or_default()
            .into_iter()
            .chain(args.text("path").ok().flatten())
            .chain(sliced)
    };
    call.layers().flat_map(of_layer).filter(|path| !path.is_empty()).unique().collect()
}

/// The lines that a call shows of a file that it names.
fn named_lines(call: &Call) -> Lines {
    let args = Args::new(&call.args, None);
    let count = |key| args.count(key).ok().flatten().filter(|_| call.inner_layers.is_empty());
    let first = count("start_line").unwrap_or(1).max(1);
    vec![first..=count("limit").map_or(u32::MAX, |limit| first.saturating_add(limit))]
}

/// The paths that head the parts of an answer, in Markdown, a patch or JSON.
fn headings(answer: &str) -> Vec<String> {
    fn in_json(value: &Value, paths: &mut Vec<String>) {
        paths.extend(value["path"].as_str().map(str::to_owned));
        let fields = value.as_object().into_iter().flat_map(|it| it.values());
        fields.chain(value.as_array().into_iter().flatten()).for_each(|it| in_json(it, paths));
    }
    let mut paths = Vec::new();
    let values = serde_json::Deserializer::from_str(answer).into_iter::<Value>();
    values.map_while(std::result::Result::ok).for_each(|value| in_json(&value, &mut paths));
    let mut fence = None;
    for line in answer.lines() {
        match (fence, backticks(line)) {
            (None, ticks @ 3..) => fence = Some(ticks),
            (Some(open), ticks) if ticks >= open && ticks == line.len() => fence = None,
            _ => {}
        }
        if let Some((old, new)) =
            line.strip_prefix("diff --git a/").and_then(|it| it.split_once(" b/"))
        {
            paths.extend([old, new].map(str::to_owned));
        } else if fence.is_none() {
            let line = line.trim_start_matches(['#', '-', '*', '`', ' ']);
            let labelled = ["Path", "File"]
                .iter()
                .find_map(|label| line.strip_prefix(label)?.split_once(": "));
            let path = labelled.map_or(line, |(_, path)| path).trim_start_matches('`');
            let path = path.split(['`', ':', '*']).next().unwrap_or(path);
            paths.push(path.split(" (").next().unwrap_or(path).trim().to_owned());
        }
    }
    paths.into_iter().filter(|path| !path.is_empty()).unique().collect()
}

impl Bridge<'_> {
    /// The working folder, and the app's folders.
    pub(super) fn roots(&self) -> Result<Roots> {
        let bound = self.link.binding.iter().flat_map(|it| it.workspace_roots.clone());
        Roots::new(&self.host.site.folder, &bound.collect_vec())
    }

    fn place(&self, guard: &Guard<'_>, path: &str) -> Place {
        guard.roots.anywhere(Path::new(&self.absolute(path)))
    }

    /// Fails if `run` may not go to the app. Returns our own answer if the app's would hold too much.
    pub(super) fn vet(
        &self,
        guard: &Guard<'_>,
        run: &[Segment],
        params: &RpExecParams,
        route: Route<'_>,
    ) -> Result<Option<Outcome>> {
        let calls = || run.iter().map(|segment| &segment.call);
        let reaches = |wanted| calls().any(|call| reach(call) == wanted);
        for call in calls().filter(|call| reach(call) == Reach::Named) {
            let places = named_paths(call).into_iter().map(|path| self.place(guard, &path));
            for place in places.filter(Place::exists) {
                guard.admit(&place, &named_lines(call))?;
            }
        }
        if reaches(Reach::Any) {
            self.vet_roots(guard)?;
        }
        if reaches(Reach::Selected) {
            self.vet_selection(guard, run, route)?;
        }
        for segment in run.iter().filter(|segment| reach(&segment.call) == Reach::Found) {
            let own = self.answer_here(guard, segment, params);
            match (guard.has_objected(), run) {
                (false, _) => {}
                (true, [_]) => return Ok(Some(own)),
                (true, _) => fail!(
                    "`{}` meets files that are withheld, so nothing ran; send it by itself",
                    segment.source
                ),
            }
        }
        calls().try_for_each(|call| self.vet_writes(guard, call))?;
        Ok(None)
    }

    pub(super) fn answer_here(
        &self,
        guard: &Guard<'_>,
        segment: &Segment,
        params: &RpExecParams,
    ) -> Outcome {
        let context = Context {
            oracle: None,
            site: self.host.site,
            roots: guard.roots,
            guard,
            writer: self.host,
            options: RunOptions::of(params),
            app_state: &mut AppState::default(),
            window: Window::first(),
            outcome: Outcome::default(),
        };
        let (ok, text) = { context }.run_segments(std::slice::from_ref(segment));
        Outcome { ok, text, exit_code: Some(i32::from(!ok)), ..Outcome::default() }
    }

    fn vet_roots(&self, guard: &Guard<'_>) -> Result<()> {
        if !guard.withholds_any() {
            return Ok(());
        }
        for top in guard.roots.tops() {
            guard.screen(&mut self.host.site.expand(guard.roots, top)?, Place::clone)?;
        }
        if let Some(note) = guard.take_left_out().note() {
            fail!(
                "RepoPrompt would pick files by itself, and its folders hold {note}; nothing ran"
            );
        }
        Ok(())
    }

    fn vet_selection(&self, guard: &Guard<'_>, run: &[Segment], route: Route<'_>) -> Result<()> {
        let selection = self.selected_paths(Route { quiet: true, raw_json: true, ..route })?;
        let selecting = run.iter().map(|it| &it.call).filter(|call| {
            let removes = call.layers().all(|it| keyword(it, "op").as_deref() == Some("remove"));
            tools::canonical(&call.tool) == "manage_selection" && !removes
        });
        let paths = selection.into_iter().chain(selecting.flat_map(named_paths));
        let mut files = Vec::new();
        for place in paths.map(|path| self.place(guard, &path)).filter(Place::exists) {
            files.extend(self.host.site.expand(guard.roots, place)?);
        }
        let sifted = guard.sift(&files, usize::MAX, |_| whole())?;
        let barred = files.iter().zip(sifted.readable).filter(|(_, file)| file.is_none());
        let barred = barred.map(|(place, _)| place).collect_vec();
        if let Some(note) = guard.take_left_out().note() {
            let names = barred.iter().take(5).format(", ");
            fail!("the selection holds {note}, so nothing ran. `select remove` them: {names}");
        }
        Ok(())
    }

    /// Puts each change to the hooks as the call that the embedded backend would make.
    fn vet_writes(&self, guard: &Guard<'_>, call: &Call) -> Result<()> {
        let write = |place: Place, text: Option<&Value>| {
            // The app matches loosely, so an edit's result is not known before it is made.
            let now = || std::fs::read_to_string(&place.real).unwrap_or_default().into();
            let content = text.cloned().unwrap_or_else(now);
            self.host.rehearse("write", self.host.write_forms(&place, &content))
        };
        let shell = self.host.shell();
        let run = |command| self.host.rehearse(shell.tool(), vec![json!({ "command": command })]);
        let text = |key: &str| call.layers().find_map(|it| it.get(key).filter(|it| it.is_string()));
        let does =
            |action: &str| call.layers().any(|it| keyword(it, "action").as_deref() == Some(action));
        for path in gates::output_paths(call) {
            write(self.output_place(path.trim())?, None)?;
        }
        for path in named_paths(call) {
            let entry = guard.roots.as_it_is(self.absolute(&path).into());
            match tools::canonical(&call.tool) {
                // The app would take it for the end of some other path.
                "apply_edits" if !entry.exists() && text("rewrite").is_none() => {
                    fail!("`{path}` does not exist; give the whole path from a root")
                }
                "apply_edits" => write(self.place(guard, &path), text("rewrite"))?,
                "file_actions" if does("delete") => {
                    run(shell.remove(&shell.quoted(&entry.real), true))?
                }
                "file_actions" if does("create") => {
                    write(self.place(guard, &path), text("content"))?
                }
                "file_actions" => {
                    guard.check_move(&entry)?;
                    let to =
                        self.absolute(text("new_path").and_then(Value::as_str).unwrap_or_default());
                    run(shell.rename(&shell.quoted(&entry.real), &shell.quoted(Path::new(&to))))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The app completes partial paths and picks files of its own, so its answer is judged too.
    pub(super) fn vet_answer(
        &self,
        guard: &Guard<'_>,
        run: &[Segment],
        answer: &str,
    ) -> Result<()> {
        if run.iter().all(|segment| reach(&segment.call) == Reach::Nothing) {
            return Ok(());
        }
        let places = headings(answer).into_iter().map(|path| self.place(guard, &path));
        let files = places.filter(|place| place.real.is_file() && !guard.has_passed(place));
        guard.keep(&files.collect_vec())?;
        if let Some(note) = guard.take_left_out().note() {
            fail!("the line ran, but its answer is not shown, as it draws on {note}");
        }
        Ok(())
    }
}
