use super::*;

const SHOP: &str = r#"
=== .gitignore
node_modules
dist
generated
=== tsconfig.json
{ "compilerOptions": { "strict": true }, "include": ["src"] }
=== src/price.ts
export function gross(net: number): number {
  return net * 1.2;
}
=== src/cart.ts
import { gross } from "./price";
export const old: string = gross(1);
export const total = gross(10);
"#;

fn installed(fixture: &str) -> Project {
    let project = Project::committed(fixture);
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules/typescript");
    link(&project, "node_modules/typescript", package.canonicalize().expect("run `npm ci` first"));
    link(&project, "node_modules/.bin/tsc", "../typescript/bin/tsc");
    project
}

#[test]
fn of_a_hundred_and_one_errors_only_the_new_one_is_reported_and_nothing_is_written() {
    let project = installed(SHOP);
    let old: String = (0..100).map(|n| format!("export const v{n}: string = 1;\r\n")).collect();
    project.write("src/é old.ts", format!("\u{feff}{old}"));
    project.commit("Errors");
    replace(
        &project,
        "src/é old.ts",
        "export const v7:",
        "// Moved.\r\nexport const fresh: string = 1;\r\n\r\nexport const v7:",
    );
    replace(&project, "src/é old.ts", "v50: string = 1;", "v50: string = 1; // Edited.");
    fs::rename(project.path().join("src/cart.ts"), project.path().join("src/basket.ts")).unwrap();
    let before = contents(project.path());

    let checked = check(&project);
    assert_eq!(checked.findings(), ["src/é old.ts:9 tsc/TS2322"]);
    assert_eq!((checked.typed(), checked.runs), (vec!["src/basket.ts", "src/é old.ts"], (1, 1)));
    assert!(contents(project.path()) == before && checked.notices.is_empty());
    assert_eq!(check(&project).runs, (1, 0), "the baseline is known by now");
}

#[test]
fn a_fault_that_a_rule_finds_too_is_reported_once() {
    let project = installed(SHOP);
    replace(
        &project,
        "src/cart.ts",
        "gross(10);",
        "gross(\n  10,\n  2,\n);\nexport const n: string = nett + gross('x');",
    );
    assert_eq!(
        check(&project).findings(),
        ["src/cart.ts:3 call-mismatch", "src/cart.ts:7 undefined-name", "src/cart.ts:7 tsc/TS2345"]
    );
}

#[test]
fn errors_that_a_syntax_error_hid_are_not_blamed_on_its_repair() {
    let project = installed(&format!("{SHOP}=== src/draft.ts\nexport const a = (1;\n"));
    replace(&project, "src/price.ts", "1.2", "1.3");
    let stopped = check(&project);
    assert!(
        stopped.typed().is_empty() && stopped.notices[0].contains("older error in src/draft.ts")
    );

    project.write("src/draft.ts", "export const a: string = 1;\n");
    assert_eq!(
        check(&project).findings(),
        ["src/draft.ts:1 tsc/TS2322", "src/cart.ts:2 tsc/TS2322?"]
    );
}

#[test]
fn a_baseline_is_not_trusted_once_an_ignored_input_has_changed() {
    let project = installed(&format!(
        "{SHOP}=== src/api.ts\nimport {{ id }} from '../generated/id';\nexport const n: number = id;\n"
    ));
    project.write("generated/id.ts", "export const id = 1;\n");
    replace(&project, "src/price.ts", "1.2", "1.3");
    assert_eq!(check(&project).findings(), [""; 0]);
    project.write("generated/id.ts", "export const id = 'one';\n");
    let checked = check(&project);
    assert_eq!((checked.findings().len(), checked.runs), (0, (1, 1)));
}

