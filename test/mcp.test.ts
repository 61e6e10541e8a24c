import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { sandbox } from "./harness/index.ts";
import { ENGINE } from "./harness/sandbox.ts";
import { DEFINITION, QUESTION, SHOP } from "./harness/shop.ts";

test("the official MCP client lists and calls every tool, and each answer fits its schema", async () => {
	const box = await sandbox({ files: SHOP });
	const client = new Client({ name: "test", version: "0" });
	const args = ["mcp", "--structured"];
	await client.connect(new StdioClientTransport({ command: ENGINE, args, cwd: box.cwd, env: box.env }));
	box.onDispose(() => client.close());
	box.write("new.py", "def broken(:\n");

	const calls = {
		compile: [{ prompt: QUESTION }, { inject: true, text: expect.stringContaining(DEFINITION) }],
		def: [{ target: "postage_for" }, { definitions: [{ path: "shop/post.py", line: 1 }] }],
		impls: [{ target: "postage_for" }, { definitions: [] }],
		refs: [{ target: "postage_for" }, { references: [{ line: 1 }, { path: "shop/cart.py", line: 5 }] }],
		verify: [{}, { findings: [{ rule: "syntax", path: "new.py" }] }],
		inspect: [{ cmd: "tree" }, { ok: true, text: expect.stringContaining("post.py") }],
		exec: [{ cmd: "read shop/post.py" }, { ok: true, text: expect.stringContaining(DEFINITION) }],
	};
	expect(Buffer.byteLength(client.getInstructions() ?? "")).toSatisfy((bytes) => bytes > 0 && bytes < 2000);
	const { tools } = await client.listTools();
	expect(tools.map(({ name }) => name).sort()).toEqual(Object.keys(calls).sort());
	for (const { name, annotations, outputSchema } of tools) {
		expect(annotations.readOnlyHint, name).toBe(name !== "exec");
		// The client checks each answer against this.
		expect(outputSchema, name).toMatchObject({ type: "object" });
		const [input, expected] = calls[name];
		const { structuredContent } = await client.callTool({ name, arguments: input });
		expect(structuredContent).toMatchObject(expected);
	}
});
