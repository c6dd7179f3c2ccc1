//! The order of the built-in passes.

use crate::transforms::{if_convert, licm, merge_switch_arms, sink, sink_stores};
use crate::{Pass, flow, loops, mlir, rc, rewrite};

pub(crate) fn list_built_in_passes() -> Vec<Pass> {
    [
        flow::SIMPLIFYING_PASSES,
        &[flow::SHARE_CALLS, rewrite::PASS],
        flow::UPDATE_PASSES,
        &[flow::RESERVE_APPENDS, licm::PASS, sink::PASS],
        flow::TAIL_CALL_PASSES,
        rc::PASSES,
        loops::PASSES,
        &[if_convert::PASS, loops::ROTATE_LOOPS, loops::FORM_FOR_LOOPS, merge_switch_arms::PASS],
        &[sink_stores::PASS],
        mlir::PASSES,
    ]
    .concat()
}
