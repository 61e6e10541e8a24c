/** Checks what the agent's tools changed when the model stops, and sends breakage back for a fix. */

import type { ExtensionAPI, ExtensionContext, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import { type Engine, EngineError, type Method, type Params, RELAY_MS } from "../engine/client.ts";
import type { Health } from "../engine/health.ts";
import { MAX_FIX_ROUNDS, VERIFY_REPORT, type Verdict, type VerifyReport } from "../render/messages.ts";
import type { Settings } from "../settings.ts";

const READ_ONLY_TOOLS = ["read", "grep", "find", "ls", "rp_bind"];

/** The work done since one baseline. */
interface Turn {
	/** The process that holds the baseline. */
	pid: number | undefined;
	/** A tool that can write has run since the last check. */
	unchecked: boolean;
	awaitingFix: boolean;
	fixRounds: number;
	lastRequest?: string;
	/** Warnings and skipped files that the user has been shown. */
	shown: Set<string>;
}

export function registerVerify(pi: ExtensionAPI, engine: Engine, health: Health, settings: Settings) {
	let turn: Turn | undefined;
	const writers = new Set<string>();
	let dialogOpenedAt = Date.now();

	function beginTurn(ctx: ExtensionContext): void {
		turn = undefined;
		writers.clear();
		if (!settings.verify) return;
		if (health.down || engine.stalled) {
			health.failures.set("verify", "the engine was not answering when the prompt arrived");
			return;
		}
		// Not awaited: the baseline is taken while the model thinks.
		const taken = engine.request("beginTurn", {}, { timeoutMs: settings.verifyTimeoutMs });
		const begun: Turn = { pid: engine.pid, unchecked: false, awaitingFix: false, fixRounds: 0, shown: new Set() };
		turn = begun;
		taken.catch((error) => turn === begun && giveUp(ctx, error));
	}

	function giveUp(ctx: ExtensionContext, error: unknown): undefined {
		turn = undefined;
		health.failed(ctx, "verify", error);
	}

	/** A failure leaves the rest of the turn unchecked, so that it costs one deadline and no more. */
	async function ask<M extends Method>(ctx: ExtensionContext, method: M, params: Params<M>, timeoutMs: number) {
		if (!turn) return;
		if (engine.pid !== turn.pid || engine.stalled) {
			return giveUp(ctx, new EngineError("crashed", "the engine stopped during this turn, which is left unchecked"));
		}
		return engine.request(method, params, { timeoutMs, signal: ctx.signal }).catch((error) => giveUp(ctx, error));
	}

	async function mark<M extends Method>(ctx: ExtensionContext, moment: M, params: Params<M>): Promise<void> {
		if (ctx.signal?.aborted) return;
		await ask(ctx, moment, params, Math.min(settings.compileTimeoutMs, settings.verifyTimeoutMs));
	}

	const canWrite = (tool: string) =>
		!READ_ONLY_TOOLS.includes(tool) && !pi.getAllTools().find(({ name }) => name === tool)?.annotations?.readOnlyHint;

	/** For a queued prompt. Work that is unchecked or still being fixed keeps the baseline it started from. */
	function continueTurn(ctx: ExtensionContext): void {
		if (turn?.unchecked || turn?.awaitingFix) turn.fixRounds = 0;
		else beginTurn(ctx);
	}

	pi.on("tool_execution_start", async ({ toolName, toolCallId }, ctx) => {
		if (!turn || !canWrite(toolName)) return;
		turn.unchecked = true;
		if (writers.add(toolCallId).size === 1) await mark(ctx, "toolsStarted", {});
	});

	pi.on("tool_execution_end", async ({ toolCallId }, ctx) => {
		if (writers.delete(toolCallId) && writers.size === 0) await mark(ctx, "toolsFinished", {});
	});

	pi.on("ui_prompt_start", () => {
		dialogOpenedAt = Date.now();
	});

	// Pi does not wait for this event, so the engine goes by when each file was written.
	pi.on("ui_prompt_end", async (_, ctx) => {
		if (writers.size > 0) await mark(ctx, "dialogClosed", { openedAt: dialogOpenedAt, closedAt: Date.now() });
	});

	pi.on("turn_end", async (event, ctx) => {
		const current = turn;
		if (!current || event.outcome !== "completed" || event.toolResults.length > 0) return;
		// A fix request that the model passed over is checked too, so that the user hears what is still broken.
		const due = current.unchecked || current.awaitingFix;
		current.unchecked = current.awaitingFix = false;
		if (!due || !settings.verify) return;
		const { disabledRules, verifyTimeoutMs: timeoutMs } = settings;
		const verified = await (settings.analysisBackend === "roam"
			? ask(ctx, "roamVerify", { timeoutMs }, timeoutMs + RELAY_MS)
			: ask(ctx, "verifyTurn", { disabledRules }, timeoutMs));
		if (!verified || ctx.signal?.aborted) return;
		health.answered("verify");
		return respond(verified, current, event, ctx);
	});

	function respond(verified: Verdict, current: Turn, { entries }: TurnEndEvent, ctx: ExtensionContext) {
		const { findings, skipped, text, fixRequest } = verified;
		const report: VerifyReport = { findings, skipped, text };
		const known = current.shown.size;
		for (const { rule, path, message } of findings) current.shown.add(`${rule} ${path} ${message}`);
		for (const { path } of skipped) current.shown.add(path);

		if (fixRequest && fixRequest !== current.lastRequest && current.fixRounds < MAX_FIX_ROUNDS) {
			current.awaitingFix = true;
			current.lastRequest = fixRequest;
			const details = { ...report, round: ++current.fixRounds };
			const request = { customType: VERIFY_REPORT, content: fixRequest, display: true, details };
			return { entries: [...entries, { type: "custom_message" as const, ...request }], continue: true };
		}
		if (current.shown.size === known && !findings.some(({ severity }) => severity === "error")) return;
		if (ctx.mode !== "tui") health.warn(ctx, text.trimEnd());
		return { entries: [...entries, { type: "custom" as const, customType: VERIFY_REPORT, data: report }] };
	}

	return { beginTurn, continueTurn };
}
