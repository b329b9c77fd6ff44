//! Digests of values, the same on every machine and in every release.

use serde::Serialize;

fn of(value: &impl Serialize) -> blake3::Hash {
    // An event fits the stack, and an import digests millions of them.
    if let Ok(bytes) = postcard::to_slice(value, &mut [0; 256]) {
        return blake3::hash(bytes);
    }
    blake3::hash(&postcard::to_stdvec(value).expect("plain data can always be serialised"))
}

pub fn long(value: &impl Serialize) -> u128 {
    u128::from_le_bytes(std::array::from_fn({
        let hash = of(value);
        move |index| hash.as_bytes()[index]
    }))
}

pub fn short(value: &impl Serialize) -> u64 {
    long(value) as u64
}

/// An id such as `doc_3f9a1c0b7e52d841`, which the same key always gives again.
pub fn id(prefix: &str, key: &impl Serialize) -> String {
    format!("{prefix}_{:016x}", short(key))
}

/// For comparing by the million, where nobody gains by a collision.
pub fn quick(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

pub fn quick_pair(one: &str, other: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(other.as_bytes(), quick(one.as_bytes()))
}
