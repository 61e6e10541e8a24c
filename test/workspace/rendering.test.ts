import { expect, test } from "vitest";
import { sandbox, Terminal } from "../harness/index.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { FILES, QUIET, rpExec } from "./support.ts";

async function show({ config, ...options }: SandboxOptions, ...commands: string[]) {
	const box = await sandbox({ files: FILES, config: { ...QUIET, ...config }, ...options });
	box.model.script.push(...commands.map((cmd) => rpExec(cmd)), "All done.");
	const terminal = new Terminal(box, "go", 70);
	const screen = await terminal.waitFor("All done.");
	const rows = screen.slice(screen.indexOf("rp_exec"), screen.indexOf("All done.")).split("\n");
	return { box, terminal, rows: rows.map((row) => row.trim()).filter(Boolean) };
}

test("a call takes two lines unless collapsedMaxLines is set", async () => {
	expect((await show({}, "read a.txt 2 3", "pwd; read absent")).rows).toEqual([
		"rp_exec read a.txt 2 3",
		"→ ok · lines 2–4 of 40",
		"rp_exec pwd; read absent",
		expect.stringMatching(/^→ error · `absent` does not exist.*…$/),
	]);
	expect((await show({ config: { collapsedMaxLines: 5 } }, "read a.txt")).rows.slice(1)).toEqual([
		"✓",
		"## File Read",
		"- **Path**: `a.txt`",
		"- **Lines**: 1–40 of 40",
		"apple 1 of the file",
		"… 39 more lines",
	]);
	expect((await show({ config: { collapsedMaxLines: 0 } }, "read absent")).rows.slice(1)).toEqual(["✗ 1 line hidden"]);
});

test("an expanded diff goes through delta", async () => {
	const delta = '#!/bin/sh\necho "delta $*"\nsed "s/^/| /"\n';
	const { terminal } = await show({ programs: { delta } }, "edit tax.py 7 8 --verbose");
	terminal.press("C-o");
	expect(await terminal.waitFor("| +    return 8")).toContain("delta --color-only --paging=never");
});

test("however many diffs are expanded, one delta runs at a time, once for each", async () => {
	const delta = '#!/bin/sh\necho start >> ~/runs; sleep 0.2; echo end >> ~/runs\nsed "s/^/| /"\n';
	const edits = [7, 8, 9].map((n) => `edit tax.py ${n} ${n + 1} --verbose`);
	const { box, terminal } = await show({ programs: { delta } }, ...edits);
	terminal.press("C-o");
	await terminal.waitFor((screen) => [8, 9, 10].every((n) => screen.includes(`| +    return ${n}`)));
	expect(box.read("../runs")).toBe("start\nend\n".repeat(3));
});

test("when delta fails, the changed word is inverted", async () => {
	const { terminal } = await show({ programs: { delta: "#!/bin/sh\nexit 1\n" } }, "edit tax.py 7 8 --verbose");
	terminal.press("C-o");
	await terminal.waitFor("return 8");
	expect(terminal.screen({ colours: true })).toContain("return \x1b[7m8");
});

test("a rename's row says how far it reached, and no row names a tab when there is no app", async () => {
	const { rows } = await show({}, "tabs create other --bind", "rename rate levy --dry-run", "rename rate levy");
	expect(rows.slice(2)).toEqual([
		"rp_exec rename rate levy --dry-run",
		"→ ok · would rename · 1 line of 1 file · verified",
		"rp_exec rename rate levy",
		"→ ok · renamed · 1 line of 1 file · verified",
	]);
});

test("a rename's row counts the lines that it left alone", async () => {
	const files = { ...FILES, "use.py": "def total(it):\n    return getattr(it, 'rate')\n" };
	const { rows } = await show({ files }, "rename rate levy");
	expect(rows[1]).toContain("renamed · 1 line of 1 file · 1 line left alone");
});
