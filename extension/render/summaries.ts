/** What each tool's two lines say. */

import { homedir } from "node:os";
import { isAbsolute, relative } from "node:path";
import { formatReadLineRange, type Theme } from "@earendil-works/pi-coding-agent";
import type { ReadStamp } from "../readcache/stamp.ts";
import type { ExploreDetails } from "../turn/given.ts";
import { describeFiles } from "./named-files.ts";
import { cleanLine, count, estimateTokens, inline, type Line } from "./text.ts";

/** Arguments are whatever the model sent, and are incomplete while they stream. */
export type Arguments = Record<string, unknown>;

interface LineChanges {
	added: number;
	removed: number;
}

export interface Outcome {
	text: string;
	isError: boolean;
	images?: number;
	details?: ExploreDetails & {
		truncation?: { truncated: boolean; totalLines: number; content: string };
		diff?: string;
		lineChanges?: LineChanges;
		readcache?: ReadStamp;
	};
}

interface Summary {
	call(args: Arguments, theme: Theme, cwd: string): Line;
	/** The facts that follow `→ ok`. */
	result(outcome: Outcome, args: Arguments, theme: Theme): string[];
}

const string = (value: unknown) => (typeof value === "string" ? value : "");
const title = (theme: Theme, text: string) => theme.fg("toolTitle", theme.bold(text));

function shownPath(value: unknown, cwd: string): string {
	const path = string(value);
	if (!isAbsolute(path)) return inline(path);
	const [inProject, inHome] = [relative(cwd, path), relative(homedir(), path)];
	const inside = (rest: string) => !rest.startsWith("..") && !isAbsolute(rest);
	return inline(inside(inProject) ? inProject || "." : inside(inHome) ? `~/${inHome}` : path);
}

/** `N lines` and `… LAST`, or the only line. */
function outputFacts(text: string, total?: number): string[] {
	const lines = text.trim().split("\n");
	const last = inline(cleanLine(lines.findLast((line) => cleanLine(line).trim()) ?? ""));
	const length = total ?? lines.length;
	return length > 1 ? [count(length, "line"), last && `… ${last}`] : [last];
}

const SHELL_STATUS =
	/(?:^|\n\n)Command (?:exited with code (-?\d+)|(timed out after \S+ seconds).*|(aborted|terminated) ?.*)$/;

function shell(prompt: string): Summary {
	return {
		call(args, theme) {
			const [first = "", ...rest] = string(args.command).trim().split("\n");
			const tail = rest.length ? theme.fg("muted", ` (+${count(rest.length, "line")})`) : "";
			return { head: title(theme, `${prompt} ${inline(first) || "..."}`), tail };
		},
		result({ text, isError, details }, _args, theme) {
			const status = isError ? SHELL_STATUS.exec(text) : null;
			const output = text.slice(0, status?.index);
			if (isError && !status) return failureFacts(text);
			const cut = details?.truncation?.truncated ? details.truncation : undefined;
			const facts = outputFacts(output.replace(/\n\n\[Showing (?:last|lines) .*\]$/, ""), cut?.totalLines);
			return status ? [theme.fg("error", status[2] ?? status[3] ?? `exit ${status[1]}`), ...facts] : facts;
		},
	};
}

/** A tool's own error leads with its cause. */
const failureFacts = (text: string) => [inline(text.trim().split("\n", 3).join(" "))];

function onPath(name: string, result: Summary["result"], fallback = "..."): Summary {
	return {
		call(args, theme, cwd) {
			const path = shownPath(args.path, cwd) || fallback;
			const range = name === "read" ? formatReadLineRange(args.offset, args.limit) : "";
			return { head: `${title(theme, name)} ${theme.fg("accent", path)}`, tail: range && theme.fg("warning", range) };
		},
		result,
	};
}

function search(name: string, result: Summary["result"]): Summary {
	return {
		call(args, theme, cwd) {
			const where = [shownPath(args.path, cwd), inline(string(args.glob))].filter(Boolean).join(" ");
			const head = `${title(theme, name)} ${theme.fg("accent", inline(string(args.pattern)) || "...")}`;
			return where ? head + theme.fg("muted", ` in ${where}`) : head;
		},
		result,
	};
}

/** The rows that grep, find or ls printed, and whether Pi's closing note says that more exist. */
function listing(text: string, none: string): { rows: string[]; more: string } {
	const note = /\n\n\[.*\]$/.exec(text);
	const rows = text === none ? [] : text.slice(0, note?.index).split("\n").filter(Boolean);
	return { rows, more: note?.[0].includes("limit reached") ? "limit reached" : "" };
}

