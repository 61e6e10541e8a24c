//! What may serve a test in place of a fixture that a change took away.

use sextant_facts::{Expr, Flags, Kind, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{SourceFile, Words};
use sextant_resolve::{Definition, Resolution};
use sextant_verify::names::{Dangling, Doubt, Was, doubt_if};

use crate::python::directives::PLUGINS;
use crate::python::resolve::fixtures::{conftests, is_fixture, may_serve};

/// Those of pytest and of its common plugins, which a project may have replaced with its own.
static PLUGIN_FIXTURES: Words = Words::new(
    "cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace monkeypatch \
    pytestconfig pytester record_property record_testsuite_property recwarn request subtests \
    testdir tmp_path tmp_path_factory tmpdir tmpdir_factory mocker class_mocker module_mocker \
    package_mocker session_mocker admin_client admin_user async_client async_rf client db \
    live_server mailoutbox rf settings transactional_db config client_class accept_json \
    event_loop event_loop_policy loop unused_tcp_port unused_tcp_port_factory anyio_backend \
    anyio_backend_name benchmark browser browser_name context page playwright base_url selenium \
    driver faker freezer time_machine httpbin httpserver httpx_mock requests_mock respx_mock \
    responses snapshot vcr vcr_config datadir shared_datadir fs worker_id cov qtbot qapp \
    postgresql mysql redisdb mongodb",
);

/// The starts of the names in other plugins' families of fixtures.
const PLUGIN_PREFIXES: [&str; 7] =
    ["django_", "celery_", "aiohttp_", "browser_", "docker_", "alembic_", "vcr_"];

pub(super) fn rule_out_other_provider<'s>(used: &Dangling<'_, 's>) -> Result<(), Doubt> {
    let (tree, name, file) = (used.tree, used.name(), used.source.file);
    doubt_if(
        tree.is_partial() || tree.reference(file, used.id) != Resolution::Unknown,
        "it may not be asked of a fixture",
    )?;
    doubt_if(
        PLUGIN_FIXTURES.contains(name)
            || PLUGIN_PREFIXES.iter().any(|it| name.starts_with(it))
            || matches!(used.was, Was::Definition(was) if asks_for(was, name)),
        "it replaced a fixture that a plugin still has",
    )?;
    doubt_if(
        used.change.writes_in_settings("pytest")
            || used.change.edits().any(|edit| {
                let adds_plugin =
                    edit.now().facts.symbols_named(PLUGINS).any(|(_, it)| edit.touches(it.span));
                adds_plugin || edit.writes_name("pytest_generate_tests")
            }),
        "the change may bring in a plugin that has it",
    )?;
    let from = SourceFile { file, facts: used.source.facts };
    doubt_if(
        tree.named(name).into_iter().any(|it| may_serve(it, from, used.reference().at)),
        "a fixture of this name may reach the test in another way",
    )?;
    let mut holders = conftests(file, |path| tree.file(path)).chain([file]);
    doubt_if(holders.any(|it| may_hold(used, it)), "a module in reach may still supply it")
}

/// Whether a fixture asks for its own name, and so builds on another's.
fn asks_for(fixture: Definition<'_>, name: &str) -> bool {
    fixture.facts.references.iter().any(|it| {
        it.role == Role::Injected
            && fixture.symbol().span.contains(it.at)
            && fixture.facts[it.name] == *name
    })
}

/// Whether a module binds the name to something that may be a fixture, or may do so out of sight.
fn may_hold<'s>(used: &Dangling<'_, 's>, file: &'s File) -> bool {
    let source = used.tree.source(file);
    let facts = source.facts;
    let may_be_fixture = |it: Definition<'s>| match it.kind() {
        _ if it.has(Flags::LOCAL) || it.symbol().scope != ScopeId::FILE => false,
        Kind::Function => it.has(Flags::DECORATED) && !is_fixture(it),
        _ => true,
    };
    let takes_from_library = facts.globs.iter().any(|glob| {
        !matches!(glob.source, Expr::Module(id) if matches!(used.tree.import(file, id), Resolution::Module(_)))
    });
    facts.has_syntax_errors
        || facts[ScopeId::FILE].is_open
        || takes_from_library
        || facts.symbols_named(used.name()).any(|(id, _)| may_be_fixture(source.definition(id)))
}
