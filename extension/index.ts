/** Sextant's entry point in Pi. Whatever is imported here is paid for at every start, so commands load on use. */

import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { registerBash } from "./bash.ts";
import { Engine } from "./engine/client.ts";
import { Health } from "./engine/health.ts";
import { registerReadCache } from "./readcache/index.ts";
import { registerMessageRenderers } from "./render/messages.ts";
import { registerOverwrites } from "./render/overwrites.ts";
import { registerToolRows } from "./render/rows.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { registerContext } from "./turn/context.ts";
import { registerVerify } from "./turn/verify.ts";

/** What the features of one session share. */
export interface Sextant {
	engine: Engine;
	health: Health;
	/** Live: `/sextant` flips the switches in place. */
	settings: Settings;
}

export default async function (pi: ExtensionAPI): Promise<void> {
	const { settings, problems } = await loadSettings(getAgentDir(), process.env);
	const sextant: Sextant = { engine: new Engine(), health: new Health(), settings };

	pi.on("session_start", (_event, ctx) => {
		for (const problem of problems) sextant.health.warn(ctx, problem);
		sextant.engine.open(ctx.cwd, sextant.health.listener(ctx));
	});
	pi.on("session_shutdown", () => sextant.engine.close());

	// Context comes first: the engine answers in order, and only the context holds up the prompt.
	registerContext(pi, sextant);
	registerVerify(pi, sextant);
	registerReadCache(pi, settings);
	registerToolRows(pi, settings);
	registerOverwrites(pi);
	registerMessageRenderers(pi);
	registerBash(pi);

	pi.registerCommand("sextant", {
		description: "Show Sextant's status or last injection, or switch a feature on or off",
		getArgumentCompletions: async (prefix) => (await import("./command.ts")).completions(prefix),
		handler: async (args, ctx) => (await import("./command.ts")).runCommand(args, pi, ctx, sextant, problems),
	});
}
