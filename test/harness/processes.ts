/** Whether a process that a test caused is still there. */

import { spawnSync } from "node:child_process";

export function isRunning(pid: number): boolean {
	const state = spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout.trim();
	return state !== "" && !state.startsWith("Z");
}
