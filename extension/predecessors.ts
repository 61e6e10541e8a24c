/** Notices the packages that Sextant replaces, and stands aside where both would do the same work. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
	CONFIG_DIR_NAME,
	DefaultPackageManager,
	type ExtensionAPI,
	type ExtensionContext,
	getAgentDir,
	SettingsManager,
} from "@earendil-works/pi-coding-agent";
import type { Settings } from "./settings.ts";

/** Returns a notice for each one that is loaded. */
export function standAside(pi: ExtensionAPI, ctx: ExtensionContext, settings: Settings): string[] {
	const sources = extensionSources(ctx);
	const find = (name: string) => sources.find(({ names }) => names.includes(name))?.source;
	const notice = (name: string, source: string, effect: string) =>
		`${name} is still installed, so ${effect}. Sextant replaces it: remove ${source}, then /reload.`;
	const notices: string[] = [];

	const roam = find("pi-roam-code");
	if (roam && (settings.injectContext || settings.verify)) {
		settings.injectContext = settings.verify = false;
		notices.push(notice("pi-roam-code", roam, "Sextant's context and verify are off"));
	}
	const quiet = find("pi-quiet");
	if (quiet) {
		settings.stockTools = [...settings.stockTools, "bash"];
		notices.push(notice("pi-quiet", quiet, "it draws bash"));
	}
	const owner = toolOwner(pi, "rp_exec");
	if (owner && !owner.isOurs) {
		notices.push(notice("pi-repoprompt-cli", owner.source, "it keeps rp_exec, rp_bind and their commands"));
	}
	return notices;
}

export function toolOwner(pi: ExtensionAPI, tool: string): { source: string; isOurs: boolean } | undefined {
	const owner = pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo;
	if (!owner) return;
	const isOurs = pi.getCommands().some(({ name, sourceInfo }) => name === "sextant" && sourceInfo.path === owner.path);
	return { source: owner.origin === "package" ? owner.source : owner.path, isOurs };
}

/** Pi has no list of loaded extensions, and one that only listens leaves no trace, so look where Pi looked. */
function extensionSources(ctx: ExtensionContext): { source: string; names: string[] }[] {
	const agentDir = getAgentDir();
	const projectTrusted = ctx.isProjectTrusted();
	const settingsManager = SettingsManager.create(ctx.cwd, agentDir, { projectTrusted });
	const configured = [...settingsManager.getPackages(), ...(settingsManager.getGlobalSettings().packages ?? [])];
	const switchedOff = configured.flatMap((each) =>
		typeof each !== "string" && each.extensions?.length === 0 ? [each.source] : [],
	);
	const packages = new DefaultPackageManager({ cwd: ctx.cwd, agentDir, settingsManager })
		.listConfiguredPackages()
		.filter(({ source }) => !switchedOff.includes(source));
	const dropped = [agentDir, ...(projectTrusted ? [join(ctx.cwd, CONFIG_DIR_NAME)] : [])]
		.map((folder) => join(folder, "extensions"))
		.filter((folder) => existsSync(folder))
		.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
	const listed = settingsManager.getExtensionPaths().filter((path) => !/^[!-]/.test(path));
	const flagged = process.argv.filter((_, n) => ["-e", "--extension"].includes(process.argv[n - 1] ?? ""));

	const discovered = process.argv.some((flag) => flag === "--no-extensions" || flag === "-ne")
		? []
		: [...packages, ...[...dropped, ...listed].map((source) => ({ source, installedPath: source }))];
	return [...discovered, ...flagged.map((source) => ({ source, installedPath: source }))].map(
		({ source, installedPath }) => ({
			source,
			names: [...namesIn(source), ...manifestName(installedPath)],
		}),
	);
}

/** A package is named by the end of its source, and a single file perhaps by the folders just above it. */
function namesIn(source: string): string[] {
	const parts = source.split(/[/\\]/).filter(Boolean);
	return parts.slice(/\.[jt]s$/.test(source) ? -3 : -1).flatMap((part) => part.split(/[:@.]/));
}

function manifestName(folder: string | undefined): string[] {
	try {
		return folder ? [JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).name] : [];
	} catch {
		return [];
	}
}
