import { call, type Session } from "../harness/index.ts";

export const rpExec = (cmd: string, options: object = {}) => call("rp_exec", { cmd, ...options });

const numbered = (word: string) => Array.from({ length: 40 }, (_, n) => `${word} ${n + 1} of the file\n`).join("");

export const FILES = {
	"a.txt": numbered("apple"),
	"b.txt": numbered("berry"),
	"c.txt": numbered("cherry"),
	"tax.py": "def rate():\n    return 7\n",
};

/** `/back PROMPT` does what `/tree` does on choosing that prompt, and `/leaf N` returns to where the Nth one left. */
export const TREE = `export default (pi) => {
	const left = [];
	pi.registerCommand("back", { handler: async (text, ctx) => {
		left.push(ctx.sessionManager.getLeafId());
		const entry = ctx.sessionManager.getEntries().find((each) => each.message?.role === "user" && JSON.stringify(each.message.content).includes(text));
		await ctx.navigateTree(entry.id);
	} });
	pi.registerCommand("leaf", { handler: (n, ctx) => ctx.navigateTree(left[Number(n)]) });
};`;

/** Makes one call in a prompt of its own, and returns how it ended. */
export async function run(session: Session, cmd: string, options: object = {}) {
	await session.prompt(`run ${cmd}`, rpExec(cmd, options), "Done.");
	const { result, isError } = session.toolEnds.at(-1) ?? {};
	return { text: result.content[0].text as string, details: result.details, isError: isError as boolean };
}

/** These tests are about the tools alone. */
export const QUIET = { injectContext: false, verify: false };
