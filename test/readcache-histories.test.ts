/** Random histories through Pi's own read tool and session, judged by a reader who has only the request. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createReadTool, SessionManager } from "@earendil-works/pi-coding-agent";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Shortener } from "../extension/readcache/shorten.ts";
import { REFRESH_ENTRY, stampRead } from "../extension/readcache/stamp.ts";

const file = fc.constantFrom("a.txt", "a.txt", "a.txt", "crlf.txt", "long.txt");
const line = fc.constantFrom(1, 2, 11, 20, 21, 30, 39, 40, 41);
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const kind = fc.constant;
const step = fc.oneof(
	weighted(8, { kind: kind("read"), file }),
	weighted(8, { kind: kind("read"), file, offset: line, limit: fc.constantFrom(undefined, 10, 20, 40) }),
	weighted(5, { kind: fc.constantFrom("replace", "insert", "delete"), file, line }),
	weighted(3, { kind: fc.constantFrom("revert", "toggle final newline", "refresh"), file }),
	weighted(3, { kind: kind("other tool") }),
	weighted(2, { kind: fc.constantFrom("compact", "branch", "prune", "toggle setting"), where: fc.nat() }),
);

const numbered = (length, end, width = 0) =>
	Array.from({ length }, (_, n) => `the text of original line ${n + 1}${".".repeat(width)}${end}`).join("");
// The last is too large for one read.
const ORIGINAL = {
	"a.txt": numbered(40, "\n"),
	"crlf.txt": numbered(40, "\r\n"),
	"long.txt": numbered(60, "\n", 1200),
};
const NOTE = /\n\n\[(\d+ more lines in file|Showing lines).*\]$/;
const linesOf = (text) => text.split(/(?<=\n)/);
const withoutNote = (text) => text.replace(NOTE, "\n");

/** Yields each read with the file text that the request lets a reader rebuild for it. */
function* rebuild(request, asked) {
	const known = new Map();
	for (const message of request.filter(({ toolName }) => toolName === "read")) {
		const { path, offset = 1 } = asked.get(message.toolCallId);
		const { text } = message.content[0];
		if (text === "[pruned]") continue;
		const seen = known.get(path) ?? { lines: [], whole: undefined };
		known.set(path, seen);
		const range = /^\[readcache: unchanged in lines (\d+)-(\d+)/.exec(text);
		const whole = /^\[readcache: unchanged, (\d+) lines/.exec(text);
		let body = withoutNote(text);
		if (range) body = seen.lines.slice(range[1] - 1, range[2]).join("");
		else if (whole) body = seen.lines.slice(0, whole[1]).join("");
		else if (text.startsWith("[readcache: ")) {
			const patch = linesOf(text).slice(1, -1).join("");
			body = applyPatch(seen.whole, patch, { autoConvertLineEndings: false });
		}
		expect(body, text).toBeTypeOf("string");
		for (const [n, each] of linesOf(body).entries()) seen.lines[offset - 1 + n] = each;
		// A reader has a whole version once every line of one has been shown, in however many parts.
		const { version, length } = asked.get(message.toolCallId);
		if (seen.version !== version) Object.assign(seen, { version, shown: new Set() });
		for (const n of linesOf(body).keys()) seen.shown.add(offset + n);
		if (seen.shown.size === length) seen.whole = seen.lines.slice(0, length).join("");
		yield [message.toolCallId, body];
	}
}

function change(text, { kind, file, line }, serial) {
	if (kind === "revert") return ORIGINAL[file];
	if (kind === "toggle final newline") return text.endsWith("\n") ? text.slice(0, -1) : `${text}\n`;
	const added = kind === "delete" ? [] : [`${serial % 2 ? "--" : "++"} a line of edit ${serial}\n`];
	return linesOf(text)
		.toSpliced(line - 1, kind === "insert" ? 0 : 1, ...added)
		.join("");
}

async function play(steps, cwd, forms) {
	const disk = { ...ORIGINAL };
	for (const [name, text] of Object.entries(disk)) writeFileSync(join(cwd, name), text);
	const session = SessionManager.inMemory(cwd);
	const shortener = new Shortener();
	const asked = new Map();
	const results = [];
	let enabled = true;
	let previous = [];

	function answer(toolCallId, toolName, result) {
		const call = { type: "toolCall", id: toolCallId, name: toolName, arguments: {} };
		const from = session.appendMessage({ role: "assistant", content: [call], timestamp: 0 });
		const to = session.appendMessage({ role: "toolResult", toolCallId, toolName, ...result, timestamp: 0 });
		results.push({ from, to });
	}

	for (const [serial, step] of steps.entries()) {
		const id = `call-${serial}`;
		const onBranch = results.filter(({ to }) => session.getBranch().some((entry) => entry.id === to));
		const earlier = onBranch[step.where % onBranch.length];
		if (step.kind === "read") {
			const input = { path: step.file, offset: step.offset, limit: step.limit };
			const length = linesOf(disk[step.file]).length;
			if ((input.offset ?? 1) > length) continue;
			const { content, details } = await createReadTool(cwd).execute(id, input);
			const event = { toolName: "read", input, content, details, isError: false };
			const readcache = await stampRead(event, { cwd, enabled, branch: () => session.getBranch() });
			asked.set(id, { ...input, text: withoutNote(content[0].text), version: disk[step.file], length });
			answer(id, "read", { content, details: { ...details, readcache } });
		} else if (step.kind === "other tool") {
			answer(id, "bash", { content: [{ type: "text", text: "ok" }] });
		} else if (step.kind === "refresh") {
			session.appendCustomEntry(REFRESH_ENTRY, { path: join(cwd, step.file) });
		} else if (step.kind === "toggle setting") {
			enabled = !enabled;
		} else if (step.file) {
			disk[step.file] = change(disk[step.file], step, serial);
			writeFileSync(join(cwd, step.file), disk[step.file]);
		} else if (earlier) {
			if (step.kind === "compact") session.appendCompaction("summary", earlier.from, 0);
			if (step.kind === "branch") session.branch(earlier.to);
			if (step.kind === "prune")
				session.appendContextEdit(earlier.to, { content: [{ type: "text", text: "[pruned]" }] });
			previous = [];
		}

		const { messages } = session.buildSessionProjection();
		const request = shortener.apply(structuredClone(messages));
		const sent = request.map((message) => JSON.stringify(message.content));
		expect(sent.slice(0, previous.length)).toEqual(previous);
		expect(new Shortener().apply(messages).map((message) => JSON.stringify(message.content))).toEqual(sent);
		for (const [call, body] of rebuild(request, asked)) expect(body).toBe(asked.get(call).text);
		previous = sent;
		forms.add(/^\[readcache: .*/.exec(request.at(-1)?.content?.[0]?.text)?.[0].replace(/\d+/g, "N"));
	}
}

test("the model can rebuild every read from the request alone, and each request starts with the last", async () => {
	const cwd = mkdtempSync(join(tmpdir(), "sextant-"));
	onTestFinished(() => rmSync(cwd, { recursive: true }));
	const forms = new Set();
	const histories = fc.array(step, { maxLength: 40, size: "max" });
	const { SEED = 1, RUNS = 200 } = process.env;
	await fc.assert(
		fc.asyncProperty(histories, (steps) => play(steps, cwd, forms)),
		{ seed: Number(SEED), numRuns: Number(RUNS) },
	);
	expect([...forms].filter(Boolean).sort()).toEqual([
		"[readcache: N lines changed of N]",
		"[readcache: unchanged in lines N-N of N]",
		"[readcache: unchanged in lines N-N; changes exist outside this range]",
		"[readcache: unchanged, N lines]",
	]);
});

test("another branch's read with the same call id and length is judged afresh", () => {
	const read = (letter) => {
		const text = `${letter.repeat(500)}\n`;
		const lines = { first: 1, last: 1, total: 1, span: [0, 500] };
		const readcache = { path: "/a.txt", lines, length: text.length, shorten: true };
		return { role: "toolResult", toolCallId: "call-0", content: [{ type: "text", text }], details: { readcache } };
	};
	const shortener = new Shortener();
	const second = (letter) => shortener.apply([read("a"), { role: "assistant" }, read(letter)])[2].content[0].text;
	expect(second("a")).toContain("[readcache: unchanged");
	expect(second("b")).toBe(read("b").content[0].text);
});
