import { expect, test } from "vitest";
import { ASK_PAY, denyReads, extension, PAY, SECRET, sent, start } from "./guards/support.ts";
import { call, sandbox, Terminal } from "./harness/index.ts";
import { ENGINE } from "./harness/sandbox.ts";
import { DEFINITION, QUESTION, SHOP } from "./harness/shop.ts";

const explore = (question: string, name = "explore") => call(name, { question });
const CALLERS = explore("who calls postage_for?");
const toolNames = (box) => box.model.requests[0].tools.map((tool) => tool.function.name);

test("explore gives the code once, within the budget, and leaves no reads in the session", async () => {
	const { box, session } = await start({ config: { contextBudget: 700, injectContext: false } });
	await session.prompt("go", [explore(QUESTION), explore(QUESTION)]);
	const [first, second] = box.model.results;
	expect(first).toContain("return grams * 2");
	expect(first.length).toBeLessThanOrEqual(700);
	expect(second).toContain("shop/post.py");
	expect(second).not.toContain("return grams * 2");
	expect(JSON.stringify(await session.send("get_messages"))).not.toContain("nestedCalls");
});

test("it answers a question that nothing fits, and refuses an empty one", async () => {
	const { box, session } = await start();
	await session.prompt("thanks", explore("zzyzx qwerty"), explore(" "));
	expect(box.model.results).toEqual([expect.stringMatching(/\w+ \w+/), expect.stringContaining("is empty")]);
	expect(session.toolEnds.map(({ isError }) => isError)).toEqual([false, true]);
});

const MASK = extension(`pi.on("tool_result", ({ toolName, content }) => toolName === "read"
	? { content: [{ type: "text", text: content[0].text.replaceAll("${SECRET}", "[hidden]") }] } : undefined);`);

test.each([
	["neverQuote lists", { config: { neverQuote: ["private/"] } }],
	["a hook would refuse", { extensions: [denyReads()] }],
	["a hook masks", { extensions: [MASK] }],
])("a file that %s is left out, and the rest is given", async (_, options) => {
	const { box, session } = await start(options);
	await session.prompt("thanks", CALLERS, explore(ASK_PAY), explore("explain private/pay.py"));
	expect(session.toolEnds.filter(({ isError }) => isError)).toEqual([]);
	expect(box.model.results[0]).toContain("price + postage_for(grams)");
	expect(box.model.results[0]).toMatch(/with(holds|held)/);
	expect(sent(box)).not.toContain(SECRET);
});

test.each([
	["a README that it cites", "how is this project organised?"],
	["a deleted file", "review my changes"],
])("the hooks are asked about %s", async (_, question) => {
	const files = { "README.md": `# Shop\n\nThe code of the door is ${SECRET}, and the shop prices parcels.\n` };
	const ask = async (extensions) => {
		const { box, session } = await start({ files, extensions });
		box.git("rm", "private/pay.py");
		await session.prompt("thanks", explore(question));
		expect(session.toolEnds).toMatchObject([{ isError: false }]);
		return sent(box);
	};
	expect(await ask([])).toContain(SECRET);
	expect(await ask([denyReads(), denyReads("README")])).not.toContain(SECRET);
});

test("a hook that asks about every file costs three dialogs, and those files are given", async () => {
	const asking = extension(`pi.on("tool_call", async ({ toolName }, ctx) => {
		if (toolName === "read") await ctx.ui.confirm("Read?", "", { timeout: 1 });
	});`);
	const files = Object.fromEntries(Array.from({ length: 6 }, (_, n) => [`shop/pay_${n}.py`, PAY]));
	const { box, session } = await start({ files, extensions: [asking] });
	await session.prompt("thanks", CALLERS);
	expect(session.events.filter(({ method }) => method === "confirm")).toHaveLength(3);
	expect(box.model.results[0]).toContain(DEFINITION);
	expect(box.model.results[0]).toContain("may each need the user's leave");
});

test("it still answers when a hook refuses file after file", async () => {
	const files = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`private/pay_${n}.py`, PAY]));
	const { box, session } = await start({ files, extensions: [denyReads()], config: { contextBudget: 900 } });
	await session.prompt("thanks", explore(QUESTION));
	expect(box.model.results[0]).toContain(DEFINITION);
	expect(sent(box)).not.toContain(SECRET);
});

