/** A scripted model on loopback for Claude Code and Codex, which speak Anthropic's and OpenAI's formats. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface HostCall {
	tool: string;
	/** Text is for a tool that takes no JSON, as Codex's `apply_patch`. */
	args: object | string;
	namespace?: string;
}

type Answer = string | HostCall | HostCall[];
export type HostReply = Answer | (() => Answer | Promise<Answer>);
type StreamEvent = { type: string } & Record<string, unknown>;

function anthropic(answer: string | HostCall[], id: string): StreamEvent[] {
	const usage = { input_tokens: 1, output_tokens: 1 };
	const blocks =
		typeof answer === "string"
			? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: answer } }]
			: answer.map(({ tool, args }, index) => ({
					start: { type: "tool_use", id: `toolu_${id}_${index}`, name: tool, input: {} },
					delta: { type: "input_json_delta", partial_json: JSON.stringify(args) },
				}));
	return [
		{ type: "message_start", message: { id, type: "message", role: "assistant", content: [], usage } },
		...blocks.flatMap(({ start, delta }, index) => [
			{ type: "content_block_start", index, content_block: start },
			{ type: "content_block_delta", index, delta },
			{ type: "content_block_stop", index },
		]),
		{ type: "message_delta", delta: { stop_reason: typeof answer === "string" ? "end_turn" : "tool_use" }, usage },
		{ type: "message_stop" },
	];
}

function openAi(answer: string | HostCall[], id: string): StreamEvent[] {
	const items =
		typeof answer === "string"
			? [{ type: "message", id, role: "assistant", content: [{ type: "output_text", text: answer }] }]
			: answer.map(({ tool: name, args, namespace }, index) => ({
					call_id: `call_${id}_${index}`,
					name,
					namespace,
					...(typeof args === "string"
						? { type: "custom_tool_call", input: args }
						: { type: "function_call", arguments: JSON.stringify(args) }),
				}));
	return [
		{ type: "response.created", response: { id } },
		...items.map((item) => ({ type: "response.output_item.done", item })),
		{ type: "response.completed", response: { id } },
	];
}

function strings(value: unknown): string[] {
	if (typeof value === "string") return [value];
	return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

export class HostModel {
	/** Replies yet to give. After the last, the model says "done". */
	readonly script: HostReply[] = [];
	/** The requests of the conversation, and not those for a title. */
	readonly requests: { messages?: unknown; input?: unknown; tools?: unknown[] }[] = [];
	readonly #server = createServer(async (incoming, response) => {
		const body = await text(incoming);
		const path = incoming.url?.split("?")[0];
		const format = path === "/v1/messages" ? anthropic : path === "/v1/responses" ? openAi : undefined;
		if (!format) return response.writeHead(404).end();
		const request = JSON.parse(body);
		const isOfTurn = request.tools?.length > 0 && !request.text?.format && this.requests.push(request);
		const reply = isOfTurn ? (this.script.shift() ?? "done") : "A summary.";
		const answer = typeof reply === "function" ? await reply() : reply;
		response.writeHead(200, { "content-type": "text/event-stream" });
		for (const event of format(typeof answer === "string" ? answer : [answer].flat(), crypto.randomUUID())) {
			response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
		}
		response.end();
	});

	/** Returns the origin. */
	async listen(): Promise<string> {
		await once(this.#server.listen(0, "127.0.0.1"), "listening");
		return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
	}

	close(): void {
		this.#server.close().closeAllConnections();
	}

	/** All the text of one request's conversation; by default the latest's. */
	heard(at = -1): string {
		const { messages, input } = this.requests.at(at) ?? {};
		return strings(messages ?? input).join("\n");
	}
}
