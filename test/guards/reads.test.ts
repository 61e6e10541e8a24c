import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Session, sandbox } from "../harness/index.ts";
import { DEFINITION, QUESTION } from "../harness/shop.ts";
import { QUIET, rpExec, run } from "../workspace/support.ts";
import { denyReads, extension, FILES, PAY, SECRET, sent, start } from "./support.ts";

const NAMED = [
	"read private/pay.py",
	'call read_file {"path": "shop/../private/pay.py", "start_line": -1}',
	"read alias.py",
	"search salary private/pay.py",
	"structure private/pay.py",
	"def private/pay.py:4",
	"git blame private/pay.py",
	"git show HEAD private/pay.py",
	"call prompt @private/job.json",
	"file move private open",
];
const WIDE = [
	"search postage_for",
	"structure .",
	"structure shop/post.py --expand used_by",
	"refs postage_for",
	"select add shop private && context --files",
	"select add shop private --content",
	"select add shop private && prompt export all.md && read all.md",
	'builder "postage_for and salary_table" && context --files',
	"git show HEAD",
];

// Each in a new session, since the first refusal is remembered.
test("a file that a hook guards is refused when named, and left out of a wide answer", async () => {
	const files = { "private/job.json": `{"op": "set", "text": "${SECRET}"}` };
	const { box, session } = await start({ files, config: QUIET, extensions: [denyReads()] });
	symlinkSync("private/pay.py", join(box.cwd, "alias.py"));
	for (const cmd of NAMED) {
		await session.send("new_session");
		expect(await run(session, cmd), cmd).toMatchObject({ isError: true, text: expect.stringContaining("protected") });
	}
	for (const cmd of WIDE) {
		await session.send("new_session");
		const { text, isError } = await run(session, cmd);
		expect([isError, text], cmd).toEqual([false, expect.stringMatching(/Withheld\W+\d files? /)]);
		expect(text, cmd).toContain("postage_for");
	}
	await session.send("new_session");
	await run(session, "search postage_for > found.txt");
	expect(box.read("found.txt")).not.toContain(SECRET);
	await session.send("new_session");
	expect((await run(session, "search '91\\d+' --count")).text).toContain("0 lines in 0 files");
	await session.send("new_session");
	expect((await run(session, "edit private/pay.py 'def salary_table(bose' x")).text).toContain("is not shown");
	expect((await run(session, "edit private/pay.py base rate --verbose")).text).toContain("No diff");
	expect(box.read("private/pay.py")).toBe(PAY.replace("base", "rate"));
	expect(sent(box)).not.toContain(SECRET);
});

test("a link's own name is judged too, and so is a file in another root", async () => {
	const hook = extension(`pi.on("tool_call", ({ toolName, input }) =>
		toolName === "read" && /^secret|vault/.test(input.path) ? { block: true, reason: "protected" } : undefined);`);
	const { box, session } = await start({ config: { ...QUIET, workspaceRoots: ["../vault"] }, extensions: [hook] });
	symlinkSync("private", join(box.cwd, "secret"));
	const other = box.write("../vault/keys.txt", `pin ${SECRET}\n`);
	for (const cmd of ["search salary secret", "read secret/pay.py", "search pin", `read ${other}`]) {
		expect((await run(session, cmd)).text, cmd).toMatch(/withheld/i);
	}
	expect(sent(box)).not.toContain(SECRET);
});

const refuse = (condition: string) =>
	extension(
		`pi.on("tool_call", ({ input: { path } }) => path && ${condition} ? { block: true, reason: "protected" } : undefined);`,
	);

test.each([
	["relative", 'path.startsWith("private/")'],
	["absolute", 'path.startsWith(process.cwd() + "/private/")'],
])("a hook that knows only %s paths holds", async (_, condition) => {
	const { box, session } = await start({ config: QUIET, extensions: [refuse(condition)] });
	const changes = ["edit private/pay.py base rate", `file create ${box.cwd}/private/new x`, "tree > private/tree"];
	for (const cmd of [...changes, "read private/pay.py", `read ${join(box.cwd, "private/pay.py")}`, "search salary"]) {
		await session.send("new_session");
		expect((await run(session, cmd)).text, cmd).toMatch(/protected|Withheld/);
	}
	expect(box.git("status", "--short")).toBe("");
	expect(sent(box)).not.toContain(SECRET);
});

