import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Session, sandbox } from "../harness/index.ts";
import type { SandboxOptions } from "../harness/sandbox.ts";
import { fixRequests } from "../harness/shop.ts";
import { QUIET, run } from "./support.ts";

const FILES = {
	"shop/__init__.py": "",
	"shop/bill.py": "from .tax import vat_rate\n\nTOTAL = vat_rate()\n",
	"shop/cart.py": "from shop import tax\r\n\r\nTOTAL = tax.vat_rate()\r\n",
	"shop/tax.py": "def vat_rate():\n    return 7\n",
	"private/jobs.yaml": "run: vat_rate # for the Zurich office\n",
};

async function start(options: SandboxOptions = {}) {
	const box = await sandbox({ files: FILES, config: QUIET, ...options });
	const texts = () => Object.fromEntries(Object.keys(FILES).map((path) => [path, box.read(path)]));
	return { box, texts, session: new Session(box) };
}

const blocking = (tool: string, word: string) => `export default (pi) => pi.on("tool_call", ({ toolName, input }) =>
	toolName === "${tool}" && JSON.stringify([input.path, input.command]).includes("${word}")
		? { block: true, reason: "that is protected" } : undefined);`;

test("a rename and a move go through Pi's tools, and the turn's check finds nothing", async () => {
	const { box, session } = await start({ config: { injectContext: false } });
	const { text, isError } = await run(session, "rename vat_rate levy && move shop/tax.py shop/money/tax.py");
	expect([isError, text]).toEqual([false, expect.stringContaining("Created `shop/money/__init__.py`")]);
	expect(box.read("shop/bill.py")).toBe("from .money.tax import levy\n\nTOTAL = levy()\n");
	expect(box.read("shop/cart.py")).toBe("from shop.money import tax\r\n\r\nTOTAL = tax.levy()\r\n");
	expect(fixRequests(box.model.heard)).toEqual([]);
});

test.each([
	["write", "cart.py", "rename vat_rate levy"],
	["write", "tax.py", "rename vat_rate levy"],
	["bash", "tax.py", "move shop/tax.py shop/money/tax.py"],
	["write", "money/__init__.py", "move shop/tax.py shop/money/tax.py"],
])("a hook that blocks %s of %s undoes all of `%s`", async (tool, word, cmd) => {
	const { box, texts, session } = await start({ extensions: [blocking(tool, word)] });
	const { text, isError } = await run(session, cmd);
	expect([isError, text]).toEqual([true, expect.stringContaining("that is protected")]);
	expect(texts()).toEqual(FILES);
	expect(existsSync(join(box.cwd, "shop/money"))).toBe(false);
});

test("a line that a hook would not let be read is listed, and not quoted", async () => {
	const quoted = await run((await start()).session, "rename vat_rate levy --dry-run");
	expect(quoted.text).toContain("private/jobs.yaml:1: run: vat_rate # for the Zurich office");
	const { session } = await start({ extensions: [blocking("read", "private")] });
	const { text } = await run(session, "rename vat_rate levy");
	expect(text).toMatch(/\nprivate\/jobs\.yaml:1$/);
});
