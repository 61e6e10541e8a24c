/** Starts everything that Pi's own start-up need not wait for. */

import type {
	BeforeAgentStartEvent,
	BeforeAgentStartEventResult,
	ExtensionAPI,
	ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import type { Engine } from "./engine/client.ts";
import { Health } from "./engine/health.ts";
import { recover } from "./engine/recover.ts";
import { type Guards, registerGuards } from "./guards/index.ts";
import { standAside } from "./predecessors.ts";
import { registerReadCache } from "./readcache/index.ts";
import type { LastRequest } from "./readcache/last-request.ts";
import type { Settings } from "./settings.ts";
import { registerContext } from "./turn/context.ts";
import { registerVerify } from "./turn/verify.ts";

export interface Sextant {
	health: Health;
	engine: Engine;
	guards: Guards;
	/** Live: `/sextant` flips the switches in place. */
	settings: Settings;
	problems: string[];
	lastRequest(): LastRequest | undefined;
	startRun(event: BeforeAgentStartEvent, ctx: ExtensionContext): Promise<BeforeAgentStartEventResult | undefined>;
	/** Follows `startRun`, as a handler can add only one message. */
	remind(ctx: ExtensionContext): Promise<BeforeAgentStartEventResult | undefined>;
	/** Checks against a revision, or else the baseline in force, and shows the user what it finds. */
	checkNow(ctx: ExtensionContext, revision: string | undefined): Promise<void>;
	describeCheckers(): Promise<string[]>;
	/** Asks anew whether the project's checkers may run. */
	askAboutCheckers(ctx: ExtensionContext): Promise<void>;
}

export function startFeatures(
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	engine: Engine,
	settings: Settings,
	settingsProblems: string[],
): Sextant {
	const health = new Health();
	const problems = [...settingsProblems, ...standAside(pi, ctx, settings)];
	for (const problem of problems) health.warn(ctx, problem);
	engine.listen(health.listener(ctx));
	const guards = registerGuards(pi, ctx, engine, health, settings);
	let recovery: Promise<void> | undefined;
	if (settings.injectContext || settings.verify) engine.start();
	else recovery = recover(ctx.cwd, (warning) => health.warn(ctx, warning));

	const context = registerContext(pi, engine, health, settings, () => lastRequest());
	const verify = registerVerify(pi, engine, health, settings);
	// After the context, whose queued messages it must find unpacked.
	const lastRequest = registerReadCache(pi, settings);

	// Pi fires no `before_agent_start` for a steering or follow-up prompt, and `input` is too early: the
	// text is unexpanded, and the tree may change for minutes yet. So it is met as it reaches the model.
	let awaitingFirstPrompt = false;
	pi.on("message_end", async ({ message }, ctx) => {
		if (message.role !== "user") return;
		const queued = !awaitingFirstPrompt;
		awaitingFirstPrompt = false;
		if (!queued) return;
		const withContext = await context.forQueuedPrompt(message, ctx);
		verify.continueTurn(ctx);
		return withContext && { message: withContext };
	});

	const startRun: Sextant["startRun"] = async (event, ctx) => {
		awaitingFirstPrompt = event.messageType === "user";
		health.down = false;
		engine.dropIfStuck();
		guards.elsewhere.look(ctx);
		await recovery;
		// Context first: the engine answers in order, and only the context holds up the prompt.
		const message = event.messageType === "user" ? await context.forPrompt(event.prompt, ctx) : undefined;
		verify.beginTurn(ctx);
		return message && { message };
	};
	const { remind, checkNow, describeCheckers, askAboutCheckers } = verify;
	const checks = { remind, checkNow, describeCheckers, askAboutCheckers };
	return { engine, guards, health, settings, problems, lastRequest, startRun, ...checks };
}
