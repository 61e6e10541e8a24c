/** Declares `rp_exec`, `rp_bind` and `/rpbind`. This is on Pi's start-up path, so the rest loads on first need. */

import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { Engine } from "../engine/client.ts";
import type { Guards } from "../guards/index.ts";
import type { Settings } from "../settings.ts";
import { bindParameters, declarations } from "./declarations.ts";
import type { Workspace } from "./workspace.ts";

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
	settings: Settings,
	load: () => Promise<Workspace>,
	start: SessionStartEvent,
	startContext: ExtensionContext,
): Promise<void> {
	let loading: Promise<Workspace> | undefined;
	const workspace = () => {
		loading ??= load().then((loaded) => loaded.withRenderers());
		return loading;
	};

	const { exec, bind } = declarations(settings);
	pi.registerTool({
		name: "rp_exec",
		label: "RepoPrompt",
		...exec,
		promptSnippet: "Find definitions and uses, rename, move",
		// An edit is planned in one step and written in another, and no parallel edit may come between.
		executionMode: "sequential",
		execute: async (_id, args, signal, onUpdate, ctx) => (await workspace()).exec(args, ctx, signal, onUpdate),
	});
	pi.registerTool({
		name: "rp_bind",
		label: "RepoPrompt binding",
		...bind,
		parameters: bindParameters,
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
