/** Both install routes, into an empty Pi outside the checkout and with no SEXTANT_BIN. */

import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, createReadStream, existsSync, globSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PACKAGE_ROOT, packageVersion } from "../extension/engine/binary.ts";
import { read, sandbox } from "./harness/index.ts";
import { ENGINE } from "./harness/sandbox.ts";
import { BREAK, DEFINITION, fixRequests, QUESTION, REPAIR, SHOP } from "./harness/shop.ts";

const run = promisify(execFile);
const SOURCES =
	".gitignore Cargo.toml Cargo.lock config.schema.json crates extension scripts package.json package-lock.json".split(
		" ",
	);
/** Stands in for a build of several minutes. The last argument is the target folder. */
const QUICK_CARGO = `#!/bin/sh\nfor last; do :; done\nmkdir -p "$last/release/build/a" && cp "${ENGINE}" "$last/release/sextant"\n`;

function emptyPi(programs, files = SHOP) {
	return sandbox({ files, programs, settings: { packages: [] }, env: { SEXTANT_BIN: undefined } });
}

/** With the user's own environment, from which npm and cargo take their configuration. */
function install(box, source) {
	const { PI_CODING_AGENT_DIR, PI_TELEMETRY, PATH } = box.env;
	const cleared = { SEXTANT_BIN: undefined, CARGO_TARGET_DIR: undefined, NODE_ENV: undefined };
	const ours = { PI_CODING_AGENT_DIR, PI_TELEMETRY, PATH, XDG_CACHE_HOME: join(box.home, ".cache") };
	const env = { ...process.env, ...cleared, ...ours, npm_config_prefer_offline: "true" };
	return run(box.program, ["install", source], { cwd: box.cwd, env });
}

/** Serves the checkout's sources as a git repository on loopback. */
async function gitSource() {
	const origin = await sandbox();
	for (const path of SOURCES) cpSync(join(PACKAGE_ROOT, path), join(origin.cwd, path), { recursive: true });
	origin.commit("Sources");
	origin.git("gc");
	const server = createServer(({ url }, response) =>
		createReadStream(join(origin.cwd, ".git", url.replace(/^\/owner\/sextant(\.git)?|\?.*/g, "")))
			.on("error", () => response.writeHead(404).end())
			.pipe(response),
	);
	await once(server.listen(0, "127.0.0.1"), "listening");
	origin.onDispose(() => server.close());
	const publish = (path, addition) => {
		origin.write(path, origin.read(path) + addition);
		origin.commit("Update");
		origin.git("gc");
	};
	return { url: `git:http://127.0.0.1:${server.address().port}/owner/sextant.git`, publish };
}

async function expectItWorks(box) {
	const { stderr } = await box.print(QUESTION, BREAK, "Changed.", REPAIR);
	expect(stderr).toBe("");
	expect(box.model.heard[1]).toContain(DEFINITION);
	expect(fixRequests(box.model.heard)).toHaveLength(1);
}

test("from git, the engine is built, and an update keeps cargo's work", async () => {
	const box = await emptyPi(process.env.REAL_CARGO ? {} : { cargo: QUICK_CARGO });
	const { url, publish } = await gitSource();
	await install(box, url);
	const builds = join(box.home, ".cache/sextant-build/release/build");
	const stamps = () => readdirSync(builds).map((name) => statSync(join(builds, name), { bigint: true }).mtimeNs);
	const first = stamps();

	publish("crates/cli/src/main.rs", "// Updated.\n");
	await install(box, url);
	const [source] = globSync(join(box.agentDir, "git/**/crates/cli/src/main.rs"));
	expect(box.read(source)).toContain("// Updated.");
	expect(stamps()).toEqual(first);
	await expectItWorks(box);
});

test("from git without Rust, the install succeeds, reads are shortened, and one message gives the remedy", async () => {
	const box = await emptyPi({ cargo: "#!/bin/sh\nexit 127\n" }, { "a.txt": "some words\n".repeat(50) });
	await install(box, (await gitSource()).url);
	const withoutEngine = box.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, "sextant")));
	box.env.PATH = withoutEngine.join(delimiter);
	const { stderr } = await box.print("go", read("a.txt"), read("a.txt"));
	expect(stderr).toMatch(/^Sextant: .*Install Rust.*\n$/);
	expect(box.model.results[1]).toContain("[readcache: unchanged");
});

test("from npm tarballs, it needs neither Rust nor an install script", async () => {
	const box = await emptyPi({ cargo: "#!/bin/sh\nexit 127\n" });
	const engine = `${process.platform}-${process.arch}=${ENGINE}`;
	const source = ["--repository", "https://example.com/owner/sextant"];
	await run(process.execPath, [join(PACKAGE_ROOT, "scripts/pack.ts"), "--local", ...source, box.home, engine]);
	await install(box, `npm:pi-sextant@file:${box.home}/pi-sextant-${packageVersion()}.tgz`);
	await expectItWorks(box);
	const manifest = (name) => JSON.parse(box.read(`../agent/npm/node_modules/${name}/package.json`));
	const [main, ownEngine] = ["pi-sextant", `pi-sextant-${process.platform}-${process.arch}`].map(manifest);
	expect(main.scripts).toBeUndefined();
	for (const { repository } of [main, ownEngine]) expect(repository.url).toBe(`git+${source[1]}.git`);
	expect(ownEngine.libc).toEqual(process.report.getReport().header.glibcVersionRuntime && ["glibc"]);
});
