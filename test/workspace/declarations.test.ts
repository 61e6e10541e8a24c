import { expect, test } from "vitest";
import { call, Session, sandbox } from "../harness/index.ts";
import { texts } from "../harness/model.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { FILES, QUIET, run } from "./support.ts";

type Declared = { function: { name: string; description: string; parameters: object } };

async function declared({ config, ...options }: SandboxOptions = {}) {
	const box = await sandbox({ files: FILES, config: { ...QUIET, ...config }, ...options });
	const session = new Session(box);
	await session.prompt("hello", "Hi.");
	const [request] = box.model.requests;
	const isOurs = (text: string) => /\b(rp_exec|rp_bind|explore)\b/.test(text);
	const tools = ((request?.tools ?? []) as Declared[]).map((tool) => tool.function).filter(({ name }) => isOurs(name));
	const system = [...texts(request, "system"), ...texts(request, "developer")].join("\n");
	return { box, session, tools, snippets: system.split("\n").filter(isOurs) };
}

test.each(["embedded", "repoprompt"])("all our tools take at most 500 tokens: %s", async (workspaceBackend) => {
	const { tools, snippets } = await declared({ config: { workspaceBackend } });
	expect(tools.map(({ name }) => name).sort()).toEqual(["explore", "rp_bind", "rp_exec"]);
	expect(snippets).toHaveLength(3);
	const parts = tools.flatMap(({ name, description, parameters }) => [name, description, JSON.stringify(parameters)]);
	expect([...parts, ...snippets].join("\n").length / 4).toBeLessThanOrEqual(500);
});

test("with no app, windows and tabs are not described, and still work", async () => {
	const { session, tools, snippets } = await declared();
	const exec = tools.find(({ name }) => name === "rp_exec");
	const words = [JSON.stringify(exec), ...tools.map(({ description }) => description), ...snippets];
	expect([...words, (await run(session, "help && status")).text].join("\n")).not.toMatch(/window|\btabs?\b/i);
	expect(exec?.description).toContain("rename TARGET NEW_NAME; move OLD NEW");
	expect(exec?.description).toContain("\\n");

	await run(session, "select set a.txt", { tab: "other" });
	expect((await run(session, "select get --files")).text).not.toContain("a.txt");
	await session.prompt("bind", call("rp_bind", { windowId: 1, tab: "other" }), "Done.");
	expect((await run(session, "select get --files")).text).toContain("a.txt");
	expect((await run(session, "describe tabs")).text).toContain("select_tab");
});

test("windows are described when the app's command is on PATH", async () => {
	const { tools } = await declared({ config: { workspaceBackend: "auto" }, programs: { "rp-cli": "#!/bin/sh\n" } });
	expect(JSON.stringify(tools.find(({ name }) => name === "rp_exec"))).toMatch(/windows.*windowId/);
});

test("rpExec switches off both tools, and leaves explore working", async () => {
	const { box, session, tools, snippets } = await declared({ config: { rpExec: false } });
	expect(tools.map(({ name }) => name)).toEqual(["explore"]);
	expect(snippets.join("\n")).not.toContain("rp_");
	await session.prompt("go", call("explore", { question: "what does rate() return?" }), "Done.");
	expect(box.model.results[0]).toContain("return 7");
	expect(session.notices).toEqual([]);
});
