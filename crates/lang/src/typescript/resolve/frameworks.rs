//! How the frameworks of TypeScript and JavaScript reach code.

use sextant_facts::{Flags, Kind};
use sextant_resolve::language::Words;
use sextant_resolve::{Definition, Frameworks};

use super::markup::other_names;

pub(super) static FRAMEWORKS: Frameworks = Frameworks { caller, other_names, ..Frameworks::NONE };

/// What routers and hosts take from a module that they load by its path.
static ROUTE_EXPORTS: Words = Words::new(
    "GET HEAD POST PUT PATCH DELETE OPTIONS ALL handler middleware proxy config metadata viewport \
    generateMetadata generateViewport generateStaticParams getStaticProps getStaticPaths \
    getServerSideProps dynamic revalidate runtime maxDuration loader action clientLoader \
    clientAction meta links headers ErrorBoundary Route load actions handle handleError prerender \
    ssr csr onRequest register activate deactivate up down",
);

/// What the language and its platforms call on any object that has it.
static PROTOCOLS: Words = Words::new("toJSON toString valueOf then next return throw handleEvent");

fn caller(definition: Definition<'_>) -> Option<&'static str> {
    let name = definition.name();
    if definition.file.name().contains(".d.") {
        Some("it may describe code that is not in the project")
    } else if definition.kind() == Kind::Method && PROTOCOLS.contains(name) {
        Some("the language calls a method of this name")
    } else {
        let is_offered = definition.parent().is_none() && definition.has(Flags::EXPORTED);
        (is_offered && ROUTE_EXPORTS.contains(name)).then_some("frameworks look for this export")
    }
}
