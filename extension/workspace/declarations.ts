/** What the model is told of `rp_exec` and `rp_bind`. Every request carries it, so `help` has the rest. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Static, Type } from "typebox";
import type { Settings } from "../settings.ts";

const APP_PROGRAMS = ["rp-cli", "rpce-cli", "rpce-cli-debug"];

const COMMANDS = `Not a shell; chain with &&.
read PATH [START LIMIT]
search REGEX [PATH,..] [--ext .py] [-C N]
tree [PATH]; structure PATH.. (outline)
def|refs|impls TARGET (NAME, Owner.name, PATH:LINE; def shows the body)
rename TARGET NEW_NAME; move OLD NEW (uses and imports follow; --dry-run)
edit PATH "OLD" "NEW" [--all] (\\n, \\" escape)
file create PATH "TEXT"; file delete PATH
verify (what your edits broke)
select add|set PATH[:A-B]; builder "TASK" (picks files)
chat|plan|review "TEXT" (asks a second model, with the selection)
git status|diff|log|show|blame
help; describe COMMAND`;

const flag = () => Type.Optional(Type.Boolean());
const number = () => Type.Optional(Type.Number());

const everyday = {
	cmd: Type.String(),
	rawJson: flag(),
	failFast: flag(),
	timeoutMs: number(),
	maxOutputChars: number(),
	allowDelete: flag(),
	failOnNoopEdits: flag(),
};
const withWindows = Type.Object({
	...everyday,
	quiet: flag(),
	windowId: number(),
	tab: Type.Optional(Type.String()),
	allowWorkspaceSwitchInPlace: flag(),
});

export type ExecArguments = Static<typeof withWindows>;

export const bindParameters = Type.Object({ windowId: Type.Number(), tab: Type.String() });

/** Only the wording depends on this. The engine chooses the backend for each call. */
function hasApp({ workspaceBackend }: Settings): boolean {
	if (workspaceBackend !== "auto") return workspaceBackend === "repoprompt";
	const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
	return folders.some((folder) => APP_PROGRAMS.some((program) => existsSync(join(folder, program))));
}

export function declarations(settings: Settings) {
	if (hasApp(settings)) {
		return {
			exec: { description: `${COMMANDS}; windows`, parameters: withWindows },
			bind: { description: "Point rp_exec at a window and tab that `windows` lists." },
		};
	}
	return {
		// Pi lets undeclared parameters through, so those for windows still work.
		exec: { description: COMMANDS, parameters: Type.Object(everyday) as typeof withWindows },
		bind: { description: "Only if rp_exec asks for it." },
	};
}
