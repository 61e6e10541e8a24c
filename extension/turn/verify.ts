/** Reports each moment of a turn to the engine, and carries its findings to the model and the user. */

import type {
	AgentBeforeSettleEvent,
	ExtensionAPI,
	ExtensionContext,
	TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { type Engine, EngineError, LONGEST_TIMER_MS, type Method, type Params } from "../engine/client.ts";
import type { Health } from "../engine/health.ts";
import type { Checked, Verdict } from "../protocol.ts";
import type { Changed } from "../render/coverage.ts";
import { CHANGED_ENTRY, STRANDED_ENTRY, VERIFY_REPORT, type VerifyReport } from "../render/messages.ts";
import { cleanText } from "../render/text.ts";
import type { Settings } from "../settings.ts";
import { type CheckerRequests, Checkers } from "./checkers.ts";
import { appendToResult } from "./results.ts";

const READ_ONLY_TOOLS = ["read", "grep", "find", "ls", "rp_bind"];

function reportOf({ findings, skipped, text, round, maxRounds, workingFolder }: Verdict): VerifyReport {
	return { findings, skipped, text, round, maxRounds, workingFolder };
}

function changedOf({ findings, workingFolder }: Verdict | Checked, files: Changed["files"]): Changed {
	const errors = findings.filter(({ severity }) => severity === "error").length;
	return { files, errors, warnings: findings.length - errors, workingFolder };
}

/** An entry is drawn, and never sent to the model. */
const entry = (customType: string, data: unknown) => ({ type: "custom" as const, customType, data });

/** A fork has a new id, but starts with the same entry. */
const conversationId = ({ sessionManager }: ExtensionContext) =>
	sessionManager.getEntries()[0]?.id ?? sessionManager.getSessionId();

export function registerVerify(pi: ExtensionAPI, engine: Engine, health: Health, settings: Settings) {
	/** The process that holds the baseline; undefined while turns go unchecked. */
	let turn: { pid: number | undefined } | undefined;
	/** A tool that can write has run, or a fix was asked for, since the last check. */
	let isDue = false;
	/** The last check found something. Until the engine has said, that depends on the session's past. */
	let mayBeBroken: boolean | undefined;
	let leftOver: Promise<Verdict | null | undefined> | undefined;
	let endedOnFailure = false;
	const writers = new Set<string>();
	/** The calls of the model's present round that can write, finished ones too. */
	const roundWriters = new Set<string>();
	let dialogOpenedAt = Date.now();
	const checkers = new Checkers(pi, settings);
	const patienceMs = () => Math.min(settings.compileTimeoutMs, settings.verifyTimeoutMs);

	function begin(ctx: ExtensionContext, isQueued: boolean): void {
		turn = leftOver = undefined;
		writers.clear();
		if (!settings.verify) return;
		if (health.down || engine.stalled) {
			health.failures.set("verify", "the engine was not answering when the prompt arrived");
			return;
		}
		const { sessionManager } = ctx;
		mayBeBroken ??= sessionManager
			.getEntries()
			.some((each) => each.type === "message" && each.message.role === "toolResult");
		mayBeBroken ||= isDue && !isQueued;
		const remind = mayBeBroken && !isQueued;
		const params = { session: conversationId(ctx), isQueued, remind, hasShell: checkers.hasShell };
		// Awaited only for a reminder: the baseline is taken while the model thinks.
		const taken = engine.request("beginTurn", params, { timeoutMs: settings.verifyTimeoutMs });
		const begun = { pid: engine.pid };
		turn = begun;
		isDue &&= isQueued;
		const answer = taken.catch((error) => (turn === begun ? giveUp(ctx, error) : undefined));
		if (remind) leftOver = answer;
	}

	/** The message that tells the model what earlier prompts left broken. */
	async function remind(ctx: ExtensionContext) {
		if (!leftOver) return;
		let timer: NodeJS.Timeout | undefined;
		const late = new Promise<undefined>((resolve) => {
			timer = setTimeout(() => resolve(undefined), patienceMs());
		});
		const verdict = await Promise.race([leftOver, late]).finally(() => clearTimeout(timer));
		if (verdict === undefined) return;
		mayBeBroken = Boolean(verdict?.message);
		if (!verdict) return;
		const [details, { message: content, isShown: display }] = [reportOf(verdict), verdict];
		if (display && !content) {
			tellWithoutScreen(ctx, verdict);
			pi.appendEntry(VERIFY_REPORT, details);
		}
		if (verdict.changed) pi.appendEntry(CHANGED_ENTRY, changedOf(verdict, verdict.changed));
		if (content)
			return { message: { customType: VERIFY_REPORT, content, display, details: { ...details, isReminder: true } } };
	}

	function tellWithoutScreen(ctx: ExtensionContext, { text }: Verdict): void {
		if (ctx.mode !== "tui") health.warn(ctx, text.trimEnd());
	}

	function giveUp(ctx: ExtensionContext, error: unknown): undefined {
		turn = undefined;
		health.failed(ctx, "verify", error);
	}

	/** A failure leaves the rest of the turn unchecked, so that it costs one deadline and no more. */
	async function ask<M extends Method>(ctx: ExtensionContext, method: M, params: Params<M>, timeoutMs = patienceMs()) {
		if (!turn) return;
		if (engine.pid !== turn.pid || engine.stalled) {
			return giveUp(ctx, new EngineError("crashed", "the engine stopped during this turn, which is left unchecked"));
		}
		const { signal } = ctx;
		// After an abort the engine must still hear that a call is over, but nobody waits for it.
		if (signal?.aborted) return void engine.request(method, params, { timeoutMs }).catch(() => {});
		return engine.request(method, params, { timeoutMs, signal }).catch((error) => giveUp(ctx, error));
	}

	const duringTurn = (ctx: ExtensionContext): CheckerRequests => ({
		list: (params) => ask(ctx, "listCheckers", params, settings.verifyTimeoutMs),
		answer: (params) => ask(ctx, "allowCheckers", params),
	});
	const onDemand: CheckerRequests = {
		list: (params) => engine.request("listCheckers", params, { timeoutMs: settings.verifyTimeoutMs }),
		answer: (params) => engine.request("allowCheckers", params, { timeoutMs: patienceMs() }),
	};

	const canWrite = (tool: string) =>
		!READ_ONLY_TOOLS.includes(tool) && !pi.getAllTools().find(({ name }) => name === tool)?.annotations?.readOnlyHint;

	pi.on("tool_execution_start", async ({ toolName: name, toolCallId: id, args }, ctx) => {
		if (!turn || !canWrite(name)) return;
		isDue = true;
		writers.add(id);
		roundWriters.add(id);
		await ask(ctx, "toolStarted", { id, name, args: args ?? null });
	});

	pi.on("tool_execution_end", async (event, ctx) => {
		const { toolCallId: id, toolName, durationMs, isError } = event;
		const ran = durationMs !== undefined && !(isError && toolName === "edit");
		if (writers.delete(id)) await ask(ctx, "toolFinished", { id, ran, shell: checkers.shellResult(event) });
	});

	pi.on("ui_prompt_start", () => {
		dialogOpenedAt = Date.now();
	});

	// Pi does not wait for this event, so the engine goes by when each file was written.
	pi.on("ui_prompt_end", async (_, ctx) => {
		if (writers.size > 0) await ask(ctx, "dialogClosed", { openedAt: dialogOpenedAt, closedAt: Date.now() });
	});

	// This comes before the user's queued prompts, which would otherwise run on broken code.
	pi.on("turn_end", (event, ctx) => {
		endedOnFailure = event.toolResults.some(({ isError }) => isError);
		const results = event.toolResults.filter(({ toolCallId }) => roundWriters.has(toolCallId));
		roundWriters.clear();
		if (event.outcome !== "completed") return;
		return event.toolResults.length === 0 ? check(event, ctx, true) : tellOfStranded(event, results, ctx);
	});

	/** Waits for the whole round, in which one call may mend what another broke. */
	async function tellOfStranded(event: TurnEndEvent, results: TurnEndEvent["toolResults"], ctx: ExtensionContext) {
		const append = appendToResult(event, results);
		if (!append || !settings.verify || ctx.signal?.aborted) return;
		const stranded = await ask(ctx, "strandedUses", {}, settings.verifyTimeoutMs);
		const note = [stranded?.message, await checkers.advice(duringTurn(ctx))].filter(Boolean).join("\n\n");
		const shown = stranded ? [entry(STRANDED_ENTRY, stranded)] : [];
		if (note) return { entries: [...event.entries, append(note), ...shown] };
	}

	// A run can also end on a tool, or on a provider's error. One that a guard has ended stays ended.
	pi.on("agent_before_settle", (event, ctx) => check(event, ctx, event.outcome === "completed" && !endedOnFailure));

	async function check({ entries }: TurnEndEvent | AgentBeforeSettleEvent, ctx: ExtensionContext, mayAsk: boolean) {
		if (!isDue || !settings.verify || ctx.signal?.aborted) return;
		const timeoutMs = Math.min(settings.verifyTimeoutMs, LONGEST_TIMER_MS);
		await checkers.seekConsent(ctx, duringTurn(ctx), { all: false, again: false });
		if (ctx.signal?.aborted) return;
		const verdict = await ask(ctx, "verifyTurn", { mayAsk, hasShell: checkers.hasShell, timeoutMs }, timeoutMs);
		if (verdict === undefined || ctx.signal?.aborted) return;
		health.answered("verify");
		isDue = Boolean(verdict?.message);
		if (!verdict) return;
		mayBeBroken = verdict.findings.length + verdict.skipped.length > 0;
		const report = reportOf(verdict);
		if (verdict.message) {
			const request = { customType: VERIFY_REPORT, content: verdict.message, display: true, details: report };
			return { entries: [...entries, { type: "custom_message" as const, ...request }], continue: true };
		}
		if (verdict.isShown) tellWithoutScreen(ctx, verdict);
		const shown = [
			...(verdict.isShown ? [entry(VERIFY_REPORT, report)] : []),
			...(verdict.changed ? [entry(CHANGED_ENTRY, changedOf(verdict, verdict.changed))] : []),
		];
		if (shown.length > 0) return { entries: [...entries, ...shown] };
	}

	/** `/sextant verify`. Rejects with an {@link EngineError}. */
	async function checkNow(ctx: ExtensionContext, revision: string | undefined): Promise<void> {
		const [timeoutMs, hasShell] = [Math.min(settings.verifyTimeoutMs, LONGEST_TIMER_MS), checkers.hasShell];
		// With verify off, the engine has not been told what the agent did.
		const base = revision ?? (settings.verify ? null : "HEAD");
		if (!base && (!turn || turn.pid !== engine.pid)) {
			// Takes up what an earlier process of this session left.
			const params = { session: conversationId(ctx), isQueued: false, remind: false, hasShell };
			await engine.request("beginTurn", params, { timeoutMs });
		}
		await checkers.seekConsent(ctx, onDemand, { all: true, again: false });
		// Pi gives a command no signal.
		const escapeKey = new AbortController();
		const stopListening = ctx.ui.onTerminalInput((keys) => void (matchesKey(keys, "escape") && escapeKey.abort()));
		const checked = await engine
			.request("checkNow", { base, hasShell, timeoutMs }, { timeoutMs, signal: escapeKey.signal })
			.catch((error) => (escapeKey.signal.aborted ? undefined : Promise.reject(error)))
			.finally(stopListening);
		if (!checked) return;
		const { findings, skipped, text, workingFolder } = checked;
		if (ctx.mode !== "tui") {
			const level = findings.length > 0 ? "warning" : "info";
			return ctx.hasUI ? ctx.ui.notify(cleanText(text), level) : health.warn(ctx, text);
		}
		const report: VerifyReport = { findings, skipped, text, workingFolder, wasAsked: true };
		if (findings.length + skipped.length > 0) pi.appendEntry(VERIFY_REPORT, report);
		pi.appendEntry(CHANGED_ENTRY, { ...changedOf(checked, checked.coverage), base: checked.base });
	}

	return {
		beginTurn: (ctx: ExtensionContext) => begin(ctx, false),
		/** For a prompt that arrives during a run. */
		continueTurn: (ctx: ExtensionContext) => begin(ctx, true),
		remind,
		checkNow,
		describeCheckers: () => checkers.describe(onDemand),
		askAboutCheckers: (ctx: ExtensionContext) => checkers.seekConsent(ctx, onDemand, { all: true, again: true }),
	};
}
