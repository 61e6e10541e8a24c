/** Where this package's engine binary is. */

import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE_ROOT = dirname(dirname(dirname(fileURLToPath(import.meta.url))));
export const PROGRAM = process.platform === "win32" ? "sextant.exe" : "sextant";
/** The npm package that holds the engine for this machine. */
const PLATFORM_PACKAGE = `pi-sextant-${process.platform}-${process.arch}`;

export function packageVersion(): string {
	return JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;
}

/**
 * `SEXTANT_BIN`, else a build of this checkout, else the prebuilt package, else the one on PATH.
 * Always an absolute path: given any other, Node would look in the project, which could then supply the engine.
 */
export function engineBinary(): string {
	const named = process.env.SEXTANT_BIN;
	if (named) return basename(named) === named ? onPath(named) : resolve(named);
	const built = join(PACKAGE_ROOT, "target", "release", PROGRAM);
	if (existsSync(built)) return built;
	try {
		return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${PROGRAM}`);
	} catch {
		return onPath(PROGRAM);
	}
}

/** Passes over relative entries. Without a match, it gives a path at which starting fails. */
function onPath(name: string): string {
	const file = process.platform === "win32" && !extname(name) ? `${name}.exe` : name;
	const folders = (process.env.PATH ?? "").split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
	const candidates = folders.filter(isAbsolute).map((folder) => join(folder, file));
	return candidates.find(isProgram) ?? join(PACKAGE_ROOT, "target", "release", file);
}

function isProgram(path: string): boolean {
	try {
		accessSync(path, constants.X_OK);
		return statSync(path).isFile();
	} catch {
		return false;
	}
}

/** How to get an engine that fits this package. */
export function engineRemedy(): string {
	if (process.env.SEXTANT_BIN) return "Correct or unset SEXTANT_BIN.";
	return existsSync(join(PACKAGE_ROOT, "Cargo.toml"))
		? `Install Rust (https://rustup.rs), then run \`cargo build --release\` in ${PACKAGE_ROOT}.`
		: `Install pi-sextant again with its optional dependency ${PLATFORM_PACKAGE}${process.platform === "linux" ? ", which needs glibc" : ""}, or set SEXTANT_BIN.`;
}
