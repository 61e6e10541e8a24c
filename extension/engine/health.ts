/** Tells the user how the engine is doing: indexing progress, and one warning for each outage. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { cleanText, count, inline } from "../render/text.ts";
import { engineRemedy, packageVersion } from "./binary.ts";
import { EngineError, type EngineListener } from "./client.ts";

export type Feature = "context" | "verify";

export class Health {
	/** Why each feature last went without an answer. Cleared when it gets one. */
	readonly failures = new Map<Feature, string>();
	/** The process failed during this prompt's run, so its other hooks do not wait for it again. */
	down = false;
	#announced = new Set<string>();

	/** Print and JSON modes show no notices, and their stdout is Pi's. */
	warn(ctx: ExtensionContext, message: string): void {
		const text = cleanText(`Sextant: ${message}`);
		if (ctx.hasUI) ctx.ui.notify(text, "warning");
		else process.stderr.write(`${text}\n`);
	}

	failed(ctx: ExtensionContext, feature: Feature, error: unknown): void {
		if (!(error instanceof EngineError)) throw error;
		if (error.kind === "aborted") return;
		if (error.kind === "missing" || error.kind === "crashed") this.down = true;
		this.failures.set(feature, error.message);
		this.#announce(ctx, error);
	}

	answered(feature: Feature): void {
		if (this.failures.delete(feature) && this.failures.size === 0) this.#announced.clear();
	}

	listener(ctx: ExtensionContext): EngineListener {
		const showProgress = (text?: string) => ctx.ui.setStatus("sextant", text);
		return {
			heard: (event) => {
				if (event.event === "progress") {
					const { done, total } = event;
					const share = `${Math.floor((100 * done) / total)}% of ${count(total, "file")}`;
					showProgress(done < total ? `sextant: indexing ${share}` : undefined);
				} else if (event.event === "checking") {
					const running = inline(event.running.join(", "));
					showProgress(running ? `sextant: running ${running} · Esc stops it` : undefined);
				} else if (event.event === "warning") {
					this.#once(ctx, event.message, event.message);
				} else if (event.event === "hello" && event.version !== packageVersion()) {
					const mismatch = `the package is ${packageVersion()} but its engine is ${event.version}.`;
					this.#once(ctx, mismatch, `${mismatch} ${engineRemedy()}`);
				}
			},
			ended: (error) => {
				showProgress();
				if (error.kind === "missing") this.#announce(ctx, error);
			},
		};
	}

	#announce(ctx: ExtensionContext, { kind, message }: EngineError): void {
		const sentence = message.replace(/\.?$/, ".");
		this.#once(ctx, kind === "refused" ? message : "outage", `${sentence} Pi goes on without it; see /sextant.`);
	}

	#once(ctx: ExtensionContext, key: string, message: string): void {
		if (!this.#announced.has(key)) this.warn(ctx, message);
		this.#announced.add(key);
	}
}
