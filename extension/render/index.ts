/** Registers everything that draws. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Settings } from "../settings.ts";
import { execRenderers } from "../workspace/render.ts";
import { registerMessageRenderers } from "./messages.ts";
import { registerOverwrites } from "./overwrites.ts";
import { quietRenderers } from "./rows.ts";

export function registerRendering(pi: ExtensionAPI, settings: Settings): void {
	pi.registerToolRenderer((tool, next) => {
		const own = next();
		// rp_exec draws itself, but Pi may draw its past calls before the tool is registered.
		if (tool === "rp_exec") return own ?? execRenderers(settings, () => undefined);
		return settings.quietRendering && !settings.stockTools.includes(tool) ? quietRenderers(tool, own ?? {}) : own;
	});
	registerOverwrites(pi);
	registerMessageRenderers(pi);
}
