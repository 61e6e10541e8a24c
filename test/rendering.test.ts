import { createBashToolDefinition, initTheme, ToolExecutionComponent } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { quietRenderers } from "../extension/render/rows.ts";
import { bash, call, edit, read, sandbox, Terminal } from "./harness/index.ts";

initTheme("dark");

function row(tool, args, stock = {}) {
	const ui = { requestRender() {} };
	const component = new ToolExecutionComponent(tool, "id", args, {}, quietRenderers(tool, stock), ui, "/project");
	component.markExecutionStarted();
	return component;
}

const result = (text, rest = {}) => ({ content: [{ type: "text", text }], isError: false, ...rest });
const shown = (component, width = 80) =>
	component
		.render(width)
		.map((line) => stripTerminalSequences(line).trim())
		.filter(Boolean);
const failed = { isError: true };
const cut = { details: { truncation: { truncated: true, totalLines: 5000 } } };

test.each([
	["bash", "a\nb\n\nCommand exited with code 3", failed, "→ error · exit 3 · 2 lines · … b"],
	["bash", "Command aborted", failed, "→ error · aborted"],
	["bash", "a\n\nCommand timed out after 5 seconds", failed, "→ error · timed out after 5 seconds · a"],
	["bash", "a\n\nCommand exited with code 3", {}, "→ ok · 3 lines · … Command exited with code 3"],
	["bash", "y\nz\n\n[Showing lines 3001-5000 of 5000. Full output: f]", cut, "→ ok · 5,000 lines · … z"],
	["bash", "\x1b[2J\x1b[?25l10%\r\x1b[32m100%\x1b[0m\x1b]0;title\x07\r\n", {}, "→ ok · 100%"],
	["bash", "Blocked: not here", failed, "→ error · Blocked: not here"],
	["grep", "a.py-1- at 1:2: x\na.py:2: x\na.py:9: x\nb-1-c.py:3: x", {}, "→ ok · 3 hits in 2 files"],
	["grep", "No matches found", {}, "→ ok · no hits"],
	["find", "a\nb\n\n[2 results limit reached]", {}, "→ ok · 2 files · limit reached"],
	["ls", "src/\na\nb", {}, "→ ok · 2 files · 1 folder"],
	["edit", "Done", { details: { diff: " 1 a\n-2 b\n+2 c\n+3 d" } }, "→ ok · +2 −1"],
	["edit", "Could not find the text.\nIt must match.", failed, "→ error · Could not find the text. It must match."],
	["constructor", '{\n"title": "Hi"\n}', {}, '→ ok · 3 lines · "title": "Hi"'],
])("%s summarises %j", (tool, text, rest, expected) => {
	const component = row(tool, {});
	component.updateResult(result(text, rest));
	expect(shown(component).slice(1)).toEqual([expected]);
});

test("a long command gives way to the count of its other lines", () => {
	const component = row("bash", { command: `echo ${"long ".repeat(20)}\ntwo\nthree` });
	expect(shown(component, 32)).toEqual(["$ echo long long l… (+2 lines)", "… running"]);
});

test("whatever a call holds, it takes two rows that fit and carry only our colours", () => {
	const pieces = [
		"\x1b",
		"\x1b[2J",
		"\x1b]8;;x",
		"\x9b1m",
		"\r",
		"\n",
		"\t",
		"\x07",
		"\u202e",
		"漢字",
		"👩‍👩‍👧",
		"e\u0301",
	];
	const text = fc.string({ unit: fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })) });
	const value = fc.oneof(text, text, fc.jsonValue({ maxDepth: 1 }));
	const args = fc.oneof(fc.dictionary(fc.constantFrom("command", "path", "pattern", "offset", "limit"), value), value);
	const tool = fc.constantFrom("bash", "read", "edit", "write", "grep", "find", "ls", "other");
	const width = fc.integer({ min: 1, max: 60 });
	fc.assert(
		fc.property(tool, args, text, fc.boolean(), width, (tool, args, output, isError, width) => {
			const component = row(tool, args);
			component.updateResult(result(output, { isError }));
			const [, ...rows] = component.render(width);
			expect(rows).toHaveLength(2);
			for (const each of rows) {
				expect(visibleWidth(each)).toBeLessThanOrEqual(width);
				expect(each.replaceAll("\x1b[", "\u241b").replace(/\u241b[\d;]*m/g, "")).not.toMatch(/[\p{Cc}\u241b\u202e]/u);
			}
		}),
		{ seed: 1, numRuns: 1500 },
	);
});

test("collapsing a running command does not leave Pi's timer running", () => {
	vi.useFakeTimers();
	onTestFinished(() => void vi.useRealTimers());
	const component = row("bash", { command: "make" }, createBashToolDefinition("."));
	component.updateResult(result("building"), true);
	component.setExpanded(true);
	expect(vi.getTimerCount()).toBe(1);
	component.setExpanded(false);
	component.updateResult(result("built"));
	expect(vi.getTimerCount()).toBe(0);
	expect(shown(component)).toEqual(["$ make", "→ ok · built"]);
});

const between = (screen) => screen.slice(screen.indexOf("$ seq"), screen.indexOf("All done."));
const CALLS = [
	bash("seq 1 30"),
	read("notes.txt", 2, 2),
	edit("notes.txt", "two", "2"),
	call("write", { path: "notes.txt", content: "one\n2\n3\n" }),
	bash("echo 漢字; exit 3"),
];

async function watch(options) {
	const box = await sandbox({ files: { "notes.txt": "one\ntwo\nthree\nfour\n" }, ...options });
	box.model.script.push(...CALLS, "All done.");
	const terminal = new Terminal(box, "thanks", 60);
	await terminal.waitFor("All done.");
	return terminal;
}

test("in a terminal calls take two lines, and ctrl+o shows exactly what Pi alone would", async () => {
	const [quiet, stock] = await Promise.all([watch({}), watch({ config: { quietRendering: false } })]);
	const collapsed = between(quiet.screen());
	expect(collapsed.replace(/\n+ */g, "\n").trim().split("\n")).toEqual([
		"$ seq 1 30",
		"→ ok · 30 lines · … 30",
		"read notes.txt:2-3",
		"→ ok · lines 2-3 of 4",
		"edit notes.txt",
		"→ ok · +1 −1",
		"write notes.txt",
		"→ ok · +1 −2",
		"$ echo 漢字; exit 3",
		"→ error · exit 3 · 漢字",
	]);

	const expanded = async (terminal) => {
		terminal.press("C-o");
		await terminal.waitFor("\n 12\n");
		return between(terminal.screen({ colours: true })).replace(/Took [\d.]+s.*/g, "Took");
	};
	expect(await expanded(quiet)).toBe(await expanded(stock));
	quiet.press("C-o");
	await quiet.waitFor((screen) => between(screen) === collapsed);
});

test("past calls keep their two lines after /reload and /clone", async () => {
	const box = await sandbox({ files: { "notes.txt": "one\n" } });
	box.model.script.push(bash("seq 1 30"), call("rp_exec", { cmd: "read notes.txt" }), "All done.");
	const terminal = new Terminal(box, "thanks");
	const before = between(await terminal.waitFor("All done."));
	await terminal.submit("/reload");
	expect(between(await terminal.waitFor("Reloaded"))).toBe(before);
	await terminal.submit("/clone");
	expect(between(await terminal.waitFor("Cloned"))).toBe(before);
});

test("a tool listed in stockTools keeps Pi's form", async () => {
	const screen = (await watch({ config: { stockTools: ["bash"] } })).screen();
	expect(screen).toContain("Command exited with code 3");
	expect(screen).toContain("→ ok · +1 −1");
});
