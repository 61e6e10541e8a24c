/** Draws `rp_exec` calls: collapsed as `collapsedMaxLines` says, and expanded with colours. */

import { highlightCode, type Theme, type ToolRenderers } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text } from "@earendil-works/pi-tui";
import type { Binding } from "../protocol.ts";
import { runningLine, statusLine } from "../render/summaries.ts";
import { cleanText, count, FittedLines, inline, textOf } from "../render/text.ts";
import type { Settings } from "../settings.ts";
import { type Colourings, colourDiff } from "./diff.ts";
import type { ExecDetails } from "./workspace.ts";

/** With quiet rendering off, and `collapsedMaxLines` unset. */
const DEFAULT_COLLAPSED_LINES = 15;
const MAX_COLLAPSED_CHARS = 2000;

type Route = Partial<Pick<ExecDetails, "windowId" | "tab">>;
/** Prose, or the inside of a fence with its language. */
type Block = { language?: string; rows: string[] };

export function execRenderers(settings: Settings, binding: () => Binding | null | undefined): ToolRenderers {
	return {
		renderShell: "self",
		renderCall(given, theme, context) {
			const args = (given ?? {}) as Partial<ExecDetails>;
			const command = typeof args.cmd === "string" ? args.cmd : "";
			const title = theme.fg("toolTitle", theme.bold("rp_exec"));
			const isRunning = context.executionStarted && context.isPartial;
			const bound = binding();
			return drawnLate(() => {
				// A finished call shows where it ran, which only its result knows.
				const route: Route | undefined =
					context.state.route ?? (context.isPartial && bound !== undefined ? { ...bound, ...args } : undefined);
				const tail = theme.fg("muted", route && !isDefault(route) ? ` (${routeLabel(route)})` : "");
				if (context.expanded) {
					return new Text(`${title} ${theme.fg("accent", cleanText(command))}${tail}`, context.outputPad, 0);
				}
				const head = `${title} ${theme.fg("accent", inline(command) || "...")}`;
				return new FittedLines([{ head, tail }, ...(isRunning ? [runningLine(theme)] : [])], context.outputPad);
			});
		},
		renderResult(result, { expanded, isPartial }, theme, context) {
			if (isPartial) return new Container();
			const details = result.details as Partial<ExecDetails> | undefined;
			if (details?.cmd !== undefined) context.state.route = details;
			const text = textOf(result.content);
			const flag = details?.truncated ? "truncated" : "";
			const mark = context.isError ? theme.fg("error", "✗") : theme.fg("success", "✓");
			const status = flag ? `${mark} ${theme.fg("warning", flag)}` : mark;
			if (expanded) {
				context.state.colourings ??= new Map();
				const body = blocksOf(text).map((block) => colour(block, context.state.colourings, theme, context.invalidate));
				return new Text([status, ...body].join("\n"), context.outputPad, 0);
			}
			const maxLines = settings.collapsedMaxLines ?? (settings.quietRendering ? undefined : DEFAULT_COLLAPSED_LINES);
			if (maxLines !== undefined) return new FittedLines(preview(status, text, maxLines, theme), context.outputPad);
			const summary = context.isError
				? statusLine(true, [flag, cause(text)], theme)
				: statusLine(false, [flag, ...facts(text)], theme);
			return new FittedLines([summary], context.outputPad);
		},
	};
}

/** Where the embedded backend starts. It says nothing to someone who never chose a tab. */
const isDefault = ({ windowId, tab }: Route) => windowId === 1 && tab === "default";

const routeLabel = ({ windowId, tab }: Route) =>
	windowId && tab ? `window ${windowId} · ${inline(String(tab))}` : "unbound";

/** Pi asks for the call's component before the result's, and draws both afterwards. */
function drawnLate(make: () => Component): Component {
	let made: Component | undefined;
	return {
		render(width) {
			made ??= make();
			return made.render(width);
		},
		invalidate: () => made?.invalidate(),
	};
}

function blocksOf(text: string): Block[] {
	let block: Block = { rows: [] };
	const blocks = [block];
	let fence: string | undefined;
	for (const row of cleanText(text).split("\n")) {
		const [, ticks, language] = /^(`{3,})([^`]*)$/.exec(row) ?? [];
		if (ticks && (!fence || (!language && ticks.length >= fence.length))) {
			block = fence ? { rows: [] } : { language: language ?? "", rows: [] };
			fence = fence ? undefined : ticks;
			blocks.push(block);
		} else block.rows.push(row);
	}
	return blocks.filter(({ rows }) => rows.length > 0);
}

function colour({ language, rows }: Block, colourings: Colourings, theme: Theme, redraw: () => void): string {
	if (language === "diff") return colourDiff(rows.join("\n"), colourings, theme, redraw);
	if (language && language !== "text") return highlightCode(rows.join("\n"), language).join("\n");
	const isHeading = (row: string) => language === undefined && /^#+ /.test(row);
	return rows.map((row) => theme.fg(isHeading(row) ? "mdHeading" : "toolOutput", row)).join("\n");
}

function preview(status: string, text: string, maxLines: number, theme: Theme): string[] {
	const rows = blocksOf(text)
		.flatMap((block) => block.rows)
		.filter((row, n, all) => row.trim() || all[n - 1]?.trim());
	const shown = maxLines > 0 ? rows.slice(0, maxLines).join("\n").slice(0, MAX_COLLAPSED_CHARS).split("\n") : [];
	const hidden = rows.length - shown.length;
	if (shown.length === 0) return [`${status} ${theme.fg("muted", `${count(hidden, "line")} hidden`)}`];
	const rest = hidden > 0 ? [theme.fg("muted", `… ${count(hidden, "more line")}`)] : [];
	return [status, ...shown.map((row) => theme.fg("toolOutput", row)), ...rest];
}

/** In a chain, the output of the commands that succeeded comes before the error. */
function cause(text: string): string {
	const rows = text.split("\n");
	const start = Math.max(
		rows.findLastIndex((row) => row.startsWith("Error:")),
		0,
	);
	return inline(
		rows
			.slice(start, start + 2)
			.join(" ")
			.replace(/^Error:|```.*/g, ""),
	);
}

/** The fields under the first heading say most; output without any is summed up by its size. */
function facts(text: string): string[] {
	const rows = text.split("\n");
	const head = rows.slice(0, rows.includes("") ? rows.indexOf("") : undefined);
	const fields = head.flatMap((row) => {
		const [, name, value] = /^- \*\*(.+?)\*\*: ([^;]*)/.exec(row) ?? [];
		if (!name || !value || ["Path", "Requested", "Action"].includes(name)) return [];
		const namesItself = /^\d+ [a-z]{3}/.test(value);
		return [inline(namesItself ? value : `${name.toLowerCase()} ${value}`)];
	});
	const isChain = text.includes("\n\n---\n\n");
	if (fields.length > 0 && !isChain) return fields;
	return [rows.length > 1 ? count(rows.length, "line") : "", inline(rows[0] ?? "").replace(/^#+ /, "")];
}
