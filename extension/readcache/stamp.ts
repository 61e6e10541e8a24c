/** Records, in a read's `details`, which lines it delivered and whether it may be shortened. */

import { basename } from "node:path";
import type { SessionEntry, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { blobIdOf, readSmallFile, splitLines, toolPath } from "../files.ts";
import type { DeliveredRead } from "../protocol.ts";

export const REFRESH_ENTRY = "repoprompt-cli-readcache";

const globs = (list: string) =>
	new RegExp(`^(${list.trim().replaceAll(".", "\\.").replaceAll("*", ".*").split(/\s+/).join("|")})$`, "i");

// The read cache works with no engine, so this copies the redactor's list. A test in `crates/secrets` compares them.
const SECRET_FILES = globs(`
	.env* *.env .flaskenv .dev.vars* .secrets .npmrc .pypirc
	*.pem *.key *.p12 *.pfx *.crt *.cer *.der *.pk8 *.p8 *.ppk
	*.jks *.keystore *.keytab id_rsa id_dsa id_ecdsa id_ed25519
	.netrc _netrc .pgpass pgpass.conf *htpasswd .git-credentials .vault-token
	.vault_pass* .vault-pass* .erlang.cookie .passwd-s3fs
`);

interface LineRange {
	first: number;
	last: number;
}

export interface DeliveredLines extends LineRange {
	total: number;
	/** Where the lines lie in the result's text, less the last line's end. */
	span: [from: number, to: number];
	/** The last of them ends the file and has no line end. */
	unterminated?: boolean;
}

/** Stored in sessions, as `details.readcache`: fields may be added, never changed. */
export interface ReadStamp {
	/** Absolute. */
	path: string;
	/** Absent when it is not certain which lines the result holds. */
	lines?: DeliveredLines;
	/** Of the result's text, to notice when another extension has rewritten it. */
	length: number;
	/** Of the whole file, when the disk agreed with the lines delivered. */
	hash?: string;
	/** The same version, as the engine names it. */
	blob?: string;
	shorten: boolean;
}

/** The data of a refresh entry. Without a range it covers the file. */
export interface Refresh {
	path: string;
	range?: LineRange;
}

type ReadResult = Pick<ToolResultEvent, "toolName" | "input" | "content" | "details" | "isError">;
type Delivery = { path: string; lines: DeliveredLines | undefined; complete: boolean };

export const stampOf = (message: { details?: unknown }): ReadStamp | undefined =>
	(message.details as { readcache?: ReadStamp } | undefined)?.readcache;

/** The lines delivered, with their line ends. */
export const bodyOf = (text: string, { span, unterminated }: DeliveredLines): string =>
	text.slice(...span) + (unterminated ? "" : "\n");

export const digestOf = async (file: string): Promise<string> =>
	(await import("node:crypto")).hash("sha256", file, "base64url").slice(0, 22);

/** Undefined when the result is not a successful read. */
export async function stampRead(
	result: ReadResult,
	{ cwd, enabled, branch }: { cwd: string; enabled: boolean; branch: () => SessionEntry[] },
): Promise<ReadStamp | undefined> {
	const [block, ...others] = result.content;
	if (result.isError || block?.type !== "text") return;
	const { text } = block;
	const delivery = result.toolName === "read" ? fromRead(result, text, cwd) : fromWorkspace(result, text);
	if (!delivery) return;
	const { path, lines, complete } = delivery;
	const stamp: ReadStamp = { path, length: text.length, shorten: false };
	if (!lines || others.length > 0) return stamp;

	const file = await readSmallFile(path);
	const onDisk = splitLines(file ?? "");
	const expected = onDisk.slice(lines.first - 1, lines.last).join("");
	if (file && expected.replace(/\n$/, "") === text.slice(...lines.span)) {
		stamp.hash = await digestOf(file);
		stamp.blob = await blobIdOf(file);
		// Pi counts an empty line after the final line end, and rp_exec does not show whether there is one.
		lines.total = onDisk.length;
		if (result.toolName !== "read" && !expected.endsWith("\n")) lines.unterminated = true;
	}
	const safe = complete && !text.includes("\uFFFD") && !SECRET_FILES.test(basename(path));
	return { ...stamp, lines, shorten: enabled && safe && !refreshPending(branch(), path, lines) };
}

function fromRead({ input, details }: ReadResult, text: string, cwd: string): Delivery | undefined {
	if (typeof input.path !== "string") return;
	const truncation = (details as { truncation?: { truncated: boolean } } | undefined)?.truncation;
	const truncated = truncation?.truncated ?? false;
	const lines = linesOfRead(text, input.offset ?? 1, input.limit ?? Number.MAX_SAFE_INTEGER, truncated);
	return { path: toolPath(input.path, cwd), lines, complete: !truncated };
}

function linesOfRead(text: string, offset: unknown, limit: unknown, truncated: boolean): DeliveredLines | undefined {
	if (!Number.isInteger(offset) || !Number.isInteger(limit) || (limit as number) < 1 || text === "") return;
	const first = Math.max(1, offset as number);
	const rows = text.split("\n").length;
	// The count tells Pi's closing note from a file that merely ends like one.
	if (!truncated && rows <= (limit as number)) {
		const terminated = text.endsWith("\n");
		const last = first + rows - (terminated ? 2 : 1);
		const span: [number, number] = [0, text.length - (terminated ? 1 : 0)];
		return { first, last, total: last, span, ...(terminated ? {} : { unterminated: true }) };
	}
	const note =
		/\n\n\[(?:(\d+) more lines in file|Showing lines \d+-\d+ of (\d+))[^\n]*offset=(\d+) to continue\.\]$/.exec(text);
	const last = first + rows - 3;
	if (!note || Number(note[3]) !== last + 1) return;
	return { first, last, total: note[1] ? last + Number(note[1]) : Number(note[2]), span: [0, note.index] };
}

function fromWorkspace({ toolName, details }: ReadResult, text: string): Delivery | undefined {
	const read = toolName === "rp_exec" ? (details as { read?: DeliveredRead } | undefined)?.read : undefined;
	if (!read) return;
	const { path, firstLine: first, lastLine: last, totalLines: total, bodyLine, cacheable: complete } = read;
	const rows = splitLines(text);
	const body = rows.slice(bodyLine, bodyLine + last - first + 1);
	if (last < first || body.length !== last - first + 1) return { path, lines: undefined, complete };
	const from = rows.slice(0, bodyLine).join("").length;
	const to = from + body.join("").replace(/\n$/, "").length;
	return { path, lines: { first, last, total, span: [from, to] }, complete };
}

const overlap = (a: LineRange | undefined, b: LineRange) => !a || (a.first <= b.last && b.first <= a.last);

/** Whether the user asked for these lines afresh, and no read has answered that since. */
function refreshPending(branch: SessionEntry[], path: string, wanted: LineRange): boolean {
	const readSince: LineRange[] = [];
	for (const entry of branch.toReversed()) {
		if (entry.type === "message" && entry.message.role === "toolResult") {
			const stamp = stampOf(entry.message);
			if (stamp?.path === path && stamp.lines) readSince.push(stamp.lines);
		} else if (entry.type === "custom" && entry.customType === REFRESH_ENTRY) {
			const { path: refreshed, range } = (entry.data ?? {}) as Partial<Refresh>;
			if (refreshed === path && overlap(range, wanted) && !readSince.some((read) => overlap(range, read))) return true;
		}
	}
	return false;
}
