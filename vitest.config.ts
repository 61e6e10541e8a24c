import { defineConfig } from "vitest/config";

export default defineConfig({
	test: {
		include: ["test/**/*.test.ts"],
		// They need Claude Code and Codex, which scripts/check-hosts installs.
		exclude: process.env.HOSTS_BIN ? [] : ["test/hosts/**"],
		testTimeout: 120_000,
		expect: { poll: { timeout: 60_000 } },
	},
});
