/** Draws every tool call in two lines, and hands an expanded row back to the tool's own renderers. */

import type { Theme, ToolRenderers } from "@earendil-works/pi-coding-agent";
import { Box, type Component, Container, Text } from "@earendil-works/pi-tui";
import { type Arguments, callLine, type Outcome, resultLine, runningLine } from "./summaries.ts";
import { cleanText, FittedLines, textOf } from "./text.ts";

type RenderResult = NonNullable<ToolRenderers["renderResult"]>;
type Result = Parameters<RenderResult>[0];
type RowContext = Parameters<RenderResult>[3];

export function quietRenderers(tool: string, stock: ToolRenderers): Required<ToolRenderers> {
	const stockRows = new WeakMap<object, StockRow>();
	return {
		renderShell: "self",
		renderCall(args, theme, context) {
			if (context.expanded) {
				const row = stockRows.get(context.state) ?? new StockRow(tool, stock);
				stockRows.set(context.state, row);
				return row.drawCall(theme, context);
			}
			const lines = [callLine(tool, asArguments(args), theme, context.cwd)];
			if (context.executionStarted && context.isPartial) lines.push(runningLine(theme));
			return new FittedLines(lines, context.outputPad);
		},
		renderResult(result, { expanded, isPartial }, theme, context) {
			const row = stockRows.get(context.state);
			// A renderer that has seen a call running keeps its timer until it sees the end, shown or not.
			if (expanded || row?.running) row?.drawResult(result, theme, context);
			if (expanded || isPartial) return new Container();
			const outcome = {
				text: textOf(result.content),
				isError: context.isError,
				images: result.content.filter(({ type }) => type === "image").length,
				details: result.details,
			} as Outcome;
			return new FittedLines([resultLine(tool, outcome, asArguments(context.args), theme)], context.outputPad);
		},
	};
}

const asArguments = (args: unknown) => (args && typeof args === "object" ? args : {}) as Arguments;

/** One row as Pi would draw it. Each stock renderer gets back the component that it made, not ours. */
class StockRow {
	running = false;
	readonly #tool: string;
	readonly #stock: ToolRenderers;
	readonly #last: { call?: Component | undefined; result?: Component | undefined } = {};
	#frame: Box | Container = new Container();

	constructor(tool: string, stock: ToolRenderers) {
		this.#tool = tool;
		this.#stock = stock;
	}

	/** Returns the frame, which then receives the result too. */
	drawCall(theme: Theme, context: RowContext): Component {
		const colour = context.isPartial ? "toolPendingBg" : context.isError ? "toolErrorBg" : "toolSuccessBg";
		const framesItself = this.#stock.renderShell === "self";
		this.#frame = framesItself ? new Container() : new Box(context.outputPad, 1, (text) => theme.bg(colour, text));
		this.#add(
			"call",
			(lastComponent) => this.#stock.renderCall?.(context.args, theme, { ...context, lastComponent }),
			() => {
				const title = theme.fg("toolTitle", theme.bold(cleanText(this.#tool)));
				const rows = Object.entries(asArguments(context.args)).map(
					([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`,
				);
				return [title, ...rows.map((row) => theme.fg("muted", cleanText(`  ${row.replaceAll("\n", "\n    ")}`)))];
			},
		);
		return this.#frame;
	}

	drawResult(result: Result, theme: Theme, context: RowContext): void {
		this.running = context.isPartial;
		const options = { expanded: true, isPartial: context.isPartial };
		this.#add(
			"result",
			(lastComponent) => this.#stock.renderResult?.(result, options, theme, { ...context, lastComponent }),
			() => [theme.fg("toolOutput", cleanText(textOf(result.content)))],
		);
	}

	#add(part: "call" | "result", draw: (last?: Component) => Component | undefined, plain: () => string[]): void {
		try {
			this.#last[part] = draw(this.#last[part]);
		} catch {
			// As in Pi, a renderer that throws gives way to plain text.
			this.#last[part] = undefined;
		}
		this.#frame.addChild(this.#last[part] ?? new Text(plain().join("\n"), 0, 0));
	}
}
