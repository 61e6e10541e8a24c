/** `/rpcli-readcache-status` and `/rpcli-readcache-refresh`. */

import { statSync } from "node:fs";
import { buildSessionContext, type ExtensionAPI, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { toolPath } from "../files.ts";
import { count, estimateTokens, inline } from "../render/text.ts";
import type { Settings } from "../settings.ts";
import { unpack } from "../turn/given.ts";
import { Shortener } from "./shorten.ts";
import { REFRESH_ENTRY, type Refresh } from "./stamp.ts";

const TURN_ON = 'Turn it on with "/sextant readcache on", or set "readcacheReadFile": true.';
const USAGE = "Usage: /rpcli-readcache-refresh PATH [A-B]";

export function describeSavings(ctx: ExtensionContext): string {
	const branch = ctx.sessionManager.getBranch();
	// Each compaction ends a series of requests, of which the last holds all the others.
	const ends = [
		...branch.filter(({ type }) => type === "compaction").map(({ parentId }) => parentId),
		branch.at(-1)?.id,
	];
	const saved = new Map<string, number>();
	for (const end of ends) {
		const messages = buildSessionContext(branch, end).messages.flatMap(unpack);
		for (const { at, id, text, short } of new Shortener().judge(messages)) {
			if (short) saved.set(`${id} ${messages[at]?.timestamp}`, text.length - short.length);
		}
	}
	const characters = saved.values().reduce((sum, n) => sum + n, 0);
	const amount = `${count(characters, "character")} (about ${count(estimateTokens(characters), "token")})`;
	return `${count(saved.size, "read")} shortened on this branch, saving ${amount}`;
}

export function showStatus(ctx: ExtensionContext, settings: Settings): void {
	const lines = [
		`Read cache: ${settings.readcacheReadFile ? "on" : `off. ${TURN_ON}`}`,
		`Auto-selection: ${settings.autoSelectReadSlices ? "on" : "off"}`,
		describeSavings(ctx),
	];
	ctx.ui.notify(lines.join("\n"), "info");
}

export function refresh(args: string, pi: ExtensionAPI, ctx: ExtensionContext, settings: Settings): void {
	const request = settings.readcacheReadFile ? parseRefresh(args.trim(), ctx.cwd) : `The read cache is off. ${TURN_ON}`;
	if (typeof request === "string") {
		ctx.ui.notify(inline(request), "error");
		return;
	}
	pi.appendEntry(REFRESH_ENTRY, request);
	const lines = request.range ? `lines ${request.range.first}-${request.range.last} of ` : "";
	ctx.ui.notify(inline(`The next read of ${lines}${request.path} will come in full.`), "info");
}

/** Returns the request, or what is wrong with it. */
function parseRefresh(args: string, cwd: string): Refresh | string {
	if (!args) return USAGE;
	const whole = findFile(args, cwd);
	if (whole) return { path: whole };
	const [, name = args, tail = ""] = /^(.*\S)[\s:]+(\S+)$/.exec(args) ?? [];
	const path = findFile(name, cwd);
	if (!path) return `No such file: ${/^[\d-]+$/.test(tail) ? name : args}. ${USAGE}`;
	const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(tail) ?? [];
	const range = { first: Number(from), last: Number(to) };
	return range.first >= 1 && range.last >= range.first ? { path, range } : `Not a range of lines: ${tail}. ${USAGE}`;
}

/** Pi's editor completes a path with `@`, and quotes one that has spaces. */
function findFile(name: string, cwd: string): string | undefined {
	const spellings = [name, name.replace(/^@/, "").replace(/^(["'])(.*)\1$/, "$2")];
	return spellings.map((each) => toolPath(each, cwd)).find(isFile);
}

function isFile(path: string): boolean {
	try {
		return statSync(path).isFile();
	} catch {
		return false;
	}
}
