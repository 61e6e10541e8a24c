/** Records which lines a context or an `explore` result quotes, so that they count as read. */

import { resolve } from "node:path";
import { readSmallFile, splitLines } from "../files.ts";
import type { QuotedFile } from "../protocol.ts";
import { digestOf, type ReadStamp } from "./stamp.ts";

/** The lines' numbers, and where they lie in the text, less the last one's end. */
type Run = [first: number, last: number, from: number, to: number];

interface FileQuotes {
	/** Absolute. */
	path: string;
	/** As a read's. */
	hash: string;
	total: number;
	crlf: boolean;
	/** The file's last line has no line end. */
	unterminated: boolean;
	runs: Run[];
}

/** Stored in sessions: fields may be added, never changed. */
export interface QuotesStamp {
	/** Of the text, to notice when another extension has rewritten it. */
	length: number;
	files: FileQuotes[];
}

const withoutNumbers = (rows: string, crlf: boolean) =>
	rows.replace(/(^|\n)\d+\t/g, "$1").replaceAll("\n", crlf ? "\r\n" : "\n");

/** Keeps only the lines that agree with the disk, byte for byte. */
export async function stampQuotes(text: string, quoted: QuotedFile[], cwd: string): Promise<QuotesStamp> {
	const starts = [0, ...Array.from(text.matchAll(/\n|$/g), ({ index }) => index + 1)];
	const stampFile = async ({ localPath, verbatim }: QuotedFile): Promise<FileQuotes[]> => {
		const path = resolve(cwd, localPath);
		const file = await readSmallFile(path);
		if (!file) return [];
		const onDisk = splitLines(file);
		const shape = { total: onDisk.length, crlf: file.includes("\r\n"), unterminated: !file.endsWith("\n") };
		const runs = verbatim
			.map(({ first, last, row }): Run => [first, last, starts[row] ?? 0, (starts[row + last - first + 1] ?? 1) - 1])
			.filter((run) => bodyOfRun(text, run, shape) === onDisk.slice(run[0] - 1, run[1]).join(""));
		return runs.length > 0 ? [{ path, hash: await digestOf(file), ...shape, runs }] : [];
	};
	return { length: text.length, files: (await Promise.all(quoted.map(stampFile))).flat() };
}

function bodyOfRun(text: string, [, last, from, to]: Run, file: Pick<FileQuotes, "total" | "crlf" | "unterminated">) {
	const end = file.unterminated && last === file.total ? "" : "\n";
	return withoutNumbers(text.slice(from, to) + end, file.crlf);
}

/** Each run as the read that would have given it. `text` is its rows, and empty if the message was rewritten. */
export function readsOfQuotes(message: string, { length, files }: QuotesStamp) {
	return files.flatMap((file) =>
		file.runs.map((run) => {
			const [first, last, from, to] = run;
			const { path, hash, total } = file;
			const lines = { first, last, total, span: [0, to - from] as [number, number] };
			const stamp: ReadStamp = { path, hash, lines, length: to - from, shorten: false };
			const text = message.length === length ? message.slice(from, to) : "";
			return { stamp, text, body: () => bodyOfRun(message, run, file) };
		}),
	);
}
