//! Typed indexes into the tables of [`Facts`].

use std::ops::{Index, IndexMut};

use bitcode::{Decode, Encode};

use crate::{Call, Expr, Facts, Import, List, Node, Reference, Scope, Symbol};

macro_rules! id {
    ($(#[$doc:meta])* $id:ident $(=> $table:ident: $row:ty)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
        pub struct $id(u32);

        impl $id {
            /// The id of the row at `index`.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The row's position in its table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$id> for Facts {
            type Output = $row;

            #[inline]
            fn index(&self, id: $id) -> &$row {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Facts {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$table[id.index()]
            }
        })?
    };
}

id!(/** A name, equal to another of the same file exactly when their texts are. */ NameId);
id!(/** A [`Scope`]. */ ScopeId => scopes: Scope);
id!(/** A [`Symbol`]. */ SymbolId => symbols: Symbol);
id!(/** An [`Import`]. */ ImportId => imports: Import);
id!(/** A [`Reference`]. */ ReferenceId => references: Reference);
id!(/** A [`Call`]. */ CallId => calls: Call);
id!(/** A [`Node`]. */ NodeId => nodes: Node);

impl ScopeId {
    /// The scope of the whole file.
    pub const FILE: Self = Self(0);
}

impl Index<NameId> for Facts {
    type Output = str;

    #[inline]
    fn index(&self, id: NameId) -> &str {
        self.names.get(id)
    }
}

impl Index<List> for Facts {
    type Output = [Expr];

    #[inline]
    fn index(&self, list: List) -> &[Expr] {
        &self.items[list.start as usize..][..usize::from(list.len)]
    }
}
