// Builds the engine when Pi installs this package from git.
//
// It never fails, because Pi would then delete the clone. Without an engine the package still
// renders and shortens reads, and says in Pi how to get one.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const { env } = process;
// Pi leaves out devDependencies. A developer's `npm ci` does not, and needs no release build.
if (!existsSync("node_modules/vitest") && !env.SEXTANT_BIN) {
	// Pi cleans the clone on each update, so cargo's work is kept outside it.
	const cache = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), ".cache");
	const target = env.CARGO_TARGET_DIR || join(cache, "sextant-build");
	const program = process.platform === "win32" ? "sextant.exe" : "sextant";
	try {
		const build = spawnSync("cargo", ["build", "--release", "--locked", "--target-dir", target], { stdio: "inherit" });
		if (build.status !== 0) throw build.error ?? new Error("cargo failed");
		cpSync(join(target, "release", program), join("target", "release", program));
	} catch (error) {
		console.warn(`Sextant's engine was not built (${error.message}). It needs Rust: https://rustup.rs`);
	}
}
