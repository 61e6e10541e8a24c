import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Session, sandbox } from "../harness/index.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { FILES, QUIET, rpExec, run, TREE } from "./support.ts";

const FAKE = `#!/bin/sh\nexec node '${join(import.meta.dirname, "fake-rp-cli.mjs")}' "$@"\n`;
const RECHECK_MS = 5000;

async function start({ config, ...options }: SandboxOptions = {}) {
	const box = await sandbox({
		files: FILES,
		config: { ...QUIET, workspaceBackend: "auto", autoSelectReadSlices: false, ...config },
		programs: { "rp-cli": FAKE },
		...options,
	});
	const window = (window_id: number, id = "W", root = box.cwd) => ({
		window_id,
		workspace: { id, name: "shop" },
		tabs: ["Compose", "My review"].map((name) => ({ name, context_id: `id-${name}`, repo_paths: [root] })),
	});
	const app = {
		window,
		get: () => JSON.parse(box.read("../app.json")),
		set: (changes: object) => box.write("../app.json", JSON.stringify({ ...app.get(), ...changes })),
		runs: (): string[][] =>
			box
				.read("../rp-cli.log")
				.split("\n")
				.filter(Boolean)
				.map((line) => JSON.parse(line)),
		selected: () =>
			Object.entries(app.get().selection)
				.map(([path, mode]) => `${basename(path)} ${mode}`)
				.sort(),
	};
	box.write("../app.json", JSON.stringify({ windows: [window(3)], selection: {} }));
	box.write("../rp-cli.log", "");
	return { box, app, session: new Session(box) };
}

test("nothing that needs a tab, and nothing gated, reaches the app", async () => {
	const { app, session } = await start();
	for (const cmd of ["tree", "windows > tax.py", "windows && read a.txt"]) {
		expect((await run(session, cmd)).details).toMatchObject({ blocked: true, reason: "unbound" });
	}
	expect((await run(session, "def rate")).text).toContain("tax.py:1");
	expect(app.runs()).toEqual([]);
	expect((await run(session, "help")).text).toMatch(/^Warning: .*\n\nthe app ran: help$/);

	expect(await session.command("/rpbind 4 Compose")).toContain("its windows are: 3 (shop)");
	expect(await session.command("/rpbind 3 Nope")).toContain("its tabs are: Compose, My review");
	await session.command("/rpbind 3 my review");
	expect((await run(session, "tree; ws Other")).details.reason).toBe("workspace_switch_in_place");
	expect((await run(session, "file_actions args.action=DELETE args.path=/x")).details.reason).toBe("delete");
	expect(new Set(app.runs().map((argv) => argv.at(-1)))).toEqual(new Set(["help", "windows"]));
});

test("a line goes as written, with our additions spelled out", async () => {
	const { box, app, session } = await start();
	await session.command("/rpbind 3 Compose");
	await run(session, 'search "$(two words)"', { rawJson: true });
	expect(app.runs().at(-1)).toEqual([
		"-w",
		"3",
		"-t",
		"id-Compose",
		"-q",
		"--raw-json",
		"--fail-fast",
		"--tool-timeout",
		"900",
		"-e",
		'search "$(two words)"',
	]);
	const options = { allowDelete: true, tab: "My review", quiet: false, failFast: false, timeoutMs: 400_500 };
	await run(session, "file delete a.txt", options);
	const spelled = `call file_actions {"action":"delete","path":"${box.cwd}/a.txt"}`;
	expect(app.runs().at(-1)).toEqual(["-w", "3", "-t", "id-My review", "--tool-timeout", "401", "-e", spelled]);

	box.write("job.json", '{"pattern": "x"}');
	const mixed = await run(session, "call file_search @job.json && refs rate && tree");
	expect(mixed.text).toMatch(
		/^the app ran: call file_search \{"pattern":"x"\}\n\n---\n\ntax\.py:1: def rate.*\n\n---\n\nthe app ran: tree$/s,
	);
});

test("edits that match nothing, or only in part, are errors", async () => {
	const { session } = await start();
	await session.command("/rpbind 3 Compose");
	expect(await run(session, "edit tax.py 7 8")).toMatchObject({
		isError: false,
		details: { editNoop: false, writes: true },
	});
	expect(await run(session, "edit tax.py absent x")).toMatchObject({ isError: true, details: { editNoop: true } });
	expect((await run(session, "edit tax.py absent x", { failOnNoopEdits: false })).isError).toBe(false);
	const edits = [
		{ search: "7", replace: "8" },
		{ search: "absent", replace: "" },
	];
	const partial = await run(session, `call apply_edits ${JSON.stringify({ path: "tax.py", edits })}`, {
		failOnNoopEdits: false,
	});
	expect(partial).toMatchObject({ isError: true, text: expect.stringContaining("only 1 of 2 edits") });
});

test("a write is refused when Pi's own writing tools are off", async () => {
	const { session } = await start({ flags: ["--tools", "read,rp_exec"] });
	await session.command("/rpbind 3 Compose");
	expect((await run(session, "tree > out.md")).text).toContain("both switched off");
});

test("an app that is down, slow or missing the tab is an error, and never a change of backend", async () => {
	const { app, session } = await start();
	await session.command("/rpbind 3 Compose");
	expect(await run(session, "tree", { tab: "Comp" })).toMatchObject({
		isError: true,
		text: expect.stringContaining("has no tab"),
	});
	expect(await run(session, "builder slow", { timeoutMs: 1000 })).toMatchObject({
		isError: true,
		text: expect.stringContaining("timed out"),
	});

	const aborted = session.prompt("go", rpExec("builder aborted"));
	await expect.poll(() => app.runs().at(-1)?.at(-1), { timeout: 20_000 }).toBe("builder aborted");
	await session.send("abort");
	await aborted;
	expect(session.toolEnds.at(-1)?.isError).toBe(true);

	for (const unreachable of ["Cannot connect to RepoPrompt", "Connection approval denied"]) {
		app.set({ unreachable });
		expect(await run(session, "read a.txt")).toMatchObject({
			isError: true,
			text: expect.stringMatching(`${unreachable}. The app must .*workspaceBackend`),
		});
	}
});

