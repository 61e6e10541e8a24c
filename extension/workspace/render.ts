/** Draws `rp_exec` calls: collapsed as `collapsedMaxLines` says, and expanded with colours. */

import { highlightCode, type Theme, type ToolRenderers } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text, visibleWidth } from "@earendil-works/pi-tui";
import type { Binding } from "../protocol.ts";
import { runningLine, statusLine } from "../render/summaries.ts";
import { cleanText, count, FittedLines, inline, textOf } from "../render/text.ts";
import type { Settings } from "../settings.ts";
import { type Colourings, colourDiff } from "./diff.ts";
import type { ExecDetails, Replying } from "./workspace.ts";

/** With quiet rendering off, and `collapsedMaxLines` unset. */
const DEFAULT_COLLAPSED_LINES = 15;
const MAX_COLLAPSED_CHARS = 2000;
const REPLY_TAIL_CHARS = 300;

type Route = Partial<Pick<ExecDetails, "windowId" | "tab" | "embedded">>;
/** Prose, or the inside of a fence with its language. */
type Block = { language?: string; rows: string[] };

export const isEmbedded = (binding: Binding | null): boolean => binding?.workspaceId?.startsWith("embedded:") === true;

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
				const isRouted = context.isPartial && bound !== undefined && !isEmbedded(bound);
				const route: Route | undefined = context.state.route ?? (isRouted ? { ...bound, ...args } : undefined);
				const tail = theme.fg("muted", route && isInApp(route) ? ` (${routeLabel(route)})` : "");
				if (context.expanded) {
					return new Text(`${title} ${theme.fg("accent", cleanText(command))}${tail}`, context.outputPad, 0);
				}
				const head = `${title} ${theme.fg("accent", inline(command) || "...")}`;
				return new FittedLines(
					[{ head, tail }, ...(isRunning && !context.state.isReplying ? [runningLine(theme)] : [])],
					context.outputPad,
				);
			});
		},
		renderResult(result, { expanded, isPartial }, theme, context) {
			if (isPartial) {
				const model = (result.details as Partial<Replying> | undefined)?.model;
				context.state.isReplying = model !== undefined;
				if (model === undefined) return new Container();
				const text = textOf(result.content);
				if (expanded && text) return new Text(theme.fg("toolOutput", cleanText(text)), context.outputPad, 0);
				return replyLine(model, text, theme, context.outputPad);
			}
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
				: statusLine(false, [flag, ...facts(text, details?.cmd ?? "")], theme);
			return new FittedLines([summary], context.outputPad);
		},
	};
}

/** A stored call may not say where it ran, but the embedded backend starts in this tab. */
const isInApp = ({ embedded, windowId, tab }: Route) => !embedded && !(windowId === 1 && tab === "default");

/** The model's name, and as many of its latest words as fit. */
function replyLine(model: string, text: string, theme: Theme, padding: number): Component {
	const head = `  … ${inline(model)}`;
	const words = inline(text.slice(-REPLY_TAIL_CHARS)).split(/\s+/).filter(Boolean);
	return {
		render(width) {
			const room = width - 2 * padding - visibleWidth(`${head}: `);
			const first = words.findIndex((_, n) => visibleWidth(words.slice(n).join(" ")) <= room);
			const line = words.length > 0 ? `${head}: ${words.slice(first).join(" ")}` : `${head} is thinking`;
			return new FittedLines([theme.fg("muted", line)], padding).render(width);
		},
		invalidate() {},
	};
}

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
function facts(text: string, command: string): string[] {
	const rows = text.split("\n");
	// A model's reply may have rules of its own.
	const isChain = text.includes("\n\n---\n\n") && /&&|;/.test(command.replace(/"(?:\\.|[^"\\])*"|'[^']*'/g, ""));
	const [, verb, extent] = /^(Renamed|Moved|Would rename|Would move) .*`: ([^.]+)\./.exec(rows[0] ?? "") ?? [];
	if (verb && extent && !isChain) {
		// The call's own line has the names already.
		const unsure = /^Not certain, so left alone \((.+)\):$/m.exec(text)?.[1];
		const verified = rows[0]?.includes("Verified") ? "verified" : "";
		return [verb.toLowerCase(), inline(extent), unsure ? `${inline(unsure)} left alone` : "", verified];
	}
	const head = rows.slice(0, rows.includes("") ? rows.indexOf("") : undefined);
	const fields = head.flatMap((row) => {
		const [, name, value] = /^- \*\*(.+?)\*\*: ([^;]*)/.exec(row) ?? [];
		if (!name || !value || ["Path", "Requested", "Action"].includes(name)) return [];
		if (["Left out", "Cut short"].includes(name)) return [];
		const namesItself = name === "Model" || (name !== "Sent" && /^\d+ [a-z]{3}/.test(value));
		return [inline(namesItself ? value : `${name.toLowerCase()} ${value}`)];
	});
	const gaps = [
		head.some((row) => row.startsWith("- **Cut short**")) ? "cut short" : "",
		head.some((row) => row.startsWith("- **Left out**")) ? "some left out" : "",
	];
	if (fields.length > 0 && !isChain) return [...gaps, ...fields];
	return [rows.length > 1 ? count(rows.length, "line") : "", inline(rows[0] ?? "").replace(/^#+ /, "")];
}
