//! A fresh, cached view of a working tree, with name resolution.
