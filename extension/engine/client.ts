/** The `sextant serve` child: requests with deadlines, over a process that may be missing, slow or dead. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { resolve as resolvePath } from "node:path";
import type { EngineFailure, Event, ReadGuards, Request, Results } from "../protocol.ts";
import { engineBinary, engineRemedy } from "./binary.ts";

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** To add to a deadline that the engine itself enforces on another program, so that its report arrives. */
export const RELAY_MS = 250;
const STDERR_KEPT = 2000;
/** How long an idle engine gets to save its index and leave. */
const EXIT_GRACE_MS = 300;

const RUNS_CHECKERS: Method[] = ["verifyTurn", "checkNow"];

/** `refused` is the engine's own error reply; the others mean that no reply came. */
type FailureKind = "missing" | "crashed" | "timeout" | "aborted" | "refused";

export class EngineError extends Error {
	readonly kind: FailureKind;

	constructor(kind: FailureKind, message: string) {
		super(message);
		this.kind = kind;
	}
}

interface RequestOptions {
	timeoutMs: number;
	signal?: AbortSignal | undefined;
}

export type Method = keyof Results;
export type Params<M extends Method> = Extract<Request, { method: M }>["params"];

export interface EngineListener {
	heard(event: Event): void;
	/** The process is gone, or never started. */
	ended(error: EngineError): void;
}

/** What the engine has yet to hear of the guards on `read`. A new process has heard nothing. */
type Briefing = (isNewProcess: boolean) => ReadGuards | undefined;

type Line = Event | { id: number; result?: unknown; error?: EngineFailure };

export class Engine {
	#child: ChildProcessWithoutNullStreams | undefined;
	#cwd: string | undefined;
	#listener: EngineListener | undefined;
	#briefing: Briefing | undefined;
	#briefed: ChildProcessWithoutNullStreams | undefined;
	#nextId = 1;
	#waiting = new Map<number, (outcome: { result: unknown } | EngineError) => void>();
	/** Requests given up on that the engine has yet to answer. It answers in order, so they block the rest. */
	#abandoned = new Set<number>();
	#indexing = false;
	readonly #agentDir: string;

	/** The engine reads `neverQuote` from the settings in `agentDir` by itself. */
	constructor(agentDir: string) {
		this.#agentDir = resolvePath(agentDir);
	}

	/** Identifies the running process, and with it the state that the process holds. */
	get pid(): number | undefined {
		return this.#child?.pid;
	}

	/** Whether a new request would queue behind one that was given up on. */
	get stalled(): boolean {
		return this.#abandoned.size > 0;
	}

	/** Says where the engine is to work. It starts with the first request, or with {@link start}. */
	open(cwd: string): void {
		this.#cwd = cwd;
	}

	listen(listener: EngineListener): void {
		this.#listener = listener;
	}

	/** Asked before each request, so that no answer is ever made from older news. */
	briefWith(briefing: Briefing): void {
		this.#briefing = briefing;
		this.#briefed = undefined;
	}

	/** Starts the process, which begins to index at once. */
	start(): void {
		if (this.#cwd === undefined) return;
		const child = this.#running(this.#cwd);
		if (child instanceof EngineError) this.#listener?.ended(child);
	}

	/** Makes way for a new process. An engine that has reported progress since it fell behind is slow, not stuck. */
	dropIfStuck(): void {
		if (this.stalled && !this.#indexing) this.#end(new EngineError("aborted", "the engine was restarted"));
	}

	/** Ends the process for good. The listener hears nothing more. */
	async close(): Promise<void> {
		this.#cwd = this.#listener = undefined;
		const child = this.#child;
		if (child?.pid && !this.stalled) {
			await new Promise<void>((resolve) => {
				const timer = setTimeout(resolve, EXIT_GRACE_MS);
				child.once("exit", () => resolve(clearTimeout(timer)));
				child.stdin.end();
			});
		}
		this.#end(new EngineError("aborted", "the session ended"));
	}

	/** Replaces a dead or stalled process first. Rejects with an {@link EngineError}. */
	request<M extends Method>(method: M, params: Params<M>, { timeoutMs, signal }: RequestOptions): Promise<Results[M]> {
		const aborted = () => new EngineError("aborted", `${method} was aborted`);
		if (signal?.aborted || this.#cwd === undefined) return Promise.reject(aborted());
		this.dropIfStuck();
		const child = this.#running(this.#cwd);
		if (child instanceof EngineError) return Promise.reject(child);
		const news = this.#briefing?.(this.#briefed !== child);
		this.#briefed = child;
		if (news) this.#send(child, "withhold", news);
		const id = this.#send(child, method, params);

		return new Promise((resolve, reject) => {
			const giveUp = (error: EngineError) => {
				this.#abandoned.add(id);
				this.#indexing = false;
				this.#waiting.get(id)?.(error);
			};
			const late = () => new EngineError("timeout", `the engine did not answer ${method} within ${timeoutMs} ms`);
			const timer = setTimeout(() => giveUp(late()), Math.min(timeoutMs, LONGEST_TIMER_MS));
			const onAbort = () => {
				if (RUNS_CHECKERS.includes(method)) this.#send(child, "interrupt", {});
				giveUp(aborted());
			};
			signal?.addEventListener("abort", onAbort);
			this.#waiting.set(id, (outcome) => {
				this.#waiting.delete(id);
				clearTimeout(timer);
				signal?.removeEventListener("abort", onAbort);
				if (outcome instanceof EngineError) reject(outcome);
				else resolve(outcome.result as Results[M]);
			});
		});
	}

	#send<M extends Method>(child: ChildProcessWithoutNullStreams, method: M, params: Params<M>): number {
		const id = this.#nextId++;
		child.stdin.write(`${JSON.stringify({ id, method, params }, wellFormed)}\n`);
		return id;
	}

