/** Says which files a turn changed, and how deeply each was checked. */

import { posix } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Coverage } from "../protocol.ts";
import { shortNames } from "./named-files.ts";
import { count, HANG, inline } from "./text.ts";

/** Deepest first. */
const LABELS = {
	types: "types checked",
	names: "names checked",
	roam: "checked by roam",
	syntax: "syntax only",
	text: "text only",
	unread: "not checked",
};
/** No row has room for more names of one depth. */
const MOST_NAMED = 20;

/** Stored in sessions: fields may be added, never changed. */
export interface Changed {
	/** Roam gives no levels, and so only paths. */
	files: (Coverage | string)[];
	errors: number;
	warnings?: number;
	workingFolder: string;
	/** For `/sextant verify`: the revision that it compared with, or null for the turn's baseline. */
	base?: string | null;
}

/** A path from the root, as Pi's tools take it. */
export const fromFolder = (folder: string | undefined, path: string): string =>
	folder && path ? posix.relative(`/${folder}`, `/${path}`) || "." : path;

function byDepth({ files, workingFolder }: Changed) {
	const entries = files.map((file) => {
		const { path, isDeleted, isUnread, level } =
			typeof file === "string" ? ({ path: file } as Partial<Coverage> & { path: string }) : file;
		const label = LABELS[isUnread ? "unread" : (level ?? "roam")];
		return { label, path: fromFolder(workingFolder, path), note: isDeleted ? " (deleted)" : "" };
	});
	// A deletion is the last thing to leave to a count.
	entries.sort((a, b) => b.note.length - a.note.length);
	const groups = Object.values(LABELS).map((label) => ({ label, files: entries.filter((it) => it.label === label) }));
	return groups.filter((group) => group.files.length > 0);
}

function headingOf({ files, errors, warnings = 0, base }: Changed): string {
	const isAsked = base !== undefined;
	const isAnyRead = files.some((file) => typeof file === "string" || !file.isUnread);
	const facts = [
		isAsked && (base === null ? "the agent's changes" : `since ${inline(base)}`),
		files.length === 0 && (isAsked ? "nothing has changed" : "no change remains"),
		errors === 0 && isAnyRead && "no errors",
		// A warning is listed once, which may be some rounds back.
		warnings > 0 && count(warnings, "warning"),
	];
	return ["◇ verify", ...facts].filter(Boolean).join(" · ");
}

/** `lead`, and each depth with as many of its files as fit: paths give way to names, and names to a count. */
function fitted(lead: string[], groups: ReturnType<typeof byDepth>, width: number): string {
	const short = shortNames(groups.flatMap(({ files }) => files.slice(0, MOST_NAMED).map(({ path }) => path)));
	const named = groups.map(({ files }) => Math.min(files.length, MOST_NAMED));
	const row = (spell: (path: string) => string) => {
		const parts = groups.map(({ label, files }, n) => {
			const names = files.slice(0, named[n]).map(({ path, note }) => inline(spell(path)) + note);
			const more = files.length - names.length;
			return `${label}: ${names.join(", ")}${more > 0 ? ` +${more}` : ""}`;
		});
		return [...lead, ...parts].join(" · ");
	};
	const withPaths = row((path) => path);
	if (visibleWidth(withPaths) <= width) return withPaths;
	for (;;) {
		const [text, most] = [row((path) => short.get(path) ?? path), Math.max(0, ...named)];
		if (visibleWidth(text) <= width || most <= 1) return text;
		named[named.indexOf(most)] = most - 1;
	}
}

/** One row; or, where that has no room for every depth, a heading and a row for each. */
export function changedRows(changed: Changed, width: number): string[] {
	const [heading, groups] = [headingOf(changed), byDepth(changed)];
	const row = fitted([heading], groups, width);
	return visibleWidth(row) <= width ? [row] : [heading, ...groups.map((group) => fitted([], [group], width - HANG))];
}

/** A heading, and for each depth a line with every path. */
export function changedInFull(changed: Changed): [string, ...string[]] {
	const lines = byDepth(changed).map(
		({ label, files }) => `${label}: ${files.map(({ path, note }) => inline(path) + note).join(", ")}`,
	);
	return [headingOf(changed), ...lines];
}
