//! Charges each recorded event to a location in the user's source.
//!
//! An event belongs to the innermost frame outside the library. A copy belongs to the frame at which its stack and that
//! of the other reference diverge, since that is the function in which both references exist.

use crate::remarks::{Sharing, SharingTable};
use terrace_dialects::interpret::{CopyCause, EventRecord};
use terrace_dialects::{Loc, Position, Sources};

pub struct Blame<'a> {
    pub position: Option<Position<'a>>,
    /// For a copy: a sentence that says why, and where the other reference is.
    pub copy_cause: Option<(String, Option<Position<'a>>)>,
}

/// `line N`, or `FILE:N` if that is not the file of `origin`.
pub fn describe_line(position: Position, origin: Option<Position>) -> String {
    match origin {
        Some(origin) if origin.file == position.file => format!("line {}", position.line),
        _ => format!("{}:{}", position.file, position.line),
    }
}

/// The frames of `stack` that are in the user's source, inlined ones included, outermost first.
fn list_user_frames<'a>(stack: &[Loc], sources: &'a Sources) -> Vec<Position<'a>> {
    let frames = stack.iter().rev().flat_map(|loc| loc.list_frames()).filter(|&loc| !sources.is_library(loc));
    let mut positions: Vec<_> = frames.filter_map(|loc| sources.position(loc)).collect();
    positions.reverse();
    positions
}

/// Why the retain at the top of `stack` was needed, and the part of the stack that ends at the function which needed it.
/// A borrowed parameter is followed to the caller that owns it.
fn explain_retain<'s>(mut stack: &'s [Loc], table: &SharingTable) -> Option<(Sharing, &'s [Loc])> {
    let mut sharing = *table.retains.get(stack.last()?)?;
    while let (Sharing::Borrowed { param_index: Some(index) }, [.., call, _]) = (sharing, stack)
        && let Some(&outer) = table.arguments.get(&(*call, index))
    {
        (sharing, stack) = (outer, &stack[..stack.len() - 1]);
    }
    Some((sharing, stack))
}

/// The index of the first frame of `frames` that `other` does not share, or else of the last frame that both have.
fn find_divergence(frames: &[Position], other: &[Position]) -> usize {
    let mismatch = frames.iter().zip(other).position(|(own, other)| own != other);
    mismatch.unwrap_or(if other.is_empty() { frames.len() } else { frames.len().min(other.len()) }.saturating_sub(1))
}

pub fn assign_blame<'a>(record: &EventRecord, table: &SharingTable, sources: &'a Sources) -> Blame<'a> {
    let (frames, op_loc) = (list_user_frames(&record.stack, sources), record.stack.last());
    let innermost = frames.last().copied().or_else(|| sources.position(*op_loc?));
    let Some(cause) = &record.copy_cause else { return Blame { position: innermost, copy_cause: None } };
    let (holder_frames, sharing) = match cause {
        CopyCause::StaticData => (Vec::new(), Some(Sharing::Constant)),
        CopyCause::Retain(retain_stack) => {
            let retain_frames = list_user_frames(retain_stack, sources);
            let explained = explain_retain(retain_stack, table).map(|(sharing, stack)| {
                let (callers, retain_loc) = (&stack[..stack.len() - 1], stack[stack.len() - 1]);
                let holder_stack = [callers, &[sharing.get_next_use().unwrap_or(retain_loc)]].concat();
                (list_user_frames(&holder_stack, sources), Some(sharing))
            });
            let compare_lines = |other: &[Position]| {
                let index = find_divergence(&frames, other);
                frames
                    .get(index)
                    .zip(other.get(index))
                    .map(|(own, other)| (other.file, other.line).cmp(&(own.file, own.line)))
            };
            // If the copied reference is the one that the retain added, the other is the one that is used again.
            let is_own_retain = compare_lines(&retain_frames).is_some_and(|order| order.is_eq());
            let is_used_later = |frames: &[Position]| compare_lines(frames).is_some_and(|order| order.is_gt());
            explained.filter(|(frames, _)| is_own_retain || is_used_later(frames)).unwrap_or((retain_frames, None))
        }
    };
    let position = frames.get(find_divergence(&frames, &holder_frames)).copied().or(innermost);
    let holder = holder_frames.last().copied().filter(|_| sharing.is_none_or(|it| it.get_next_use().is_some()));
    let reason = match (sharing, holder.map(|holder| describe_line(holder, position))) {
        (Some(sharing), Some(line)) => format!("it {} on {line}", sharing.describe()),
        (Some(sharing), None) => format!("it {}", sharing.describe()),
        (None, Some(line)) => format!("{line} holds another reference"),
        (None, None) => "the library holds another reference".into(),
    };
    let get_line = |position: Position<'a>| (position.file, position.line);
    let copy_position = innermost.filter(|&innermost| Some(get_line(innermost)) != position.map(get_line));
    let copy_line = copy_position.map(|at| format!(" on {}", describe_line(at, position))).unwrap_or_default();
    let kind = op_loc.and_then(|loc| table.updated_kinds.get(loc)).unwrap_or(&"list");
    Blame { position, copy_cause: Some((format!("the {kind} is copied{copy_line}, because {reason}"), holder)) }
}

/// Where the op of `record` is written, whichever caller it is charged to.
pub fn find_op_position<'a>(record: &EventRecord, sources: &'a Sources) -> Option<Position<'a>> {
    list_user_frames(&record.stack, sources).pop()
}
