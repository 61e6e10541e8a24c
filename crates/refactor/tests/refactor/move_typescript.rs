use crate::{check, check_both_ways};

#[test]
fn each_specifier_keeps_its_form() {
    check_both_ways(
        "move src/tax.ts src/billing/levy.ts",
        "move src/billing/levy.ts src/tax.ts",
        r#"
=== tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
=== src/tax.ts -> src/billing/levy.ts
-import { round } from "./util";
+import { round } from "../util";
-import "./tax.css?inline";
+import "../tax.css?inline";
import { other } from "@/util";
export const rate = round(other);
=== src/tax.css
=== src/util/index.ts
export const round = (it) => it, other = 1;
=== src/a.ts
-import { rate } from './tax.js';
+import { rate } from './billing/levy.js';
-export * from "@/tax";
+export * from "@/billing/levy";
-const later = () => import("./tax");
+const later = () => import("./billing/levy");
=== test/a.test.ts
-vi.mock("../src/tax.ts");
+vi.mock("../src/billing/levy.ts");
"#,
    );
}

#[test]
fn a_folder_takes_the_aliases_that_name_it() {
    check(
        "move src/ui src/shared/parts",
        r#"
=== tsconfig.json
-{ "compilerOptions": { "paths": { "@ui/*": ["./src/ui/*"] } } }
+{ "compilerOptions": { "paths": { "@ui/*": ["./src/shared/parts/*"] } } }
=== src/ui/index.ts -> src/shared/parts/index.ts
export * from "./button";
=== src/ui/button.ts -> src/shared/parts/button.ts
-import { theme } from "../theme";
+import { theme } from "../../theme";
export const button = theme;
=== src/theme.ts
export const theme = 1;
=== src/a.js
-const ui = require("./ui");
+const ui = require("./shared/parts");
=== src/b.ts
import { button } from "@ui/button";
=== Makefile
?	lint src/ui/button.ts
"#,
    );
}

#[test]
fn a_packages_entries_follow_their_source() {
    check(
        "move lib/src/index.ts lib/src/main.ts",
        r#"
=== package.json
{ "workspaces": ["lib", "app"] }
=== lib/package.json
-{ "name": "lib", "main": "./dist/index.js", "types": "./dist/index.d.ts" }
+{ "name": "lib", "main": "./dist/main.js", "types": "./dist/main.d.ts" }
=== lib/src/index.ts -> lib/src/main.ts
export const one = 1;
=== app/package.json
{ "name": "app", "dependencies": { "lib": "workspace:*" } }
=== app/a.ts
import { one } from "lib";
"#,
    );
}

#[test]
fn a_path_that_no_import_holds_is_listed() {
    check(
        "move a.ts lib/a.ts",
        r#"
=== a.ts -> lib/a.ts
?const text = readFileSync("./notes.txt");
?const here = __dirname;
=== notes.txt
"#,
    );
}

#[test]
fn a_specifier_in_backticks() {
    check(
        "move lib.js core.js",
        "=== lib.js -> core.js
=== a.js
-require(`./lib`);
+require(`./core`);
-import(`./lib.js`);
+import(`./core.js`);
",
    );
}
