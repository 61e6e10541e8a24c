//! What an `impl` owes its trait.

use sextant_facts::{Expr, Flags, Kind, Node, Span};
use sextant_resolve::Definition;
use sextant_resolve::language::Value;
use sextant_syntax::counted;
use sextant_verify::checks::{InterfaceChecks, Obligation, Supply, Wanted};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::declarations::{has_cfg, is_as_written, is_meant_in_every_build, may_gain};
use crate::rust::Rust;

impl InterfaceChecks for Rust {
    fn is_interface(&self, of: Definition<'_>) -> bool {
        of.kind() == Kind::Trait
    }

    fn is_met_by_use(&self) -> bool {
        false
    }

    fn obligations<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        is_wanted: Wanted<'_>,
    ) -> Vec<Obligation<'s>> {
        let facts = file.facts;
        let obligation = |block: Definition<'s>| {
            let symbol = block.symbol();
            let base = facts[symbol.bases].first().filter(|_| is_wanted(symbol.span))?;
            let Expr::Reference(name) = facts.without_arguments(*base) else { return None };
            let interface = tree.definition(file.file, name).filter(|&it| self.is_interface(it))?;
            let name = &facts[name];
            let span = Span::new(name.at, name.at + facts[name.name].len() as u32);
            (is_as_written(block)
                && is_as_written(interface)
                && is_meant_in_every_build(tree, file, name, interface))
            .then_some(Obligation { implementer: block, interface, span })
        };
        let blocks = facts.symbols().filter(|(_, it)| it.kind == Kind::Impl);
        blocks.filter_map(|(id, _)| obligation(file.definition(id))).collect()
    }

    fn demands<'s>(&self, _: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        items(of.interface).filter(|&it| is_as_written(it) && !has_cfg(it)).collect()
    }

    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s> {
        let block = of.implementer;
        // An item that asks for `Self: Sized` is not for a type of no fixed size.
        let may_be_unsized = || match tree.evaluate(block.file, block.symbol().value) {
            Value::Type(it) if let Value::Object(it, _) = *it => it.kind() == Kind::Trait,
            _ => matches!(block.name(), "str" | "Path" | "OsStr" | "CStr") || is_for_slice(block),
        };
        let mut namesakes =
            block.members(demanded.name()).filter(|it| it.kind() == demanded.kind());
        match (namesakes.next(), namesakes.next()) {
            (Some(only), None) => Supply::Member(only),
            (None, _)
                if !has_default(demanded)
                    && !may_gain(block, demanded.name())
                    && !may_be_unsized() =>
            {
                Supply::Lacking
            }
            _ => Supply::Excused,
        }
    }

    fn misfit<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        member: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<String> {
        let count = |it: Definition<'_>| {
            let mut parameters = it.children_of_kind(Kind::Parameter);
            parameters.try_fold(0, |count, it| (!it.has(Flags::OPTIONAL)).then_some(count + 1))
        };
        let (own, wanted) = (count(member)?, count(demanded)?);
        match (member.has(Flags::STATIC), demanded.has(Flags::STATIC)) {
            _ if !is_as_written(member) => None,
            (true, false) => Some("takes no `self`".to_owned()),
            (false, true) => Some("must not take `self`".to_owned()),
            (is_static, _) => (own != wanted).then(|| {
                let [own, wanted] = [own, wanted].map(|it| it - usize::from(!is_static));
                format!("takes {}, not {wanted}", counted(own, "parameter"))
            }),
        }
    }

    fn strays<'s>(&self, _: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        let is_stray = |&it: &Definition<'s>| {
            of.interface.members(it.name()).next().is_none()
                && is_as_written(it)
                && !has_cfg(it)
                && !may_gain(of.interface, it.name())
        };
        items(of.implementer).filter(is_stray).collect()
    }
}

fn items(of: Definition<'_>) -> impl Iterator<Item = Definition<'_>> {
    let is_item = |kind| matches!(kind, Kind::Method | Kind::Constant | Kind::Type);
    of.children().filter(move |it| is_item(it.kind()) && it.has(Flags::UNSCOPED))
}

fn has_default(item: Definition<'_>) -> bool {
    item.has(Flags::HAS_DEFAULT) || item.symbol().header_end < item.symbol().span.end
}

fn is_for_slice(block: Definition<'_>) -> bool {
    matches!(block.symbol().value, Expr::Node(id) if matches!(block.facts[id], Node::Sequence(_)))
}
