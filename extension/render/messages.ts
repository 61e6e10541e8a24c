/** Draws Sextant's own lines in the transcript: what was injected, and what verify found. */

import { type ExtensionAPI, keyText, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text } from "@earendil-works/pi-tui";
import type { StrandedUses, Verdict } from "../protocol.ts";
import type { NamedFiles } from "../turn/given.ts";
import { type Changed, changedInFull, changedRows, fromFolder } from "./coverage.ts";
import { describeFiles } from "./named-files.ts";
import { cleanText, count, estimateTokens, FittedLines, inline, type Line } from "./text.ts";

export const INJECTION_ENTRY = "sextant-injection";
export const VERIFY_REPORT = "sextant-verify";
export const CHANGED_ENTRY = "sextant-changed";
export const STRANDED_ENTRY = "sextant-stranded";
const COLLAPSED_FINDINGS = 5;

/** Stored in sessions: fields may be added, never changed. */
export interface Injection extends NamedFiles {
	text: string;
	ms: number;
	partial: boolean;
}

/** Stored in sessions: fields may be added, never changed. `round` is above 0 when a fix was asked for. */
export type VerifyReport = Pick<Verdict, "findings" | "skipped" | "text"> & {
	round?: number;
	maxRounds?: number;
	workingFolder?: string;
	/** The user asked for this check, so no error in it was left by anyone. */
	wasAsked?: boolean;
	/** It went to the model with a later prompt. */
	isReminder?: boolean;
};

export function registerMessageRenderers(pi: ExtensionAPI): void {
	// Pi tells the renderer of an entry nothing about padding.
	const padding = () => pi.getSettings().outputPad ?? 1;
	pi.registerEntryRenderer<Injection>(INJECTION_ENTRY, ({ data }, { expanded }, theme) => {
		if (!data) return;
		const heading = theme.fg("dim", `◇ ${describeInjection(data)}`);
		return block([heading], expanded ? theme.fg("dim", cleanText(data.text)) : "", padding());
	});
	pi.registerEntryRenderer<Changed>(CHANGED_ENTRY, ({ data }, { expanded }, theme) => {
		if (!data) return;
		const lines: Line[] = expanded
			? changedInFull(data).map((text, n) => ({ text: theme.fg("dim", text), indent: n > 0 ? 2 : 0 }))
			: [{ text: (width) => changedRows(data, width).map((row) => theme.fg("dim", row)), indent: 0 }];
		return block(lines, "", padding());
	});
	pi.registerEntryRenderer<StrandedUses>(STRANDED_ENTRY, ({ data }, { expanded }, theme) => {
		if (!data) return;
		const heading = `◇ told the model · ${count(data.lines, "line")} left to update · ${inline(data.files.join(", "))}`;
		return block([theme.fg("dim", heading)], expanded ? theme.fg("dim", cleanText(data.message)) : "", padding());
	});
	pi.registerEntryRenderer<VerifyReport>(
		VERIFY_REPORT,
		({ data }, { expanded }, theme) => data && drawReport(data, expanded, theme, padding()),
	);
	pi.registerMessageRenderer<VerifyReport>(
		VERIFY_REPORT,
		({ details }, { expanded, outputPad }, theme) => details && drawReport(details, expanded, theme, outputPad),
	);
}

export function describeInjection({ text, ms, partial, ...named }: Injection): string {
	const { counts, names } = describeFiles(named);
	const facts = [counts, count(estimateTokens(text.length), "token"), `${ms} ms`];
	return ["context", ...facts, partial && "index still partial", names].filter(Boolean).join(" · ");
}

export function describeReport({ findings, skipped, round, maxRounds, wasAsked, isReminder }: VerifyReport): string {
	// Release 0.1.0 did not store the limit.
	const progress = maxRounds ? `${round}/${maxRounds}` : `round ${round}`;
	const errors = findings.filter(({ severity }) => severity === "error").length;
	const warnings = findings.length - errors;
	const facts = [
		errors && count(errors, "error"),
		warnings && count(warnings, "warning"),
		skipped.length && `${count(skipped.length, "file")} not checked`,
		errors && !wasAsked && (round ? `asking for a fix (${progress})` : "left unfixed"),
		isReminder && "sent with this prompt",
	];
	return facts.filter(Boolean).join(" · ");
}

function drawReport(report: VerifyReport, expanded: boolean, theme: Theme, padding: number): Component {
	const broken = report.findings.some(({ severity }) => severity === "error");
	const title = broken ? theme.fg("error", "✗ verify") : theme.fg("warning", "! verify");
	const heading = { text: theme.bold(title) + theme.fg("muted", ` · ${describeReport(report)}`), indent: 0 };
	if (expanded) return block([heading], theme.fg("toolOutput", cleanText(report.text.trimEnd())), padding);

	const shown = (path: string) => inline(fromFolder(report.workingFolder, path));
	const errorsFirst = report.findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
	const rows = [
		...errorsFirst.map(({ path, line, severity, rule, message }) => {
			const label = theme.fg(severity, `${severity}[${inline(rule)}]`);
			return `${theme.fg("accent", `${shown(path)}:${line}`)}: ${label}: ${inline(message)}`;
		}),
		...report.skipped.map(({ path, reason }) => theme.fg("muted", `${shown(path)}: not checked: ${inline(reason)}`)),
	];
	const hidden = rows.splice(COLLAPSED_FINDINGS).length;
	if (hidden) rows.push(theme.fg("muted", `… ${hidden} more (${keyText("app.tools.expand")} shows all)`));
	return block([heading, ...rows.map((text) => ({ text, indent: 2 }))], "", padding);
}

function block(lines: Line[], body: string, padding: number): Component {
	const container = new Container();
	container.addChild(new FittedLines(lines, padding));
	if (body) container.addChild(new Text(body, padding + 2, 0));
	return container;
}
