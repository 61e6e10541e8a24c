/** The roam backend, against a stand-in. With ROAM_BIN set to a real roam, against that too. */

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bash, Session, sandbox } from "./harness/index.ts";
import { BREAK, fixRequests, HARMLESS, REPAIR, SHOP } from "./harness/shop.ts";

const TAG = "[roam-verify-auto-fix]";
const config = { analysisBackend: "roam" };
const FAKE = `#!/usr/bin/env node
const fs = require("node:fs");
const [, , , command] = process.argv;
const run = { args: process.argv.slice(2), cwd: process.cwd(), tests: process.env.ROAM_VERIFY_TESTS };
fs.appendFileSync(process.env.HOME + "/runs", JSON.stringify(run) + "\\n");
const { status = 0, delay = 0, ...answer } = JSON.parse(fs.readFileSync(process.env.HOME + "/answers"))[command];
setTimeout(() => { console.log(JSON.stringify(answer)); process.exitCode = status; }, delay);
`;
const TOO_SHORT = { summary: { verdict: "task_too_short" } };
const violation = (severity, category, message) => ({ severity, category, message, file: "shop/post.py", line: 1 });

async function withFake(answers, options = {}) {
	const files = { ...SHOP, ".roam/.gitignore": "*" };
	const box = await sandbox({ files, config, programs: { roam: FAKE }, ...options });
	box.write("../answers", JSON.stringify({ compile: TOO_SHORT, ...answers }));
	const runs = () => box.read("../runs").trim().split("\n").map(JSON.parse);
	return { box, session: new Session(box), runs };
}

test("roam's facts are injected within the budget, and a prompt stays one argument", async () => {
	const prefetched_facts = { callers: [{ name: "cart_total" }], full_file_body: "a line\n".repeat(5000) };
	const plan = { named_paths: ["shop/cart.py"], prefetched_facts };
	const { box, session, runs } = await withFake({ compile: { summary: { procedure: "callers" }, artifact: { plan } } });
	const prompt = '--who calls "$(postage_for)"?';
	await session.prompt(prompt, bash("true"), "Nothing changed.");
	expect(box.model.heard[1]).toMatch(/files: shop\/cart.py\ncallers:\n {2}- name: cart_total/);
	expect(box.model.heard[1].length).toBeLessThanOrEqual(24_000);
	expect(runs()).toEqual([{ args: ["--json", "compile", "--", prompt], cwd: box.cwd, tests: "0" }]);
});

test("neverQuote holds for roam's facts and findings", async () => {
	const matches = [
		{ file: "shop/post.py", text: "hidden" },
		{ file: "shop/cart.py", text: "shown" },
	];
	const plan = { named_paths: ["shop/post.py"], prefetched_facts: { matches, full_file_body: "hidden" } };
	const verify = { status: 5, summary: {}, violations: [violation("FAIL", "syntax", "hidden")] };
	const answers = { compile: { summary: {}, artifact: { plan } }, verify };
	const { box, session } = await withFake(answers, { config: { ...config, neverQuote: ["post.py"] } });
	await session.prompt("go on", BREAK, "Changed.");
	expect(box.model.heard.join()).toMatch(/shown.*post.py:1: error/s);
	expect(box.model.heard.join()).not.toContain("hidden");
});

test("a FAIL on the turn's lines is sent back, but never the same request twice", async () => {
	const violations = [violation("WARN", "naming", "odd name"), violation("FAIL", "syntax", "never closed")];
	const { box, session, runs } = await withFake({ verify: { status: 5, summary: {}, violations } });
	box.write("shop/cart.py", "the user's own draft(");
	await session.prompt("go on", BREAK, "Changed.", HARMLESS, "Changed again.");
	expect(fixRequests(box.model.heard, TAG)).toEqual([
		expect.stringMatching(/post.py:1: error\[syntax]: never closed$/),
	]);
	expect(runs()[1].args.join(" ")).toBe(
		"--json verify --auto --diff-only --changed-lines shop/post.py:1-1 -- shop/post.py",
	);
	expect(session.notices).toEqual([expect.stringContaining("odd name")]);
});

test.each([
	[{ status: 5, summary: {}, violations: [violation("WARN", "naming", "odd name")] }, /warning\[naming]: odd name/],
	[
		{
			status: 5,
			summary: { verification_complete: false, state: "git_failed" },
			violations: [violation("FAIL", "x", "")],
		},
		/post.py: not checked: roam could not finish \(git_failed\)/,
	],
	[{ status: 1 }, /roam failed \(exit status: 1\)/],
	[{ delay: 60_000 }, /did not answer.* within \d+ ms/],
])("the user is told, and the model is not: %j", async (verify, notice) => {
	const { box, session } = await withFake({ verify }, { env: verify.delay ? { ROAM_VERIFY_TIMEOUT: "3000" } : {} });
	await session.prompt("go on", BREAK, "Changed.");
	expect(box.model.requests).toHaveLength(2);
	expect(session.notices).toEqual([expect.stringMatching(notice)]);
});

test.each([
	[{}, /`roam` is not on PATH/],
	[{ roam: FAKE }, /run `roam init`/],
])("a roam that is missing or not initialised costs one warning: %#", async (programs, warning) => {
	const box = await sandbox({ files: SHOP, config, programs });
	const [standIns, ...folders] = box.env.PATH.split(delimiter);
	box.env.PATH = [standIns, ...folders.filter((folder) => !existsSync(join(folder, "roam")))].join(delimiter);
	const session = new Session(box);
	await session.prompt("go on", BREAK, "Changed.");
	await session.prompt("go on", REPAIR, "Changed.");
	expect(session.notices).toEqual([expect.stringMatching(warning)]);
	expect(existsSync(join(box.cwd, ".roam"))).toBe(false);
});

test.runIf(process.env.ROAM_BIN)("real roam gives context, and asks for a fix", async () => {
	const box = await sandbox({ files: SHOP, config, env: { ROAM_COMPILE_TIMEOUT: "60000" } });
	box.env.PATH += delimiter + dirname(process.env.ROAM_BIN);
	execFileSync("roam", ["init"], { cwd: box.cwd, env: box.env, stdio: "pipe" });
	const { stdout } = await box.print("who calls postage_for?", BREAK, "Changed.", REPAIR, "Repaired.");
	expect(box.model.heard[1]).toContain("call_line: return price + postage_for(grams)");
	expect(fixRequests(box.model.heard, TAG)).toEqual([expect.stringContaining("shop/post.py:1: error[syntax]")]);
	expect(stdout).toBe("Repaired.\n");
});
