/** Reads a settings file that may hold comments or faults, and says where and what each fault is. */

import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

interface Entry {
	name: string;
	value: unknown;
	line: number;
}

interface ValueSchema {
	type?: string;
	enum?: string[];
	items?: ValueSchema;
	minimum?: number;
	maximum?: number;
}

export function parseSettingsFile(text: string): { entries: Entry[] } | { fault: string; line: number } {
	if (text.includes("\0")) return { fault: "not UTF-8 text", line: 1 };
	const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
	const errors: ParseError[] = [];
	const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
	const [first] = errors;
	if (first) {
		const words = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
		return { fault: `not valid JSON (${words.toLowerCase()})`, line: lineAt(first.offset) };
	}
	if (root && root.type !== "object") return { fault: "settings must be a JSON object", line: lineAt(root.offset) };
	const entries = (root?.children ?? []).flatMap(({ children: [key, value] = [], offset }) =>
		key && value ? [{ name: key.value, value: getNodeValue(value), line: lineAt(offset) }] : [],
	);
	return { entries };
}

export function describeRejection(schemas: Record<string, object>, name: string, value: unknown): string {
	const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
	const known = Object.keys(schemas).find((each) => letters(each) === letters(name));
	if (known !== name) return `${JSON.stringify(name)} is not a setting${known ? ` (did you mean "${known}"?)` : ""}`;
	return `"${name}" must be ${expected(schemas[name] as ValueSchema)}, not ${JSON.stringify(value)}`;
}

function expected(schema: ValueSchema): string {
	if (schema.enum) return `one of ${schema.enum.map((choice) => `"${choice}"`).join(", ")}`;
	if (schema.type === "boolean") return "true or false";
	if (schema.type === "array")
		return schema.items?.enum ? `a list, each ${expected(schema.items)}` : "a list of strings";
	return `a whole number from ${schema.minimum} ${schema.maximum === undefined ? "up" : `to ${schema.maximum}`}`;
}
