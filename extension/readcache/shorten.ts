/**
 * Shortens the repeat reads of one request. What a read becomes depends only on the messages before
 * it, so every request starts with the one before, and nothing refers to text that the model has lost.
 */

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { textOf } from "../render/text.ts";
import { givenIn } from "../turn/given.ts";
import { readsOfQuotes } from "./quotes.ts";
import { SeenFile } from "./seen-file.ts";
import { bodyOf, type ReadStamp, stampOf } from "./stamp.ts";

/** A read, or some lines that a context or `explore` quoted. */
export interface Read {
	/** The message's place in the request. */
	at: number;
	id: string;
	/** Which of the model's rounds of tool calls asked for it. */
	round: number;
	stamp: ReadStamp;
	text: string;
	/** The file's own lines, if `text` sets them out otherwise. */
	body?: () => string;
	short?: string | undefined;
}

export const withText = (message: AgentMessage, text: string): AgentMessage => ({
	...(message as ToolResultMessage),
	content: [{ type: "text", text }],
});

export class Shortener {
	/** The reads of the last request and the state they led to. Purely a saving: most requests only add to it. */
	#judged: Read[] = [];
	#files = new Map<string, SeenFile>();

	get reads(): readonly Read[] {
		return this.#judged;
	}

	/** Returns the messages to send. */
	apply(messages: AgentMessage[], textFor = (read: Read) => read.short as string): AgentMessage[] {
		const sent = messages.slice();
		for (const read of this.judge(messages)) {
			if (read.short) sent[read.at] = withText(messages[read.at] as AgentMessage, textFor(read));
		}
		return sent;
	}

	/** Returns the request's reads, those to shorten with their `short` text. */
	judge(messages: AgentMessage[]): readonly Read[] {
		const reads = readsIn(messages);
		if (!this.#judged.every((read, n) => sameRead(read, reads[n]))) {
			this.#judged = [];
			this.#files.clear();
		}
		for (const read of reads.slice(this.#judged.length)) {
			read.short = this.#shorten(read);
			this.#judged.push(read);
		}
		return this.#judged;
	}

	#shorten(read: Read): string | undefined {
		const { path, lines, length, hash, shorten } = read.stamp;
		if (!lines || read.text.length !== length) {
			// The model saw something of this file, and we cannot say what.
			this.#files.delete(path);
			return;
		}
		const file = this.#files.get(path) ?? new SeenFile();
		this.#files.set(path, file);
		const body = read.body?.() ?? bodyOf(read.text, lines);
		const short = file.read(body, lines, hash, shorten && !this.#asksAgain(read));
		return short && short.length < length ? short : undefined;
	}

	/** Whether the model's previous round of calls got a marker for the same lines. */
	#asksAgain({ round, stamp: { path, lines } }: Read): boolean {
		const since = this.#judged.findLastIndex((read) => read.round < round - 1) + 1;
		return this.#judged.slice(since).some(({ short, round: then, stamp: { path: other, lines: had } }) => {
			if (!short || then === round || other !== path || !had || !lines) return false;
			return (
				had.first === lines.first && (had.last === lines.last || (had.last === had.total && lines.last === lines.total))
			);
		});
	}
}

function readsIn(messages: AgentMessage[]): Read[] {
	const reads: Read[] = [];
	let round = 0;
	let inRound = false;
	for (let at = 0; at < messages.length; at++) {
		const message = messages[at] as AgentMessage;
		if (message.role === "assistant") inRound = false;
		if (message.role !== "toolResult" && message.role !== "custom") continue;
		if (message.role === "toolResult" && !inRound) [round, inRound] = [round + 1, true];
		const quotes = givenIn(message)?.quotes;
		for (const read of quotes ? readsOfQuotes(textOf(message.content), quotes) : []) {
			reads.push({ at, id: "", round, ...read });
		}
		if (message.role !== "toolResult") continue;
		const stamp = stampOf(message);
		if (!stamp) continue;
		const block = message.content[0];
		const intact = block?.type === "text" && message.content.length === 1 && !message.isError;
		reads.push({ at, id: message.toolCallId, round, stamp, text: intact ? block.text : "" });
	}
	return reads;
}

/** Some providers reuse call ids, so the id alone proves nothing. */
function sameRead(a: Read, b: Read | undefined): boolean {
	if (!b || a.at !== b.at || a.round !== b.round || a.id !== b.id) return false;
	const [x, y] = [a.stamp, b.stamp];
	// Comparing shortened reads too would double the cost, and the file's hash vouches for them.
	const sameText = a.short && x.hash ? a.text.length === b.text.length : a.text === b.text;
	const sameLines = x.lines?.first === y.lines?.first && x.lines?.total === y.lines?.total;
	return sameLines && x.path === y.path && x.hash === y.hash && x.shorten === y.shorten && sameText;
}
