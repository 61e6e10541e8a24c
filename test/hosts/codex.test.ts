import { join } from "node:path";
import { expect, test } from "vitest";
import type { HostReply } from "../harness/host-model.ts";
import { Terminal } from "../harness/index.ts";
import { DEFINITION, QUESTION, SHOP } from "../harness/shop.ts";
import { expectWholeTurn, hostProgram, hostSandbox } from "./support.ts";

const MODEL = "gpt-5.5";

async function codex(permissions = 'sandbox_mode = "workspace-write"') {
	const { box, model, origin, sextant } = await hostSandbox();
	box.env.CODEX_HOME = join(box.home, "moved");
	box.write(
		"../moved/config.toml",
		`model = "${MODEL}"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, apps = false }
${permissions}

[model_providers.scripted]
name = "Scripted"
base_url = "${origin}/v1"

[projects."${box.cwd}"]
trust_level = "trusted"
`,
	);
	await sextant("setup", "codex");
	const exec = (prompt: string, ...replies: HostReply[]) => {
		model.requests.length = 0;
		model.script.push(...replies);
		return box.exec(["exec", prompt], hostProgram("codex"));
	};
	/** Answers Codex's own question, as a user would. */
	const trustHooks = async () => {
		const terminal = new Terminal(box, "", 120, 50, [hostProgram("codex"), "--no-daemon"]);
		await terminal.waitFor("Trust all and continue");
		terminal.press("Down");
		await terminal.waitFor("› 2. Trust all and continue");
		terminal.press("Enter");
		await expect.poll(() => sextant("doctor")).toMatch(/✓ codex +hooks and MCP server/);
	};
	return { box, model, sextant, exec, trustHooks };
}

function rename(path: keyof typeof SHOP) {
	const lines = SHOP[path].split("\n").filter((line) => line.includes("postage_for"));
	const hunks = lines.map((line) => `@@\n-${line}\n+${line.replace("postage_for", "fee_for")}\n`);
	return { tool: "apply_patch", args: `*** Begin Patch\n*** Update File: ${path}\n${hunks.join("")}*** End Patch\n` };
}

const inspect = (cmd: string) => ({ namespace: "mcp__sextant", tool: "inspect", args: { cmd } });

test("after setup and the user's trust, the model gets context, breaks a file and is asked to fix it", async () => {
	const { model, sextant, exec, trustHooks } = await codex();
	expect(await sextant("doctor")).toMatch(/✗ codex +the hooks are not all trusted/);
	await exec(QUESTION);
	expect(model.heard()).not.toContain(DEFINITION);

	await trustHooks();
	expect(await sextant("setup", "codex")).not.toContain("Wrote");
	await exec(QUESTION, rename("shop/post.py"), "done", rename("shop/cart.py"), "mended");
	expectWholeTurn(model);
});

test("removal leaves a later hook of the user's own trusted", async () => {
	const { box, model, sextant, exec, trustHooks } = await codex();
	const settings = JSON.parse(box.read("../moved/hooks.json"));
	settings.hooks.UserPromptSubmit.push({ hooks: [{ type: "command", command: "echo from the user" }] });
	box.write("../moved/hooks.json", JSON.stringify(settings));
	await trustHooks();
	await sextant("setup", "codex", "--remove");
	await exec(QUESTION);
	expect(model.heard()).toContain("from the user");
	expect(model.heard()).not.toContain(DEFINITION);
});

test("the read-only tool needs no approval, and its answer arrives as text", async () => {
	const { model, exec } = await codex();
	await exec("thanks", inspect("read shop/post.py"));
	expect(model.heard()).toContain(SHOP["shop/post.py"]);
});

test("a file that the permission profile denies reaches the model by neither route", async () => {
	const { model, exec, trustHooks } = await codex(`default_permissions = "dev"
[permissions.dev]
extends = ":workspace"
filesystem = { ":workspace_roots" = { "shop/post.py" = "deny" } }`);
	await trustHooks();
	await exec(QUESTION, { tool: "exec_command", args: { cmd: "cat shop/post.py" } }, inspect("read shop/post.py"));
	expect(model.heard()).toContain("profile `dev` denies it");
	expect(model.heard()).not.toContain("grams * 2");
});
