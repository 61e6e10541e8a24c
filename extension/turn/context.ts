/** Gives the model the code that a prompt is about, in a hidden message after the prompt. */

import type { UserMessage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Engine, LONGEST_TIMER_MS } from "../engine/client.ts";
import type { Health } from "../engine/health.ts";
import { canRead } from "../guards/tools.ts";
import type { LastRequest } from "../readcache/last-request.ts";
import { stampQuotes } from "../readcache/quotes.ts";
import { INJECTION_ENTRY, type Injection } from "../render/messages.ts";
import { textOf } from "../render/text.ts";
import type { Settings } from "../settings.ts";
import { conversation } from "./conversation.ts";
import { asMessage, type Carrier, type Context, isContext, namedFiles, unpack } from "./given.ts";

export function registerContext(
	pi: ExtensionAPI,
	engine: Engine,
	health: Health,
	settings: Settings,
	lastRequest: () => LastRequest | undefined,
) {
	let unreported: Injection[] = [];

	async function request(prompt: string, ctx: ExtensionContext) {
		const { compileTimeoutMs: timeoutMs } = settings;
		const told = await conversation(ctx, lastRequest());
		const params = { prompt, ...told, timeoutMs: Math.min(timeoutMs, LONGEST_TIMER_MS) };
		return engine.request("context", params, { timeoutMs, signal: ctx.signal });
	}

	async function compile(prompt: string, ctx: ExtensionContext): Promise<Context | undefined> {
		if (!settings.injectContext) return;
		const started = performance.now();
		try {
			const compiled = await request(prompt, ctx);
			health.answered("context");
			if (!compiled.inject) return;
			const { text, quoted, partial, keys } = compiled;
			const quotes = await stampQuotes(text, quoted, ctx.cwd);
			unreported.push({ text, ...namedFiles(compiled), partial, ms: Math.round(performance.now() - started) });
			return { content: text, details: { keys, quotes } };
		} catch (error) {
			health.failed(ctx, "context", error);
		}
	}

	pi.on("context_with_system", ({ messages }) => {
		// Only now is the prompt in the session, so that the note about it lands below it.
		for (const injection of unreported.splice(0)) pi.appendEntry(INJECTION_ENTRY, injection);
		// An extension may switch `read` off just after the context was compiled.
		const isShown = canRead(pi);
		if (isShown && !messages.some((message: Carrier) => message.sextantContext)) return;
		return { messages: messages.flatMap(unpack).filter((message) => isShown || !isContext(message)) };
	});

	return {
		async forPrompt(prompt: string, ctx: ExtensionContext) {
			unreported = [];
			const context = await compile(prompt, ctx);
			return context && asMessage(context);
		},
		/** Returns the prompt with its context on board. */
		async forQueuedPrompt(prompt: UserMessage, ctx: ExtensionContext): Promise<Carrier | undefined> {
			const sextantContext = health.down || engine.stalled ? undefined : await compile(textOf(prompt.content), ctx);
			return sextantContext && { ...prompt, sextantContext };
		},
	};
}
