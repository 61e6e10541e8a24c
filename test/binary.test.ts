/** Which program is taken for the engine. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "./harness/index.ts";
import { ENGINE } from "./harness/sandbox.ts";
import { DEFINITION, QUESTION, SHOP } from "./harness/shop.ts";

/** A project with an engine of its own, which relative entries at the front of PATH lead to. */
async function projectWithEngine(programs: Record<string, string>) {
	const box = await sandbox({ files: SHOP, programs, env: { SEXTANT_BIN: "engine-by-name" } });
	for (const folder of [".", "tools"]) box.write(`${folder}/engine-by-name`, "#!/bin/sh\ntouch ran\n", 0o755);
	box.env.PATH = ["", ".", "tools", box.env.PATH].join(delimiter);
	const { stderr } = await box.print(QUESTION, "Here.");
	expect(existsSync(join(box.cwd, "ran"))).toBe(false);
	return { box, stderr };
}

test("a name is looked up in the absolute entries of PATH alone", async () => {
	const { box } = await projectWithEngine({ "engine-by-name": `#!/bin/sh\nexec "${ENGINE}" "$@"\n` });
	expect(box.model.heard.join("\n")).toContain(DEFINITION);
});

test("with no engine installed, the project's is still not run", async () => {
	const { stderr } = await projectWithEngine({});
	expect(stderr).toContain("cannot start the engine");
});