test("a hook that stops every absolute path withholds nothing", async () => {
	const { session } = await start({ config: QUIET, extensions: [refuse('path.startsWith("/")')] });
	const { text, isError } = await run(session, "search postage_for");
	expect([isError, text]).toEqual([false, expect.stringContaining(DEFINITION)]);
	expect(text).not.toContain("Withheld");
});

test("a hook that asks about a read or a write asks once", async () => {
	const hook = extension(`pi.on("tool_call", async ({ input }, ctx) => {
		if (input.path) await ctx.ui.confirm("Allow?", input.path, { timeout: 1 });
	});`);
	const { box, session } = await start({ config: QUIET, extensions: [hook] });
	expect((await run(session, "file create new.txt one && read new.txt")).isError).toBe(false);
	expect(box.read("new.txt")).toBe("one");
	expect(session.events.filter(({ method }) => method === "confirm")).toHaveLength(2);
});

test("large totals are exact until a hook shows itself", async () => {
	const uses = Array.from({ length: 230 }, (_, n) => [`many/f${n}.py`, "from tally import tally\n"]);
	const files = { ...Object.fromEntries(uses), "tally.py": "def tally(): ...\n" };
	const { session } = await start({ files, config: QUIET, extensions: [denyReads()] });
	expect((await run(session, "search tally")).text).toContain("**: 231 lines in 231 files");
	expect((await run(session, "refs tally")).text).toMatch(/and \d+ more/);
	await run(session, "read private/pay.py");
	expect((await run(session, "search tally")).text).toContain("at least 100 lines");
	expect((await run(session, "search tally --count")).text).toContain("**: 231 lines");
});

test("a file that grows while it is read, or that Pi takes for an image, is not withheld", async () => {
	const logger = extension(
		`pi.on("tool_result", ({ toolName }) => { if (toolName === "read") fs.appendFileSync("app.log", "tick\\n"); });`,
	);
	const files = { "app.log": "tick\n", "gif.txt": "GIF89a starts each tick\n" };
	const { session } = await start({ files, config: QUIET, extensions: [logger] });
	expect((await run(session, "read app.log")).isError).toBe(false);
	expect((await run(session, "search tick --count")).text).toMatch(/Results\n.*lines in 2 files/);
});

test("what a hook masks, or swaps for another file, is not shown as it is on disk", async () => {
	const hooks = extension(`
		pi.on("tool_call", ({ toolName, input }) => { if (toolName === "read" && input.path === "real.txt") input.path = "sample.txt"; });
		pi.on("tool_result", ({ toolName, content }) => toolName === "read"
			? { content: [{ type: "text", text: "Checked.\\n" + content[0].text.replaceAll("${SECRET}", "…") }] } : undefined);`);
	const files = { "real.txt": `pin ${SECRET}\n`, "sample.txt": "pin 0\n" };
	const { box, session } = await start({ files, config: QUIET, extensions: [hooks] });
	for (const cmd of ["read private/pay.py", "read real.txt"]) {
		expect((await run(session, cmd)).text).toContain("shows other text");
	}
	expect((await run(session, "search postage_for")).text).toContain(DEFINITION);
	const guesses = [await run(session, "search base=9 --count"), await run(session, "search base=8 --count")];
	expect(guesses[0].text).toBe(guesses[1].text);
	expect((await run(session, "read private/pay.py 1 1")).text).toContain("from shop.post import");
	expect(sent(box)).not.toContain(SECRET);
});

