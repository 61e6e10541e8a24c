/** What the provider was last sent. Other extensions prune each request, and the session does not show it. */

import type { AgentMessage } from "@earendil-works/pi-agent-core";

/** One string of a payload. */
export interface Slot {
	holder: Record<string, unknown>;
	key: string;
	text: string;
}

export function slotsOf(value: unknown, slots: Slot[] = []): Slot[] {
	if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return slots;
	const holder = value as Record<string, unknown>;
	for (const key of Object.keys(holder)) {
		const text = holder[key];
		if (typeof text === "string") slots.push({ holder, key, text });
		else slotsOf(text, slots);
	}
	return slots;
}

/** Some providers reuse call ids. */
const nameOf = (message: AgentMessage) => `${"toolCallId" in message && message.toolCallId} ${message.timestamp}`;

export class LastRequest {
	/** The session's newest entry at the time. */
	readonly leafId: string | null;
	readonly #payload: unknown;
	readonly #shortened: Set<string>;
	#slots: Slot[] | undefined;
	#lastFound = 0;

	/** `shortened` are the reads that went as a marker or a diff. */
	constructor(payload: unknown, leafId: string | null, shortened: AgentMessage[]) {
		this.#payload = payload;
		this.leafId = leafId;
		this.#shortened = new Set(shortened.map(nameOf));
	}

	/** Whether `text`, which belongs to `message` or to its call, went out or was stood for. */
	held(message: AgentMessage, text: string, isArgument = false): boolean {
		if (this.#shortened.has(nameOf(message))) return true;
		this.#slots ??= slotsOf(this.#payload);
		const [slots, plain] = [this.#slots, text.trim()];
		// Some providers take a call's arguments as one string of JSON.
		const spellings = isArgument ? [plain, JSON.stringify(plain).slice(1, -1)] : [plain];
		// Texts are asked about in order, so each is near the last.
		for (let step = 0; step < 2 * slots.length; step++) {
			const place = this.#lastFound + (step % 2 ? (step + 1) / 2 : -step / 2);
			const slot = slots[place]?.text;
			if (!slot || !spellings.some((spelling) => slot.includes(spelling))) continue;
			this.#lastFound = place;
			return true;
		}
		return false;
	}
}