	/** Node reports some failures to start as an event, and throws the others. */
	#running(cwd: string): ChildProcessWithoutNullStreams | EngineError {
		try {
			this.#child ??= this.#spawn(cwd);
			return this.#child;
		} catch (error) {
			return cannotStart(engineBinary(), error as Error);
		}
	}

	#spawn(cwd: string): ChildProcessWithoutNullStreams {
		const binary = engineBinary();
		const env = { ...process.env, PI_CODING_AGENT_DIR: this.#agentDir };
		const child = spawn(binary, ["serve"], { cwd, env, windowsHide: true });
		const fail = (error: EngineError) => child === this.#child && this.#end(error);
		// First, because a child that found no file descriptors has no pipes, and what follows throws.
		child.on("error", (error) => fail(cannotStart(binary, error)));
		let stderr = "";
		let unfinished = "";
		child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
			const lines = chunk.split("\n");
			lines[0] = unfinished + lines[0];
			unfinished = lines.pop() ?? "";
			for (const line of lines) {
				const message = parseLine(line);
				if (!message) fail(new EngineError("crashed", `${binary} is not the Sextant engine. ${engineRemedy()}`));
				else if (child === this.#child) this.#receive(message);
			}
		});
		child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
			stderr = (stderr + chunk).slice(-STDERR_KEPT);
		});
		// A broken pipe is followed by `close`, which knows the cause.
		child.stdin.on("error", () => {});
		child.on("close", (status, signal) => {
			const lastWords = stderr.trim().split("\n").slice(-3).join(" ");
			const how = signal ?? `exit status ${status}`;
			fail(new EngineError("crashed", `the engine stopped (${how})${lastWords && `: ${lastWords}`}`));
		});
		return child;
	}

	#receive(message: Line): void {
		if ("event" in message) {
			if (message.event === "progress") this.#indexing = message.done < message.total;
			this.#listener?.heard(message);
		} else {
			const { id, result, error } = message;
			this.#abandoned.delete(id);
			const reason = error && [error.message, error.hint].filter(Boolean).join("; ");
			this.#waiting.get(id)?.(reason ? new EngineError("refused", reason) : { result });
		}
	}

	#end(error: EngineError): void {
		const child = this.#child;
		if (!child) return;
		this.#child = undefined;
		if (child.pid) child.kill("SIGKILL");
		// A grandchild that holds these pipes must not keep Pi from exiting.
		for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
		this.#abandoned.clear();
		for (const settle of this.#waiting.values()) settle(error);
		this.#listener?.ended(error);
	}
}

const cannotStart = (binary: string, { code, message }: NodeJS.ErrnoException) =>
	new EngineError("missing", `cannot start the engine ${binary} (${code ?? message}). ${engineRemedy()}`);

/** JSON can spell half a surrogate pair, but the engine's strings cannot hold one. */
const wellFormed = (_key: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);

function parseLine(line: string): Line | undefined {
	try {
		const parsed = JSON.parse(line);
		return typeof parsed === "object" ? parsed : undefined;
	} catch {
		return undefined;
	}
}