test("the app never sees a redirect, and output never goes over the user's file", async () => {
	const { box, app, session } = await start({ programs: { "rpce-cli-debug": FAKE } });
	await session.command("/rpbind 3 Compose");
	const onTax = ["search Vec<T> tax.py", "tree > tax.py", "tree >> tax.py", "prompt export tax.py", "snapshot tax.py"];
	for (const cmd of onTax) expect((await run(session, cmd)).text).toContain("quote it");
	expect(box.read("tax.py")).toBe(FILES["tax.py"]);
	expect(app.runs().map((argv) => argv.at(-1))).toEqual(["windows"]);

	for (const cmd of ["snapshot ../out.md", "tree > ../out.md", "search 'a > b' >> ../out.md"]) {
		expect((await run(session, cmd)).isError).toBe(false);
	}
	expect(box.read("../out.md")).toBe("the app ran: tree\nthe app ran: search 'a > b'\n");
});

test("the binding follows its tab through a rename, and ends with it", async () => {
	const { box, app, session } = await start({ config: { autoSelectReadSlices: true }, extensions: [TREE] });
	const show = (...tabs: string[][]) => {
		const named = tabs.map(([name, context_id]) => ({ name, context_id, repo_paths: [box.cwd] }));
		app.set({ windows: [{ ...app.window(3), tabs: named }] });
	};
	show(["T1", "one"]);
	await session.command("/rpbind 3 T1");
	await run(session, "read a.txt");
	show(["Fix the tax", "one"], ["T1", "two"]);
	expect((await run(session, "status")).text).toBe("in tab Fix the tax");
	await session.command("/back run read a.txt");
	expect(app.selected()).toEqual([]);

	show(["Fix the tax", "two"]);
	await session.send("clone");
	expect(session.notices.join()).toContain("no longer has the tab");
	expect((await run(session, "status")).details.reason).toBe("unbound");
});

test("entries that have only a tab's name still open", async () => {
	const earlier = `export default (pi) => pi.registerCommand("earlier", { handler: (_, { cwd }) => {
		const binding = { windowId: 3, tab: "Compose", workspaceId: "W", workspaceName: "shop", workspaceRoots: [cwd] };
		pi.appendEntry("repoprompt-binding", binding);
		pi.appendEntry("repoprompt-cli-auto-selection", { ...binding, fullPaths: [cwd + "/a.txt"], slicePaths: [] });
	} });`;
	const { app, session } = await start({ config: { autoSelectReadSlices: true }, extensions: [earlier, TREE] });
	await session.prompt("first", "Hello.");
	await session.command("/earlier");
	await run(session, "read b.txt");
	expect(app.runs().at(-1)).toContain("id-Compose");
	expect(app.selected()).toEqual(["a.txt full", "b.txt full"]);
	await session.command("/back run read b.txt");
	expect(app.selected()).toEqual(["a.txt full"]);
	await session.command("/back first");
	await session.command("/rpbind 3 Compose");
	expect(app.selected()).toEqual([]);
});

test("the binding persists, follows its workspace, and never writes to another checkout unasked", async () => {
	const { box, app, session } = await start();
	await session.command("/rpbind 3 Compose");
	await run(session, "tree");
	await session.close();
	box.args.push("--continue");
	app.set({ windows: [app.window(3, "other", "/elsewhere"), app.window(5)] });
	const resumed = new Session(box);
	expect((await run(resumed, "tree")).details.windowId).toBe(5);
	expect(resumed.notices.join()).toContain("moved from window 3 to window 5");

	app.set({ windows: [app.window(3, "other", "/elsewhere")] });
	await sleep(RECHECK_MS);
	expect((await run(resumed, "edit tax.py 7 8")).text).toContain("Nothing ran");
	app.set({ windows: [app.window(6, "other", "/elsewhere"), app.window(7, "other", "/elsewhere")] });
	await resumed.send("clone");
	expect((await run(resumed, "tree")).details.reason).toBe("unbound");
});

test("the app's selection follows the branch, but for what the user selected there", async () => {
	const { box, app, session } = await start({ config: { autoSelectReadSlices: true }, extensions: [TREE] });
	app.set({ selection: { [join(box.cwd, "tax.py")]: "codemap", [join(box.cwd, "c.txt")]: [1] } });
	await session.command("/rpbind 3 Compose");
	for (const cmd of ["read a.txt 3 2", "read b.txt", "read tax.py", "read c.txt 1 2", "read a.txt"])
		await run(session, cmd);
	const onFirstBranch = ["a.txt full", "b.txt full", "c.txt 1,2", "tax.py codemap"];
	const beforeB = ["a.txt 3,4", "c.txt 1", "tax.py codemap"];
	expect(app.selected()).toEqual(onFirstBranch);

	await session.command("/back run read b.txt");
	expect(app.selected()).toEqual(beforeB);
	await session.command("/leaf 0");
	expect(app.selected()).toEqual(onFirstBranch);
	await run(session, "select add b.txt");
	await session.forkBefore("run read b.txt");
	expect(app.selected()).toEqual([...beforeB, "b.txt full"].sort());
});
