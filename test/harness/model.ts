/** A model on loopback that plays a script and records what it was sent. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { textOf } from "../../extension/render/text.ts";

export interface ToolCall {
	tool: string;
	args: object;
}

/** The provider fails. */
export const OUTAGE = Symbol("outage");

type Answer = string | ToolCall | ToolCall[] | typeof OUTAGE;
/** Text, a tool call, several parallel calls, or a function run when the request arrives. */
export type Reply = Answer | (() => Answer | Promise<Answer>);

export const call = (tool: string, args: object): ToolCall => ({ tool, args });
export const bash = (command: string) => call("bash", { command });
export const read = (path: string, offset?: number, limit?: number) => call("read", { path, offset, limit });
export const edit = (path: string, oldText: string, newText: string) =>
	call("edit", { path, edits: [{ oldText, newText }] });

interface WireMessage {
	role: string;
	content: Parameters<typeof textOf>[0] | null;
	tool_call_id?: string;
}

/** One chunk of a stream, as the provider would send it. */
export const chunk = (content: string, finish_reason: string | null = null, usage?: object): object => ({
	choices: [{ delta: { content }, finish_reason }],
	usage,
});

/** The answer to a request that has no tools: whole, failed, or as chunks that come when they will. */
export type SideReply = string | typeof OUTAGE | (() => AsyncIterable<object>);

export interface ModelRequest {
	model: string;
	messages: WireMessage[];
	tools?: unknown[];
	max_completion_tokens?: number;
}

/** The texts of a request's messages in one role. Extensions' messages arrive as `user`. */
export const texts = (request: ModelRequest | undefined, role: string): string[] =>
	(request?.messages ?? []).filter((message) => message.role === role).map(({ content }) => textOf(content ?? ""));

export class ScriptedModel {
	/** Replies yet to give. After the last, the model says "done". */
	readonly script: Reply[] = [];
	/** Replies to requests that have no tools. After the last, they get a summary. */
	readonly sideScript: SideReply[] = [];
	/** The requests that have no tools: for a compaction summary, or from a chat. */
	readonly sideRequests: ModelRequest[] = [];
	/** Every other request. */
	readonly requests: ModelRequest[] = [];
	/** When the latest request had arrived in full, on the machine's monotonic clock. */
	receivedAt = 0n;
	readonly #server = createServer(async (incoming, response) => {
		const body = await buffer(incoming);
		this.receivedAt = process.hrtime.bigint();
		const request: ModelRequest = JSON.parse(body.toString());
		const chunks = request.tools?.length ? await this.#answer(request) : this.#answerAside(request);
		if (!chunks) return response.writeHead(400).end();
		response.writeHead(200, { "content-type": "text/event-stream" });
		for await (const each of chunks) response.write(`data: ${JSON.stringify(each)}\n\n`);
		response.end("data: [DONE]\n\n");
	});

	/** Returns the base URL. */
	async listen(): Promise<string> {
		await once(this.#server.listen(0, "127.0.0.1"), "listening");
		return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
	}

	close(): void {
		this.#server.close().closeAllConnections();
	}

	/** Each tool result, as it stood in the first request that carried it. */
	get results(): string[] {
		const first = new Map<string, string>();
		for (const { tool_call_id: id, content } of this.requests.flatMap((request) => request.messages)) {
			if (id && !first.has(id)) first.set(id, textOf(content ?? ""));
		}
		return [...first.values()];
	}

	/** The user-role texts of the latest request. */
	get heard(): string[] {
		return texts(this.requests.at(-1), "user");
	}

	#answerAside(request: ModelRequest): object[] | AsyncIterable<object> | undefined {
		this.sideRequests.push(request);
		const reply = this.sideScript.shift() ?? "A summary of the work so far.";
		if (reply === OUTAGE) return;
		return typeof reply === "string" ? [chunk(reply, "stop")] : reply();
	}

	async #answer(request: ModelRequest): Promise<object[] | undefined> {
		this.requests.push(request);
		const reply = this.script.shift() ?? "done";
		const answer = typeof reply === "function" ? await reply() : reply;
		if (answer === OUTAGE) return;
		if (typeof answer === "string") return [chunk(answer, "stop")];
		const calls = [answer].flat().map(({ tool, args }, index) => ({
			index,
			id: `call-${this.requests.length}-${index}`,
			type: "function",
			function: { name: tool, arguments: JSON.stringify(args) },
		}));
		return [{ choices: [{ delta: { tool_calls: calls }, finish_reason: "tool_calls" }] }];
	}
}