#[test]
fn only_the_concerned_project_of_a_solution_is_checked() {
    let project = installed(SHOP);
    project.write("tsconfig.json", r#"{"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.node.json"},]}"#);
    for (name, included) in [("app", "src"), ("node", "vite.config.ts")] {
        let options = format!(
            r#"{{"tsBuildInfoFile": "./node_modules/.tmp/{name}.tsbuildinfo", "noEmit": true}}"#
        );
        project.write(&format!("tsconfig.{name}.json"), format!(r#"{{"compilerOptions": {options}, /* as Vite has it */ "include": ["{included}"]}}"#));
    }
    project.write("vite.config.ts", "export default {};\n");
    project.commit("Vite");
    replace(&project, "src/cart.ts", "gross(10)", "gross('ten')");
    let checked = check(&project);
    assert_eq!(checked.findings(), ["src/cart.ts:3 tsc/TS2345"]);
    let commands: Vec<_> = checked.report.checkers.iter().map(|it| &it.command).collect();
    assert_eq!(commands, ["node_modules/.bin/tsc -p tsconfig.app.json --noEmit"]);
}

const MONOREPO: &str = r#"
=== .gitignore
node_modules
=== lib/package.json
{ "name": "@shop/lib", "types": "index.ts" }
=== lib/tsconfig.json
{}
=== lib/index.ts
export const rate: number = 1;
=== app/package.json
{ "name": "app", "dependencies": { "@shop/lib": "*" } }
=== app/tsconfig.json
{}
=== app/main.ts
import { rate } from "@shop/lib";
export const half: number = rate;
=== other/tsconfig.json
{}
=== other/main.ts
export {};
"#;

#[test]
fn a_package_that_uses_the_changed_one_is_compared_with_its_earlier_self() {
    let project = installed(MONOREPO);
    link(&project, "node_modules/@shop/lib", "../../lib");
    project.write("lib/index.ts", "export const rate: string = '1';\n");
    let checked = check(&project);
    assert_eq!(checked.findings(), ["app/main.ts:2 tsc/TS2322"]);
    assert_eq!(
        checked.report.checkers.iter().map(|it| &it.folder).collect::<Vec<_>>(),
        ["app", "lib"]
    );
}

#[test]
fn projects_that_use_each_others_output_are_built_outside_the_tree() {
    let project = installed(MONOREPO);
    project
        .write("lib/tsconfig.json", r#"{"compilerOptions": {"composite": true, "outDir": "out"}}"#);
    project.write("app/tsconfig.json", r#"{"references": [{"path": "../lib"}]}"#);
    replace(&project, "app/main.ts", "@shop/lib", "../lib/index");
    project.commit("References");
    project.write("lib/index.ts", "export const rate: string = '1';\n");
    let before = contents(project.path());
    assert_eq!(check(&project).findings(), ["app/main.ts:2 tsc/TS2322"]);
    assert!(contents(project.path()) == before);
}

#[test]
fn a_failure_in_several_packages_is_one_notice() {
    let project = installed(MONOREPO);
    for package in ["lib", "app", "other"] {
        project.write(&format!("{package}/tsconfig.json"), r#"{"include": ["nothing"]}"#);
    }
    assert_eq!(check(&project).findings().len(), 3, "the change itself broke them");
    project.commit("Broken");
    for package in ["lib", "app", "other"] {
        project.write(&format!("{package}/tsconfig.json"), r#"{"include": ["nowhere"]}"#);
    }
    let notices = check(&project).notices;
    assert!(notices.len() == 1 && notices[0].ends_with("2 more packages"), "{notices:?}");
}

#[test]
fn what_is_staged_is_checked_whatever_is_on_disk() {
    let project = installed(SHOP);
    replace(&project, "src/cart.ts", "gross(10)", "gross('ten')");
    project.git(&["add", "--all"]);
    replace(&project, "src/cart.ts", "gross('ten')", "gross(10)");
    project.write("src/untracked.ts", "export const a: string = 1;\n");
    let staged = check_with(&project, &session(&project, &[]), Setup { is_staged: true, ..USUAL });
    assert_eq!(staged.unwrap().findings(), ["src/cart.ts:3 tsc/TS2345"]);
}

#[test]
fn a_message_does_not_quote_a_withheld_file_from_any_distance() {
    let project = installed(&format!(
        "{SHOP}=== src/private.ts\nexport type Plan = 'moonshot';\n=== src/plans.ts\n\
         import type {{ Plan }} from './private';\nexport function pick(plan: Plan) {{}}\n"
    ));
    project
        .index
        .root()
        .withhold(sextant_index::Withheld::matching(&["private.ts".into()]).unwrap());
    project.write("src/far.ts", "import { pick } from './plans';\npick('basic');\n");
    project.write(
        "src/near.ts",
        "import type { Plan } from './private';\nexport const a: Plan = 'basic';\n",
    );
    let checked = check(&project);
    assert_eq!(checked.findings(), ["src/far.ts:2 tsc/TS2345", "src/near.ts:2 tsc/TS2322"]);
    assert!(!checked.report.text.contains("moonshot"), "{}", checked.report.text);
}

#[test]
fn a_check_that_the_model_has_just_run_is_not_run_again() {
    let project = installed(SHOP);
    project.write(
        "package.json",
        r#"{"scripts": {"build": "tsc -b && vite build", "lint": "eslint ."}}"#,
    );
    let runs_after = |script: &str, passed: bool, output: &str| {
        let session = Session::new(Vec::new(), None);
        session.shell_started(&project.index, "1", script);
        let result = sextant_checkers::ShellResult { passed, output: Some(output.into()) };
        session.call_finished(project.index.root(), "1", Some(result));
        check_with(&project, &session, Setup { effort: Effort::AsNeeded, ..USUAL }).unwrap().runs.0
    };
    let error =
        "src/cart.ts(2,14): error TS2322: Type 'number' is not assignable to type 'string'.";
    for (script, passed, output, runs) in [
        ("npx tsc --noEmit", true, "", 0),
        ("cd src && cd .. && npm run build 2>&1", true, "built", 0),
        ("pnpm exec tsc -p . --noEmit 2>&1 | head -20", true, "(no output)", 0),
        ("npx tsc --noEmit", false, error, 0),
        ("npx tsc --noEmit | tail -1", true, error, 1),
        ("npx tsc --noEmit || true", true, "", 1),
        ("npx tsc --noEmit src/price.ts", true, "", 1),
        ("cd src && npm run lint", true, "", 1),
    ] {
        assert_eq!(runs_after(script, passed, output), runs, "{script}");
    }
}

#[test]
fn an_old_error_on_a_renamed_name_is_only_a_warning() {
    let project = installed(SHOP);
    project.write("src/name.ts", "export const upper = (x) => x.toUpperCase();\n");
    project.commit("Leave a type out");
    project.write("src/name.ts", "export const upper = (text) => text.toUpperCase();\n");
    assert_eq!(check(&project).findings(), ["src/name.ts:1 tsc/TS7006?"]);
}

#[test]
fn a_setting_that_tsc_cannot_follow_is_an_error() {
    let project = installed(SHOP);
    replace(&project, "tsconfig.json", "\"strict\"", "\"types\": [\"absent\"], \"strict\"");
    assert_eq!(check(&project).findings(), ["tsconfig.json:1 tsc"]);
}

#[test]
fn an_error_in_a_user_of_an_upgraded_package_is_a_warning() {
    let project = installed(SHOP);
    project.write("package.json", r#"{ "dependencies": { "post": "1" } }"#);
    project.write("src/mail.ts", "import { send } from \"post\";\nsend();\n");
    project.commit("Use the first release");
    replace(&project, "package.json", "1", "2");
    project
        .write("node_modules/post/index.d.ts", "export declare function send(to: string): void;");
    assert_eq!(check(&project).findings(), ["src/mail.ts:2 tsc/TS2554?"]);
}

#[test]
fn a_package_that_moves_does_not_make_its_errors_new() {
    let project =
        installed(&SHOP.replace("=== src/", "=== web/src/").replace("=== ts", "=== web/ts"));
    fs::rename(project.path().join("web"), project.path().join("site")).unwrap();
    let checked = check(&project);
    assert_eq!(checked.findings(), [""; 0]);
    assert!(checked.notices[0].ends_with("was in another folder"), "{:?}", checked.notices);
}