/** Counts the rows of a diff in the form that Pi displays. */
export function lineChanges(diff: string): LineChanges {
	return { added: diff.match(/^\+/gm)?.length ?? 0, removed: diff.match(/^-/gm)?.length ?? 0 };
}

const changeFacts = ({ added, removed }: LineChanges, theme: Theme) => [
	`${theme.fg("toolDiffAdded", `+${added}`)} ${theme.fg("toolDiffRemoved", `−${removed}`)}`,
];

const lineCount = (text: string) => (text ? text.replace(/\n$/, "").split("\n").length : 0);

const BUILT_IN = new Map<string, Summary>(
	Object.entries({
		bash: shell("$"),
		powershell: shell("PS>"),
		read: onPath("read", ({ text, images, details }) => {
			if (images) return ["image"];
			const lines = details?.readcache?.lines;
			if (!lines) return [count(lineCount(text), "line")];
			const whole = lines.first === 1 && lines.last === lines.total;
			return [whole ? count(lines.total, "line") : `lines ${lines.first}-${lines.last} of ${lines.total}`];
		}),
		edit: onPath("edit", ({ text, details }, _args, theme) =>
			typeof details?.diff === "string" ? changeFacts(lineChanges(details.diff), theme) : outputFacts(text),
		),
		write: onPath("write", ({ details }, args, theme) =>
			details?.lineChanges ? changeFacts(details.lineChanges, theme) : [count(lineCount(string(args.content)), "line")],
		),
		grep: search("grep", ({ text }) => {
			const { rows, more } = listing(text, "No matches found");
			// A hit is `path:line: text`, and a line of context `path-line- text`.
			const files = rows.map((row) => /^(.*?)(?:(:)\d+:|-\d+-) /.exec(row)).flatMap((at) => (at?.[2] ? [at[1]] : []));
			return [
				files.length ? `${count(files.length, "hit")} in ${count(new Set(files).size, "file")}` : "no hits",
				more,
			];
		}),
		find: search("find", ({ text }) => {
			const { rows, more } = listing(text, "No files found matching pattern");
			return [count(rows.length, "file"), rows.length === 1 ? inline(text) : more];
		}),
		ls: onPath(
			"ls",
			({ text }) => {
				const { rows, more } = listing(text, "(empty directory)");
				const folders = rows.filter((row) => row.endsWith("/")).length;
				return [count(rows.length - folders, "file"), folders ? count(folders, "folder") : "", more];
			},
			".",
		),
	}),
);

function otherTool(name: string): Summary {
	return {
		call(args, theme) {
			const given = Object.entries(args).filter(([, value]) => value != null);
			const shown = given.map(([key, value]) =>
				given.length === 1 && typeof value === "string" ? value : `${key}=${JSON.stringify(value)}`,
			);
			return `${title(theme, inline(name))} ${theme.fg("muted", inline(shown.join(" ")))}`;
		},
		result({ text, images, details }) {
			// Known by its result, since its name may be another extension's.
			if (details?.explored?.files?.length) {
				const { counts, names } = describeFiles(details.explored);
				return [counts, count(estimateTokens(text.length), "token"), names];
			}
			// Unlike a command's output, a tool's answer tends to lead with its point.
			const lines = text.trim().split("\n");
			const first = inline(lines.find((line) => /[\p{L}\p{N}]/u.test(line)) ?? text).replace(/^#+ /, "");
			const size = lines.length > 1 ? count(lines.length, "line") : "";
			return [images ? count(images, "image") : "", size, first];
		},
	};
}

const summaryFor = (tool: string) => BUILT_IN.get(tool) ?? otherTool(tool);

export const callLine = (tool: string, args: Arguments, theme: Theme, cwd: string): Line =>
	summaryFor(tool).call(args, theme, cwd);

export const runningLine = (theme: Theme): string => theme.fg("muted", "  … running");

/** `→ ok` or `→ error`, then the facts that are not empty. */
export function statusLine(isError: boolean, facts: string[], theme: Theme): string {
	const status = isError ? theme.fg("error", "→ error") : theme.fg("success", "→ ok");
	const shown = facts.filter(Boolean).map((fact) => theme.fg("muted", ` · ${fact}`));
	return `  ${status}${shown.join("")}`;
}

export function resultLine(tool: string, outcome: Outcome, args: Arguments, theme: Theme): string {
	const ownWords = !outcome.isError || tool === "bash" || tool === "powershell";
	const facts = ownWords ? summaryFor(tool).result(outcome, args, theme) : failureFacts(outcome.text);
	return statusLine(outcome.isError, facts, theme);
}
