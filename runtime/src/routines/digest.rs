//! SHA-256 and BLAKE3. A digest in progress is a short list of bytes, which starts empty.

use blake3::hazmat::{self, ChainingValue, HasherExt, Mode};
use sha2::digest::common::hazmat::SerializableState;
use sha2::{Digest, Sha256};

use crate::Bytes;

routines! {
    fn sha256_write(state: &[u8], input: &[u8]) -> Bytes {
        resume_sha256(state).chain_update(input).serialize().as_slice().into()
    }

    fn sha256_finish(state: &[u8]) -> Bytes {
        resume_sha256(state).finalize().as_slice().into()
    }

    fn blake3_write(state: &[u8], input: &[u8]) -> Bytes {
        let mut tree = Tree::resume(state);
        tree.write(input);
        tree.save()
    }

    fn blake3_finish(state: &[u8]) -> Bytes {
        Tree::resume(state).finish().as_slice().into()
    }
}

fn resume_sha256(state: &[u8]) -> Sha256 {
    state.try_into().ok().and_then(|state| Sha256::deserialize(state).ok()).unwrap_or_default()
}

/// BLAKE3's tree so far. The crate's own hasher cannot be saved as bytes.
#[derive(Default)]
struct Tree {
    chunks: u64,
    /// The hash of each complete subtree, largest first: one for each set bit of `chunks`.
    subtrees: Bytes,
    /// The last chunk waits here even when full, because only the end of the input shows which node is the root.
    pending: Bytes,
}

impl Tree {
    fn resume(state: &[u8]) -> Tree {
        let saved = || {
            let (count, rest) = state.split_first_chunk()?;
            let chunks = u64::from_le_bytes(*count);
            let (subtrees, pending) = rest.split_at_checked(chunks.count_ones() as usize * blake3::OUT_LEN)?;
            Some(Tree {
                chunks,
                subtrees: subtrees.into(),
                pending: pending.get(..blake3::CHUNK_LEN).unwrap_or(pending).into(),
            })
        };
        saved().unwrap_or_default()
    }

    fn save(&self) -> Bytes {
        let mut state = Bytes::from(self.chunks.to_le_bytes().as_slice());
        state.extend_from_slice(&self.subtrees);
        state.extend_from_slice(&self.pending);
        state
    }

    fn write(&mut self, mut input: &[u8]) {
        while !input.is_empty() {
            if self.pending.len() == blake3::CHUNK_LEN {
                let subtree = self.merge_pending(self.chunks.trailing_ones());
                self.subtrees.extend_from_slice(&subtree);
                self.pending.truncate(0);
                self.chunks += 1;
            }
            let (part, rest) = input.split_at(input.len().min(blake3::CHUNK_LEN - self.pending.len()));
            self.pending.extend_from_slice(part);
            input = rest;
        }
    }

    fn finish(mut self) -> blake3::Hash {
        if self.chunks == 0 {
            return blake3::hash(&self.pending);
        }
        let right = self.merge_pending(self.chunks.count_ones() - 1);
        hazmat::merge_subtrees_root(&self.pop(), &right, Mode::Hash)
    }

    /// Hashes the pending chunk and joins the last `count` subtrees to it.
    fn merge_pending(&mut self, count: u32) -> ChainingValue {
        let offset = self.chunks * blake3::CHUNK_LEN as u64;
        let leaf = blake3::Hasher::new().set_input_offset(offset).update(&self.pending).finalize_non_root();
        (0..count).fold(leaf, |right, _| hazmat::merge_subtrees_non_root(&self.pop(), &right, Mode::Hash))
    }

    fn pop(&mut self) -> ChainingValue {
        let last = self.subtrees.last_chunk().copied().unwrap_or_default();
        self.subtrees.truncate(self.subtrees.len().saturating_sub(blake3::OUT_LEN));
        last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_in_pieces_matches_hashing_at_once() {
        for len in [0, 1, 64, 1023, 1024, 1025, 2048, 3073, 7 * 1024, 20_000] {
            let input: Vec<u8> = (0..len).map(|index| (index % 251) as u8).collect();
            let state = |write: fn(&[u8], &[u8]) -> Bytes| {
                input.chunks(700).fold(Bytes::new(), |state, piece| write(&state, piece))
            };
            assert_eq!(&*sha256_finish(&state(sha256_write)), Sha256::digest(&input).as_slice(), "{len}");
            assert_eq!(&*blake3_finish(&state(blake3_write)), blake3::hash(&input).as_slice(), "{len}");
        }
    }
}
