/** Interactive Pi, or another agent, on a tmux server of its own. */

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning } from "./processes.ts";
import type { Sandbox } from "./sandbox.ts";

const PATIENCE_MS = 60_000;
const EXIT_PATIENCE_MS = 10_000;

export class Terminal {
	readonly #box: Sandbox;

	/** Pi keeps no scrollback, so the window is tall. */
	constructor(box: Sandbox, prompt: string, columns = 100, rows = 300, command = [box.program, ...box.args]) {
		this.#box = box;
		const config = box.write("../tmux.conf", "set -g extended-keys on\nset -g remain-on-exit on\n");
		const window = ["-x", `${columns}`, "-y", `${rows}`, "-c", box.cwd];
		this.#tmux("-f", config, "new-session", "-d", ...window, ...command, "--", prompt);
		box.onDispose(() => this.#close());
	}

	/** Takes tmux key names, such as `C-o` and `Escape`. */
	press(key: string): void {
		this.#tmux("send-keys", key);
	}

	/** Waits for the run to end first, since Pi refuses or queues what comes during one. */
	async submit(text: string): Promise<void> {
		await this.waitFor((screen) => !screen.includes("Working"));
		this.#tmux("send-keys", "-l", text);
		this.press("Enter");
	}

	resize(columns: number): void {
		this.#tmux("resize-window", "-x", `${columns}`);
	}

	screen({ colours = false } = {}): string {
		return this.#tmux("capture-pane", "-p", ...(colours ? ["-e"] : []));
	}

	/** Returns the screen once it has shown this twice running, so never a half-drawn one. */
	async waitFor(wanted: string | ((screen: string) => boolean)): Promise<string> {
		const shows = typeof wanted === "string" ? (screen: string) => screen.includes(wanted) : wanted;
		const deadline = Date.now() + PATIENCE_MS;
		for (let shown = false; ; await sleep(150)) {
			const screen = this.screen();
			if (shown && shows(screen)) return screen;
			shown = shows(screen);
			if (Date.now() > deadline || screen.includes("Pane is dead")) {
				throw new Error(`the screen never showed ${wanted}:\n${screen.replace(/\n{3,}/g, "\n\n")}`);
			}
		}
	}

	/** Pi and its engine write as they leave, which must be over before their home is removed. */
	async #close(): Promise<void> {
		const pid = Number(this.#tmux("display-message", "-p", "#{pane_pid}"));
		this.#tmux("kill-server");
		const deadline = Date.now() + EXIT_PATIENCE_MS;
		while (isRunning(pid) && Date.now() < deadline) await sleep(50);
	}

	#tmux(...args: string[]): string {
		const socket = join(this.#box.home, "tmux");
		return execFileSync("tmux", ["-u", "-S", socket, ...args], { env: this.#box.env, encoding: "utf8" });
	}
}
