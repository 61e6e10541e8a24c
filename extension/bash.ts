/** Gives each shell command `AGENT_SESSION_ID`, which takes owning Pi's `bash` tool. */

import { createBashToolDefinition, type ExtensionAPI, SettingsManager } from "@earendil-works/pi-coding-agent";

export function registerBash(pi: ExtensionAPI): void {
	// This event follows every extension's `session_start`, so a sandbox has had its chance to take bash.
	pi.on("resources_discover", (_event, ctx) => {
		if (pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo.source !== "builtin") return;
		const shell = SettingsManager.inMemory(pi.getSettings());
		const bash = createBashToolDefinition(ctx.cwd, {
			commandPrefix: shell.getShellCommandPrefix(),
			shellPath: shell.getShellPath(),
			spawnHook: (spawn) => ({ ...spawn, env: { ...spawn.env, AGENT_SESSION_ID: spawn.env.PI_SESSION_ID } }),
		});
		// Registering must not switch on a tool that the user left off.
		pi.registerTool({ ...bash, defaultActive: pi.getActiveTools().includes("bash") });
	});
}
