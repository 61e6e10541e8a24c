import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, edit, Session, sandbox } from "../harness/index.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { FILES, QUIET, rpExec, run, TREE } from "./support.ts";

async function start({ config, ...options }: SandboxOptions = {}) {
	const box = await sandbox({ files: FILES, config: { ...QUIET, ...config }, ...options });
	return { box, session: new Session(box) };
}

async function selected(session: Session): Promise<string[]> {
	const { text } = await run(session, "select get --files");
	return [...text.matchAll(/^- `(.+)`: (.+), \d+ tokens?$/gm)].map(([, path, mode]) => `${path} ${mode}`);
}

test("other extensions' hooks see every kind of change, and can block it", async () => {
	const guard = `export default (pi) => pi.on("tool_call", ({ toolName, input }) =>
		["write", "bash"].includes(toolName) && JSON.stringify([input.path, input.command]).includes("a.txt")
			? { block: true, reason: "a.txt is protected" } : undefined);`;
	const { box, session } = await start({ extensions: [guard] });
	for (const cmd of ["edit a.txt 'apple 7 ' x", "tree > data.txt", "file move a.txt z", "file delete a.txt"]) {
		const { text, isError } = await run(session, cmd, { allowDelete: true });
		expect([isError, text]).toEqual([true, expect.stringContaining("a.txt is protected")]);
	}
	expect(box.read("a.txt")).toBe(FILES["a.txt"]);

	const name = "new/it's $(here).txt";
	await run(session, `edit b.txt "berry 7 " "x " && file move b.txt "${name}" && read "${name}" 7 1`);
	expect(box.read(name)).toBe(FILES["b.txt"].replace("berry 7 ", "x "));
	expect((await run(session, "file delete new")).details).toMatchObject({ blocked: true, reason: "delete" });
	await run(session, "file delete new", { allowDelete: true });
	expect(existsSync(join(box.cwd, "new"))).toBe(false);
});

test("an edit keeps a BOM, CRLF, Latin-1 bytes and the mode", async () => {
	const { box, session } = await start();
	for (const [before, after] of [
		["\xef\xbb\xbfone\r\ntwo", "\xef\xbb\xbf1\r\n2"],
		["caf\xe9 one\ntwo\n", "caf\xe9 1\n2\n"],
	] as const) {
		const path = join(box.cwd, "saved.sh");
		writeFileSync(path, before, "latin1");
		chmodSync(path, 0o750);
		expect((await run(session, 'edit saved.sh "one\\ntwo" "1\\n2"')).isError).toBe(false);
		expect([readFileSync(path, "latin1"), statSync(path).mode & 0o777]).toEqual([after, 0o750]);
	}
});

test("a parallel edit is not lost", async () => {
	const { box, session } = await start();
	await session.prompt("go", [rpExec("edit a.txt 'apple 7 ' 'x '"), edit("a.txt", "apple 9 ", "y ")], "Done.");
	expect(box.read("a.txt")).toBe(FILES["a.txt"].replace("apple 7 ", "x ").replace("apple 9 ", "y "));
});

test.each([
	["adds a line", "one\ntwo\nthree\nfour\n", undefined],
	["cuts the end", "one\n", undefined],
	["empties it", "", undefined],
	["cuts the end and refuses", "one\n", { block: true }],
])("what the user saves while a hook waits is kept: the user %s", async (_, saved, verdict) => {
	const hook = `import { writeFileSync } from "node:fs";
	export default (pi) => pi.on("tool_call", ({ toolName }) => {
		if (toolName === "rp_exec") return;
		writeFileSync("mine.txt", ${JSON.stringify(saved)});
		return ${JSON.stringify(verdict)};
	});`;
	const { box, session } = await start({ extensions: [hook] });
	for (const lastLine of ["three", "thr\xe9e"]) {
		writeFileSync(join(box.cwd, "mine.txt"), `one\ntwo\n${lastLine}\n`, "latin1");
		expect((await run(session, "edit mine.txt two 2")).text).toContain("changed after the edit was planned");
		expect(box.read("mine.txt")).toBe(saved);
	}
});

test("a write that fails half-way leaves the old file", async () => {
	const fullDisk = `import { writeFileSync } from "node:fs";
	import { createWriteToolDefinition } from "@earendil-works/pi-coding-agent";
	const writeFile = async (path, text) => { writeFileSync(path, text.slice(0, 9)); throw new Error("ENOSPC"); };
	export default (pi) => pi.registerTool(createWriteToolDefinition(process.cwd(), { operations: { writeFile, mkdir: async () => {} } }));`;
	const { box, session } = await start({ extensions: [fullDisk] });
	expect((await run(session, "edit tax.py 7 8")).text).toContain("ENOSPC");
	expect(box.read("tax.py")).toBe(FILES["tax.py"]);
});

test("a change is refused when the tool that would make it is off", async () => {
	const { box, session } = await start({ flags: ["--tools", "read,rp_exec"] });
	expect((await run(session, "edit tax.py 7 8")).text).toContain("`write` tool, which is switched off");
	expect((await run(session, "file move tax.py x")).text).toContain("`bash` tool, which is switched off");
	expect(box.read("tax.py")).toBe(FILES["tax.py"]);
});

