/** Declares `explore`. This is on Pi's start-up path, so the rest loads on first need. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Sextant } from "../features.ts";
import type { Workspace } from "../workspace/workspace.ts";

const DESCRIPTION =
	"Get the code for a task or question in one call: the files or functions that matter, what they call and what " +
	"uses them, ready to edit. Ask in a sentence, with any names, paths or error text. Omits what you already " +
	"have. Ranked, so grep for every match.";

export function registerExplore(
	pi: ExtensionAPI,
	features: (ctx: ExtensionContext) => Promise<Sextant>,
	workspace: () => Promise<Workspace>,
): void {
	// This event follows every extension's `session_start`, so their tools are known by now.
	pi.on("resources_discover", () => {
		const name = pi.getAllTools().some((tool) => tool.name === "explore") ? "sextant_explore" : "explore";
		pi.registerTool({
			name,
			label: "Explore",
			description: DESCRIPTION,
			promptSnippet: "Find and read the code for a task",
			promptGuidelines: [`To find code, call ${name} before grep, find or read. Do not re-read what it quotes.`],
			parameters: Type.Object({ question: Type.String() }),
			annotations: { readOnlyHint: true, openWorldHint: false },
			// So that each call leaves out what the one before it gave.
			executionMode: "sequential",
			execute: async (_id, { question }, signal, _onUpdate, ctx) =>
				(await import("./run.ts")).explore(question, await features(ctx), await workspace(), ctx, signal),
		});
	});
}
