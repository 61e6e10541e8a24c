/** Declares `rp_exec`, `rp_bind` and `/rpbind`. This is on Pi's start-up path, so the rest loads on first need. */

import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import type { Engine } from "../engine/client.ts";
import type { Guards } from "../guards/index.ts";
import type { Settings } from "../settings.ts";
import type { Workspace } from "./workspace.ts";

const EXEC_DESCRIPTION = `Run workspace commands. Not a shell: no pipes or globs; chain with &&.
read PATH [START LIMIT]
search REGEX [PATH,..] [--ext .py] [-C N] [-w] [--literal] [--mode path]
tree [PATH] [--depth N]
structure PATH.. (signatures) [--expand uses|used_by]
def|refs|impls NAME (or Owner.name, PATH:LINE)
edit PATH "OLD" "NEW" [--all] (exact text; \\n and \\" escape)
call apply_edits {"path","edits":[{"search","replace"}]}
file create PATH "TEXT"; file move OLD NEW; file delete PATH
select add|remove|set PATH[:A-B]; context --files
verify (what your edits broke)
builder "TASK" (selects relevant files)
git status|diff|log|show REV|blame PATH
windows; help; describe COMMAND`;

const flag = () => Type.Optional(Type.Boolean());

const execParameters = Type.Object({
	cmd: Type.String(),
	rawJson: flag(),
	quiet: flag(),
	failFast: flag(),
	timeoutMs: Type.Optional(Type.Number()),
	maxOutputChars: Type.Optional(Type.Number({ description: "Default 12000" })),
	windowId: Type.Optional(Type.Number()),
	tab: Type.Optional(Type.String()),
	allowDelete: flag(),
	allowWorkspaceSwitchInPlace: flag(),
	failOnNoopEdits: flag(),
});

export type ExecArguments = Static<typeof execParameters>;

export interface Services {
	engine: Engine;
	settings: Settings;
	guards(ctx: ExtensionContext): Promise<Guards>;
}

export function lazyWorkspace(pi: ExtensionAPI, services: Services): () => Promise<Workspace> {
	let loading: Promise<Workspace> | undefined;
	return () => {
		loading ??= import("./workspace.ts").then(({ Workspace }) => new Workspace(pi, services));
		return loading;
	};
}

export async function registerWorkspace(
	pi: ExtensionAPI,
	load: () => Promise<Workspace>,
	start: SessionStartEvent,
	startContext: ExtensionContext,
): Promise<void> {
	let loading: Promise<Workspace> | undefined;
	const workspace = () => {
		loading ??= load().then((loaded) => loaded.withRenderers());
		return loading;
	};

	pi.registerTool({
		name: "rp_exec",
		label: "RepoPrompt",
		description: EXEC_DESCRIPTION,
		promptSnippet: "Search, outline, find definitions and uses, read and edit",
		parameters: execParameters,
		// An edit is planned in one step and written in another, and no parallel edit may come between.
		executionMode: "sequential",
		execute: async (_id, args, signal, _onUpdate, ctx) => (await workspace()).exec(args, ctx, signal),
	});
	pi.registerTool({
		name: "rp_bind",
		label: "RepoPrompt binding",
		description: "Point rp_exec at a window and tab (name or id) listed by `windows`. Needed only if it says so.",
		promptSnippet: "Choose rp_exec's window and tab",
		parameters: Type.Object({ windowId: Type.Number(), tab: Type.String() }),
		executionMode: "sequential",
		execute: async (_id, { windowId, tab }, signal, _onUpdate, ctx) =>
			(await workspace()).bind(windowId, tab, ctx, signal),
	});
	pi.registerCommand("rpbind", {
		description: "Bind rp_exec to WINDOW TAB",
		handler: async (args, ctx) => (await workspace()).bindCommand(args, ctx),
	});

	// Its renderers must be in place before the first call streams in.
	pi.on("before_agent_start", async () => void (await workspace()));
	pi.on("session_tree", async (_event, ctx) => (await workspace()).restore(ctx));
	pi.on("session_before_fork", async (_event, ctx) => (await workspace()).leaveForFork(ctx));

	const isFork = start.reason === "fork";
	const entries = startContext.sessionManager.getEntries();
	if (isFork || entries.some(({ type }) => type === "message" || type === "custom")) {
		await (await workspace()).restore(startContext, isFork);
	}
}
