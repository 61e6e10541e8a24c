//! `def` and `refs`, started in one app of several.

use sextant_fixture::Project;

use crate::{ask, run};

const APPS: &str = "\
=== apps/admin/package.json
{}
=== apps/admin/cn.ts
export function cn() {}
export function slug() {}
=== apps/admin/page.ts
import { cn, slug } from './cn';
cn(slug());
=== apps/web/package.json
{}
=== apps/web/cn.ts
export function cn() {}
=== apps/web/src/page.ts
import { cn } from '../cn';
import { slug } from '../../../shared/text';
cn(slug());
=== shared/text.ts
export function slug() {}
";

/// Each row's place, with a `*` if it is set apart.
fn rows(project: &Project, args: &[&str]) -> Vec<String> {
    let row = |line: &str| {
        let mark = if line.contains("namesake, not apps/web's") { "*" } else { "" };
        format!("{}{mark}", line.split_once(": ").unwrap().0)
    };
    run(project, args).1.lines().map(row).collect()
}

#[test]
fn the_apps_own_definition_and_its_uses_come_first() {
    let project = Project::committed(APPS);
    let from_web = |command| rows(&project, &["-C", "apps/web/src", command, "cn"]);
    assert_eq!(from_web("def"), ["../cn.ts:1", "../../admin/cn.ts:1*"]);
    assert_eq!(
        from_web("refs"),
        ["page.ts:1", "page.ts:3", "../../admin/page.ts:1*", "../../admin/page.ts:2*"]
    );
    assert_eq!(rows(&project, &["def", "cn"]), ["apps/admin/cn.ts:1", "apps/web/cn.ts:1"]);
}

#[test]
fn an_app_that_defines_none_means_the_one_that_it_uses() {
    let project = Project::committed(APPS);
    assert_eq!(
        rows(&project, &["-C", "apps/web", "def", "slug"]),
        ["../../shared/text.ts:1", "../admin/cn.ts:2*"]
    );
}

#[test]
fn twins_are_told_apart_and_the_nearest_comes_first() {
    let project = Project::committed(&format!(
        "{APPS}=== apps/docs/package.json\n{{}}\n=== apps/docs/a.md\n"
    ));
    assert_eq!(
        rows(&project, &["-C", "apps/docs", "def", "slug"]),
        ["../admin/cn.ts:2", "../../shared/text.ts:1"]
    );
    let answer = ask(&project, &["refs", "slug"]);
    let packages = answer["references"].as_array().unwrap().iter().map(|it| &it["package"]);
    assert_eq!(packages.collect::<Vec<_>>(), ["apps/admin", "apps/admin", "", ""]);
    let text = answer["text"].as_str().unwrap();
    assert!(text.contains("apps/admin/page.ts:2: cn(slug());  [of admin]"), "{text}");
    assert!(text.contains("apps/web/src/page.ts:3: cn(slug());  [of the root]"), "{text}");
}
