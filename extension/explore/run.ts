/** One call of `explore`. */

import type { AgentToolResult, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { EngineError } from "../engine/client.ts";
import type { Sextant } from "../features.ts";
import { stampQuotes } from "../readcache/quotes.ts";
import { conversation } from "../turn/conversation.ts";
import { type ExploreDetails, namedFiles } from "../turn/given.ts";
import type { Workspace } from "../workspace/workspace.ts";

export async function explore(
	question: string,
	{ lastRequest }: Sextant,
	workspace: Workspace,
	ctx: ExtensionToolContext,
	signal?: AbortSignal,
): Promise<AgentToolResult<ExploreDetails>> {
	const answer = (text: string, explored?: ExploreDetails["explored"]) => ({
		content: [{ type: "text" as const, text }],
		details: explored ? { explored } : {},
		isError: !explored,
	});
	if (!question.trim()) return answer("`question` is empty. Say in a sentence what code you need.");
	try {
		const { seen, recentFiles } = await conversation(ctx, lastRequest());
		const params = { question, seen, recentFiles };
		const { text, explored } = await workspace.explore(params, ctx, signal);
		if (!explored) return answer(text);
		const quotes = await stampQuotes(text, explored.quoted, ctx.cwd);
		return answer(text, { keys: explored.keys, quotes, ...namedFiles(explored) });
	} catch (error) {
		if (signal?.aborted) return answer("Operation aborted");
		if (!(error instanceof EngineError)) throw error;
		return answer(`Error: ${error.message.replace(/\.?$/, ".")} Search and read with your other tools.`);
	}
}
