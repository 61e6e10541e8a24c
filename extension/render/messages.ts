/** Draws Sextant's own lines in the transcript: what was injected, and what verify found. */

import type { ExtensionAPI, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Text } from "@earendil-works/pi-tui";
import type { Verdict } from "../protocol.ts";
import type { NamedFiles } from "../turn/given.ts";
import { describeFiles } from "./named-files.ts";
import { cleanText, count, estimateTokens, FittedLines, inline } from "./text.ts";

export const INJECTION_ENTRY = "sextant-injection";
export const VERIFY_REPORT = "sextant-verify";
const COLLAPSED_FINDINGS = 5;

/** Stored in sessions: fields may be added, never changed. */
export interface Injection extends NamedFiles {
	text: string;
	ms: number;
	partial: boolean;
}

/** Stored in sessions: fields may be added, never changed. `round` is above 0 when a fix was asked for. */
export type VerifyReport = Pick<Verdict, "findings" | "skipped" | "text"> & { round?: number; maxRounds?: number };

export function registerMessageRenderers(pi: ExtensionAPI): void {
	// Pi tells the renderer of an entry nothing about padding.
	const padding = () => pi.getSettings().outputPad ?? 1;
	pi.registerEntryRenderer<Injection>(INJECTION_ENTRY, ({ data }, { expanded }, theme) => {
		if (!data) return;
		const heading = theme.fg("dim", `◇ ${describeInjection(data)}`);
		return block([heading], expanded ? theme.fg("dim", cleanText(data.text)) : "", padding());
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

export function describeReport({ findings, skipped, round, maxRounds }: VerifyReport): string {
	// Release 0.1.0 did not store the limit.
	const progress = maxRounds ? `${round}/${maxRounds}` : `round ${round}`;
	const errors = findings.filter(({ severity }) => severity === "error").length;
	const warnings = findings.length - errors;
	const facts = [
		errors && count(errors, "error"),
		warnings && count(warnings, "warning"),
		skipped.length && `${count(skipped.length, "file")} not checked`,
		errors && (round ? `asking for a fix (${progress})` : "left unfixed"),
	];
	return facts.filter(Boolean).join(" · ");
}

function drawReport(report: VerifyReport, expanded: boolean, theme: Theme, padding: number): Component {
	const broken = report.findings.some(({ severity }) => severity === "error");
	const title = broken ? theme.fg("error", "✗ verify") : theme.fg("warning", "! verify");
	const heading = theme.bold(title) + theme.fg("muted", ` · ${describeReport(report)}`);
	if (expanded) return block([heading], theme.fg("toolOutput", cleanText(report.text.trimEnd())), padding);

	const errorsFirst = report.findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
	const rows = [
		...errorsFirst.map(({ path, line, severity, rule, message }) => {
			const label = theme.fg(severity, `${severity}[${inline(rule)}]`);
			return `  ${theme.fg("accent", `${inline(path)}:${line}`)}: ${label}: ${inline(message)}`;
		}),
		...report.skipped.map(({ path, reason }) => theme.fg("muted", `  ${inline(`${path}: not checked: ${reason}`)}`)),
	];
	const hidden = rows.splice(COLLAPSED_FINDINGS).length;
	return block([heading, ...rows, ...(hidden ? [theme.fg("muted", `  … ${hidden} more`)] : [])], "", padding);
}

function block(lines: string[], body: string, padding: number): Component {
	const container = new Container();
	container.addChild(new FittedLines(lines, padding));
	if (body) container.addChild(new Text(body, padding + 2, 0));
	return container;
}
