//! Follows a function into the members and variables that take it over under the same name, as in
//! `return { close }` and `const { close } = useDialog()`.

use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, Kind, ReferenceId, Role};

use super::{Confidence, Definition, Resolver, Use, Via};

/// How often a function may be passed on.
const MAX_FORWARDS: usize = 4;
/// How many aliases are followed. Each may cost a search.
const MAX_ALIASES: usize = 64;

impl<'s> Resolver<'s> {
    /// The uses of the aliases that some of these `uses` give their value.
    pub(crate) fn through_aliases(&self, uses: &[Use<'s>]) -> Vec<Use<'s>> {
        let is_function = |it: Definition<'s>| {
            (it.kind() == Kind::Function || it.is_invocable() || it.holds_function())
                && !it.has(Flags::PROPERTY)
        };
        let mut newest: Vec<_> = uses
            .iter()
            .filter(|it| it.role() == Role::Read && is_function(it.target))
            .copied()
            .collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for _ in 0..MAX_FORWARDS {
            let start = found.len();
            for used in newest.iter().filter(|it| it.role() == Role::Read) {
                let mut namesakes = used.source().named(used.name());
                let Some(alias) = namesakes.find(|it| it.forwarded() == Some(used.reference))
                else {
                    continue;
                };
                if seen.len() < MAX_ALIASES && seen.insert(alias) {
                    let onward = self.uses(alias).into_iter();
                    found.extend(onward.map(|it| {
                        it.leading_to(used.target, Via::Alias(alias), Confidence::Likely)
                    }));
                }
            }
            newest = found[start..].to_vec();
        }
        found
    }
}

impl Definition<'_> {
    /// Whether it is a local variable that stands for a function, as a hook's handler does.
    pub fn holds_function(self) -> bool {
        self.has(Flags::FINDABLE) && self.kind() != Kind::Import
    }

    /// The use whose value it takes, outright or through a selector: `pick((it) => it.close)`.
    fn forwarded(self) -> Option<ReferenceId> {
        let facts = self.facts;
        let value = match self.symbol().value {
            _ if !matches!(self.kind(), Kind::Field | Kind::Variable | Kind::Constant) => {
                return None;
            }
            Expr::Call(call) if let [Expr::Symbol(selector)] = facts[facts[call].arguments] => {
                facts[selector].value
            }
            value => value,
        };
        if let Expr::Reference(id) = value { Some(id) } else { None }
    }
}
