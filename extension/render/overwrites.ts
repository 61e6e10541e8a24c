/** Records how many lines a `write` added and removed, which Pi's own result does not say. */

import { existsSync } from "node:fs";
import { type ExtensionAPI, isToolCallEventType } from "@earendil-works/pi-coding-agent";
import { readSmallFile, toolPath, unifiedDiff } from "../files.ts";
import { lineChanges } from "./summaries.ts";

export function registerOverwrites(pi: ExtensionAPI): void {
	const before = new Map<string, string | undefined>();
	pi.on("tool_call", async (event, ctx) => {
		if (!isToolCallEventType("write", event) || event.parentToolCallId || ctx.mode !== "tui") return;
		// Another extension's `write` may take other arguments, and a throw here would block it.
		if (typeof event.input.path !== "string") return;
		const path = toolPath(event.input.path, ctx.cwd);
		before.set(event.toolCallId, existsSync(path) ? await readSmallFile(path) : "");
	});
	pi.on("tool_result", ({ toolCallId, input, details, isError }) => {
		const old = before.get(toolCallId);
		if (old === undefined || isError || typeof input.content !== "string") return;
		const diff = unifiedDiff(old, input.content);
		return diff === undefined ? undefined : { details: { ...(details as object), lineChanges: lineChanges(diff) } };
	});
	pi.on("turn_start", () => before.clear());
}
