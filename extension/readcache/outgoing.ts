/**
 * Checks the markers of a request against what is really about to be sent. An extension loaded
 * later can prune the text that a marker stands for, and only the provider's payload shows that.
 */

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { type Slot, slotsOf } from "./last-request.ts";
import { type Read, Shortener, withText } from "./shorten.ts";

/** Payloads differ by provider and markers look alike, so each carries its number until it is sent. */
const TAG = / \[read (\d+)\]/g;
const tagged = ({ short, at }: Read) => `${short} [read ${at}]`;

export class Outgoing {
	readonly #planned = new Shortener();
	readonly #afterPruning = new Shortener();
	/** The last request as we saw it, with every read whole. */
	#messages: AgentMessage[] = [];

	/** Returns the messages to pass on. */
	shorten(messages: AgentMessage[]): AgentMessage[] {
		this.#messages = messages;
		return this.#planned.apply(messages, tagged);
	}

	/**
	 * Gives each marker its final form, in place: the whole text, if what it stood for is gone.
	 * Returns the reads that stay short.
	 */
	settle(payload: unknown): AgentMessage[] {
		const shortened = new Map(this.#planned.reads.filter(({ short }) => short).map((read) => [read.at, read]));
		if (shortened.size === 0) return [];
		const slots = slotsOf(payload);
		const places = new Map<Read, number>();
		slots.forEach(({ text }, place) => {
			if (!text.includes("[readcache: ")) return;
			for (const [, at] of text.matchAll(TAG)) {
				const read = shortened.get(Number(at));
				if (read && text.includes(tagged(read))) places.set(read, place);
			}
		});

		const lost = this.#lost(slots, places);
		// A read without its text counts as unseen, and so does all that came before it of that file.
		const left = () => this.#messages.map((message, at) => (lost.has(at) ? withText(message, "") : message));
		const reads = lost.size > 0 ? this.#afterPruning.judge(left()) : this.#planned.reads;
		return this.#planned.reads.flatMap((read, n) => {
			const slot = slots[places.get(read) ?? -1];
			if (!slot) return [];
			slot.text = slot.text.replace(tagged(read), () => reads[n]?.short ?? read.text);
			slot.holder[slot.key] = slot.text;
			return reads[n]?.short ? [this.#messages[read.at] as AgentMessage] : [];
		});
	}

	/** The places in the request of the reads that a marker may rest on, and that the payload lacks. */
	#lost(slots: Slot[], places: Map<Read, number>): Set<number> {
		const paths = new Set(places.keys().map(({ stamp }) => stamp.path));
		const reads = this.#planned.reads.filter(({ stamp }) => paths.has(stamp.path));
		const lost = new Set<number>();
		// Backwards, so that a text counts only if it stands before the marker that follows it.
		let end = slots.length - 1;
		for (const read of reads.toReversed()) {
			let place = read.short ? (places.get(read) ?? -1) : end;
			if (!read.short) {
				const text = read.text.trim();
				while (place >= 0 && !slots[place]?.text.includes(text)) place--;
			}
			if (place < 0) lost.add(read.at);
			else end = place;
		}
		return lost;
	}
}
