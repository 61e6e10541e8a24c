/**
 * What loading the package adds to Pi's start, and to a whole run of one prompt in print mode.
 * Run with `npx node bench/pi/startup.ts [ROUNDS]`. SEXTANT_BIN names the engine.
 *
 * Pi loads its TypeScript compiler for the first extension of any kind, so an empty one is timed too.
 */

import { PACKAGE_ROOT } from "../../extension/engine/binary.ts";
import { Sandbox } from "../../test/harness/sandbox.ts";
import { Session } from "../../test/harness/session.ts";
import { median } from "./median.ts";

const rounds = Number(process.argv[2] ?? 41);
const box = await Sandbox.create({ settings: { packages: [] }, files: { "app.py": "def main(): ...\n" } });
const plain = [...box.args];
const setups = [[], ["-e", box.write("../empty.ts", "export default () => {};")], ["-e", PACKAGE_ROOT]];

async function timed(work: () => Promise<unknown>): Promise<number> {
	const started = performance.now();
	await work();
	return performance.now() - started;
}

async function untilReady(): Promise<number> {
	let session: Session | undefined;
	const ms = await timed(() => {
		session = new Session(box);
		return session.send("get_state");
	});
	await session?.close();
	return ms;
}

async function compare(name: string, measure: () => Promise<number>) {
	const times = setups.map((): number[] => []);
	// The set-ups take turns, so that drift touches all alike. The first round fills Pi's compile caches.
	for (let round = 0; round <= rounds; round++) {
		for (const [n, flags] of setups.entries()) {
			box.args.splice(0, box.args.length, ...plain, ...flags);
			const ms = await measure();
			if (round > 0) times[n]?.push(ms);
		}
	}
	const [alone = 0, empty = 0, sextant = 0] = times.map(median);
	const over = (base: number) => `${(100 * (sextant / base - 1)).toFixed(1)}%`;
	return {
		name,
		"Pi alone ms": Math.round(alone),
		"empty extension ms": Math.round(empty),
		"Sextant ms": Math.round(sextant),
		"over Pi alone": over(alone),
		"over empty": over(empty),
	};
}

console.table([
	await compare("ready for a prompt (RPC)", untilReady),
	await compare("one prompt, start to exit", () => timed(() => box.print("where is main defined?"))),
]);
await box.dispose();
