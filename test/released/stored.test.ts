/** What users stored with a released version opens whole. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { settingsPath } from "../../extension/settings.ts";
import { read, Session, sandbox, Terminal } from "../harness/index.ts";
import { ENGINE } from "../harness/sandbox.ts";
import { BREAK, DEFINITION, fixRequests, QUESTION, SHOP } from "../harness/shop.ts";
import { rpExec } from "../workspace/support.ts";

const NOTES = Array.from({ length: 40 }, (_, n) => `note ${n + 1} of the shop\n`).join("");
const stored = (name: string) => readFileSync(new URL(`1/${name}`, import.meta.url), "utf8");
const shop = () => sandbox({ files: { ...SHOP, "notes.txt": NOTES } });

async function resumed() {
	const box = await shop();
	// The scripted model numbers its calls from the start again.
	const entries = stored("session.jsonl").replaceAll("/HOME", box.home).replaceAll('"call-', '"old-');
	box.args.push("--session", box.write("../session.jsonl", entries));
	return box;
}

test("settings are accepted, and take effect", async () => {
	const box = await shop();
	box.write(settingsPath(box.agentDir), stored("config.json"));
	const guide = box.write("../docs/guide.txt", "a guide\n");
	const session = new Session(box);
	await session.prompt("go on", rpExec(`read ${guide}`), rpExec("select get"), BREAK, "Changed.");
	expect(box.model.results.slice(0, 2)).toEqual([
		expect.stringContaining("a guide"),
		expect.stringMatching(/\*\*Files\*\*: 0/),
	]);
	expect([session.notices, fixRequests(box.model.heard)]).toEqual([[], []]);
	expect(await session.command("/sextant")).toMatch(/rules off: complexity, syntax[\s\S]*stock tools: write/);
});

test("a session keeps its binding, selection, prompt, context and reads", async () => {
	const box = await resumed();
	// As the session's edits left it.
	box.write("shop/post.py", `${DEFINITION}\n    try:\n        return grams * 2\n    except:\n        pass\n`);
	const session = new Session(box);
	await session.prompt(QUESTION, rpExec("context"), read("notes.txt"), "Shown.");
	const [context, repeated] = box.model.results.slice(-2);
	expect(context).toMatch(/Raise the postage[\s\S]*`notes.txt`: slices 3-7.*\n- `shop\/cart.py`: full/);
	expect(session.toolEnds[0]?.result.details).toMatchObject({ windowId: 1, tab: "postage" });
	expect(repeated).toContain("[readcache: unchanged");
	expect(box.model.heard.filter((text) => text.includes(`1\t${DEFINITION}`))).toHaveLength(1);
	expect(session.notices).toEqual([]);
	expect(await session.command("/sextant last")).toContain("<sextant-context>");
});

test("a session is drawn with its context, fix request and warning", async () => {
	const screen = await new Terminal(await resumed(), "Show it.").waitFor("Shown.");
	expect(screen).toMatch(
		/◇ context[\s\S]*✗ verify · 1 error · asking for a fix \(round 1\)[\s\S]*warning\[swallowed-error]/,
	);
});

test("a saved selection keeps its files, prompt and tabs", async () => {
	const box = await shop();
	const exec = (line: string) => execFileSync(ENGINE, ["exec", line], { cwd: box.cwd, env: box.env, encoding: "utf8" });
	exec("prompt set placeholder");
	const [name] = readdirSync(`${box.home}/state/workspaces`).filter((it) => /^project-\w{16}\.json$/.test(it));
	box.write(`../state/workspaces/${name}`, stored("selection.json"));
	expect(exec("context")).toMatch(/Café prices[\s\S]*slices 2-4.*\n.*cart.py`: codemap_only.*\n.*post.py`: full/);
	expect(exec("tabs list")).toMatch(/`default` \(current\): 3 files.*\n.*`spare`: 0 files/);
});
