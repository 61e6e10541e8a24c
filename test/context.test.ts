import { expect, test } from "vitest";
import { bash, Session, sandbox, Terminal } from "./harness/index.ts";
import { DEFINITION, QUESTION, SHOP } from "./harness/shop.ts";

test("a prompt arrives with its code, hidden, and chit-chat with none", async () => {
	const box = await sandbox({ files: SHOP });
	const session = new Session(box);
	await session.prompt(QUESTION);
	await session.prompt("thanks");
	expect(box.model.heard).toEqual([QUESTION, expect.stringContaining(DEFINITION), "thanks"]);
	const { messages } = await session.send("get_messages");
	expect(messages.filter(({ role }) => role === "custom")).toMatchObject([
		{ customType: "sextant-context", display: false },
	]);
	expect(await session.command("/sextant last")).toContain(DEFINITION);
	expect(box.git("status", "--porcelain", "--ignored")).toBe("");
});

test("what is still in context is not said again, but is after compaction", async () => {
	const box = await sandbox({ files: SHOP, settings: { compaction: { keepRecentTokens: 1 } } });
	const session = new Session(box);
	const copies = () => box.model.heard.filter((text) => text.includes("return grams * 2")).length;
	await session.prompt(QUESTION);
	await session.prompt(QUESTION);
	expect(copies()).toBe(1);
	await session.prompt("thanks");
	await session.send("compact");
	await session.prompt(QUESTION);
	expect(copies()).toBe(1);
});

test.each(["steer", "followUp"])("a prompt queued as %s gets fresh context at no extra turn", async (behaviour) => {
	const box = await sandbox({ files: SHOP });
	const session = new Session(box);
	await session.prompt("thanks", async () => {
		await session.send("prompt", { message: QUESTION, streamingBehavior: behaviour });
		return bash("echo 'def postage_for(grams, zone=1): ...' > shop/post.py");
	});
	expect(box.model.requests).toHaveLength(behaviour === "steer" ? 2 : 3);
	expect(box.model.heard).toEqual(["thanks", QUESTION, expect.stringContaining("postage_for(grams, zone=1)")]);

	// It is part of the session: the next process sends the same messages.
	const before = box.model.requests.at(-1).messages;
	await session.close();
	box.args.push("--continue");
	await box.print("thanks");
	expect(box.model.requests.at(-1).messages.slice(0, before.length)).toEqual(before);
});

test("/sextant shows the index and switches context off and on", async () => {
	const box = await sandbox({ files: SHOP });
	const session = new Session(box);
	await session.command("/sextant context off");
	await session.prompt(QUESTION);
	expect(box.model.heard).toEqual([QUESTION]);
	await session.command("/sextant context on");
	await session.prompt(QUESTION);
	expect(box.model.heard).toHaveLength(3);
	expect(await session.command("/sextant")).toContain(`${box.cwd}: 3 files`);
	expect(await session.command("/sextant context sideways")).toMatch(/^Usage/);
});

test("one line under the prompt says what was injected, and ctrl+o shows it, in a resumed session too", async () => {
	const box = await sandbox({ files: SHOP });
	await box.print(QUESTION, bash("seq 3"));
	box.args.push("--continue");
	box.model.script.push("Welcome.");
	const terminal = new Terminal(box, "thanks");
	const screen = await terminal.waitFor("Welcome.");
	expect(screen).toMatch(
		/defined\?\s+◇ context · \d quoted(, \d listed)? · \d+ tokens · \d+ ms · post\.py.*\s+\$ seq 3\s+→ ok/,
	);
	expect(screen).not.toContain(DEFINITION);
	terminal.press("C-o");
	await terminal.waitFor(DEFINITION);
});

test("the words after a skill decide its context, in a queued prompt too, and else its body does", async () => {
	const box = await sandbox({ files: SHOP });
	box.write(
		"../agent/skills/ship/SKILL.md",
		"---\nname: ship\ndescription: Ships\n---\nSee where `cart_total` is defined.\n",
	);
	const session = new Session(box);
	await session.prompt("/skill:ship");
	expect(box.model.heard.at(-1)).toMatch(/^## .* cart_total$/m);
	await session.send("new_session");
	await session.prompt("thanks", async () => {
		await session.send("prompt", { message: `/skill:ship ${QUESTION}`, streamingBehavior: "followUp" });
		return "Welcome.";
	});
	expect(box.model.heard.at(-1)).toContain(DEFINITION);
	expect(box.model.heard.at(-1)).not.toMatch(/^## .* cart_total$/m);
});
