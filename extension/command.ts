/** `/sextant`: the state of every part with its remedy, the last injection, a check on demand, and switches for this session. */

import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { packageVersion } from "./engine/binary.ts";
import type { Feature } from "./engine/health.ts";
import type { Sextant } from "./features.ts";
import type { Guards } from "./guards/index.ts";
import { canRead } from "./guards/tools.ts";
import { toolOwner } from "./predecessors.ts";
import { describeSavings } from "./readcache/commands.ts";
import {
	describeInjection,
	describeReport,
	INJECTION_ENTRY,
	type Injection,
	VERIFY_REPORT,
	type VerifyReport,
} from "./render/messages.ts";
import { cleanText, count } from "./render/text.ts";
import { type Settings, settingsPath } from "./settings.ts";

const SWITCHES = {
	context: "injectContext",
	verify: "verify",
	readcache: "readcacheReadFile",
	quiet: "quietRendering",
} as const;
const FEATURES = Object.keys(SWITCHES) as (keyof typeof SWITCHES)[];
const USAGE = `Usage: /sextant [status | last | verify [REVISION] | checkers | ${FEATURES.join("|")} on|off]`;

export function completions(prefix: string) {
	const all = ["status", "last", "verify", "checkers", ...FEATURES.flatMap((name) => [`${name} on`, `${name} off`])];
	// While a list is open, Enter only picks from it.
	if (all.includes(prefix)) return [];
	return all.filter((value) => value.startsWith(prefix)).map((value) => ({ value, label: value }));
}

export async function runCommand(
	args: string,
	pi: ExtensionAPI,
	ctx: ExtensionContext,
	sextant: Sextant,
): Promise<void> {
	const [word, state, ...extra] = args.trim().toLowerCase().split(/\s+/);
	const feature = FEATURES.find((name) => name === word);
	const say = (text: string) => ctx.ui.notify(cleanText(text), "info");
	if (feature && (state === "on" || state === "off") && extra.length === 0) {
		sextant.settings[SWITCHES[feature]] = state === "on";
		say(`${feature} is ${state} for this session. To keep it so, set "${SWITCHES[feature]}" in ${configPath()}.`);
	} else if (word === "verify" && extra.length === 0) {
		await verify(ctx, sextant, args.trim().split(/\s+/)[1]);
	} else if (word === "checkers" && !state) {
		// An engine that fails says so in the rows.
		await sextant.askAboutCheckers(ctx).catch(() => {});
		say(table(await checkerRows(sextant)).join("\n"));
	} else if (word === "last" && !state) {
		const last = latest<Injection>(ctx, INJECTION_ENTRY);
		say(last ? `${describeInjection(last)}\n\n${last.text}` : "Nothing has been injected on this branch.");
	} else if ((word === "" || word === "status") && !state) {
		const rows = [
			...featureRows(pi, ctx, sextant),
			...(await checkerRows(sextant)),
			["settings", configPath()],
			...sextant.problems.map((text) => ["", `✗ ${text}`]),
		];
		say([`Sextant ${packageVersion()}`, ...table([...(await engineRows(sextant)), ...rows])].join("\n"));
	} else {
		ctx.ui.notify(USAGE, "error");
	}
}

async function verify(
	ctx: ExtensionContext,
	{ guards, settings, checkNow }: Sextant,
	revision?: string,
): Promise<void> {
	guards.elsewhere.look(ctx);
	if (guards.elsewhere.isKnown && !settings.verify) {
		return ctx.ui.notify("Pi's tools act on another disk than the one that Sextant can check.", "error");
	}
	await checkNow(ctx, revision).catch((error: Error) => ctx.ui.notify(cleanText(error.message), "error"));
}

const configPath = () => settingsPath(getAgentDir());

const table = (rows: string[][]) => rows.map(([name = "", text]) => `${name.padEnd(10)} ${text}`);

async function checkerRows({ describeCheckers }: Sextant): Promise<string[][]> {
	const lines = await describeCheckers().catch((error: Error) => [`✗ ${error.message}`]);
	return lines.map((line, n) => [n === 0 ? "checkers" : "", line]);
}

async function engineRows({ engine, settings }: Sextant): Promise<string[][]> {
	try {
		const { checks } = await engine.request("doctor", {}, { timeoutMs: settings.compileTimeoutMs });
		return checks.map(({ name, detail, remedy }) => [name, remedy ? `✗ ${detail}; ${remedy}` : detail]);
	} catch (error) {
		return [["engine", `✗ ${(error as Error).message}`]];
	}
}

function featureRows(pi: ExtensionAPI, ctx: ExtensionContext, { settings, health, guards }: Sextant): string[][] {
	const row = (name: keyof typeof SWITCHES, ...facts: (string | false | undefined)[]) => [
		name,
		[settings[SWITCHES[name]] ? "on" : "off", ...facts].filter(Boolean).join(" · "),
	];
	const failure = (feature: Feature) => health.failures.has(feature) && `failing: ${health.failures.get(feature)}`;
	const injection = latest<Injection>(ctx, INJECTION_ENTRY);
	const report = latest<VerifyReport>(ctx, VERIFY_REPORT);
	const list = (label: string, names: string[]) => names.length > 0 && `${label}: ${names.join(", ")}`;
	return [
		["backends", `analysis: ${settings.analysisBackend} · workspace: ${settings.workspaceBackend}`],
		row("context", failure("context"), injection && `last ${describeInjection(injection)}`),
		row(
			"verify",
			failure("verify"),
			list("rules off", settings.disabledRules),
			report && `last report: ${describeReport(report)}`,
		),
		row("readcache", describeSavings(ctx)),
		row("quiet", list("stock tools", settings.stockTools)),
		["guards", describeGuards(pi, settings, guards)],
		["bash", describeBash(pi)],
	];
}

function describeGuards(pi: ExtensionAPI, { neverQuote }: Settings, { refusals, elsewhere }: Guards): string {
	const facts = [
		`neverQuote: ${neverQuote.join(", ") || "none"}`,
		refusals.all.length > 0 && `${count(refusals.all.length, "file")} refused by hooks`,
		!canRead(pi) && "read is off, so no file is quoted",
		elsewhere.isKnown && "Pi's tools act on another disk",
	];
	return facts.filter(Boolean).join(" · ");
}

function describeBash(pi: ExtensionAPI): string {
	const owner = toolOwner(pi, "bash");
	if (!owner) return "not loaded";
	return owner.source === "builtin:bash"
		? "commands get AGENT_SESSION_ID"
		: `left to ${owner.source}, which gets AGENT_SESSION_ID if it passes the environment on`;
}

function latest<Data>(ctx: ExtensionContext, customType: string): Data | undefined {
	const entry = ctx.sessionManager
		.getBranch()
		.findLast((each) => "customType" in each && each.customType === customType);
	if (entry?.type === "custom") return entry.data as Data;
	return entry?.type === "custom_message" ? (entry.details as Data) : undefined;
}
