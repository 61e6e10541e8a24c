/** Pi's side of the project's own checkers: whether its shell is this machine's, and the user's consent. */

import type { ExtensionAPI, ExtensionContext, ToolExecutionEndEvent } from "@earendil-works/pi-coding-agent";
import { hasOwnShell } from "../guards/tools.ts";
import type { CheckerList, ConsentQuestion, Invocation, ListCheckers, ShellResult } from "../protocol.ts";
import type { Settings } from "../settings.ts";

const CHOICES = { "Yes, in this project": true, "Not in this session": undefined, "No, not in this project": false };
/** A program that drives Pi need not know of dialogs. */
const RPC_PATIENCE_MS = 60_000;
/** A longer output is not sent to the engine. Pi cuts its own at about this length. */
const MAX_OUTPUT_CHARS = 60_000;

/** The engine's two requests. Each gives undefined if it fails. */
export interface CheckerRequests {
	list(params: ListCheckers): Promise<CheckerList | undefined>;
	answer(params: { checkers: Invocation[]; isAllowed: boolean }): Promise<unknown>;
}

export class Checkers {
	readonly #pi: ExtensionAPI;
	readonly #settings: Settings;
	#isPutOff = false;
	#advised = new Set<string>();

	constructor(pi: ExtensionAPI, settings: Settings) {
		this.#pi = pi;
		this.#settings = settings;
	}

	get hasShell(): boolean {
		return hasOwnShell(this.#pi);
	}

	get #areUsed(): boolean {
		return this.#settings.checkers !== "off" && this.#settings.analysisBackend === "embedded";
	}

	/** Asks the user, if a checker is due that they have not been asked about. */
	async seekConsent(ctx: ExtensionContext, engine: CheckerRequests, which: ListCheckers): Promise<void> {
		const isWanted = this.#areUsed && this.#settings.checkers === "ask" && (which.again || !this.#isPutOff);
		if (!isWanted || !ctx.hasUI || !this.hasShell) return;
		const question = (await engine.list(which))?.question;
		if (!question) return;
		const isAllowed = await put(question, ctx);
		if (ctx.signal?.aborted) return;
		this.#isPutOff = isAllowed === undefined;
		if (isAllowed !== undefined) await engine.answer({ checkers: question.checkers, isAllowed });
	}

	/** Rows for `/sextant`. */
	async describe(engine: CheckerRequests): Promise<string[]> {
		if (!this.#areUsed) return ["off"];
		const lines = (await engine.list({ all: true, again: false }))?.lines ?? [];
		if (lines.length === 0) return ["none found"];
		return this.hasShell ? lines : ["left to the model, as bash is off or another extension's", ...lines];
	}

	/** The commands that the model must run itself, if it has not heard of them. */
	async advice(engine: CheckerRequests): Promise<string | undefined> {
		if (!this.#areUsed || this.hasShell) return;
		const advice = (await engine.list({ all: false, again: false }))?.advice;
		if (!advice || this.#advised.has(advice)) return;
		this.#advised.add(advice);
		return advice;
	}

	/** How a call of Pi's own shell ended, by which the engine knows a check that the model ran. */
	shellResult({ toolName, isError, result }: ToolExecutionEndEvent): ShellResult | null {
		if (toolName !== "bash" || !this.#areUsed || !this.hasShell) return null;
		const parts: { text?: string }[] = Array.isArray(result?.content) ? result.content : [];
		const text = parts.map((part) => part.text ?? "").join("\n");
		const isCut = text.length > MAX_OUTPUT_CHARS || /^\[Showing .* Full output: /m.test(text);
		const hasEnded = !isError || /Command exited with code \d+\s*$/.test(text);
		return { passed: !isError, output: hasEnded && !isCut ? text : null };
	}
}

/** Undefined if the user gave no answer. */
async function put({ title, text }: ConsentQuestion, ctx: ExtensionContext): Promise<boolean | undefined> {
	const signals = ctx.signal ? [ctx.signal] : [];
	if (ctx.mode === "tui") {
		const options = { signal: AbortSignal.any(signals), blockedKind: "permission" as const };
		const choice = await ctx.ui.select(`${title}\n${text}`, Object.keys(CHOICES), options);
		return choice === undefined ? undefined : CHOICES[choice as keyof typeof CHOICES];
	}
	const signal = AbortSignal.any([...signals, AbortSignal.timeout(RPC_PATIENCE_MS)]);
	const isAllowed = await ctx.ui.confirm(title, text, { signal });
	return signal.aborted ? undefined : isAllowed;
}
