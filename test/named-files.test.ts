import { expect, test } from "vitest";
import { describeInjection } from "../extension/render/messages.ts";

const files = ["apps/web/lib/cn.ts", "apps/admin/lib/cn.ts", "ui/cn.ts", "cn.ts", "apps/web/page.ts"];
const stored = { text: "x".repeat(400), files, ms: 7, partial: false };

test("the context line tells quoted from listed, and files of one name apart", () => {
	expect(describeInjection({ ...stored, quoted: ["apps/web/lib/cn.ts", "apps/web/page.ts"] })).toBe(
		"context · 2 quoted, 3 listed · 100 tokens · 7 ms · web/lib/cn.ts, page.ts · listed: admin/lib/cn.ts, ui/cn.ts, cn.ts",
	);
});

test("an entry of an older release claims neither", () => {
	expect(describeInjection(stored)).toMatch(/^context · 5 files · 100 tokens · 7 ms · web\/lib\/cn.ts, admin/);
});
