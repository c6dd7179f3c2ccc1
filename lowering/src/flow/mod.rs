//! The passes from `hl` to finished `flow`.

mod append_items;
mod build_in_destination;
mod closures;
mod expand_launches;
mod expand_lists;
mod fuse_concat_fold;
mod fuse_lists;
mod gather_constants;
mod leave_hl;
mod lift_lambdas;
mod loops;
mod matches;
mod merge_tail_calls;
mod share_calls;
mod simplify;
mod tail_position;
mod unroll_loops;
mod unroll_recursion;
mod updates;

pub(crate) use loops::RESERVE_APPENDS;
pub(crate) use share_calls::PASS as SHARE_CALLS;
pub(crate) use updates::PASSES as UPDATE_PASSES;

use crate::Pass;

pub(crate) const SIMPLIFYING_PASSES: &[Pass] = &[
    matches::PASS,
    lift_lambdas::PASS,
    leave_hl::PASS,
    simplify::PASS,
    gather_constants::PASS,
    simplify::UNPACK_ITERATORS,
    closures::BIND_CONSTANTS,
    closures::SPECIALISE,
    closures::CONVERT,
    closures::BOX,
    loops::CONVERT_RECURSION,
    simplify::PASS,
    simplify::INLINE_STEPS,
    loops::CANONICALIZE,
    loops::RAISE_MAPS,
    fuse_lists::PASS,
    expand_lists::PASS,
    loops::CANONICALIZE,
    unroll_loops::PASS,
    unroll_recursion::PASS,
    simplify::PASS,
    append_items::PASS,
    build_in_destination::PASS,
];

pub(crate) const TAIL_CALL_PASSES: &[Pass] = &[merge_tail_calls::PASS, tail_position::PASS];
