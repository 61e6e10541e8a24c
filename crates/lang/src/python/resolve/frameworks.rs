//! How Python's frameworks and tools reach code.

use sextant_facts::{Expr, Flags, Kind, Origin, Role};
use sextant_resolve::language::Words;
use sextant_resolve::{Definition, Frameworks};

use super::fixtures;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    is_inert: |name| INERT_DECORATORS.contains(name),
    caller,
    provider: fixtures::provider,
    ..Frameworks::NONE
};

static INERT_DECORATORS: Words = Words::new(
    "staticmethod classmethod property cached_property setter getter deleter abstractmethod \
    abstractproperty overload override final deprecated cache lru_cache wraps contextmanager \
    asynccontextmanager total_ordering dataclass unique runtime_checkable",
);

/// What a test runner calls in a module or a class of tests.
static TEST_HOOKS: Words = Words::new(
    "setup teardown setup_module teardown_module setup_function teardown_function setup_class \
    teardown_class setup_method teardown_method setUp tearDown setUpClass tearDownClass \
    setUpModule tearDownModule load_tests pytestmark collect_ignore collect_ignore_glob",
);

/// What a framework reads from a module that it is pointed at.
static MODULE_HOOKS: Words = Words::new(
    "urlpatterns app_name handler400 handler403 handler404 handler500 application register \
    default_app_config create_app make_app handler lambda_handler",
);

/// What the standard library, Django and the like call on any object that has it.
static PROTOCOLS: Words = Words::new(
    "process_view process_exception process_template_response process_request process_response \
    authenticate get_user has_perm db_for_read db_for_write allow_relation allow_migrate \
    to_python to_url deconstruct contribute_to_class process_item open_spider close_spider \
    from_crawler read write flush fileno keys",
);

fn caller(definition: Definition<'_>) -> Option<&'static str> {
    let (name, is_member) = (definition.name(), definition.owner().is_some());
    let is_setting = || {
        let mut places = definition.file.path().split(['/', '.', '_']);
        places.any(|it| matches!(it, "settings" | "config" | "conf"))
    };
    if name.starts_with("pytest_") || (definition.is_test() && TEST_HOOKS.contains(name)) {
        Some("a test runner uses this name")
    } else if matches!(definition.kind(), Kind::Constant | Kind::Field)
        && !name.contains(char::is_lowercase)
        && is_setting()
    {
        Some("a framework may read it as a setting")
    } else if definition.owner().is_some_and(reads_itself_by_name) {
        Some("its class looks members up with `getattr`")
    } else {
        let names = if is_member { &PROTOCOLS } else { &MODULE_HOOKS };
        names.contains(name).then_some("frameworks look for this name")
    }
}

/// Whether a class has a `getattr(self, ..)` whose name is not written out.
fn reads_itself_by_name(class: Definition<'_>) -> bool {
    let facts = class.facts;
    facts.calls.iter().any(|call| {
        let (Expr::Reference(callee), Some(&object @ Expr::Reference(id))) =
            (call.callee, facts[call.arguments].first())
        else {
            return false;
        };
        let next = facts.references.get(id.index() + 1);
        facts[facts[callee].name] == *"getattr"
            && class.symbol().span.contains(facts[callee].at)
            && matches!(facts[id].origin, Origin::Bound(it) if facts[it].flags.contains(Flags::RECEIVER))
            && next.is_none_or(|it| (it.role, it.origin) != (Role::Quoted, Origin::Member(object)))
    })
}
