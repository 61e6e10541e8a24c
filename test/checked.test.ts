/** What the model is told right after an edit, and what the user is told was checked. */

import { join } from "node:path";
import { expect, test } from "vitest";
import { type Changed, changedRows } from "../extension/render/coverage.ts";
import { bash, call, edit, read, Session, sandbox, Terminal } from "./harness/index.ts";
import { fixRequests, HARMLESS, SHOP } from "./harness/shop.ts";

const NOTE = "[sextant] ";
const RENAME = edit("shop/post.py", "def postage_for", "def fee_for");
const FOLLOW = bash("perl -pi -e s/postage_for/fee_for/ shop/cart.py");
const rpExec = (cmd: string) => call("rp_exec", { cmd });

async function start({ config = {}, ...options } = {}) {
	const box = await sandbox({ files: SHOP, config: { injectContext: false, ...config }, ...options });
	return { box, session: new Session(box), notes: () => box.model.results.filter((text) => text.includes(NOTE)) };
}

test.each([
	RENAME,
	call("write", { path: "shop/post.py", content: "def fee_for(grams):\n    return grams * 2\n" }),
	bash("perl -pi -e s/postage_for/fee_for/ shop/post.py"),
	rpExec("edit shop/post.py postage_for fee_for"),
])("the result of $tool lists the uses that it stranded, once", async (rename) => {
	const { box, session, notes } = await start();
	await session.prompt("go on", rename, bash("echo '# x' >> shop/post.py"), FOLLOW, "Renamed.");
	expect(notes()).toEqual([box.model.results[0]]);
	expect(notes()[0]).toMatch(/shop\/cart\.py:1 \| from shop.post import postage_for\n +Also at shop\/cart\.py:5$/);
	expect(box.model.heard).toEqual(["go on"]);
	// Each request starts with the one before, in the next process too.
	await session.close();
	await box.exec([...box.args, "--continue", "-p", "--", "thanks"]);
	for (const [n, { messages }] of box.model.requests.slice(0, -1).entries()) {
		expect(box.model.requests[n + 1]?.messages.slice(0, messages.length)).toEqual(messages);
	}
});

test.each([[[RENAME, FOLLOW]], [[rpExec("edit shop/post.py postage_for fee_for"), FOLLOW]]])(
	"calls of one round that mend each other draw no note: %j",
	async (round) => {
		const { box, session, notes } = await start();
		await session.prompt("go on", round, "Renamed.");
		expect([notes(), box.model.heard]).toEqual([[], ["go on"]]);
	},
);

test("an old name in a template is told at once, shown at the stop, and costs no round", async () => {
	const files = { ...SHOP, "templates/cart.html": "<p>{{ grams|postage_for }}</p>\r\n" };
	const { box, session, notes } = await start({ files });
	await session.prompt("go on", [RENAME, FOLLOW], "Renamed.");
	expect(notes()).toEqual([expect.stringMatching(/Warning: .*\[leftover-name\][\s\S]*templates\/cart\.html:1 /)]);
	expect([session.notices, box.model.heard]).toEqual([[expect.stringContaining("leftover-name")], ["go on"]]);
});

test("a read beside the edit stays whole, so that its repeat is still shortened", async () => {
	const { box, session } = await start();
	box.write("long.txt", "a line of some length\n".repeat(50));
	await session.prompt("go on", [RENAME, rpExec("read long.txt")], read("long.txt"), FOLLOW, "Renamed.");
	expect(box.model.results.slice(0, 3)).toEqual([
		expect.stringContaining(NOTE),
		expect.not.stringContaining(NOTE),
		expect.stringContaining("[readcache: "),
	]);
});

test("a note masks secrets, and gives only the place in a withheld file", async () => {
	const files = {
		...SHOP,
		"private.py": "from shop import post\npost.postage_for(918273)\n",
		"ship.py": 'from shop import post\npost.postage_for(dict(password="hunter2Xq91zLm"))\n',
	};
	const { session, notes } = await start({ files, config: { neverQuote: ["private.py"] } });
	await session.prompt("go on", RENAME, "Renamed.");
	expect(notes()[0]).toMatch(/private\.py:2 \| \(withheld\)[\s\S]*ship\.py:2/);
	expect(notes()[0]).not.toMatch(/918273|hunter2/);
});

