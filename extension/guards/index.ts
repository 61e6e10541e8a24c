/** Learns what the user's guards do to Pi's tools, and keeps the engine told of it. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "../engine/client.ts";
import type { Health } from "../engine/health.ts";
import { toolOwner } from "../predecessors.ts";
import type { Settings } from "../settings.ts";
import { Calls } from "./calls.ts";
import { Elsewhere } from "./elsewhere.ts";
import { Refusals } from "./refusals.ts";
import { canRead } from "./tools.ts";

export interface Guards {
	calls: Calls;
	refusals: Refusals;
	elsewhere: Elsewhere;
}

export function registerGuards(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	engine: Engine,
	health: Health,
	settings: Settings,
): Guards {
	const refusals = new Refusals(pi, ctx);
	const elsewhere = new Elsewhere(pi, ctx, engine, health, settings);
	const calls = new Calls(pi, async (call, isNested, ctx) => {
		// The engine tries the working folder, to learn how the hooks treat absolute paths.
		const isRefusal = call.tool === "read" && call.outcome === "refused" && call.path !== ctx.cwd;
		if (isRefusal) refusals.add(call.path, call.text ?? "");
		// The engine compares the texts that it asks for itself.
		if (!isNested || call.outcome === "failed") await elsewhere.witness(call, ctx);
	});

	let told = { refusals: 0, isOff: false };
	engine.briefWith((isNewProcess) => {
		if (isNewProcess) told = { refusals: 0, isOff: false };
		const [refused, isOff] = [refusals.all.slice(told.refusals), !canRead(pi)];
		if (refused.length === 0 && isOff === told.isOff) return;
		told = { refusals: refusals.all.length, isOff };
		return { refused, isOff };
	});

	// Pi would store each call that we only asked leave for, and list its file when it compacts.
	pi.on("message_end", ({ message }) => {
		if (message.role !== "toolResult" || !message.nestedCalls) return;
		if (message.toolName !== "rp_exec" && !toolOwner(pi, message.toolName)?.isOurs) return;
		const { nestedCalls, ...rest } = message;
		const kept = nestedCalls.calls.filter(({ name, error }) => name !== "read" && error !== "Operation aborted");
		return { message: kept.length > 0 ? { ...rest, nestedCalls: { ...nestedCalls, calls: kept } } : rest };
	});
	return { calls, refusals, elsewhere };
}