test("the parameters shape the result", async () => {
	const { session } = await start();
	const cut = await run(session, "read a.txt", { maxOutputChars: 200 });
	expect(cut.text).toMatch(/apple 6 of the file\n```\n\[truncated.*start_line=7\]$/);
	expect(cut.details).toMatchObject({ truncated: true, exitCode: 0, windowId: 1, tab: "default", quiet: true });
	expect(await selected(session)).toEqual(["a.txt slices 1-6"]);

	const lines = await run(session, "read absent; read tax.py 2 && def rate", { rawJson: true, failFast: false });
	expect(lines.isError).toBe(true);
	expect(lines.text.split("\n").map((line) => JSON.parse(line))).toMatchObject([
		{ ok: false },
		{ ok: true, content: "    return 7\n" },
		{ ok: true, message: expect.stringContaining("tax.py:1") },
	]);
	const noop = await run(session, "edit tax.py absent x", { failOnNoopEdits: false });
	expect([noop.isError, noop.details.editNoop]).toEqual([false, true]);

	await run(session, "read b.txt");
	await run(session, "pwd");
	await run(session, "read b.txt");
	expect(session.toolEnds.at(-1)?.result.details.read).toMatchObject({ firstLine: 1, lastLine: 40, cacheable: true });
	expect((await run(session, "read b.txt bypass_cache=true")).details.read.cacheable).toBe(false);
});

test("a repeated read is shortened however the file was saved", async () => {
	const text = FILES["a.txt"];
	const files = { "plain.txt": text, "windows.txt": `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}` };
	const { box, session } = await start({ files });
	for (const name of Object.keys(files)) {
		const read = rpExec(`read ${name}`);
		await session.prompt("go", read, rpExec("pwd"), read, rpExec(`edit ${name} "apple 7 " "pear "`), read, "Done.");
		const [, , again, , changed] = box.model.results.slice(-5);
		expect(again).toContain("[readcache: unchanged, 40 lines]");
		expect(changed).toContain("[readcache: 1 lines changed of 40]");
	}
});

test("reads follow the branch, and what was selected by hand stays", async () => {
	const { box, session } = await start({ extensions: [TREE] });
	await run(session, "read a.txt 3 2");
	await run(session, "read b.txt");
	await run(session, "read tax.py");
	await run(session, "select add tax.py c.txt:1-2 && prompt set mine");
	await run(session, "read c.txt 2 4");
	const onFirstBranch = ["a.txt slices 3-4", "b.txt full", "c.txt slices 1-5", "tax.py full"];
	const beforeB = ["a.txt slices 3-4", "c.txt slices 1-2", "tax.py full"];
	expect(await selected(session)).toEqual(onFirstBranch);

	await session.command("/back run read b.txt");
	expect(await selected(session)).toEqual(beforeB);
	await session.command("/leaf 0");
	expect(await selected(session)).toEqual(onFirstBranch);
	await session.forkBefore("run read b.txt");
	expect(await selected(session)).toEqual(beforeB);

	await session.close();
	box.args.push("--continue");
	const resumed = new Session(box);
	expect(await selected(resumed)).toEqual(beforeB);
	expect((await run(resumed, "prompt")).text).toContain("mine");
	await resumed.send("new_session");
	expect(await selected(resumed)).toEqual([]);
});

test("tabs are bound by tool, by command or for one call, and the binding follows the branch", async () => {
	const { session } = await start({ extensions: [TREE] });
	await run(session, "read a.txt");
	await session.prompt(
		"bind",
		call("rp_bind", { windowId: 9, tab: "x" }),
		call("rp_bind", { windowId: 1, tab: "Two" }),
		"Ok.",
	);
	const [unknown, bound] = session.toolEnds.slice(-2);
	expect([unknown?.isError, unknown?.result.content[0].text]).toEqual([true, expect.stringContaining("1 (default)")]);
	expect(bound?.result.details).toMatchObject({ windowId: 1, tab: "Two", workspaceName: "default" });
	await run(session, "read b.txt", { tab: "default" });
	expect(await selected(session)).toEqual([]);

	expect(await session.command("/rpbind one")).toContain("Usage");
	expect(await session.command("/rpbind 1 My review")).toContain('tab "My review"');
	await session.command("/back bind");
	expect(await selected(session)).toEqual(["a.txt full"]);
});

test("the user's settings add roots, and can turn auto-selection off", async () => {
	const { box, session } = await start({ config: { workspaceRoots: ["../library"], autoSelectReadSlices: false } });
	const outside = box.write("../library/lib.py", "def shared(): ...\n");
	box.write("../library/a.txt", "");
	expect((await run(session, "search shared && structure library/lib.py")).text).toContain(
		`### ${outside}\n\`\`\`python`,
	);
	expect((await run(session, "read lib.py")).isError).toBe(false);
	expect((await run(session, "read a.txt")).text).toContain("give the absolute path");
	expect((await run(session, "read ../.gitconfig")).text).toContain("outside the workspace");
	expect(await selected(session)).toEqual([]);
});