test("rp_exec's verify counts the agent's edits, asks the hooks, and leaves the stop its say", async () => {
	const files = { ...SHOP, "private.py": "from shop import post\npost.postage_for(918273)\n" };
	const guard = `export default (pi) => pi.on("tool_call", (e) =>
		e.toolName === "read" && e.input.path.includes("private") ? { block: true, reason: "no" } : undefined);`;
	const { box, session, notes } = await start({ files, extensions: [guard] });
	box.write("draft.py", "class Draft(:\n");
	const calls = ["verify", "edit shop/post.py postage_for fee_for && verify", "verify HEAD"].map(rpExec);
	await session.prompt("go on", ...calls, "Renamed.");
	const [before, after, sinceHead] = box.model.results;
	expect(before).toMatch(/^no changes to check, counting only your own edits/);
	expect(after).toMatch(/2 errors from 1 changed file[\s\S]*private\.py:2[\s\S]*shop\/cart\.py:1/);
	expect(after).not.toMatch(/918273|draft/);
	expect(sinceHead).toContain("draft.py");
	expect(session.toolEnds.map(({ isError }) => isError)).toEqual([false, true, true]);
	expect([notes().length, fixRequests(box.model.heard).length]).toEqual([0, 1]);
});

test("/sextant verify checks against the baseline in force, and tells only the user", async () => {
	const { box, session } = await start();
	box.write("draft.py", "class Draft(:\n");
	expect(await session.command("/sextant verify")).toContain("draft.py:1");
	await session.prompt("go on", RENAME, "Renamed.", "I will leave that.");
	await session.close();
	box.args.push("--continue");
	const resumed = new Session(box);
	const report = await resumed.command("/sextant verify");
	expect(report).toContain("shop/cart.py:1");
	expect(report).not.toContain("draft.py");
	expect(await resumed.command("/sextant verify HEAD")).toContain("draft.py:1");
	expect(await resumed.command("/sextant verify mian")).toContain("did you mean `main`?");
	await resumed.prompt("thanks");
	expect(box.model.heard.at(-1)).toMatch(/^\[sextant-verify\] [\s\S]*shop\/cart\.py:1/);
	expect(box.model.heard.join()).not.toContain("draft");
});

test("a turn that changed files ends with one line, which the model never sees", async () => {
	const box = await sandbox({ files: SHOP, config: { injectContext: false } });
	box.model.script.push(HARMLESS, bash("echo 'class A {}' > A.scala; echo hi > a.html"), "Changed.");
	const terminal = new Terminal(box, "go on");
	const line = "◇ verify · no errors · names checked: shop/post.py · syntax only: A.scala · text only: a.html";
	expect(await terminal.waitFor(line)).toMatch(/Changed\.\s+◇ verify/);
	box.model.script.push(bash("ls"), "Looked.");
	await terminal.submit("look");
	expect((await terminal.waitFor("Looked.")).split("◇ verify")).toHaveLength(2);
	expect(JSON.stringify(box.model.requests)).not.toContain("names checked");
});

test("that line counts the warnings that outlast a fix", async () => {
	const files = { ...SHOP, "templates/cart.html": "<p>{{ grams|postage_for }}</p>\n" };
	const box = await sandbox({ files, config: { injectContext: false } });
	box.model.script.push(RENAME, "Renamed.", FOLLOW, "Mended.");
	const screen = await new Terminal(box, "go on").waitFor("names checked");
	expect(screen).toMatch(/Mended\.\s+◇ verify · no errors · 1 warning · names checked/);
});

test("in a narrow window and a subfolder, findings are whole and their paths are the tools'", async () => {
	const files = { ...SHOP, "quote.py": "from shop.post import postage_for\n" };
	const box = await sandbox({ files, config: { injectContext: false } });
	Object.assign(box, { cwd: join(box.cwd, "shop") });
	box.model.script.push(edit("post.py", "def postage_for", "def fee_for"), "Renamed.", "I will leave that.");
	const screen = await new Terminal(box, "go on", 44).waitFor("names checked");
	const words = screen.replace(/\s+/g, " ");
	expect(words).toContain("◇ told the model · 3 lines left");
	for (const path of ["../quote.py", "cart.py"]) {
		expect(words).toContain(` ${path}:1: error[removed-name]: \`postage_for\` is no longer defined in post.py `);
	}
	expect(words).toMatch(/left unfixed .* ◇ verify · names checked: post\.py /);
});

test("a narrow row drops names before it drops a depth", () => {
	const deep = Array.from({ length: 15 }, (_, n) => ({ path: `src/shop/part_${n}.py`, level: "names" as const }));
	const changed: Changed = { files: [...deep, { path: "src/A.java", level: "syntax" }], errors: 0, workingFolder: "" };
	expect(changedRows(changed, 2000)).toEqual([
		expect.stringContaining("src/shop/part_14.py · syntax only: src/A.java"),
	]);
	expect(changedRows(changed, 90)).toEqual([
		"◇ verify · no errors · names checked: part_0.py, part_1.py +13 · syntax only: A.java",
	]);
	expect(changedRows(changed, 40)).toEqual([
		"◇ verify · no errors",
		"names checked: part_0.py +14",
		"syntax only: src/A.java",
	]);
});
