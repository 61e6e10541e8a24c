import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PACKAGE_ROOT } from "../extension/engine/binary.ts";
import { bash, edit, Session, sandbox, Terminal } from "./harness/index.ts";
import { isRunning } from "./harness/processes.ts";
import type { SandboxOptions } from "./harness/sandbox.ts";
import { fixRequests, HARMLESS, SHOP } from "./harness/shop.ts";

const APP = {
	".gitignore": "node_modules\n",
	"tsconfig.json": '{ "compilerOptions": { "strict": true }, "include": ["src"] }',
	"src/price.ts": "export function gross(net: number): number {\n  return net * 1.2;\n}\n",
	"src/cart.ts":
		'import { gross } from "./price";\nexport const old: string = gross(1);\nexport const total = gross(10);\n',
};
const MISTYPE = edit("src/cart.ts", "gross(10)", 'gross("ten")');
const MEND = edit("src/cart.ts", 'gross("ten")', "gross(11)");

async function app(options: SandboxOptions = {}) {
	const box = await sandbox({ files: APP, ...options });
	mkdirSync(join(box.cwd, "node_modules/.bin"), { recursive: true });
	symlinkSync(join(PACKAGE_ROOT, "node_modules/typescript"), join(box.cwd, "node_modules/typescript"));
	symlinkSync("../typescript/bin/tsc", join(box.cwd, "node_modules/.bin/tsc"));
	return box;
}

/** The shop, with a checker that notes its process id in a file and then runs `script`. */
async function linted(script: string, options: SandboxOptions = {}) {
	const config = { checkers: "on", checkCommands: ["lint"], ...options.config };
	const programs = { lint: `#!/bin/sh\necho $$ >> "$HOME/runs"\n${script}\n` };
	const box = await sandbox({ files: SHOP, ...options, config, programs });
	const file = join(box.home, "runs");
	return { box, runs: () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1).map(Number) : []) };
}
const BANS_THREE = "! grep -Hn '[*] 3' shop/post.py";

test("the user is asked once, and tsc's new error is then sent back without its old one", async () => {
	const box = await app();
	box.model.script.push(MISTYPE, "Changed.", MEND, "Repaired.");
	const terminal = new Terminal(box, "go on");
	const question = await terminal.waitFor("Yes, in this project");
	expect(question).toContain("node_modules/.bin/tsc --noEmit");
	expect(question).toContain("on this machine");
	terminal.press("Enter");
	expect(await terminal.waitFor("types checked: src/cart.ts")).toContain("src/cart.ts:3: error[tsc/TS2345]");
	expect(fixRequests(box.model.heard)).toEqual([expect.not.stringContaining("TS2322")]);

	await box.print("again", edit("src/cart.ts", "gross(11)", "gross([])"), "Changed.", "It stays.");
	expect(fixRequests(box.model.heard).at(-1)).toContain("gross([])");
	expect(box.git("status", "--porcelain")).toBe(" M src/cart.ts\n");
});

test("a refusal is kept, other commands are asked about, and no file of the project gives consent", async () => {
	const granted = JSON.stringify({ checkers: "on" });
	const files = { ...SHOP, ".pi/extensions/sextant/config.json": granted, ".pi/settings.json": granted };
	const { box, runs } = await linted("", { files, config: { checkers: "ask" }, flags: ["--approve"] });
	const touch = () => [bash("echo '# more' >> shop/post.py"), "Done."];
	const answering = async (confirmed: boolean) => {
		const session = new Session(box);
		const prompted = session.prompt("go on", ...touch());
		const question = await session.waitFor((event) => event.method === "confirm");
		session.reply(question.id, { confirmed });
		await prompted;
		await session.prompt("go on", ...touch());
		return question.message;
	};
	await box.print("go on", ...touch());
	expect(await answering(false)).toContain("lint");
	expect(runs()).toEqual([]);

	box.write("../agent/extensions/sextant/config.json", JSON.stringify({ checkCommands: ["lint --all"] }));
	expect(await answering(true)).toContain("lint --all");
	expect(runs()).toHaveLength(2);
});

test("under another extension's shell nothing runs, and the model is told once what to run", async () => {
	const shell = `export default (pi) => pi.registerTool({
		name: "bash", label: "bash", description: "Runs a command elsewhere", parameters: { type: "object" },
		execute: async () => ({ content: [], details: {} }),
	});`;
	const { box, runs } = await linted(BANS_THREE, { extensions: [shell] });
	await box.print("go on", HARMLESS, edit("shop/post.py", "* 3", "* 33"), "Done.");
	expect(box.model.results.map((text) => text.endsWith("\n  lint"))).toEqual([true, false]);
	expect(runs()).toEqual([]);
});

test("a check that the model ran after its last edit is not run again", async () => {
	const { box, runs } = await linted("");
	await box.print("go on", HARMLESS, bash("lint"), "Done.");
	expect(runs()).toHaveLength(1);
	await box.print("go on", bash("lint"), edit("shop/post.py", "* 3", "* 4"), "Done.");
	expect(runs()).toHaveLength(3);
});

test("an error that is left comes with the next prompt, at no run's cost, until the user mends it", async () => {
	const { box, runs } = await linted(BANS_THREE);
	const session = new Session(box);
	const reminders = () => fixRequests(box.model.heard, "[sextant-verify] Earlier");
	await session.prompt("go on", HARMLESS, "Changed.", "It stays.");
	await session.prompt("all well?", "No.");
	expect(reminders()).toEqual([expect.stringContaining("shop/post.py:2")]);
	expect(runs()).toHaveLength(2);
	box.write("shop/post.py", SHOP["shop/post.py"]);
	await session.prompt("and now?", "Yes.");
	expect(reminders()).toHaveLength(1);
});

test("Esc ends a checker, and the work is checked at the next stop", async () => {
	const { box, runs } = await linted(`[ -e "$HOME/quick" ] || exec sleep 600\n${BANS_THREE}`);
	box.model.script.push(HARMLESS, "Changed.");
	const terminal = new Terminal(box, "go on");
	await terminal.waitFor((screen) => screen.includes("running lint") && runs().length > 0);
	terminal.press("Escape");
	await vi.waitFor(() => expect(runs().filter(isRunning)).toEqual([]), 30_000);
	await terminal.waitFor((screen) => !screen.includes("running lint"));

	box.write("../quick", "");
	box.model.script.push(bash("echo > notes.txt"), "Noted.", "It stays.");
	await terminal.submit("carry on");
	await terminal.waitFor("It stays.");
	expect(fixRequests(box.model.heard)).toEqual([expect.stringContaining("shop/post.py:2")]);
});

test("a checker that crashes is one notice in a session", async () => {
	const { box } = await linted("echo 'out of memory' >&2; exit 7");
	const session = new Session(box);
	await session.prompt("go on", HARMLESS, "Done.");
	await session.prompt("go on", edit("shop/post.py", "* 3", "* 4"), "Done.");
	expect(session.notices).toEqual([expect.stringContaining("out of memory")]);
	expect(fixRequests(box.model.heard)).toEqual([]);
});
