/** What the engine is told of the conversation: what the model holds, what it touched and what it last said. */

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { blobIdOf, splitLines, toolPath } from "../files.ts";
import type { LastRequest } from "../readcache/last-request.ts";
import { stampOf } from "../readcache/stamp.ts";
import { textOf } from "../render/text.ts";
import { givenIn, unpack } from "./given.ts";

const RECENT_FILES = 20;
const LAST_ANSWER_CHARS = 6000;

type Arguments = Record<string, unknown>;
type IsInView = (text: string, isArgument?: boolean) => boolean;

export async function conversation({ sessionManager, cwd }: ExtensionContext, last: LastRequest | undefined) {
	const { entries, messages } = sessionManager.buildSessionProjection();
	// The last request says nothing of later entries, nor of another branch.
	const sentUpTo = entries.findLastIndex(({ sourceEntry }) => sourceEntry.id === last?.leafId);
	const calls = new Map<string, Arguments>();
	// Oldest first, repeats kept: the engine replays edits, and takes the subject of a follow-up from the last.
	const seen: string[] = [];
	for (const [at, entry] of entries.entries()) {
		for (const message of entry.messages.flatMap(unpack)) {
			const isInView: IsInView = (...asked) => at > sentUpTo || !last || last.held(message, ...asked);
			if (message.role === "assistant") {
				for (const block of message.content) if (block.type === "toolCall") calls.set(block.id, block.arguments);
			}
			seen.push(...keysOfGiven(message, isInView));
			if (message.role !== "toolResult" || message.isError) continue;
			const key = keyOfRead(message, isInView) ?? (await keyOfChange(message, calls, cwd, isInView));
			if (key) seen.push(key);
		}
	}
	return { seen, recentFiles: recentFiles(messages), lastAnswer: lastAnswer(messages) };
}

function keysOfGiven(message: AgentMessage, isInView: IsInView): string[] {
	const given = givenIn(message);
	if (!given?.keys || !("content" in message)) return [];
	const text = textOf(message.content);
	return text.length === (given.quotes?.length ?? text.length) && isInView(text) ? given.keys : [];
}

function keyOfRead(result: ToolResultMessage, isInView: IsInView): string | undefined {
	const { blob, lines, path, length } = stampOf(result) ?? {};
	if (!blob || !lines) return;
	const text = textOf(result.content);
	return text.length === length && isInView(text) ? `read:${blob}:${lines.first}-${lines.last}:${path}` : undefined;
}

async function keyOfChange(
	{ toolName, toolCallId, details }: ToolResultMessage,
	calls: Map<string, Arguments>,
	cwd: string,
	isInView: IsInView,
): Promise<string | undefined> {
	const args = calls.get(toolCallId) ?? {};
	if (typeof args.path !== "string") return;
	const path = toolPath(args.path.replace(/^@/, ""), cwd);
	if (toolName === "write" && typeof args.content === "string" && isInView(args.content, true)) {
		return `read:${await blobIdOf(args.content)}:1-${splitLines(args.content).length}:${path}`;
	}
	const patch = (details as { patch?: unknown } | undefined)?.patch;
	if (toolName !== "edit" || typeof patch !== "string") return;
	// Pi takes the edits as a list, as one, or beside the path.
	const edits = [args.edits ?? args].flat() as Arguments[];
	const isHeld = edits.every((edit) => typeof edit?.newText !== "string" || isInView(edit.newText, true));
	return isHeld ? `edit:${path}\0${patch}` : undefined;
}

/** The files that the model read or changed, newest first. */
function recentFiles(messages: AgentMessage[]): string[] {
	const paths = new Set<string>();
	for (const message of messages.toReversed()) {
		if (paths.size >= RECENT_FILES) break;
		if (message.role === "toolResult" && message.toolName === "rp_exec") {
			const path = (message.details as { read?: { path: string } } | undefined)?.read?.path;
			if (path) paths.add(path);
		}
		if (message.role !== "assistant") continue;
		for (const block of message.content.toReversed()) {
			if (block.type !== "toolCall" || !["read", "edit", "write"].includes(block.name)) continue;
			if (typeof block.arguments.path === "string") paths.add(block.arguments.path);
		}
	}
	return [...paths];
}

function lastAnswer(messages: AgentMessage[]): string {
	const said = (message?: AgentMessage) => (message?.role === "assistant" ? textOf(message.content).trim() : "");
	return said(messages.findLast(said)).slice(-LAST_ANSWER_CHARS);
}
