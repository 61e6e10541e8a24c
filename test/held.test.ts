/** Code that the model holds is not sent again: not as context, and not as a read. */

import { expect, test } from "vitest";
import { bash, call, edit, read, Session, sandbox } from "./harness/index.ts";

const PATH = "shop/post.py";
const STEPS = Array.from({ length: 8 }, (_, n) => `    grams += ${n + 1}  # allowance for wrapping of kind ${n + 1}\n`);
const POST = `def postage_for(grams):\n${STEPS.join("")}    return grams * 2\n`;
const ASK = "show me postage_for";
const LINE = "grams += 5";
const READ = read(PATH);
const OTHER = bash("true");
const EXPLORE = call("explore", { question: ASK });
const GROW = edit(PATH, "    grams += 1 ", "    grams = abs(grams)\n    grams += 1 ");
const SHRINK = edit(PATH, STEPS[6], "");
const UNCHANGED = /^\[readcache: unchanged, 10 lines]/;

async function start({ text = POST, ...options } = {}) {
	const box = await sandbox({ files: { [PATH]: text }, ...options });
	const session = new Session(box);
	/** What arrives after the prompt. */
	const contextFor = async (prompt) => {
		await session.prompt(prompt);
		return box.model.heard.slice(box.model.heard.lastIndexOf(prompt) + 1).join("\n");
	};
	return { box, session, contextFor };
}

/** Blanks whatever holds `needle` once the model has answered it, as a pruning extension does. */
const pruner = (needle) => `export default (pi) => pi.on("context_with_system", ({ messages }) => {
	const first = messages.findIndex((it) => it.role !== "assistant" && JSON.stringify(it.content ?? "").includes("${needle}"));
	if (first < 0 || !messages.slice(first).some(({ role }) => role === "assistant")) return;
	return { messages: messages.with(first, { ...messages[first], content: [{ type: "text", text: "(pruned)" }] }) };
});`;

test.each([
	["read", [READ]],
	["read twice", [READ, OTHER, READ]],
	["read in two parts", [read(PATH, 1, 4), read(PATH, 5)]],
	["read through rp_exec", [call("rp_exec", { cmd: `read ${PATH}` })]],
	["wrote", [call("write", { path: PATH, content: POST.replace("* 2", "* 3") })]],
	["explored", [EXPLORE]],
	["read and edited", [READ, GROW, SHRINK]],
	["explored and edited twice at once", [EXPLORE, [GROW, SHRINK]]],
	["was sent a diff of", [READ, bash(`sed -i.old 's/\\* 2/* 4/' ${PATH} && rm ${PATH}.old`), READ]],
])("a file that the model %s is not quoted to it", async (_, calls) => {
	const { session, contextFor } = await start();
	await session.prompt("thanks", ...calls);
	expect(session.toolEnds.filter(({ isError }) => isError)).toEqual([]);
	expect(await contextFor(ASK)).not.toMatch(/\d\t/);
});

test("a file with CRLF line ends is held through an edit", async () => {
	const { session, contextFor } = await start({ text: POST.replaceAll("\n", "\r\n") });
	await session.prompt("thanks", READ, GROW);
	expect(await contextFor(ASK)).not.toMatch(/\d\t/);
});

test.each([
	["only edited", [GROW]],
	["read the top of", [read(PATH, 1, 2)]],
	["read, and a command changed", [READ, bash(`echo '# end' >> ${PATH}`)]],
	["read and edited, after a command changed it", [READ, bash(`echo '# end' >> ${PATH}`), GROW]],
	["read and edited, and git restored", [READ, GROW, bash(`git restore ${PATH}`)]],
])("a file that the model %s is quoted", async (_, calls) => {
	const { session, contextFor } = await start();
	await session.prompt("thanks", ...calls);
	expect(await contextFor(ASK)).toContain(LINE);
});

test("a read on another branch, or compacted away, is not held", async () => {
	const { session, contextFor } = await start({ settings: { compaction: { keepRecentTokens: 1 } } });
	await session.prompt("hello");
	await session.prompt("thanks", READ);
	await session.forkBefore("thanks");
	expect(await contextFor(ASK)).toContain(LINE);
	await session.prompt("thanks", READ);
	await session.prompt("hello");
	await session.send("compact");
	expect(await contextFor(ASK)).toContain(LINE);
});

test.each([
	["read", READ],
	["explore", EXPLORE],
])("what another extension prunes from a %s is not held", async (_, first) => {
	const { session, contextFor } = await start({ extensions: [pruner(LINE)] });
	await session.prompt("thanks", first, OTHER);
	expect(await contextFor(ASK)).toContain(LINE);
});

test.each([
	["LF", POST],
	["CRLF", POST.replaceAll("\n", "\r\n")],
	["no last line end", POST.trimEnd()],
])("a read of what the context quoted (%s) is a marker, and whole when repeated", async (_, text) => {
	const { box, session } = await start({ text });
	await session.prompt(ASK, READ, READ);
	expect(box.model.results).toEqual([expect.stringMatching(UNCHANGED), text]);
});

test("markers for explore's lines outlast a restart, and each request starts with the last", async () => {
	const { box, session } = await start();
	await session.prompt("thanks", EXPLORE, read(PATH, 2, 6), OTHER, READ);
	const [, part, , whole] = box.model.results;
	expect(part).toMatch(/^\[readcache: unchanged in lines 2-7 of 10]/);
	expect(whole).toMatch(UNCHANGED);
	await session.close();
	box.args.push("--continue");
	await box.print("hello");
	for (const [n, { messages }] of box.model.requests.slice(0, -1).entries()) {
		expect(box.model.requests[n + 1].messages.slice(0, messages.length)).toEqual(messages);
	}
});

test("the context of a queued prompt counts as read", async () => {
	const { box, session } = await start();
	const steer = async () => {
		await session.send("prompt", { message: ASK, streamingBehavior: "steer" });
		return OTHER;
	};
	await session.prompt("thanks", steer, READ);
	expect(box.model.results.at(-1)).toMatch(UNCHANGED);
	expect(await session.command("/rpcli-readcache-status")).toContain("1 read shortened");
});

test.each([
	["masked", { text: POST.replace("return", 'password = "hunter2-Xk29fjQ1"\n    return') }],
	["clipped", { text: POST.replace("kind 3", "kind ".repeat(400).trim()) }],
	["pruned", { extensions: [pruner(LINE)] }],
])("a read comes whole if the quoted text was %s", async (_, options) => {
	const { box, session } = await start(options);
	await session.prompt(ASK, READ);
	expect(JSON.stringify(box.model.requests[0])).toContain(LINE);
	expect(box.model.results).toEqual([box.read(PATH)]);
});

test("a quoted file that has changed is never called unchanged", async () => {
	const { box, session } = await start();
	await session.prompt(ASK, bash(`echo '# end' >> ${PATH}`), READ);
	expect(box.model.results.at(-1)).toContain("# end");
});
