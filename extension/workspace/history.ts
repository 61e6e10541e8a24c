/** The session entries from which the engine rebuilds the binding and the selections. */

import type { SessionEntry as PiEntry } from "@earendil-works/pi-coding-agent";
import type { SessionEntry } from "../protocol.ts";

const OUR_TYPES = ["repoprompt-binding", "repoprompt-cli-auto-selection", "sextant-workspace"];

export function entriesOf(entries: PiEntry[]): SessionEntry[] {
	return entries.flatMap((entry): SessionEntry[] => {
		if (entry.type === "custom" && OUR_TYPES.includes(entry.customType)) {
			return [{ customType: entry.customType, data: entry.data }];
		}
		const result = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
		return result?.toolName === "rp_bind" && !result.isError ? [{ customType: "rp_bind", data: result.details }] : [];
	});
}

/** A fork gets a new instance of the extension, and its parent may have no file, so the process carries these across. */
const HANDOVER = Symbol.for("pi-sextant.workspace.fork");
const shared = globalThis as { [HANDOVER]?: SessionEntry[] };

export function leaveForFork(entries: SessionEntry[]): void {
	shared[HANDOVER] = entries;
}

export function takeFromParent(): SessionEntry[] {
	const entries = shared[HANDOVER] ?? [];
	delete shared[HANDOVER];
	return entries;
}
