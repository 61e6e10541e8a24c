//! Sextant's one request and response API.
