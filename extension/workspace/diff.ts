/** Colours a unified diff: through `delta` when it is there, else in red and green. */

import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { renderDiff, type Theme } from "@earendil-works/pi-coding-agent";

const DELTA_TIMEOUT_MS = 5000;
/** Any control sequence but a colour, such as the one with which delta fills a row. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const NOT_A_COLOUR = /\x1b\[[0-?]*[ -/]*[@-ln-~]/g;

/** What delta made of each of one row's diffs: undefined while it runs, and if it failed. */
export type Colourings = Map<string, string | undefined>;

/** One delta runs at a time, because ctrl+o expands every diff of the session at once. */
let queue: Promise<unknown> = Promise.resolve();

/** Never waits: it gives the fallback first, and calls `redraw` once delta has answered. */
export function colourDiff(diff: string, colourings: Colourings, theme: Theme, redraw: () => void): string {
	if (!colourings.has(diff)) {
		colourings.set(diff, undefined);
		const colour = async () => {
			const text = await delta(diff);
			colourings.set(diff, text);
			if (text) redraw();
		};
		// `spawn` throws for some faults, and a rejection left unhandled would end Pi.
		queue = queue.then(colour).catch(() => {});
	}
	return colourings.get(diff) ?? plainColours(diff, theme);
}

function delta(diff: string): Promise<string | undefined> {
	return new Promise((resolve) => {
		const child = spawn("delta", ["--color-only", "--paging=never"], {
			// Outside the repository, so that only the user's own configuration counts.
			cwd: homedir(),
			// With a terminal to reach, delta asks it for its colours, and takes input that is Pi's.
			detached: process.platform !== "win32",
			windowsHide: true,
			stdio: ["pipe", "pipe", "ignore"],
		});
		const timer = setTimeout(() => {
			child.kill("SIGKILL");
			resolve(undefined);
		}, DELTA_TIMEOUT_MS).unref();
		const finish = (text?: string) => {
			clearTimeout(timer);
			resolve(text?.replace(NOT_A_COLOUR, "").trimEnd() || undefined);
		};
		let output = "";
		child.on("error", () => finish()).on("close", (code) => finish(code === 0 ? output : undefined));
		child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
			output += chunk;
		});
		child.stdin.on("error", () => {}).end(`${diff}\n`);
	});
}

/** Pi's own diff colours, which invert the changed words where one line replaces one. */
function plainColours(diff: string, theme: Theme): string {
	const parts = diff.split(/^(?=@@ |diff --git )/m).map((part) => {
		const [head = "", ...rows] = part.replace(/\n$/, "").split("\n");
		if (head.startsWith("diff --git ") || head.startsWith("--- ")) {
			return [head, ...rows].map((row) => theme.fg("muted", row)).join("\n");
		}
		const isHunk = head.startsWith("@@ ");
		// Pi expects a space after the sign.
		const body = (isHunk ? rows : [head, ...rows]).map((row) => row.replace(/^[-+ ]/, "$& "));
		return [...(isHunk ? [theme.fg("accent", head)] : []), renderDiff(body.join("\n"))].join("\n");
	});
	return parts.join("\n");
}
