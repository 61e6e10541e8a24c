/** A live Pi session in RPC mode. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import type { Reply } from "./model.ts";
import type { Sandbox } from "./sandbox.ts";

// biome-ignore lint/suspicious/noExplicitAny: tests reach into whichever of Pi's events they need
export type PiEvent = Record<string, any>;

export class Session {
	readonly events: PiEvent[] = [];
	readonly #box: Sandbox;
	readonly #child: ChildProcessWithoutNullStreams;
	readonly #arrivals = new EventEmitter();
	#stderr = "";
	#exited = false;

	constructor(box: Sandbox) {
		this.#box = box;
		this.#child = spawn(box.program, [...box.args, "--mode", "rpc"], { cwd: box.cwd, env: box.env });
		let unfinished = "";
		this.#child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
			const lines = (unfinished + chunk).split("\n");
			unfinished = lines.pop() ?? "";
			this.events.push(...lines.map((line) => JSON.parse(line)));
			this.#arrivals.emit("change");
		});
		this.#child.stderr.on("data", (chunk) => {
			this.#stderr += chunk;
		});
		this.#child.on("close", () => {
			this.#exited = true;
			this.#arrivals.emit("change");
		});
		box.onDispose(() => this.close());
	}

	/** Sends one of Pi's RPC commands and returns the data of its response. */
	async send(type: string, fields: object = {}): Promise<PiEvent> {
		const id = crypto.randomUUID();
		this.#child.stdin.write(`${JSON.stringify({ id, type, ...fields })}\n`);
		const response = await this.waitFor((event) => event.type === "response" && event.id === id);
		if (!response.success) throw new Error(`Pi refused ${type}: ${response.error}`);
		return response.data ?? {};
	}

	/** Answers an extension's dialog. */
	reply(id: string, fields: object): void {
		this.#child.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id, ...fields })}\n`);
	}

	/** Sends a prompt or a slash command, and waits until Pi is idle. */
	async prompt(message: string, ...replies: Reply[]): Promise<void> {
		this.#box.model.script.push(...replies);
		const since = this.events.length;
		const { disposition } = await this.send("prompt", { message });
		if (disposition !== "handled") await this.waitFor((event) => event.type === "agent_settled", since);
	}

	/** Runs a slash command and returns what it told the user. */
	async command(text: string): Promise<string> {
		const before = this.notices.length;
		await this.prompt(text);
		return this.notices.slice(before).join("\n");
	}

	/** Continues in a new session that ends just before this earlier prompt. */
	async forkBefore(prompt: string): Promise<void> {
		const { messages } = await this.send("get_fork_messages");
		await this.send("fork", { entryId: messages.find((each: PiEvent) => each.text === prompt).entryId });
	}

	get notices(): string[] {
		return this.events.filter((event) => event.method === "notify").map((event) => event.message);
	}

	/** The finished calls that the model made, each with `result` and `isError`. */
	get toolEnds(): PiEvent[] {
		return this.events.filter((event) => event.type === "tool_execution_end" && !event.parentToolCallId);
	}

	async waitFor(wanted: (event: PiEvent) => boolean, since = 0): Promise<PiEvent> {
		for (;;) {
			const fresh = this.events.slice(since);
			const thrown = fresh.find((event) => event.type === "extension_error");
			if (thrown) throw new Error(`an extension threw in ${thrown.event}: ${thrown.error}`);
			const found = fresh.find(wanted);
			if (found) return found;
			if (this.#exited) throw new Error(`Pi exited: ${this.#stderr}`);
			await once(this.#arrivals, "change");
		}
	}

	async close(): Promise<void> {
		if (this.#exited) return;
		const timer = setTimeout(() => this.#child.kill("SIGKILL"), 10_000);
		this.#child.stdin.end();
		await once(this.#child, "close");
		clearTimeout(timer);
	}
}
