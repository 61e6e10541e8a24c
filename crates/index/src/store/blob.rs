//! Values as checksummed bytes. SQLite notices damage to its own structure, but not to a blob.

use std::cell::RefCell;

use bitcode::{Buffer, DecodeOwned, Encode};
use xxhash_rust::xxh3::xxh3_64;

use super::StoreError;

thread_local! {
    /// Keeps each type's column buffers, which would otherwise be allocated for every value.
    static BUFFER: RefCell<Buffer> = RefCell::default();
}

pub(super) fn encode<T: Encode>(value: &T) -> Vec<u8> {
    BUFFER.with_borrow_mut(|buffer| {
        let bytes = buffer.encode(value);
        [&xxh3_64(bytes).to_le_bytes(), bytes].concat()
    })
}

pub(super) fn decode<T: DecodeOwned>(blob: &[u8]) -> Result<T, StoreError> {
    let (checksum, bytes) = blob.split_first_chunk().ok_or(StoreError::Corrupt)?;
    if u64::from_le_bytes(*checksum) != xxh3_64(bytes) {
        return Err(StoreError::Corrupt);
    }
    BUFFER.with_borrow_mut(|buffer| buffer.decode(bytes)).map_err(|_| StoreError::Corrupt)
}
