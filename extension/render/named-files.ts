/** What a context or an `explore` result quotes and lists, for one row. */

import type { NamedFiles } from "../turn/given.ts";
import { count, inline } from "./text.ts";

/** The shortest end of each path that no other of them has. */
export function shortNames(paths: string[]): Map<string, string> {
	const shorten = (path: string) => {
		const ends = path.split("/").map((_, n, parts) => parts.slice(-1 - n).join("/"));
		return ends.find((end) => !paths.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) ?? path;
	};
	return new Map(paths.map((path) => [path, shorten(path)]));
}

/** The counts, and the names, which come last in a row since they may be cut. */
export function describeFiles({ files, quoted }: NamedFiles): { counts: string; names: string } {
	const short = shortNames(files);
	const join = (paths: string[]) => inline(paths.map((path) => short.get(path) ?? path).join(", "));
	if (!quoted || files.length === 0) return { counts: count(files.length, "file"), names: join(files) };
	const groups = Object.entries({ quoted, listed: files.filter((path) => !quoted.includes(path)) });
	const filled = groups.filter(([, paths]) => paths.length > 0);
	return {
		counts: filled.map(([how, paths]) => `${paths.length} ${how}`).join(", "),
		names: filled.map(([how, paths], n) => (n > 0 ? `${how}: ` : "") + join(paths)).join(" · "),
	};
}
