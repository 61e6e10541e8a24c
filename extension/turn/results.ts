/**
 * Adds a note to a tool's result before the model first reads it. A message of its own would be in
 * the user's role, at which some providers drop the model's reasoning so far, and the cache with it.
 */

import type { TurnEndEvent } from "@earendil-works/pi-coding-agent";
import { stampOf } from "../readcache/stamp.ts";

/** A way to add to the last of `results` that can take a note, if there is one. */
export function appendToResult({ context, toolResultEntryIds }: TurnEndEvent, results: TurnEndEvent["toolResults"]) {
	// The read cache knows a read by its exact text.
	const ids = new Set(results.filter((result) => !stampOf(result)).map(({ toolCallId }) => toolCallId));
	if (ids.size === 0) return;
	// As other extensions have left them.
	const current = context.contextEntries.filter(({ sourceEntry }) => toolResultEntryIds.includes(sourceEntry.id));
	for (const { sourceEntry, messages } of current.toReversed()) {
		const [message] = messages;
		if (message?.role !== "toolResult" || !ids.has(message.toolCallId)) continue;
		return (note: string) => ({
			type: "context_edit" as const,
			targetId: sourceEntry.id,
			replacement: { content: [...message.content, { type: "text" as const, text: `\n${note}` }] },
		});
	}
}
