/** Stand-ins for the packages that Sextant replaces, which do what matters of theirs. */

import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../extension/engine/binary.ts";
import { bash, call, Session, sandbox } from "./harness/index.ts";
import { BREAK, DEFINITION, QUESTION, SHOP } from "./harness/shop.ts";

const ROAM = 'pi.on("before_agent_start", () => ({ message: { customType: "roam", content: "from roam" } }));';
const QUIET = `pi.on("session_start", () => pi.registerTool(createBashToolDefinition(".", { commandPrefix: "BY=quiet" })));`;
const REPOPROMPT = `
	const execute = async () => ({ content: [{ type: "text", text: "from the old package" }] });
	for (const name of ["rp_exec", "rp_bind"]) {
		pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, execute });
	}
	for (const name of ["rpbind", "rpcli-readcache-status"]) {
		pi.registerCommand(name, { handler: (_, ctx) => ctx.ui.notify("the old " + name) });
	}`;

async function beside(name, body, source = "../old") {
	const box = await sandbox({ files: SHOP, settings: { packages: [PACKAGE_ROOT, source] } });
	box.write("../old/package.json", JSON.stringify({ name, pi: { extensions: ["main.ts"] } }));
	const imports = 'import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";';
	box.write("../old/main.ts", `${imports}\nexport default (pi) => { ${body} };`);
	return { box, session: new Session(box) };
}

const noticeOf = (name) => [expect.stringMatching(`${name} is still installed.*remove ../old`)];

test("beside pi-roam-code, nothing is injected or verified twice", async () => {
	const { box, session } = await beside("pi-roam-code", ROAM);
	await session.prompt(QUESTION, BREAK, "Changed.");
	expect(box.model.heard).toEqual([QUESTION, "from roam"]);
	expect(session.notices).toEqual(noticeOf("pi-roam-code"));
});

test("a predecessor that is switched off in Pi's settings does not count", async () => {
	const { box, session } = await beside("pi-roam-code", ROAM, { source: "../old", extensions: [] });
	await session.prompt(QUESTION);
	expect(box.model.heard).toEqual([QUESTION, expect.stringContaining(DEFINITION)]);
	expect(session.notices).toEqual([]);
});

test("beside pi-quiet, bash stays its own", async () => {
	const { box, session } = await beside("pi-quiet", QUIET);
	await session.prompt("thanks", bash("echo $BY"));
	expect(box.model.results).toEqual(["quiet\n"]);
	expect(session.notices).toEqual(noticeOf("pi-quiet"));
});

test("beside pi-repoprompt-cli, Pi starts, and the old tools and commands keep their names", async () => {
	const { box, session } = await beside("pi-repoprompt-cli", REPOPROMPT);
	await session.prompt("thanks", call("rp_exec", { cmd: "tree" }));
	expect(box.model.results).toEqual(["from the old package"]);
	expect(session.notices).toEqual(noticeOf("pi-repoprompt-cli"));
	expect(await session.command("/rpbind")).toBe("the old rpbind");
	expect(await session.command("/rpcli-readcache-status")).toBe("the old rpcli-readcache-status");
});
