/**
 * Makes the npm tarballs: `pi-sextant`, and one package for each engine given.
 *
 *   node scripts/pack.ts [--local] [--repository URL] OUT PLATFORM-ARCH=BINARY...
 *
 * With `--local` the main package finds its engines in OUT, so it installs without being published.
 * `--repository` names the source in every package, as npm requires of what a workflow publishes.
 */

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PACKAGE_ROOT } from "../extension/engine/binary.ts";

const options = { local: { type: "boolean" }, repository: { type: "string" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [folder, ...engines] = positionals;
if (!folder || engines.length === 0)
	throw new Error("usage: pack.ts [--local] [--repository URL] OUT PLATFORM-ARCH=BINARY...");
const out = resolve(folder);
const source = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
const { scripts: _scripts, devDependencies: _tools, allowScripts: _allowed, files, ...published } = source;
const { name: main, version, license } = published;
const repository = values.repository && { type: "git", url: `git+${values.repository}.git` };

/** Returns the tarball's path. */
function pack(manifest: { name: string } & Record<string, unknown>, fill: (stage: string) => void): string {
	const stage = mkdtempSync(join(tmpdir(), "sextant-pack-"));
	writeFileSync(join(stage, "package.json"), `${JSON.stringify({ repository, ...manifest }, null, "\t")}\n`);
	cpSync(join(PACKAGE_ROOT, "LICENSE"), join(stage, "LICENSE"));
	fill(stage);
	execFileSync("npm", ["pack", "--silent", "--pack-destination", out], { cwd: stage });
	rmSync(stage, { recursive: true });
	const tarball = join(out, `${manifest.name}-${version}.tgz`);
	console.log(tarball);
	return tarball;
}

mkdirSync(out, { recursive: true });
const optionalDependencies: Record<string, string> = {};
for (const engine of engines) {
	const [, os, cpu, binary] = /^(\w+)-(\w+)=(.+)$/.exec(engine) ?? [];
	if (!binary) throw new Error(`expected PLATFORM-ARCH=BINARY, such as linux-x64=target/release/sextant: ${engine}`);
	const name = `${main}-${os}-${cpu}`;
	const description = `The engine of ${main} for ${os} on ${cpu}`;
	// npm then keeps an engine that names glibc's loader from a system that lacks it, such as Alpine.
	const libc = os === "linux" && readFileSync(binary).includes("/ld-linux") ? ["glibc"] : undefined;
	const bin = { sextant: os === "win32" ? "sextant.exe" : "sextant" };
	const tarball = pack({ name, version, description, license, os: [os], cpu: [cpu], libc, bin }, (stage) => {
		const program = join(stage, bin.sextant);
		cpSync(binary, program);
		chmodSync(program, 0o755);
	});
	optionalDependencies[name] = values.local ? `file:${tarball}` : version;
}
pack({ ...published, optionalDependencies }, (stage) => {
	for (const path of files) cpSync(join(PACKAGE_ROOT, path), join(stage, path), { recursive: true });
});
