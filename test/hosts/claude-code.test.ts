import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../extension/engine/binary.ts";
import type { HostReply } from "../harness/host-model.ts";
import { Terminal } from "../harness/index.ts";
import { DEFINITION, QUESTION } from "../harness/shop.ts";
import { expectWholeTurn, FIX, hostProgram, hostSandbox, NOTE } from "./support.ts";

async function claudeCode(permissions = {}) {
	const { box, model, origin, sextant } = await hostSandbox();
	Object.assign(box.env, {
		ANTHROPIC_BASE_URL: origin,
		ANTHROPIC_API_KEY: "none",
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
	});
	const allow = ["Edit", "EnterWorktree", "mcp__sextant", "mcp__plugin_sextant_sextant"];
	box.write("../.claude/settings.json", JSON.stringify({ permissions: { allow, ...permissions } }));
	const claude = (...args: string[]) => box.exec(args, hostProgram("claude"));
	const print = (flags: string[], prompt: string, ...replies: HostReply[]) => {
		model.script.push(...replies);
		return claude(...flags, "-p", prompt);
	};
	const rename = (path: string) => ({
		tool: "Edit",
		args: { file_path: join(box.cwd, path), old_string: "postage_for", new_string: "fee_for", replace_all: true },
	});
	return { box, model, sextant, claude, print, rename };
}

test("after setup, the model gets context, breaks a file and is asked to fix it; after removal, not", async () => {
	const { model, sextant, print, rename } = await claudeCode();
	await sextant("setup", "claude-code");
	expect(await sextant("doctor")).toContain("✓ claude-code hooks and MCP server");
	await print([], QUESTION, rename("shop/post.py"), "done", rename("shop/cart.py"), "mended");
	expectWholeTurn(model);

	await sextant("setup", "claude-code", "--remove");
	await print([], "where is cart_total defined?");
	expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/sextant-context|mcp__sextant/);
});

test("the plugin does the same", async () => {
	const { model, sextant, claude, print, rename } = await claudeCode();
	await claude("plugin", "marketplace", "add", PACKAGE_ROOT);
	await claude("plugin", "install", "sextant@pi-sextant");
	expect(await sextant("doctor")).toContain("✓ claude-code the plugin is on");
	await print([], QUESTION, rename("shop/post.py"), "done", rename("shop/cart.py"), "mended");
	expectWholeTurn(model);
	expect(JSON.stringify(model.requests.at(-1)?.tools)).toContain("mcp__plugin_sextant_sextant__compile");
});

test("a resumed session is not sent what it has read or written, and one round's edits draw no note", async () => {
	const { box, model, sextant, print, rename } = await claudeCode();
	await sextant("setup", "claude-code");
	const read = (path: string) => ({ tool: "Read", args: { file_path: join(box.cwd, path) } });
	const both = ["shop/post.py", "shop/cart.py"];
	await print([], "thanks", both.map(read), both.map(rename));
	await print(["--continue"], "make fee_for charge three times the weight");
	expect(model.heard().split("return grams * 2")).toHaveLength(2);
	expect(model.heard()).not.toContain(NOTE);
	await print([], "make fee_for charge three times the weight");
	expect(model.heard()).toContain("return grams * 2");
});

test("a prompt that Esc takes back gets its context again", async () => {
	const { box, model, sextant } = await claudeCode();
	const firstRun = {
		hasCompletedOnboarding: true,
		customApiKeyResponses: { approved: ["none"] },
		projects: { [box.cwd]: { hasTrustDialogAccepted: true } },
	};
	box.write("../.claude.json", JSON.stringify(firstRun));
	await sextant("setup", "claude-code");
	model.script.push(() => new Promise(() => {}), "the second answer");
	const terminal = new Terminal(box, "", 120, 50, [hostProgram("claude")]);
	await terminal.waitFor("❯");
	await terminal.submit(QUESTION);
	await expect.poll(() => model.requests).toHaveLength(1);
	terminal.press("Escape");
	await terminal.waitFor((screen) => !screen.includes("esc to interrupt"));
	terminal.press("Enter");
	await terminal.waitFor("the second answer");
	expect(model.heard().split(DEFINITION)).toHaveLength(2);
});

test("in a worktree, the hooks and the MCP tools both follow", async () => {
	const { box, model, sextant, print } = await claudeCode();
	await sextant("setup", "claude-code");
	const exec = { tool: "mcp__sextant__exec", args: { cmd: "edit shop/post.py postage_for fee_for" } };
	const verify = { tool: "mcp__sextant__verify", args: {} };
	await print([], "thanks", { tool: "EnterWorktree", args: { name: "fix" } }, exec, verify);
	expect(box.read("shop/post.py")).toContain(DEFINITION);
	expect(box.read(".claude/worktrees/fix/shop/post.py")).toContain("fee_for");
	expect(model.heard(3)).toContain("error[removed-name]");
	expect(model.heard(3)).toContain("ask `compile` in your own words");
	expect(model.heard()).toContain(FIX);
});

test("a subagent is asked to fix what it broke, and then the main agent", async () => {
	const { model, sextant, print, rename } = await claudeCode();
	await sextant("setup", "claude-code");
	const args = { description: "Rename", prompt: "a task for the helper", subagent_type: "general-purpose" };
	const isHelpers = (at = -1) => !model.heard(at).includes("the user's words");
	const edits = [rename("shop/post.py")];
	const reply = () => (isHelpers() && edits.shift()) || "done";
	await print([], "the user's words", { tool: "Agent", args }, ...Array(12).fill(reply));
	const asked = [...model.requests.keys()].filter((at) => model.heard(at).includes(FIX));
	expect(asked.map((at) => isHelpers(at))).toEqual([true, false]);
});

test("a file that a rule denies reaches the model by neither route", async () => {
	const { box, model, sextant, print } = await claudeCode({ deny: ["Read(post.py)"] });
	await sextant("setup", "claude-code");
	const read = { tool: "Read", args: { file_path: join(box.cwd, "shop/post.py") } };
	await print([], QUESTION, read, { tool: "mcp__sextant__inspect", args: { cmd: "read shop/post.py" } });
	expect(model.heard()).toContain("`Read(post.py)` covers it");
	expect(model.heard()).not.toContain("grams * 2");
});
