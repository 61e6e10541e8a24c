import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings, settingsPath } from "../extension/settings.ts";
import { Session, sandbox } from "./harness/index.ts";

async function load(files: Record<string, string | Buffer>, env = {}) {
	const agentDir = mkdtempSync(join(tmpdir(), "sextant-"));
	onTestFinished(() => rmSync(agentDir, { recursive: true }));
	for (const [owner, text] of Object.entries(files)) {
		mkdirSync(dirname(settingsPath(agentDir, owner)), { recursive: true });
		writeFileSync(settingsPath(agentDir, owner), text);
	}
	const { settings, problems } = await loadSettings(agentDir, env);
	return { settings, problems: problems.map((problem) => problem.replace(`${agentDir}/extensions/`, "")) };
}

test("with no file everything is on, with the documented deadlines", async () => {
	const { settings, problems } = await load({});
	expect(problems).toEqual([]);
	expect(settings).toMatchObject({ injectContext: true, verify: true, readcacheReadFile: true, contextBudget: 24_000 });
	expect(settings).toMatchObject({ compileTimeoutMs: 6000, verifyTimeoutMs: 90_000, collapsedMaxLines: undefined });
});

test("the environment beats our file, which beats repoprompt-cli's", async () => {
	const { settings, problems } = await load(
		{
			"repoprompt-cli": '{"readcacheReadFile": false, "collapsedMaxLines": 3, "verify": false, "theirOwn": 1}',
			sextant: '{"collapsedMaxLines": 0, "compileTimeoutMs": 10, "verifyTimeoutMs": 20}',
		},
		{ ROAM_COMPILE_TIMEOUT: "30" },
	);
	expect(problems).toEqual([]);
	expect(settings).toMatchObject({ readcacheReadFile: false, collapsedMaxLines: 0, verify: true });
	expect(settings).toMatchObject({ compileTimeoutMs: 30, verifyTimeoutMs: 20 });
});

test.each([
	["a byte-order mark and CRLF", '\uFEFF{\r\n"verify": false\r\n}\r\n'],
	["comments and a trailing comma", '// mine\n{ /* off */ "verify": false, }'],
	["a schema", '{"$schema": "./config.schema.json", "verify": false}'],
])("a file with %s is read", async (_, sextant) => {
	expect(await load({ sextant })).toMatchObject({ settings: { verify: false }, problems: [] });
});

test("an empty file is no fault", async () => {
	expect((await load({ sextant: "\n" })).problems).toEqual([]);
});

test.each([
	['{\n"verify": false\n"injectContext": false}', "3: not valid JSON (comma expected)"],
	['{\n"verify": False}', "2: not valid JSON (invalid symbol)"],
	["\n[]", "2: settings must be a JSON object"],
	[Buffer.from('\uFEFF{"verify": false}', "utf16le"), "1: not UTF-8 text"],
])("a malformed file is reported with its line: %#", async (sextant, fault) => {
	const { settings, problems } = await load({ sextant });
	expect(problems).toEqual([`sextant/config.json:${fault}; the file is ignored`]);
	expect(settings.verify).toBe(true);
});

test("a bad value costs only itself", async () => {
	const sextant = '{\n"verify": "no",\n"analysisBackend": "Roam",\n"context_budget": 900,\n"stockTools": ["edit"]}';
	const { settings, problems } = await load({ sextant }, { ROAM_VERIFY_TIMEOUT: "90s" });
	expect(problems).toEqual([
		'sextant/config.json:2: "verify" must be true or false, not "no"; it is ignored',
		'sextant/config.json:3: "analysisBackend" must be one of "embedded", "roam", not "Roam"; it is ignored',
		'sextant/config.json:4: "context_budget" is not a setting (did you mean "contextBudget"?); it is ignored',
		'ROAM_VERIFY_TIMEOUT must be a whole number of milliseconds, not "90s"; it is ignored',
	]);
	expect(settings).toMatchObject({ verify: true, stockTools: ["edit"], verifyTimeoutMs: 90_000 });
});

test("Latin-1 is refused in a value, and harmless in a comment", async () => {
	const sextant = Buffer.from('{"verify": false, // café\n"workspaceRoots": ["../café"]}', "latin1");
	expect(await load({ sextant })).toMatchObject({
		settings: { verify: false, workspaceRoots: [] },
		problems: ['sextant/config.json:2: "workspaceRoots" is not UTF-8 text; it is ignored'],
	});
});

test("a misspelt rule is refused with the real names", async () => {
	const { problems } = await load({ sextant: '{"disabledRules": ["complexty"]}' });
	expect(problems).toEqual([expect.stringMatching(/must be a list, each one of .*"complexity".*, not \["complexty"]/)]);
});

test("Pi starts with a malformed file, and says where the fault is", async () => {
	const box = await sandbox();
	box.write(settingsPath(box.agentDir), '{\n"workspaceBackend": "embedded"\n"verify": false}');
	const session = new Session(box);
	expect(await session.command("/rpcli-readcache-status")).toContain("Read cache: on");
	expect(session.notices[0]).toContain("config.json:3: not valid JSON");
});
