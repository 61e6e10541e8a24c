use std::os::unix::fs::PermissionsExt;

use sextant_checkers::{Consent, Invocation};

use super::*;

const MONOREPO: &str = r#"
=== .gitignore
.venv
node_modules
=== api/pyproject.toml
[tool.mypy]
strict = true
=== api/manage.py
=== api/shop/__init__.py
=== api/tests/__init__.py
=== api/tests/fixtures/mypy.ini
[mypy]
=== jobs/setup.cfg
[mypy]
files = jobs
=== etl/pyrightconfig.json
{}
=== etl/ty.toml
=== plain/pyproject.toml
[project]
=== site/tsconfig.json
{ "include": ["src/**/*.ts", "src/**/*.vue"] }
=== site/src/App.vue
=== server/pom.xml
=== server/core/pom.xml
=== server/build.gradle
=== mobile/settings.gradle.kts
=== mobile/app/build.gradle.kts
"#;

fn due(project: &Project, path: &str) -> Vec<String> {
    let (root, tree) = (project.index.root(), project.index.listing().unwrap());
    let installed = session(project, &[]).installed(root, &tree, &[path.into()]);
    Invocation::list(
        &installed.into_iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>(),
        root,
    )
}

#[test]
fn each_package_has_the_checker_that_it_is_set_up_for() {
    let project = Project::committed(MONOREPO);
    project.write(".venv/pyvenv.cfg", "");
    project.write("site/node_modules/vue/package.json", "{}");
    let programs = ".venv/bin/mypy .venv/bin/ty .venv/bin/pyright site/node_modules/.bin/vue-tsc server/mvnw mobile/gradlew";
    for program in programs.split(' ') {
        project.write(program, "");
        fs::set_permissions(project.path().join(program), fs::Permissions::from_mode(0o755))
            .unwrap();
    }
    for (path, expected) in [
        ("api/tests/fixtures/a.py", &["../.venv/bin/mypy shop tests *.py  (in api)"][..]),
        ("jobs/jobs/a.py", &["../.venv/bin/mypy  (in jobs)"]),
        ("etl/a.py", &["../.venv/bin/pyright  (in etl)", "../.venv/bin/ty check  (in etl)"]),
        ("site/src/a.ts", &["node_modules/.bin/vue-tsc --noEmit  (in site)"]),
        ("server/core/src/A.java", &["./mvnw test-compile  (in server)"]),
        ("mobile/app/A.kt", &["./gradlew testClasses  (in mobile)"]),
        ("plain/a.py", &[]),
        ("api/README.md", &[]),
    ] {
        assert_eq!(due(&project, path), expected, "{path}");
    }
}

#[test]
fn consent_is_for_one_command_in_one_folder_of_one_project() {
    let (project, other) = (Project::new(""), Project::new(""));
    let state = project.beside("state");
    let invocation =
        |command: &str, folder: &str| Invocation { command: command.into(), folder: folder.into() };
    let mut consent = Consent::read(Some(&state), project.index.root());
    consent.record(&[invocation("tsc", "web"), invocation("make", "")], true);
    consent.record(&[invocation("make", "")], false);
    consent.save(Some(&state)).unwrap();

    let consent = Consent::read(Some(&state), project.index.root());
    let asked = [("tsc", "web"), ("make", ""), ("tsc", "api"), ("tsc -b", "web")];
    assert_eq!(
        asked.map(|(command, folder)| consent.answer(&invocation(command, folder))),
        [Some(true), Some(false), None, None]
    );
    assert!(!Consent::read(Some(&state), other.index.root()).allows_any());
}

#[test]
fn mypy_is_given_the_modules_beside_the_packages_and_covers_what_it_does_not_exclude() {
    let project = Project::committed(
        "=== .gitignore\n.venv\ngiven\n=== mypy.ini\n[mypy]\nexclude = ^shop/old_.*\n=== shop/__init__.py\n",
    );
    project.write(".venv/pyvenv.cfg", "");
    project.write(".venv/bin/mypy", "#!/bin/sh\necho \"$1 $2 $3\" > given\n");
    fs::set_permissions(project.path().join(".venv/bin/mypy"), fs::Permissions::from_mode(0o755))
        .unwrap();
    for path in ["main.py", "scripts/seed.py", "shop/cart.py", "shop/old_cart.py"] {
        project.write(path, "print(1)\n");
    }
    assert_eq!(check(&project).typed(), ["main.py", "shop/cart.py"]);
    let given = fs::read_to_string(project.path().join("given")).unwrap();
    assert!(given.starts_with("./shop ./main.py --"), "{given}");
}
