//! Finds the last use of each reference in a frame. Clearing it there is what lets the interpreter see that a list is unique.
//!
//! This shares nothing with the liveness analysis of reference count insertion, which it is used to check.

use super::code::{Instruction, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

type Live = FxHashSet<Slot>;

pub(super) fn mark(instructions: &mut [Instruction]) {
    // The slots that are live on entry to each instruction that is jumped to.
    let mut entries = FxHashMap::<usize, Vec<Slot>>::default();
    let mut loop_starts = FxHashSet::default();
    for (index, instruction) in instructions.iter().enumerate().filter(|(index, it)| !falls_through(it, *index)) {
        entries.extend(instruction.edges.iter().map(|edge| (edge.to, Vec::new())));
        loop_starts.extend(instruction.edges.iter().map(|edge| edge.to).filter(|&to| to <= index));
    }
    let mut settled = false;
    while !settled {
        settled = true;
        let mut live = Live::default();
        for (index, instruction) in instructions.iter_mut().enumerate().rev() {
            if falls_through(instruction, index) {
                step_back(instruction, &mut live);
            } else {
                live = jump_back(instruction, &entries);
            }
            if let Some(entry) = entries.get_mut(&index) {
                settled &= entry.len() == live.len() || !loop_starts.contains(&index);
                *entry = live.iter().copied().collect();
            }
        }
    }
}

fn falls_through(instruction: &Instruction, index: usize) -> bool {
    matches!(&instruction.edges[..], [edge] if edge.to == index + 1)
}

/// Adds the operands to `live`, marks the last uses, and returns the slots that were not yet live.
fn read_operands(instruction: &mut Instruction, live: &mut Live) -> Vec<Slot> {
    let mut last_uses = FxHashMap::<Slot, usize>::default();
    for operand in instruction.operands.iter().filter(|operand| operand.is_reference && !live.contains(&operand.slot)) {
        *last_uses.entry(operand.slot).or_default() += 1;
    }
    // A slot that is read twice cannot be moved out of.
    instruction.operands.iter_mut().for_each(|operand| operand.is_last_use = last_uses.get(&operand.slot) == Some(&1));
    live.extend(last_uses.keys());
    last_uses.into_keys().collect()
}

/// Takes `live` from after the instruction to before it, in time that does not depend on its size.
fn step_back(instruction: &mut Instruction, live: &mut Live) {
    let (used, mut dead): (Vec<Slot>, Vec<Slot>) =
        instruction.edges[0].references.iter().partition(|slot| live.remove(slot));
    let used: Live = used.into_iter().collect();
    dead.extend(read_operands(instruction, live).into_iter().filter(|slot| !used.contains(slot)));
    instruction.edges[0].dead = dead;
}

fn jump_back(instruction: &mut Instruction, entries: &FxHashMap<usize, Vec<Slot>>) -> Live {
    let mut live = Live::default();
    for edge in &instruction.edges {
        let set: Live = edge.references.iter().copied().collect();
        live.extend(entries[&edge.to].iter().filter(|slot| !set.contains(slot)));
    }
    read_operands(instruction, &mut live);
    for edge in &mut instruction.edges {
        let after: Live = entries[&edge.to].iter().copied().collect();
        edge.dead = live.iter().chain(&edge.references).filter(|slot| !after.contains(slot)).copied().collect();
    }
    live
}