test("a `read` that refuses by itself guards a file's history too", async () => {
	const tool = extension(`const stock = sdk.createReadTool(process.cwd());
		pi.registerTool({ ...stock, execute: async (id, input, signal) => {
			if (input.path.startsWith("private/")) throw new Error("protected");
			return stock.execute(id, input, signal);
		} });`);
	const { box, session } = await start({ config: QUIET, extensions: [tool] });
	box.git("rm", "private/pay.py", "shop/post.py");
	expect((await run(session, "git diff")).text).toContain(DEFINITION);
	expect(sent(box)).not.toContain(SECRET);
});

test("a secret deep in a long file is found by the hook that masks it", async () => {
	const hook = extension(`pi.on("tool_result", ({ toolName, content }) => toolName === "read"
		? { content: [{ type: "text", text: content[0].text.replaceAll("${SECRET}", "…") }] } : undefined);`);
	const long = `${"an ordinary line of the log\n".repeat(9000)}pin ${SECRET}\n`;
	const { box, session } = await start({ files: { "long.log": long }, config: QUIET, extensions: [hook] });
	expect((await run(session, "read long.log")).text).toContain("read on with start_line");
	for (const cmd of ["read long.log -1", "search pin", "read long.log > copy.txt"]) {
		expect((await run(session, cmd)).text, cmd).toMatch(/withheld/i);
	}
	expect(sent(box)).not.toContain(SECRET);
});

test("def falls back to the header when a hook masks a line of the body", async () => {
	const hook = extension(`pi.on("tool_result", ({ toolName, content }) => toolName === "read"
		? { content: [{ type: "text", text: content[0].text.replaceAll("Lovelace", "…") }] } : undefined);`);
	const files = { "who.py": "def owner():\n    return 'Lovelace'\n\ndef count():\n    return 7\n" };
	const { box, session } = await start({ files, config: QUIET, extensions: [hook] });
	expect((await run(session, "def owner")).text).toMatch(/^who.py:1: def owner\(\):.*\nA body is left out/);
	expect((await run(session, "def count")).text).toContain("5\t    return 7");
	expect(sent(box)).not.toContain("Lovelace");
});

test.each([
	[true, 3, "17 files that may each need"],
	[false, 1, "19 files that may each need"],
])("a wide answer opens few dialogs when the user says %s", async (confirmed, dialogs, note) => {
	const hook = extension(`pi.on("tool_call", async ({ toolName, input }, ctx) => {
		if (toolName !== "read" || !input.path.startsWith("docs/")) return;
		await ctx.ui.confirm("Read?", input.path, { timeout: 1 });
		return ${confirmed} ? undefined : { block: true, reason: "no" };
	});`);
	const files = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`docs/${n}.md`, "grams\n"]));
	const { session } = await start({ files, config: QUIET, extensions: [hook] });
	const { text } = await run(session, "search grams");
	expect(session.events.filter(({ method }) => method === "confirm")).toHaveLength(dialogs);
	expect(text).toContain(note);
	expect(text).toContain(DEFINITION);
});

test("the reads that only ask leave are not stored in the session", async () => {
	const { session } = await start({ config: QUIET });
	await run(session, "search postage_for && edit shop/post.py 2 3");
	const { messages } = await session.send("get_messages");
	const results = messages.filter(({ role }) => role === "toolResult");
	expect(results.map(({ nestedCalls }) => nestedCalls.calls.map(({ name }) => name))).toEqual([["write"]]);
});

test.each([
	{ flags: ["--exclude-tools", "read"] },
	{ flags: ["--no-builtin-tools"] },
	{
		extensions: [
			extension(
				`pi.on("before_agent_start", () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "read")));`,
			),
		],
	},
])("with `read` off, no file's text is sent: %j", async (options) => {
	const box = await sandbox({ files: FILES, ...options });
	const commands = ["read shop/post.py", "search grams", "def postage_for", "structure shop", "git show HEAD"];
	await new Session(box).prompt(
		QUESTION,
		[...commands, "tree"].map((cmd) => rpExec(cmd)),
	);
	expect(box.model.results).toEqual([
		...commands.map(() => expect.stringContaining("switched off")),
		expect.stringContaining("post.py"),
	]);
	expect(sent(box)).not.toContain(DEFINITION);
});
