/** What a chat needs of Pi: its models, and one streamed call. */

import type { Api, AssistantMessage, Message, Model } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { LONGEST_TIMER_MS } from "../engine/client.ts";
import type { HostAnswer, ModelMessage, ModelReply, ModelRequest } from "../protocol.ts";
import { textOf } from "../render/text.ts";

const EXCHANGE = "sextant-chat";
/** Each update carries the whole text so far, and redraws the row. */
const UPDATE_INTERVAL_MS = 80;

/** Hears the reply so far, and which model is writing it. */
export type OnReply = (text: string, model: string) => void;

const nameOf = ({ provider, id }: Model<Api>) => `${provider}/${id}`;

const modelsOf = (ctx: ExtensionContext) => [...(ctx.model ? [ctx.model] : []), ...ctx.modelRegistry.getAvailable()];

export function survey(ctx: ExtensionContext): HostAnswer {
	const available = modelsOf(ctx).map((model) => ({
		name: nameOf(model),
		contextWindow: model.contextWindow || 0,
		maxTokens: model.maxTokens || 0,
	}));
	const shortlist = ctx.scopedModels.map(({ model }) => nameOf(model));
	const chats = ctx.sessionManager
		.getBranch()
		.flatMap((entry) =>
			entry.type === "custom" && entry.customType === EXCHANGE ? [{ customType: EXCHANGE, data: entry.data }] : [],
		);
	return { step: "models", offer: { available, session: ctx.model ? nameOf(ctx.model) : null, shortlist }, chats };
}

export async function askModel(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	request: ModelRequest,
	signal?: AbortSignal,
	onReply?: OnReply,
): Promise<ModelReply> {
	const deadline = AbortSignal.timeout(Math.ceil(Math.min(request.timeoutMs, LONGEST_TIMER_MS)));
	const stop = AbortSignal.any(signal ? [signal, deadline] : [deadline]);
	const unfinished = (text: string, error: string | undefined): ModelReply => ({
		ending: signal?.aborted ? "aborted" : deadline.aborted ? "timedOut" : "failed",
		text,
		error: error?.toWellFormed() ?? null,
	});
	const model = modelsOf(ctx).find((each) => nameOf(each) === request.model);
	if (!model || stop.aborted) return unfinished("", "it is no longer available");

	let text = "";
	let shown = "";
	onReply?.(text, request.model);
	const updates = setInterval(() => {
		if (text !== shown) onReply?.(text, request.model);
		shown = text;
	}, UPDATE_INTERVAL_MS);
	try {
		const level = model.reasoning ? pi.getThinkingLevel() : "off";
		const stream = ctx.modelRegistry.streamSimple(
			model,
			{ systemPrompt: request.system, messages: request.messages.map((each) => asMessage(each, model)) },
			// The files come last and change between calls, so a cache would be written and never read.
			{
				signal: stop,
				maxTokens: request.maxTokens,
				cacheRetention: "none",
				sessionId: crypto.randomUUID(),
				...(level !== "off" && { reasoning: level }),
			},
		);
		for await (const event of stream) if (event.type === "text_delta") text += event.delta;
		const { content, usage, stopReason, errorMessage, provider, model: id } = await stream.result();
		if (usage.totalTokens > 0) pi.appendUsage({ kind: "sextant-chat", provider, model: id, usage });
		text = (textOf(content) || text).toWellFormed();
		if (stopReason === "error" || stopReason === "aborted") return unfinished(text, errorMessage);
		return { ending: stopReason === "length" ? "length" : "done", text, error: null };
	} catch (error) {
		return unfinished(text.toWellFormed(), error instanceof Error ? error.message : String(error));
	} finally {
		clearInterval(updates);
	}
}

function asMessage({ speaker, text }: ModelMessage, { api, provider, id }: Model<Api>): Message {
	const said = { content: [{ type: "text" as const, text }], timestamp: Date.now() };
	if (speaker === "user") return { role: "user", ...said };
	const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
	const usage: AssistantMessage["usage"] = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
	return { role: "assistant", ...said, api, provider, model: id, usage, stopReason: "stop" };
}
