/** A small project for tests of the turn, and the edits that break and mend it. */

import { edit } from "./model.ts";

export const DEFINITION = "def postage_for(grams):";
export const QUESTION = "where is postage_for defined?";

export const SHOP = {
	"shop/__init__.py": "",
	"shop/post.py": `${DEFINITION}\n    return grams * 2\n`,
	"shop/cart.py":
		"from shop.post import postage_for\n\n\ndef cart_total(price, grams):\n    return price + postage_for(grams)\n",
};

export const BREAK = edit("shop/post.py", "(grams):", "(grams:");
export const REPAIR = edit("shop/post.py", "(grams:", "(grams):");
export const HARMLESS = edit("shop/post.py", "* 2", "* 3");

export const fixRequests = (heard: string[], tag = "[sextant-verify-auto-fix]"): string[] =>
	heard.filter((text) => text.startsWith(tag));
