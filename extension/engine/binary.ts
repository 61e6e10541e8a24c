/** Where this package's engine binary is. */

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE_ROOT = dirname(dirname(dirname(fileURLToPath(import.meta.url))));
export const PROGRAM = process.platform === "win32" ? "sextant.exe" : "sextant";
/** The npm package that holds the engine for this machine. */
const PLATFORM_PACKAGE = `pi-sextant-${process.platform}-${process.arch}`;

export function packageVersion(): string {
	return JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;
}

/** `SEXTANT_BIN`, else a build of this checkout, else the prebuilt package, else a name to look up on PATH. */
export function engineBinary(): string {
	if (process.env.SEXTANT_BIN) return process.env.SEXTANT_BIN;
	const built = join(PACKAGE_ROOT, "target", "release", PROGRAM);
	if (existsSync(built)) return built;
	try {
		return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${PROGRAM}`);
	} catch {
		return PROGRAM;
	}
}

/** How to get an engine that fits this package. */
export function engineRemedy(): string {
	if (process.env.SEXTANT_BIN) return "Correct or unset SEXTANT_BIN.";
	return existsSync(join(PACKAGE_ROOT, "Cargo.toml"))
		? `Install Rust (https://rustup.rs), then run \`cargo build --release\` in ${PACKAGE_ROOT}.`
		: `Install pi-sextant again with its optional dependency ${PLATFORM_PACKAGE}, or set SEXTANT_BIN.`;
}
