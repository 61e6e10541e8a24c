/** Carries each workspace action to the engine, does what the engine asks of Pi, and records the outcome. */

import type {
	AgentToolResult,
	AgentToolUpdateCallback,
	ExtensionAPI,
	ExtensionContext,
	ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import { type Engine, RELAY_MS } from "../engine/client.ts";
import type { Guards } from "../guards/index.ts";
import { replacedTools } from "../guards/tools.ts";
import type {
	Binding,
	ExploreParams,
	HostAnswer,
	RpExecParams,
	SessionEntry,
	WorkspaceAction,
	WorkspaceReply,
	WorkspaceRequest,
	WorkspaceStep,
} from "../protocol.ts";
import { cleanText } from "../render/text.ts";
import type { ExecArguments } from "./declarations.ts";
import { entriesOf, leaveForFork, takeFromParent } from "./history.ts";
import type { Services } from "./index.ts";
import { askModel, type OnReply, survey } from "./model.ts";
import { execRenderers, isEmbedded } from "./render.ts";
import { callRead, callTool, rehearse, runProgram } from "./steps.ts";

const EXEC_DEFAULTS = {
	rawJson: false,
	quiet: true,
	failFast: true,
	timeoutMs: 900_000,
	maxOutputChars: 12_000,
	allowDelete: false,
	allowWorkspaceSwitchInPlace: false,
	failOnNoopEdits: true,
};
/** For binding and restoring, which ask little of the engine. */
const UPKEEP_TIMEOUT_MS = 15_000;
/** After an abort, how long the engine has to say what had been done by then. */
const ABORT_GRACE_MS = 500;
const BIND_USAGE = "Usage: /rpbind WINDOW TAB, as in /rpbind 1 Compose";

/** Stored in sessions: fields may be added, never changed. */
export interface ExecDetails
	extends RpExecParams,
		Pick<WorkspaceReply, "exitCode" | "truncated" | "editNoop" | "writes"> {
	/** It ran with no app. */
	embedded?: true;
	blocked?: true;
	reason?: WorkspaceReply["blocked"];
	read?: WorkspaceReply["read"];
}

/** The details of an update, while a model's reply comes in. */
export interface Replying {
	model: string;
}

function checkWindowId(id: number): void {
	if (!Number.isInteger(id) || id < 0 || id >= 2 ** 32) throw new Error("windowId must be a window's number");
}

function toolResult<Details>({ ok, text }: WorkspaceReply, details: Details): AgentToolResult<Details> {
	return { content: [{ type: "text", text }], details, isError: !ok };
}

export class Workspace {
	readonly #pi: ExtensionAPI;
	readonly #engine: Engine;
	readonly #settings: Services["settings"];
	readonly #guards: Services["guards"];
	/** Undefined until the engine has said. */
	#binding: Binding | null | undefined;
	/** The engine runs one action at a time, and `/rpbind` can arrive during a call. */
	#queue: Promise<unknown> = Promise.resolve();
	/** The engine may still hold the state of another branch. */
	#mustRestore = false;
	#parentEntries: SessionEntry[] = [];

	constructor(pi: ExtensionAPI, { engine, settings, guards }: Services) {
		this.#pi = pi;
		this.#engine = engine;
		this.#guards = guards;
		this.#settings = settings;
	}

	/** For when `rp_exec` is ours. */
	withRenderers(): this {
		const renderers = execRenderers(this.#settings, () => this.#binding);
		this.#pi.registerToolRenderer((tool, next) => (tool === "rp_exec" ? renderers : next()));
		return this;
	}

	explore(params: ExploreParams, ctx: ExtensionToolContext, signal?: AbortSignal): Promise<WorkspaceReply> {
		return this.#inTurn(() => {
			signal?.throwIfAborted();
			return this.#converse({ kind: "explore", params }, ctx, this.#settings.compileTimeoutMs, signal);
		});
	}

	async exec(
		args: ExecArguments,
		ctx: ExtensionToolContext,
		signal?: AbortSignal,
		onUpdate?: AgentToolUpdateCallback<ExecDetails | Replying>,
	): Promise<AgentToolResult<ExecDetails | Replying>> {
		// Some models fill in every optional parameter, with nothing.
		const given = Object.entries(args).filter(
			([name, value]) => name === "cmd" || (value !== "" && value !== 0 && value != null),
		);
		const params = { ...EXEC_DEFAULTS, ...Object.fromEntries(given) } as RpExecParams;
		checkWindowId(params.windowId ?? 0);
		if (params.timeoutMs < 0 || params.maxOutputChars < 0)
			throw new Error("timeoutMs and maxOutputChars must be positive");

		const onReply: OnReply = (text, model) => onUpdate?.({ content: [{ type: "text", text }], details: { model } });
		const reply = await this.#perform({ kind: "exec", params }, ctx, params.timeoutMs, signal, onReply);
		const { exitCode, truncated, editNoop, writes, blocked, read, binding } = reply;
		const route = binding && { windowId: binding.windowId, tab: binding.tab };
		const details = { ...route, ...params, exitCode, truncated, editNoop, writes };
		return toolResult(reply, {
			...details,
			...(isEmbedded(binding) && { embedded: true as const }),
			...(read && { read }),
			...(blocked && { blocked: true as const, reason: blocked }),
		});
	}

	async bind(
		windowId: number,
		tab: string,
		ctx: ExtensionContext,
		signal?: AbortSignal,
	): Promise<AgentToolResult<unknown>> {
		const reply = await this.#bind(windowId, tab, ctx, signal);
		return toolResult(reply, reply.ok ? reply.binding : {});
	}

	async bindCommand(args: string, ctx: ExtensionContext): Promise<void> {
		const [, window, tab] = /^(\d+)\s+(.+)$/s.exec(args.trim()) ?? [];
		if (!window || !tab) return ctx.ui.notify(BIND_USAGE, "error");
		const unquoted = tab.replace(/^(["'])(.+)\1$/s, "$2");
		const { ok, text } = await this.#bind(Number(window), unquoted, ctx).catch((error: Error) => ({
			ok: false,
			text: error.message,
		}));
		ctx.ui.notify(cleanText(text), ok ? "info" : "error");
	}

	async #bind(windowId: number, tab: string, ctx: ExtensionContext, signal?: AbortSignal): Promise<WorkspaceReply> {
		checkWindowId(windowId);
		return this.#perform({ kind: "bind", windowId, tab }, ctx, UPKEEP_TIMEOUT_MS, signal);
	}

	leaveForFork(ctx: ExtensionContext): void {
		leaveForFork(entriesOf(ctx.sessionManager.getEntries()));
	}

	/** Brings the binding and the selection in line with the current branch. */
	async restore(ctx: ExtensionContext, isFork = false): Promise<void> {
		if (isFork) this.#parentEntries = takeFromParent();
		if (this.#parentEntries.length + entriesOf(ctx.sessionManager.getEntries()).length === 0) return;
		this.#mustRestore = true;
		// Without the engine this waits for the next action, which reports the fault.
		await this.#inTurn(() => this.#catchUp(ctx)).catch(() => {});
	}

	async #catchUp(ctx: ExtensionContext): Promise<void> {
		if (!this.#mustRestore) return;
		const { text } = await this.#converse({ kind: "restore" }, ctx, UPKEEP_TIMEOUT_MS);
		this.#mustRestore = false;
		this.#parentEntries = [];
		if (text) ctx.ui.notify(`RepoPrompt: ${cleanText(text)}`, "warning");
	}

	#perform(
		action: WorkspaceAction,
		ctx: ExtensionContext,
		timeoutMs: number,
		signal?: AbortSignal,
		onReply?: OnReply,
	): Promise<WorkspaceReply> {
		return this.#inTurn(async () => {
			await this.#catchUp(ctx);
			signal?.throwIfAborted();
			return this.#converse(action, ctx, timeoutMs, signal, onReply);
		});
	}

	#inTurn<T>(work: () => Promise<T>): Promise<T> {
		const result = this.#queue.then(work);
		this.#queue = result.catch(() => {});
		return result;
	}

	async #converse(
		action: WorkspaceAction,
		ctx: ExtensionContext,
		timeoutMs: number,
		signal?: AbortSignal,
		onReply?: OnReply,
	): Promise<WorkspaceReply> {
		const guards = await this.#guards(ctx);
		const setup = {
			tools: (ctx as Partial<ExtensionToolContext>).tools?.map(({ name }) => name) ?? [],
			replaced: replacedTools(this.#pi),
			isElsewhere: guards.elsewhere.isKnown,
		};
		const send = async (request: WorkspaceRequest) => {
			const late = new AbortController();
			const startGrace = () => setTimeout(() => late.abort(), ABORT_GRACE_MS).unref();
			signal?.addEventListener("abort", startGrace);
			return this.#engine
				.request("workspace", request, { timeoutMs: timeoutMs + RELAY_MS, signal: late.signal })
				.finally(() => signal?.removeEventListener("abort", startGrace));
		};

		let step = await send({ op: "start", action, setup });
		while (step.step !== "done")
			step = await send({ op: "resume", answer: await this.#answer(step, guards, ctx, signal, onReply) });
		for (const { customType, data } of step.reply.entries) this.#pi.appendEntry(customType, data);
		if (action.kind !== "explore") this.#binding = step.reply.binding;
		if (step.reply.isElsewhere) guards.elsewhere.standDown(ctx);
		return step.reply;
	}

	async #answer(
		step: Exclude<WorkspaceStep, { step: "done" }>,
		{ calls }: Guards,
		ctx: ExtensionContext,
		signal?: AbortSignal,
		onReply?: OnReply,
	): Promise<HostAnswer> {
		switch (step.step) {
			case "history": {
				const [branch, session] = [ctx.sessionManager.getBranch(), ctx.sessionManager.getEntries()];
				return { step: "history", branch: entriesOf(branch), session: entriesOf(session), parent: this.#parentEntries };
			}
			case "models":
				return survey(ctx);
			case "ask":
				return { step: "ask", ...(await askModel(this.#pi, ctx, step.request, signal, onReply)) };
			case "run":
				return runProgram(this.#pi, step, ctx.cwd, signal);
			// Only a tool leads to these, and its context can call tools.
			case "tool":
				return callTool(ctx as ExtensionToolContext, calls, step, signal);
			case "rehearse":
				return rehearse(ctx as ExtensionToolContext, calls, step, signal);
			case "read":
				return callRead(ctx as ExtensionToolContext, calls, step, signal);
		}
	}
}
