/** What one request has shown the model of one file, and what a further read of it can become. */

import { MAX_FILE_BYTES, splitLines, unifiedDiff } from "../files.ts";
import type { DeliveredLines } from "./stamp.ts";

const MAX_DIFFED_LINES = 12_000;
const ASK_AGAIN = "repeat this call now for the full text.";

export class SeenFile {
	/** Each line as last seen. Sparse. */
	#lines: string[] = [];
	/** The last version of which every line was seen. */
	#whole: string[] | undefined;
	/** The version last read, and the lines seen of it. */
	#version: { hash: string | undefined; seen: Set<number> } = { hash: undefined, seen: new Set() };

	/** Takes in a read, and returns the shorter text that can stand for it, if one is wanted and exists. */
	read(body: string, range: DeliveredLines, hash: string | undefined, wanted: boolean): string | undefined {
		const lines = splitLines(body);
		const isWhole = range.first === 1 && range.last === range.total;
		const short = wanted
			? isWhole
				? this.#shortenWhole(body, lines)
				: this.#shortenPart(lines, range, hash)
			: undefined;

		if (!hash || hash !== this.#version.hash) this.#version = { hash, seen: new Set() };
		lines.forEach((line, n) => {
			this.#lines[range.first - 1 + n] = line;
			this.#version.seen.add(range.first + n);
		});
		if (this.#version.seen.size === range.total) {
			this.#lines.length = range.total;
			this.#whole = [...this.#lines];
		}
		return short;
	}

	#holds(lines: string[], first: number): boolean {
		return lines.every((line, n) => this.#lines[first - 1 + n] === line);
	}

	#shortenPart(lines: string[], { first, last, total }: DeliveredLines, hash: string | undefined) {
		if (!this.#holds(lines, first)) return;
		const changedElsewhere = hash && this.#version.hash && hash !== this.#version.hash;
		const rest = changedElsewhere ? "; changes exist outside this range" : ` of ${total}`;
		return `[readcache: unchanged in lines ${first}-${last}${rest}]\nAs you last read them; ${ASK_AGAIN}`;
	}

	#shortenWhole(body: string, lines: string[]): string | undefined {
		const whole = this.#whole;
		// A line glimpsed since the whole version, and now different again, would be left standing in the model's mind.
		if (!whole || this.#lines.some((line, n) => line !== whole[n] && line !== lines[n])) return;
		const before = whole.join("");
		if (before === body) return `[readcache: unchanged, ${lines.length} lines]\nAs you last read it; ${ASK_AGAIN}`;

		const bytes = Buffer.byteLength(body);
		const diff = lines.length <= MAX_DIFFED_LINES && bytes <= MAX_FILE_BYTES ? unifiedDiff(before, body) : undefined;
		if (!diff || Buffer.byteLength(diff) >= 0.9 * bytes || splitLines(diff).length > 0.85 * lines.length) return;
		const changed = (diff.match(/(?<=^|\n)(?:[-+\\][^\n]*\n)+/g) ?? []).reduce(
			(sum, run) => sum + linesChanged(run),
			0,
		);
		return `[readcache: ${changed} lines changed of ${lines.length}]\n${diff}Against your last whole read; ${ASK_AGAIN}`;
	}
}

/** A line that replaces another is one change, not two. */
function linesChanged(run: string): number {
	const signs = splitLines(run).map((line) => line[0]);
	return Math.max(signs.filter((sign) => sign === "+").length, signs.filter((sign) => sign === "-").length);
}
