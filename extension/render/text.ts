/** Foreign text made safe for the terminal, and lines that always fit it. */

import {
	type Component,
	stripTerminalSequences,
	truncateToWidth,
	visibleWidth,
	wrapTextWithAnsi,
} from "@earendil-works/pi-tui";

/** No terminal is wider, so nothing past this needs cleaning or measuring. */
const LONGEST_SHOWN = 2000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const CONTROL_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]+[0-~]|\x1b[0-9=>c]/g;
/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line as a terminal would leave it: no escapes, and only what follows the last carriage return. */
export function cleanLine(line: string): string {
	const plain = stripTerminalSequences(line.replace(CONTROL_SEQUENCE, ""));
	const visible = plain.split("\r").findLast((part) => part !== "") ?? "";
	return visible.replaceAll("\t", "   ").replace(UNPRINTABLE, "");
}

export const cleanText = (text: string): string => text.split("\n").map(cleanLine).join("\n");

/** A value for use inside one row: cleaned, its line breaks made spaces. */
export const inline = (text: string): string => cleanText(text.slice(0, LONGEST_SHOWN)).replaceAll("\n", " ").trim();

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
	`${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;

export const estimateTokens = (characters: number): number => Math.ceil(characters / 4);

/** The text blocks of a message or tool result. */
export function textOf(content: string | readonly { type: string; text?: string }[]): string {
	if (typeof content === "string") return content;
	return content.flatMap((block) => (block.type === "text" ? [block.text ?? ""] : [])).join("\n");
}

/**
 * A styled line. When it must be cut, `head` gives way and `tail` stays. One with an `indent` is never
 * cut, but wrapped, and its further rows hang in by two. `text` may lay itself out for the width.
 */
export type Line = string | { head: string; tail: string } | Wrapped;
type Wrapped = { text: string | ((width: number) => string[]); indent: number };
export const HANG = 2;

/** Lines that always fit the window. Pi exits on a line that is too wide. */
export class FittedLines implements Component {
	readonly #lines: Line[];
	readonly #padding: number;
	#drawn: { width: number; rows: string[] } | undefined;

	constructor(lines: Line[], padding: number) {
		this.#lines = lines;
		this.#padding = padding;
	}

	render(width: number): string[] {
		if (this.#drawn?.width !== width) {
			const padding = width > 2 * this.#padding ? this.#padding : 0;
			const room = width - 2 * padding;
			const lines = this.#lines.flatMap((line) =>
				typeof line === "object" && "indent" in line ? wrap(line, room) : [line],
			);
			const rows = lines.map((line) => " ".repeat(padding) + cutToWidth(line, room));
			this.#drawn = { width, rows };
		}
		return this.#drawn.rows;
	}

	invalidate(): void {}
}

function wrap({ text, indent }: Wrapped, width: number): string[] {
	const room = width - indent;
	const rows = (typeof text === "string" ? [text] : text(room)).flatMap((part, n) =>
		n === 0 && visibleWidth(part) <= room ? [part] : wrapTextWithAnsi(part, Math.max(1, room - HANG)),
	);
	return rows.map((row, n) => " ".repeat(n > 0 ? indent + HANG : indent) + row);
}

function cutToWidth(line: Exclude<Line, Wrapped>, width: number): string {
	if (typeof line === "string") return truncateToWidth(line, width, "…");
	const room = Math.max(width - visibleWidth(line.tail), Math.ceil(width / 2));
	return cutToWidth(cutToWidth(line.head, room) + line.tail, width);
}
