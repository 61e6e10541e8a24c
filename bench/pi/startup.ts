/**
 * What loading the package adds to Pi's start: the time until Pi first answers over RPC.
 * Run with `npx node bench/pi/startup.ts [ROUNDS]`. SEXTANT_BIN names the engine.
 */

import { PACKAGE_ROOT } from "../../extension/engine/binary.ts";
import { Sandbox } from "../../test/harness/sandbox.ts";
import { Session } from "../../test/harness/session.ts";
import { median } from "./median.ts";

const rounds = Number(process.argv[2] ?? 41);
const box = await Sandbox.create({ settings: { packages: [] }, files: { "app.py": "def main(): ...\n" } });
const plain = [...box.args];
const cases = Object.entries({
	"Pi alone": [],
	"with an empty extension": ["-e", box.write("../empty.ts", "export default () => {};")],
	"with Sextant": ["-e", PACKAGE_ROOT],
}).map(([name, flags]) => ({ name, flags, times: [] as number[] }));

// The cases take turns, so that drift touches all alike. The first round fills Pi's compile caches.
for (let round = 0; round <= rounds; round++) {
	for (const { flags, times } of cases) {
		box.args.splice(0, box.args.length, ...plain, ...flags);
		const started = performance.now();
		const session = new Session(box);
		await session.send("get_state");
		if (round > 0) times.push(performance.now() - started);
		await session.close();
	}
}
await box.dispose();

const [alone = 0, empty = 0] = cases.map(({ times }) => median(times));
const added = (ms: number, base: number) => `${(100 * (ms / base - 1)).toFixed(1)}%`;
const rows = cases.map(({ name, times }) => {
	const ms = median(times);
	return { case: name, "median ms": Math.round(ms), "over Pi": added(ms, alone), "over empty": added(ms, empty) };
});
console.table(rows);
