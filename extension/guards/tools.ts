/** What has become of Pi's own tools. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const SHELLS = ["bash", "powershell"];
const DISK_TOOLS = ["read", "write", "edit", ...SHELLS];

function isOn(pi: ExtensionAPI, tool: string): boolean {
	if (pi.getActiveTools().includes(tool)) return true;
	const exposure = pi.getAllTools().find(({ name }) => name === tool)?.exposure;
	return exposure === "codemode" || exposure === "deferred";
}

export const canRead = (pi: ExtensionAPI): boolean => isOn(pi, "read");

/** Whether the model's commands run on this machine, as a checker's would. */
export function hasOwnShell(pi: ExtensionAPI): boolean {
	const shells = SHELLS.filter((shell) => isOn(pi, shell));
	return shells.length > 0 && !replacedTools(pi).some((tool) => shells.includes(tool));
}

/** The tools that an extension or an embedder provides in Pi's place, and that may act on another disk. */
export function replacedTools(pi: ExtensionAPI): string[] {
	const tools = pi.getAllTools().filter(({ name }) => DISK_TOOLS.includes(name));
	// Pi calls an embedder's `baseToolsOverride` built in too, but gives those tools no guidelines.
	const replaced = tools.filter(
		({ sourceInfo, promptGuidelines }) => sourceInfo.source !== "builtin" || !promptGuidelines,
	);
	return replaced.map(({ name }) => name);
}
