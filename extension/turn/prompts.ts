/** Tells a prompt that was queued during a run from the one that started the run. */

import type { UserMessage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * Calls `handler` as a steering or follow-up prompt reaches the model. Pi fires no `before_agent_start`
 * for these, and `input` is too early: the text is unexpanded, and the tree may change for minutes yet.
 */
export function onQueuedPrompt(
	pi: ExtensionAPI,
	handler: (prompt: UserMessage, ctx: ExtensionContext) => Promise<UserMessage | undefined> | undefined,
): void {
	let awaitingFirst = false;
	pi.on("before_agent_start", (event) => {
		awaitingFirst = event.messageType === "user";
	});
	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "user") return;
		const queued = !awaitingFirst;
		awaitingFirst = false;
		const replacement = queued ? await handler(message, ctx) : undefined;
		return replacement && { message: replacement };
	});
}
