/** What the engine leaves to Pi: calling Pi's own tools, and running `rp-cli`. */

import { readFileSync, statSync } from "node:fs";
import type { ExtensionAPI, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { LONGEST_TIMER_MS } from "../engine/client.ts";
import type { HostAnswer, PlannedFile, WorkspaceStep } from "../protocol.ts";
import { textOf } from "../render/text.ts";

type Step<Name> = Extract<WorkspaceStep, { step: Name }>;

const WATCH_INTERVAL_MS = 20;

export async function runProgram(
	pi: ExtensionAPI,
	{ program, args, timeoutMs }: Step<"run">,
	cwd: string,
	signal?: AbortSignal,
): Promise<HostAnswer> {
	const stopped = (why: string): HostAnswer => ({ step: "run", stdout: "", stderr: "", code: 1, stopped: why });
	if (signal?.aborted) return stopped("was aborted");
	try {
		const timeout = Math.min(timeoutMs, LONGEST_TIMER_MS);
		const { stdout, stderr, code, killed } = await pi.exec(program, args, { cwd, timeout, ...(signal && { signal }) });
		if (killed) return stopped(signal?.aborted ? "was aborted" : `timed out after ${timeoutMs} ms`);
		return { step: "run", stdout, stderr, code, stopped: null };
	} catch (error) {
		return stopped(`could not be started (${(error as Error).message})`);
	}
}

export async function callTool(
	ctx: ExtensionToolContext,
	{ name, args, unchanged }: Step<"tool">,
	signal?: AbortSignal,
): Promise<HostAnswer> {
	const stale = new AbortController();
	// A permission hook may keep the call waiting for minutes, while the user edits the same file.
	const stopWatching = unchanged && watch(unchanged, () => stale.abort());
	const stop = AbortSignal.any([stale.signal, ...(signal ? [signal] : [])]);
	const outcome = stop.aborted ? undefined : await ctx.executeTool(name, args, { signal: stop });
	stopWatching?.();
	if (outcome && !outcome.isError) return { step: "tool", error: null };
	const refusal = outcome ? textOf(outcome.result.content) : "aborted";
	return { step: "tool", error: stale.signal.aborted ? "the file changed after the edit was planned" : refusal };
}

/** Calls `changed` as soon as the file is not as planned, which may be at once. Returns how to stop. */
function watch({ path, text, planned }: PlannedFile, changed: () => void): () => void {
	let lastStamp: string | undefined;
	const check = () => {
		try {
			const found = statSync(path, { bigint: true, throwIfNoEntry: false });
			const stamp = `${found?.ino} ${found?.size} ${found?.ctimeNs}`;
			if (stamp === lastStamp) return;
			const now = found ? readFileSync(path, "utf8") : null;
			// The tool's own write, seen part of the way through, must not be stopped there.
			const isOurs = lastStamp !== undefined && now !== null && planned.startsWith(now.replace(/\uFFFD$/, ""));
			if (now !== text && !isOurs) changed();
			lastStamp = stamp;
		} catch {
			changed();
		}
	};
	check();
	const timer = setInterval(check, WATCH_INTERVAL_MS).unref();
	return () => clearInterval(timer);
}
