//! Output.

use crate::interpret::{Channel, EvalContext, Outcome};
use crate::{Effects, OpDef};

const fn writing(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).syntax("%text").operands(operands![read STR]).effects(Effects::IO)
}

dialect! {
    WRITE = writing("io.write", "Writes a string to standard output, with no newline.")
        .computes(|s| write(s, Channel::Output));
    DBG = writing("io.dbg", "Writes a `[dbg]` line to standard error.").computes(|s| write(s, Channel::Dbg));
    EXPECT_FAILED = writing("io.expect_failed", "Reports a failed expectation. The program goes on, and ends with status 1.")
        .computes(|s| write(s, Channel::ExpectFailed));
}

fn write(s: &mut EvalContext, channel: Channel) -> Outcome {
    let text = s.bytes(0)?.to_vec();
    s.write(channel, text)
}
