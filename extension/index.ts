/**
 * Sextant's entry point in Pi. Pi compiles and runs every file imported here before it starts, so
 * this one declares only tools and commands, and the rest loads when it is first needed.
 */

import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { Engine } from "./engine/client.ts";
import { registerExplore } from "./explore/index.ts";
import type { Sextant } from "./features.ts";
import { registerSessionId } from "./session-id.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { lazyWorkspace, registerWorkspace } from "./workspace/index.ts";

/** Long enough for Pi to draw its first screen before indexing competes with it. */
const WARM_UP_DELAY_MS = 200;
/** On `globalThis`, which outlasts this module: Pi has already started in a terminal. */
const IN_TERMINAL = Symbol.for("pi-sextant.inTerminal");

export default async function (pi: ExtensionAPI): Promise<void> {
	const { settings, problems } = await loadSettings(getAgentDir(), process.env);
	const engine = new Engine(getAgentDir());
	let rendering: Promise<void> | undefined;
	let loading: Promise<Sextant> | undefined;
	let warmUp: NodeJS.Timeout | undefined;

	function loadRendering(): Promise<void> {
		rendering ??= import("./render/index.ts").then(({ registerRendering }) => registerRendering(pi, settings));
		return rendering;
	}

	function features(ctx: ExtensionContext): Promise<Sextant> {
		loading ??= (async () => {
			if (ctx.mode === "tui") await loadRendering();
			const { startFeatures } = await import("./features.ts");
			return startFeatures(pi, ctx, engine, settings, problems);
		})();
		return loading;
	}

	const workspace = lazyWorkspace(pi, { engine, settings, guards: async (ctx) => (await features(ctx)).guards });

	// After `/reload`, `/resume` and `/fork`, Pi draws the transcript before it fires `session_start`.
	if (Reflect.get(globalThis, IN_TERMINAL)) await loadRendering();

	pi.on("session_start", async (event, ctx) => {
		if (ctx.mode === "tui") Reflect.set(globalThis, IN_TERMINAL, true);
		engine.open(ctx.cwd);
		// Claiming pi-repoprompt-cli's names while it is installed would stop Pi from starting.
		if (!pi.getAllTools().some(({ name }) => name === "rp_exec")) {
			registerReadCacheCommands(pi, settings);
			if (settings.rpExec) await registerWorkspace(pi, settings, workspace, event, ctx);
		}
		// A session that has messages needs our renderers at once, and a fork has its parent's refusals to save.
		const hasMessages = ctx.sessionManager.getEntries().some(({ type }) => type === "message");
		if (hasMessages || event.reason === "fork" || problems.length > 0) await features(ctx);
		// A failure to load is reported by the first prompt, which awaits the same promise.
		else warmUp = setTimeout(() => features(ctx).catch(() => {}), WARM_UP_DELAY_MS);
	});
	pi.on("before_agent_start", async (event, ctx) => (await features(ctx)).startRun(event, ctx));
	pi.on("before_agent_start", async (_event, ctx) => (await features(ctx)).remind(ctx));
	pi.on("session_shutdown", async ({ reason }) => {
		clearTimeout(warmUp);
		const sextant = await loading?.catch(() => undefined);
		if (reason === "fork") sextant?.guards.refusals.leaveForFork();
		await engine.close();
	});

	registerExplore(pi, features, workspace);
	registerSessionId(pi);

	pi.registerCommand("sextant", {
		description: "Show Sextant's status or last injection, verify now, or switch a feature on or off",
		getArgumentCompletions: async (prefix) => (await import("./command.ts")).completions(prefix),
		handler: async (args, ctx) => (await import("./command.ts")).runCommand(args, pi, ctx, await features(ctx)),
	});
}

function registerReadCacheCommands(pi: ExtensionAPI, settings: Settings): void {
	pi.registerCommand("rpcli-readcache-status", {
		description: "Show what the read cache has saved on this branch",
		handler: async (_args, ctx) => (await import("./readcache/commands.ts")).showStatus(ctx, settings),
	});
	pi.registerCommand("rpcli-readcache-refresh", {
		description: "Make the next read of PATH [A-B] come in full",
		handler: async (args, ctx) => (await import("./readcache/commands.ts")).refresh(args, pi, ctx, settings),
	});
}
