/** Files as Pi's tools see them: their paths, their text and their differences. */

import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { generateUnifiedPatch } from "@earendil-works/pi-coding-agent";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** A diff takes time with the square of its length, on the thread that draws the screen. */
const MAX_DISPLACED_LINES = 1500;

/** Links are not resolved: the model cannot know that two names are one file. */
export function toolPath(path: string, cwd: string): string {
	try {
		if (path.startsWith("file://")) return fileURLToPath(path);
	} catch {
		// Pi's tool fails on it, so it names no file.
	}
	return resolve(cwd, path.replace(/^~(?=$|[/\\])/, homedir));
}

/** Undefined for anything but a readable, regular file within the limit. */
export async function readSmallFile(path: string): Promise<string | undefined> {
	try {
		const file = await stat(path);
		return file.isFile() && file.size <= MAX_FILE_BYTES ? await readFile(path, "utf8") : undefined;
	} catch {
		return undefined;
	}
}

/** Git's id for the text with `\n` line ends, by which the engine knows a version of a file. */
export async function blobIdOf(text: string): Promise<string> {
	const { hash } = await import("node:crypto");
	const plain = text.replaceAll("\r\n", "\n");
	return hash("sha1", `blob ${Buffer.byteLength(plain)}\0${plain}`);
}

/** Each line keeps its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The hunks, with three lines of context. Undefined when the texts differ too much to compare quickly. */
export function unifiedDiff(before: string, after: string): string | undefined {
	// Counting pairs of neighbours notices reordered lines as well as new ones.
	const surplus = new Map<string, number>();
	const tally = (text: string, step: number) =>
		splitLines(text).forEach((line, n, lines) => {
			const pair = (lines[n - 1] ?? "") + line;
			surplus.set(pair, (surplus.get(pair) ?? 0) + step);
		});
	tally(before, 1);
	tally(after, -1);
	if (surplus.values().reduce((sum, n) => sum + Math.abs(n), 0) > MAX_DISPLACED_LINES) return;
	return generateUnifiedPatch("", before, after, 3).replace(/^---.*\n\+\+\+.*\n/, "");
}
