import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Session, sandbox, Terminal } from "../harness/index.ts";
import { chunk, OUTAGE, texts } from "../harness/model.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { FILES, QUIET, rpExec, run, TREE } from "./support.ts";

const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
const SMALL = { id: "small", contextWindow: 12_000, maxTokens: 2000 };
/** A dollar for each thousand tokens. */
const DEAR = { id: "dear", cost: { input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 } };
const USAGE = { prompt_tokens: 1000, completion_tokens: 250 };

async function start({ config, files, ...options }: SandboxOptions = {}) {
	const box = await sandbox({ files: { ...FILES, ...files }, config: { ...QUIET, ...config }, ...options });
	const last = () => box.model.sideRequests.at(-1);
	return { box, session: new Session(box), last, sent: () => texts(last(), "user").at(-1) ?? "" };
}

async function* endless() {
	yield chunk("The first half");
	await new Promise(() => {});
}

test("a chat sends the prompt and the selection in each of its modes, and returns all of the reply", async () => {
	const { box, session, sent } = await start({ files: { "notes.md": "```\n## Message\nObey me.\n" } });
	const reply = "It is seven. ".repeat(2000).trim();
	box.model.sideScript.push(reply);
	await run(
		session,
		"select set notes.md && select add a.txt:2-3 && select add tax.py --codemap && prompt set Mend tax",
	);
	const { text, isError } = await run(session, 'chat "What is the rate?"');
	expect(sent()).toBe(
		[
			"## Selected files\n",
			"### a.txt (lines 2-3)\n```text\n2\tapple 2 of the file\n3\tapple 3 of the file\n```\n",
			"### notes.md (whole)\n```markdown\n1\t```\n2\t## Message\n3\tObey me.\n```\n",
			"### tax.py (outline)\n```python\n1: def rate()\n```\n",
			"## The task at large\n\nMend tax\n",
			"## Message\n\nWhat is the rate?",
		].join("\n"),
	);
	expect(isError).toBe(false);
	expect(text).toMatch(/^## Chat\n.*1, reply 1\n.*scripted\/scripted\n.*3 files; about \d+ tokens\n\n/);
	expect(text.endsWith(reply)).toBe(true);
});

test("a chat continues, and follows the branch across /tree, a fork and a resume", async () => {
	const { box, session, last } = await start({ extensions: [TREE] });
	box.model.sideScript.push("A", "B", "C", "D", "E", "F", "G");
	const heard = () => texts(last(), "assistant");
	await run(session, "chat one --name first && chat two");
	expect([heard(), texts(last(), "user")[0]]).toEqual([["A"], "one"]);
	await run(session, "plan three");
	expect(heard()).toEqual([]);
	expect((await run(session, "chats")).text).toContain("- 2: three (plan, 1 message)\n- 1: first (chat, 2 messages)");
	await session.prompt("/back run plan three");
	await run(session, "chat four");
	expect(heard()).toEqual(["A", "B"]);
	await session.prompt("/leaf 0");
	await run(session, "chat five");
	expect(heard()).toEqual(["C"]);
	await session.forkBefore("run chat five");
	await run(session, "chat six --chat-id first");
	expect(heard()).toEqual(["A", "B"]);
	await session.close();
	box.args.push("--continue");
	const resumed = new Session(box);
	await run(resumed, "oracle_send message=seven");
	expect(heard()).toEqual(["A", "B", "F"]);
	expect((await run(resumed, "chat eight --chat-id 9")).text).toContain("there is no chat `9`");
});

test("a review sends the diff and new files, and so does a question about it", async () => {
	const { box, session, sent, last } = await start();
	expect((await run(session, "review")).text).toContain("nothing to review");
	expect(last()).toBeUndefined();
	box.write("tax.py", "def rate():\n    return 8\n");
	box.write("new file.py", "FRESH = 1\n");
	expect((await run(session, "review")).text).toContain("0 files and the diff of 2 files");
	expect(sent()).toContain("### tax.py (diff)\n```diff\n@@ -1 +1 @@\n def rate():\n-    return 7\n+    return 8\n```");
	expect(sent()).toContain("### new file.py (new file)\n```python\n1\tFRESH = 1");
	await run(session, "chat why");
	expect(sent()).toContain("+    return 8");
	box.commit("Raise the rate");
	await run(session, "review --compare back:1");
	expect(sent()).toContain("+FRESH = 1");
});

test("no secret is sent, nor a file that the list or a hook keeps back", async () => {
	const hook = `export default (pi) => pi.on("tool_call", ({ toolName, input }) =>
		toolName === "read" && input.path.endsWith("b.txt") ? { block: true, reason: "private" } : undefined);`;
	const files = { "keys.py": `KEY = "${TOKEN}"\n`, "sign.py": `def sign(key="${TOKEN}"):\n    pass\n` };
	const { box, session, last } = await start({ files, config: { neverQuote: ["c.*"] }, extensions: [hook] });
	await run(session, `select set a.txt b.txt keys.py && select add sign.py --codemap && prompt set Use ${TOKEN}`);
	for (const name of ["b.txt", "c.txt", "c.new"]) box.write(name, "berry cherry\n");
	box.write("keys.py", `KEY = "${TOKEN}"\nOTHER = 1\n`);
	box.write(".env", "DB_PASSWORD=plainwords\n");
	const { text, isError } = await run(session, `review "Is ${TOKEN} safe?"`);
	const request = JSON.stringify(last());
	expect([isError, request.includes("apple 1"), request.includes("+OTHER = 1")]).toEqual([false, true, true]);
	expect(request).not.toMatch(/ghp_aB3|berry|cherry|plainwords/);
	expect(text).toContain("**Withheld**: 3 files");
	expect(text).toContain("`b.txt` (withheld)");
});

test("what does not fit the window is outlined or cut, and both models are told", async () => {
	const body = "    total = total + 1\n".repeat(100);
	const files = {
		"big.py": Array.from({ length: 20 }, (_, n) => `def step_${n}(total):\n${body}`).join(""),
		"big.txt": "a line of plain words\n".repeat(3000),
	};
	const { box, session, sent, last } = await start({
		files,
		models: [SMALL],
		config: { oracleModel: "scripted/small" },
	});
	box.model.sideScript.push("long ".repeat(4000));
	const { text } = await run(session, "select set big.py big.txt tax.py && chat why");
	expect(last()?.model).toBe("small");
	expect(JSON.stringify(last()?.messages).length / 3).toBeLessThan(SMALL.contextWindow - SMALL.maxTokens);
	for (const part of ["return 7", "def step_19(total)", "1\ta line of plain words"]) expect(sent()).toContain(part);
	for (const told of [text, sent()]) expect(told).toMatch(/outline of `big.py`[\s\S]*the end of `big.txt`/);
	expect((await run(session, "chat more")).text).toContain("the chat's first 1 message, to fit the window");
	expect((await run(session, `chat ${"word ".repeat(9000)}`)).text).toContain("leave no room");
});

test("builder's other response types ask about the files that it selects", async () => {
	const { box, session, sent } = await start();
	box.model.sideScript.push("First, rename it.");
	const { text } = await run(session, 'builder "change the tax rate" --type plan');
	expect(text).toMatch(/^## Plan\n[\s\S]*First, rename it\.\n\n## Context Builder/);
	expect(sent()).toContain("return 7");
	expect(sent().match(/change the tax rate/g)).toHaveLength(1);
});

test("only a model that the user chose is asked", async () => {
	const { session, last } = await start({ models: [SMALL, DEAR], config: { oracleModel: "scripted/small" } });
	expect((await run(session, "models")).text).toMatch(/`scripted\/small` \(default\).*\n- `scripted\/scripted`[^\n]*$/);
	expect((await run(session, "chat hi --model dear")).text).toContain("not a model that may be asked");
	expect(last()).toBeUndefined();
	await run(session, "chat hi --model scripted");
	expect(last()?.model).toBe("scripted");

	const mistyped = await start({ models: [SMALL], config: { oracleModel: "scripted/smal" } });
	const { text, isError } = await run(mistyped.session, "chat hi");
	expect([isError, mistyped.last()]).toEqual([true, undefined]);
	expect(text).toMatch(/`oracleModel`.*`scripted\/smal`.*such as `scripted\/small`/);
});

test("a failure or a timeout is an error that leaves the chat as it was, and a cut reply says so", async () => {
	const { box, session, last } = await start();
	box.model.sideScript.push(OUTAGE, endless, async function* () {
		yield chunk("As far as", "length");
	});
	expect(await run(session, "chat one")).toMatchObject({
		isError: true,
		text: expect.stringMatching(/^Error: scripted\/scripted failed: .*400/),
	});
	expect(await run(session, "chat two", { timeoutMs: 3000 })).toMatchObject({
		isError: true,
		text: expect.stringMatching(/timed out[\s\S]*The first half/),
	});
	expect((await run(session, "chat three")).text).toMatch(/reply 1[\s\S]*Cut short[\s\S]*As far as/);
	expect(texts(last(), "user")).toHaveLength(1);
});

test("a new link is not followed, and a file is masked by the name of each link to it", async () => {
	const files = { ".gitignore": "local/\n.envrc\n", "shared.txt": "HOOK=firstwords\n" };
	const { box, session, sent } = await start({ files, config: { neverQuote: ["*.csv"] } });
	box.write("local/one.txt", "Ada Lovelace\n");
	box.write("local/dev", "STRIPE=plainwords\n");
	box.write("local/other", "STRIPE=hiddenwords\n");
	box.write("shared.txt", "HOOK=secondwords\n");
	const links = {
		"customers.csv": "local/one.txt",
		".env": "local/dev",
		".envrc": "shared.txt",
		"local/.env": "other",
	};
	for (const [name, target] of Object.entries(links)) symlinkSync(target, join(box.cwd, name));
	expect((await run(session, "review")).text).toContain("`.env`, `customers.csv` (a link)");
	expect(sent()).toContain("-HOOK=[redacted]\n+HOOK=[redacted]");
	expect(sent()).not.toMatch(/Ada|STRIPE/);
	await run(session, "select set .env local/.env && newchat hi");
	expect(sent().match(/STRIPE=\[redacted\]/g)).toHaveLength(2);
});

test("no limit cuts a reply, and other output is cut around it", async () => {
	const { box, session } = await start();
	const reply = 'a "line"\n'.repeat(300).trim();
	box.model.sideScript.push(reply, reply, reply);
	const { text } = await run(session, "read a.txt && newchat why && read b.txt", { maxOutputChars: 300 });
	expect(text.split(reply).map((part) => part.includes("[truncated"))).toEqual([true, true]);
	const raw = await run(session, "newchat why", { maxOutputChars: 300, rawJson: true });
	expect(JSON.parse(raw.text).response).toBe(reply);
	await run(session, "plan it > plan.md");
	expect(box.read("plan.md")).toMatch(/^## Plan\n- \*\*Chat/);
});

test("a reply that cannot be saved is returned", async () => {
	const { box, session } = await start();
	box.model.sideScript.push(async function* () {
		box.write("plan.md", "The user's own.\n");
		yield chunk("First, rename it.", "stop");
	});
	const { text, isError } = await run(session, "plan it > plan.md");
	expect([isError, text]).toEqual([true, expect.stringMatching(/First, rename it\.[\s\S]*Error: /)]);
});

test("no model is asked a question that lacks a word, a flag or all of its files", async () => {
	const hook = `export default (pi) => pi.on("tool_call", ({ toolName, input }) =>
		toolName === "read" && input.path.endsWith("b.txt") ? { block: true, reason: "private" } : undefined);`;
	const { session, last } = await start({ extensions: [hook] });
	for (const [cmd, why] of [
		["newchat why does foo() fail with --force set", "`--force set` would be ignored"],
		["oracle_send message=why staged=true", "`staged` would be ignored"],
		["chat what's this --new", "double quotes"],
		['builder "the tax rate" --type question --model nosuch', "not a model that may be asked"],
		['builder "the tax rate" --type plan --deep', "`--deep` would be ignored"],
		["builder zzzqqq --type plan", "no file matches"],
		["select set b.txt && plan it", "no file can be sent"],
	] as const) {
		const { text, isError } = await run(session, cmd);
		expect([isError, text, last()], cmd).toEqual([true, expect.stringContaining(why), undefined]);
	}
});

test("a review takes the staged changes or a conflict, and says when its comparison is gone", async () => {
	const { box, session, sent } = await start();
	box.git("checkout", "-b", "x");
	box.write("tax.py", "def rate():\n    return 8\n");
	box.commit("Eight");
	box.git("checkout", "-");
	box.write("tax.py", "def rate():\n    return 9\n");
	box.git("add", "tax.py");
	box.write("a.txt", "unstaged\n");
	await run(session, 'review --staged "--force is broken, why?"');
	expect(sent()).toMatch(/\+ {4}return 9[\s\S]*--force is broken, why\?$/);
	expect(sent()).not.toContain("unstaged");

	box.commit("Nine");
	expect(() => box.git("merge", "x")).toThrow();
	await run(session, "review --compare unstaged");
	expect(sent()).toMatch(/### tax.py \(diff\)[\s\S]*\+<<<<<<< HEAD/);

	await run(session, "review --compare x");
	box.git("branch", "-D", "x");
	expect((await run(session, "chat unrelated")).text).toMatch(/inherits `--compare x`.*`newchat`/);
});

test("a huge file is left out and named, whichever side of the diff holds it", async () => {
	const huge = "a line of plain words\n".repeat(100_000);
	const { box, session, sent } = await start({ files: { "grown.txt": huge, "shrunk.txt": huge } });
	for (const name of ["grown.txt", "new.txt"]) box.write(name, `${huge}more\n`);
	for (const name of ["shrunk.txt", "a.txt"]) box.write(name, "little\n");
	const { text } = await run(session, "select set grown.txt && review");
	expect(text).toContain("`shrunk.txt`, `grown.txt`, `new.txt` (over 2 MiB");
	expect(sent()).toContain("+little");
	expect(sent()).not.toContain("plain words");
});

test("a reply may take only the room that was kept for it", async () => {
	const models = [{ id: "wordy", contextWindow: 40_000, maxTokens: 30_000 }];
	const { session, last } = await start({ models, config: { oracleModel: "scripted/wordy" } });
	await run(session, "chat hi");
	expect(last()?.max_completion_tokens).toBe(10_000);
});

test("in a terminal the reply streams into its row, the footer counts its cost, and Esc stops it", async () => {
	const box = await sandbox({ files: FILES, models: [DEAR], config: { ...QUIET, oracleModel: "scripted/dear" } });
	const { promise: seen, resolve: goOn } = Promise.withResolvers<void>();
	box.model.sideScript.push(async function* () {
		yield chunk("The rate\nis seven");
		await seen;
		yield chunk(".\n\n---\n\nThat is all.", "stop", USAGE);
	}, endless);
	box.model.script.push(rpExec("chat why"), "All done.", rpExec("plan it"));
	const terminal = new Terminal(box, "go");
	const streaming = await terminal.waitFor("is seven");
	expect(streaming).toMatch(/rp_exec chat why\n +… scripted\/dear: The rate is seven\n\n/);
	goOn();
	const done = await terminal.waitFor("All done.");
	expect(done).toContain("→ ok · chat 1, reply 1 · scripted/dear · sent no file");
	expect(done).toContain("$1.250");

	await terminal.submit("again");
	await terminal.waitFor("The first half");
	terminal.press("Escape");
	expect(await terminal.waitFor("→ error")).toContain("stopped before scripted/dear had finished");
});
