/** Says which files a turn changed, and how deeply each was checked. */

import { posix } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Coverage } from "../protocol.ts";
import { shortNames } from "./named-files.ts";
import { inline } from "./text.ts";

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
	const groups = Object.values(LABELS).map((label) => ({ label, files: entries.filter((it) => it.label === label) }));
	return groups.filter((group) => group.files.length > 0);
}

function opening({ files, errors, base }: Changed): string[] {
	const scope = base === undefined ? [] : [base === null ? "the agent's changes" : `since ${inline(base)}`];
	if (files.length === 0) return ["verify", ...scope, base === undefined ? "no change remains" : "nothing has changed"];
	const isAnyRead = files.some((file) => typeof file === "string" || !file.isUnread);
	return ["verify", ...scope, ...(errors === 0 && isAnyRead ? ["no errors"] : [])];
}

/** One row. To fit it, paths give way to names and names to a count, but every depth stays. */
export function changedRow(changed: Changed, width: number): string {
	const groups = byDepth(changed);
	const short = shortNames(groups.flatMap(({ files }) => files.slice(0, MOST_NAMED).map(({ path }) => path)));
	const named = groups.map(({ files }) => Math.min(files.length, MOST_NAMED));
	const row = (spell: (path: string) => string) => {
		const parts = groups.map(({ label, files }, n) => {
			const names = files.slice(0, named[n]).map(({ path, note }) => inline(spell(path)) + note);
			const more = files.length - names.length;
			return `${label}: ${names.join(", ")}${more > 0 ? ` +${more}` : ""}`;
		});
		return `◇ ${[...opening(changed), ...parts].join(" · ")}`;
	};
	let text = row((path) => path);
	for (let isFirst = true; visibleWidth(text) > width; isFirst = false) {
		const most = Math.max(0, ...named);
		// With one name for each depth left, it wraps.
		if (!isFirst && most <= 1) break;
		if (!isFirst) named[named.indexOf(most)] = most - 1;
		text = row((path) => short.get(path) ?? path);
	}
	return text;
}

/** A heading, and for each depth a line with every path. */
export function changedInFull(changed: Changed): [string, ...string[]] {
	const lines = byDepth(changed).map(
		({ label, files }) => `${label}: ${files.map(({ path, note }) => inline(path) + note).join(", ")}`,
	);
	return [`◇ ${opening(changed).join(" · ")}`, ...lines];
}