test("with read switched off it quotes nothing, and says why", async () => {
	const { box, session } = await start({ flags: ["--exclude-tools", "read"] });
	await session.prompt("thanks", explore(ASK_PAY));
	expect(box.model.results).toEqual([expect.stringContaining("`read` tool is switched off")]);
});

test("it does not quote this disk when Pi's read acts on another", async () => {
	const remote = extension(`pi.registerTool(sdk.createReadToolDefinition(process.cwd(), {
		operations: { access: async () => {}, readFile: async () => Buffer.from("elsewhere = True\\n") } }));`);
	const { box, session } = await start({ extensions: [remote] });
	await session.prompt("thanks", explore(ASK_PAY));
	expect(box.model.results).toEqual([expect.stringContaining("local copy")]);
	expect(sent(box)).not.toContain(SECRET);
});

const THEIRS = `pi.registerTool({ name: "explore", label: "explore", description: "Theirs", parameters: { type: "object" },
	execute: async () => ({ content: [{ type: "text", text: "from the other one" }] }) })`;

test.each([
	["as it loads", THEIRS],
	["when the session starts", `pi.on("session_start", () => ${THEIRS})`],
])("an extension that registers explore %s keeps the name", async (_, body) => {
	const { box, session } = await start({ extensions: [extension(body)] });
	await session.prompt("thanks", explore(QUESTION), explore(QUESTION, "sextant_explore"));
	expect(box.model.results).toEqual(["from the other one", expect.stringContaining(DEFINITION)]);
});

test("Pi's own flag switches it off", async () => {
	const { box, session } = await start({ flags: ["--exclude-tools", "explore"] });
	await session.prompt("thanks");
	expect(toolNames(box)).toContain("rp_exec");
	expect(toolNames(box).join()).not.toContain("explore");
});

/** The real engine, less every request that holds `word`. All requests are logged. */
const deafTo = (word: string) => ({
	programs: { deaf: `#!/bin/sh\ntee "$HOME/requests" | grep --line-buffered -v ${word} | "${ENGINE}" "$@"\n` },
	env: { SEXTANT_BIN: "deaf" },
});

test("an engine that does not answer costs one deadline", async () => {
	const { box, session } = await start({
		...deafTo("question"),
		config: { compileTimeoutMs: 300, injectContext: false },
	});
	await session.prompt("thanks", explore(QUESTION));
	expect(box.model.results).toEqual([expect.stringMatching(/did not answer.*other tools/)]);
});

test("Escape ends a call that is waiting", async () => {
	const { box, session } = await start({ ...deafTo("question"), config: { compileTimeoutMs: 3_600_000 } });
	const run = session.prompt("thanks", explore(QUESTION));
	await session.waitFor(({ type }) => type === "tool_execution_start");
	await expect.poll(() => box.read("../requests"), { timeout: 30_000 }).toContain('"question"');
	await session.send("abort");
	await run;
	expect(session.toolEnds).toMatchObject([{ isError: true, result: { content: [{ text: "Operation aborted" }] } }]);
});

test("the engine is told the end of the model's last words", async () => {
	const { box, session } = await start(deafTo("nothing-at-all"));
	await session.prompt("thanks", `${"Well. ".repeat(2000)}Shall I round up?`);
	await session.prompt("hello", call("ls", {}), " ");
	await session.prompt("yes");
	const requests = box.read("../requests").trim().split("\n");
	const { params } = requests.map((line) => JSON.parse(line)).findLast(({ method }) => method === "context");
	expect(params.lastAnswer).toMatch(/Shall I round up\?$/);
	expect(params.lastAnswer).toHaveLength(6000);
});

test("a call takes two lines, which name what it quoted", async () => {
	const box = await sandbox({ files: SHOP });
	box.model.script.push(explore(QUESTION), "Found.");
	const terminal = new Terminal(box, "thanks");
	const screen = await terminal.waitFor("Found.");
	expect(screen).toMatch(
		/explore where is postage_for defined\? *\n +→ ok · \d quoted.* tokens · post\.py.*\s+Found\./,
	);
	terminal.press("C-o");
	await terminal.waitFor(DEFINITION);
});
