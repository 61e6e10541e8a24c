/** A throwaway home, git repository and Pi installation, with this package loaded and a scripted model. */

import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { PACKAGE_ROOT, PROGRAM } from "../../extension/engine/binary.ts";
import { type Reply, ScriptedModel } from "./model.ts";

const BIN = join(PACKAGE_ROOT, "node_modules", ".bin");
export const ENGINE = resolve(process.env.SEXTANT_BIN ?? join(PACKAGE_ROOT, "target", "debug", PROGRAM));

const CONFIG = {
	// Never `auto`, which would drive the real RepoPrompt on a machine that has it.
	workspaceBackend: "embedded",
	// Only a test of the deadline should meet it, however busy the machine.
	compileTimeoutMs: 60_000,
};

export interface SandboxOptions {
	/** The repository's first commit. */
	files?: Record<string, string>;
	/** This package's config.json. */
	config?: object;
	/** Added to Pi's settings.json. */
	settings?: object;
	/** Further models of the provider `scripted`, as in Pi's models.json. */
	models?: object[];
	/** Sources of other extensions, loaded after this package. */
	extensions?: string[];
	/** Stand-in programs, first on PATH. */
	programs?: Record<string, string>;
	env?: NodeJS.ProcessEnv;
	flags?: string[];
}

export class Sandbox {
	readonly home = realpathSync(mkdtempSync(join(tmpdir(), "sextant-")));
	readonly cwd = join(this.home, "project");
	readonly agentDir = join(this.home, "agent");
	readonly model = new ScriptedModel();
	readonly program = join(BIN, "pi");
	readonly args = ["--model", "scripted/scripted"];
	readonly env: NodeJS.ProcessEnv = {
		PATH: [join(this.home, "bin"), BIN, process.env.PATH].join(delimiter),
		HOME: this.home,
		LANG: "C.UTF-8",
		PI_CODING_AGENT_DIR: this.agentDir,
		PI_OFFLINE: "1",
		PI_TELEMETRY: "0",
		SEXTANT_BIN: ENGINE,
		SEXTANT_CACHE_DIR: join(this.home, "cache"),
		SEXTANT_STATE_DIR: join(this.home, "state"),
	};
	readonly #cleanups: (() => unknown)[] = [];

	static async create(options: SandboxOptions = {}): Promise<Sandbox> {
		const box = new Sandbox();
		Object.assign(box.env, options.env);
		box.args.push(...(options.flags ?? []));
		const save = (name: string, value: object) => box.write(join(box.agentDir, name), JSON.stringify(value));
		const models = [{ id: "scripted", contextWindow: 100_000_000 }, ...(options.models ?? [])];
		const scripted = { baseUrl: await box.model.listen(), api: "openai-completions", apiKey: "none", models };
		save("models.json", { providers: { scripted } });
		const others = (options.extensions ?? []).map((source, n) => box.write(`../other-${n}.ts`, source));
		const packages = [PACKAGE_ROOT, ...others];
		save("settings.json", { packages, quietStartup: true, retry: { enabled: false }, ...options.settings });
		save("extensions/sextant/config.json", { ...CONFIG, ...options.config });
		for (const [name, source] of Object.entries(options.programs ?? {})) box.write(`../bin/${name}`, source, 0o755);

		box.write("../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
		mkdirSync(box.cwd);
		for (const [path, text] of Object.entries(options.files ?? {})) box.write(path, text);
		box.git("init");
		box.commit("Start");
		return box;
	}

	/** Writes a file, relative to the repository, and returns its absolute path. */
	write(path: string, text: string, mode?: number): string {
		const absolute = resolve(this.cwd, path);
		mkdirSync(dirname(absolute), { recursive: true });
		writeFileSync(absolute, text, { mode });
		return absolute;
	}

	read(path: string): string {
		return readFileSync(resolve(this.cwd, path), "utf8");
	}

	git(...args: string[]): string {
		return execFileSync("git", args, { cwd: this.cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
	}

	commit(subject: string): void {
		this.git("add", "--all");
		this.git("commit", "--allow-empty", "--message", subject);
	}

	/** Runs Pi, or another program, with these arguments alone, to its exit. */
	exec(args: string[], program = this.program): Promise<{ stdout: string; stderr: string }> {
		const running = promisify(execFile)(program, args, { cwd: this.cwd, env: this.env });
		running.child.stdin?.end();
		this.onDispose(() => running.child.kill("SIGKILL"));
		return running;
	}

	/** Runs one prompt in print mode. */
	print(prompt: string, ...replies: Reply[]): Promise<{ stdout: string; stderr: string }> {
		this.model.script.push(...replies);
		return this.exec([...this.args, "-p", "--", prompt]);
	}

	onDispose(cleanup: () => unknown): void {
		this.#cleanups.push(cleanup);
	}

	async dispose(): Promise<void> {
		for (const cleanup of this.#cleanups.reverse()) await cleanup();
		this.model.close();
		rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
	}
}
