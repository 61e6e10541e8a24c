/** Wires the read cache into Pi: a stamp on each read, and a pass over each request. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../settings.ts";
import { LastRequest } from "./last-request.ts";
import { Outgoing } from "./outgoing.ts";
import { stampRead } from "./stamp.ts";

/** Returns a way to the last request. */
export function registerReadCache(pi: ExtensionAPI, settings: Settings): () => LastRequest | undefined {
	pi.on("tool_result", async (event, ctx) => {
		// A nested call leaves no message, so the model may never see it.
		if (event.parentToolCallId) return;
		const branch = () => ctx.sessionManager.getBranch();
		const readcache = await stampRead(event, { cwd: ctx.cwd, enabled: settings.readcacheReadFile, branch });
		return readcache && { details: { ...(event.details as object), readcache } };
	});

	// Not `context`: when that hook changes anything, Pi folds later system messages into the first.
	const outgoing = new Outgoing();
	let leafId: string | null = null;
	let last: LastRequest | undefined;
	pi.on("context_with_system", ({ messages }, ctx) => {
		leafId = ctx.sessionManager.getLeafId();
		return { messages: outgoing.shorten(messages) };
	});
	pi.on("before_provider_request", ({ payload }) => {
		last = new LastRequest(payload, leafId, outgoing.settle(payload));
	});
	return () => last;
}
