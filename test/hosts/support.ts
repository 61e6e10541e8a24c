/** A sandbox for another agent, with a model that speaks its format. */

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { HostModel } from "../harness/host-model.ts";
import { sandbox } from "../harness/index.ts";
import { ENGINE } from "../harness/sandbox.ts";
import { DEFINITION, SHOP } from "../harness/shop.ts";

export const FIX = "[sextant-verify-auto-fix]";
export const NOTE = "[sextant] Your edits so far leave these uses behind";

export const hostProgram = (name: string) => join(process.env.HOSTS_BIN ?? "", name);

export async function hostSandbox() {
	const box = await sandbox({ files: SHOP, programs: { ".keep": "" } });
	symlinkSync(ENGINE, join(box.home, "bin", "sextant"));
	const model = new HostModel();
	const origin = await model.listen();
	box.onDispose(() => model.close());
	const sextant = async (...args: string[]) => (await box.exec(args, ENGINE)).stdout;
	return { box, model, origin, sextant };
}

/** The model was asked, broke a file, said that it was done, mended that, and said so again. */
export function expectWholeTurn(model: HostModel): void {
	expect(model.requests).toHaveLength(4);
	expect(model.heard(0)).toContain(DEFINITION);
	expect(model.heard(1)).toContain(NOTE);
	expect(model.heard(1)).not.toContain(FIX);
	expect(model.heard(2).split(FIX)[1]).toContain("shop/cart.py:1");
	expect(model.heard(3).split(FIX)).toHaveLength(2);
}
