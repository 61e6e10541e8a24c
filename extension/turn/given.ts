/** The code that Sextant has given the model, as a prompt's context or as an `explore` result. */

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { CompileResponse } from "../protocol.ts";
import type { QuotesStamp } from "../readcache/quotes.ts";

const CONTEXT_MESSAGE = "sextant-context";

/** Stored in sessions: fields may be added, never changed. */
export interface Given {
	/** They name what the text says, so that later answers can leave it out. */
	keys: string[];
	quotes?: QuotesStamp;
}

/** Paths from the root. Stored in sessions: fields may be added, never changed. */
export interface NamedFiles {
	files: string[];
	/** Those of them whose code is quoted. Absent in older sessions. */
	quoted?: string[];
}

/** The `details` of an `explore` result. */
export interface ExploreDetails {
	explored?: Given & NamedFiles;
}

export interface Context {
	content: string;
	details: Given;
}

/**
 * Pi offers no way to add a message behind a queued prompt without costing a turn. Its context is
 * stored on the prompt itself, and becomes a message of its own in each request.
 */
export type Carrier = AgentMessage & { sextantContext?: Context };

export const isContext = (message: AgentMessage) => message.role === "custom" && message.customType === CONTEXT_MESSAGE;
export const asMessage = (context: Context) => ({ customType: CONTEXT_MESSAGE, display: false, ...context });

export function unpack(carrier: Carrier): AgentMessage[] {
	if (!carrier.sextantContext) return [carrier];
	const { sextantContext, ...prompt } = carrier;
	return [prompt, { role: "custom", timestamp: prompt.timestamp, ...asMessage(sextantContext) }];
}

/** Takes an unpacked message. */
export function givenIn(message: AgentMessage): Given | undefined {
	if (message.role === "toolResult") return (message.details as ExploreDetails | undefined)?.explored;
	return isContext(message) ? (message as Partial<Context>).details : undefined;
}

export const namedFiles = ({ shown, quoted }: CompileResponse): NamedFiles => ({
	files: shown,
	quoted: quoted.map(({ path }) => path),
});
