//! Moves bits between a payload's scalars and the slots that overlay them in memory, under `layout=roc`.

use super::{Emitter, Scalar, Word};

/// The indices of the `sources` that share bytes with `target`, each with the number of bits by which it starts later.
pub(super) fn find_overlaps(sources: &[(Scalar, u32)], target: (Scalar, u32), pointer_bytes: u32) -> Vec<(usize, i32)> {
    let get_end = |(scalar, offset): (Scalar, u32)| offset + scalar.bytes_with(pointer_bytes);
    let overlapping = sources.iter().enumerate().filter(|&(_, &it)| it.1 < get_end(target) && target.1 < get_end(it));
    overlapping.map(|(index, &(_, offset))| (index, 8 * (offset as i32 - target.1 as i32))).collect()
}

impl Emitter<'_> {
    /// What loading `targets` would return after `words` had been stored as `sources`.
    pub(super) fn reinterpret_scalars(
        &mut self,
        words: &[Word],
        sources: &[(Scalar, u32)],
        targets: &[(Scalar, u32)],
    ) -> Vec<Word> {
        let reinterpret = |&target: &(Scalar, u32)| {
            let overlaps = find_overlaps(sources, target, self.layouts.pointer_bytes());
            let pieces = overlaps.into_iter().map(|(index, shift)| (words[index], shift));
            let pieces = Vec::from_iter(pieces.filter(|&(word, _)| !self.is_undefined(word)));
            self.combine_pieces(&pieces, target.0)
        };
        targets.iter().map(reinterpret).collect()
    }

    /// The bitwise or of `pieces`, each shifted left by its signed number of bits, as a `result_type`.
    fn combine_pieces(&mut self, pieces: &[(Word, i32)], result_type: Scalar) -> Word {
        if let [(word, 0)] = *pieces {
            return self.convert(word, result_type);
        }
        let byte_count = pieces.iter().map(|(word, _)| word.ty.bytes()).fold(result_type.bytes(), u32::max);
        let mut combined = None;
        for &(word, shift) in pieces {
            let bits = self.convert(word, Scalar::Int(8 * byte_count));
            // A field that nothing reads may be poison, which must not spread to its neighbours.
            let bits = if pieces.len() > 1 { self.op("llvm.freeze", &[bits], &[bits.ty])[0] } else { bits };
            let bits = self.binary_with(if shift < 0 { "shrui" } else { "shli" }, bits, shift.unsigned_abs().into());
            combined = Some(combined.map_or(bits, |others| self.binary("ori", others, bits)));
        }
        match combined {
            Some(bits) => self.convert(bits, result_type),
            None => self.undefined(result_type),
        }
    }
}
