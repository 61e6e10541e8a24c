//! One thread's line of inquiry, and the answers that all of them share.
//!
//! An answer is shared only if no cycle was cut on the way to it. What is shared therefore does
//! not depend on which thread asked first.

use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sextant_facts::{Expr, Language, ScopeId};

use super::definition::SourceFile;
use super::meaning::{Meaning, Space};
use super::value::Value;
use super::{Definition, Module, Resolver};

/// How many questions may wait on each other. Honest code stays under a third of this.
const MAX_DEPTH: u32 = 200;

/// A table that threads fill side by side.
pub(crate) struct Memo<K, V>(DashMap<K, V, FxBuildHasher>);

impl<K: Hash + Eq, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(DashMap::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).map(|entry| entry.value().clone())
    }

    fn insert(&self, key: K, value: V) {
        self.0.insert(key, value);
    }

    /// No lock is held during `compute`, so two threads may both run it.
    pub(crate) fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute();
            self.insert(key, value.clone());
            value
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question<'s> {
    Value(Definition<'s>),
    Result(Definition<'s>),
    Expression(SourceFile<'s>, Expr),
    Ancestors(Definition<'s>),
    Extensions(Definition<'s>),
    Followed(Definition<'s>, Space),
    Free(SourceFile<'s>, ScopeId, &'s str, Space),
    InScope(SourceFile<'s>, ScopeId, &'s str, Space),
    InModule(Option<Language>, Module<'s>, &'s str, Space),
    Member(Definition<'s>, &'s str, Space),
    Namesakes(Definition<'s>, &'s str),
    /// With so many type arguments.
    TypeName(SourceFile<'s>, ScopeId, &'s str, u8),
}

#[derive(Clone)]
pub(crate) enum Answer<'s> {
    Value(Value<'s>),
    Meaning(Meaning<'s>),
}

/// One thread's line of inquiry. A language's hooks ask their own questions through it, which
/// keeps cycles from running forever.
pub struct Walk<'r, 's> {
    /// The resolver that it works for.
    pub resolver: &'r Resolver<'s>,
    /// Questions under way, with no answer, and the answers that a cut cycle may have spoilt.
    private: FxHashMap<Question<'s>, Option<Answer<'s>>>,
    depth: u32,
    cuts: u32,
}

impl<'r, 's> Walk<'r, 's> {
    pub(crate) fn new(resolver: &'r Resolver<'s>) -> Self {
        Self { resolver, private: FxHashMap::default(), depth: 0, cuts: 0 }
    }

    pub(crate) fn remember_value(
        &mut self,
        question: Question<'s>,
        compute: impl FnOnce(&mut Self) -> Value<'s>,
    ) -> Value<'s> {
        match self.remember(question, |walk| Answer::Value(compute(walk).pruned())) {
            Some(Answer::Value(value)) => value,
            _ => Value::Unknown,
        }
    }

    /// A question that leads back to itself is answered `in_cycle`.
    pub(crate) fn remember_meaning(
        &mut self,
        question: Question<'s>,
        in_cycle: Meaning<'s>,
        compute: impl FnOnce(&mut Self) -> Meaning<'s>,
    ) -> Meaning<'s> {
        match self.remember(question, |walk| Answer::Meaning(compute(walk))) {
            Some(Answer::Meaning(meaning)) => meaning,
            _ if self.depth >= MAX_DEPTH => Meaning::Unknown,
            _ => in_cycle,
        }
    }

    /// Runs a step that is not worth remembering but may recur.
    pub(crate) fn deeper<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.cuts += 1;
            return T::default();
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn remember(
        &mut self,
        question: Question<'s>,
        compute: impl FnOnce(&mut Self) -> Answer<'s>,
    ) -> Option<Answer<'s>> {
        if let Some(answer) = self.private.get(&question) {
            self.cuts += 1;
            return answer.clone();
        }
        if let Some(answer) = self.resolver.answers.get(&question) {
            return Some(answer);
        }
        self.deeper(|walk| {
            let cuts = walk.cuts;
            walk.private.insert(question, None);
            let answer = compute(walk);
            if walk.cuts == cuts {
                walk.private.remove(&question);
                walk.resolver.answers.insert(question, answer.clone());
            } else {
                walk.private.insert(question, Some(answer.clone()));
            }
            Some(answer)
        })
    }
}
