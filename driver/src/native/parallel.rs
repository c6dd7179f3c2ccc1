//! Compiles the partitions or shards of a program on every core.

use super::{Linking, LlvmOptions, Machine, OptLevel, Request};
use crate::Failure;
use terrace_lowering::mlir::{MlirModule, ShardedProgram};
use terrace_lowering::parallel::{count_cores, map_in_parallel};

/// Returns an object file for each partition of `module`. They do not depend on the number of threads.
pub(crate) fn compile_partitions(
    module: MlirModule,
    request: Request,
    level: OptLevel,
    linking: Linking,
    options: &LlvmOptions,
) -> Result<Vec<Vec<u8>>, Failure> {
    module.with_partitions(level != OptLevel::O0, |partitions| {
        compile_each(partitions, |partition| {
            let level = if partition.is_oversized { OptLevel::O0 } else { level };
            Machine::new(request, level)?.compile_partition(partition, linking, options)
        })
    })
}

/// Returns an unoptimised object file for each shard of `program`.
pub(crate) fn compile_shards(
    program: &ShardedProgram,
    request: Request,
    linking: Linking,
    options: &LlvmOptions,
) -> Result<Vec<Vec<u8>>, Failure> {
    compile_each(Vec::from_iter(0..program.count_shards()), |index| {
        program.with_shard(index, |shard| {
            Machine::new(request, OptLevel::O0)?.compile_partition(shard, linking, options)
        })?
    })
}

fn compile_each<T: Send>(
    jobs: Vec<T>,
    compile: impl Fn(T) -> Result<Vec<u8>, Failure> + Sync,
) -> Result<Vec<Vec<u8>>, Failure> {
    let job_count = jobs.len();
    // What LLVM prints on request would be interleaved.
    let thread_count = if LlvmOptions::has_user_options() { 1 } else { count_cores().min(job_count) };
    let run_job = |(): &mut (), (index, job)| {
        crate::progress::set_step(format_args!("LLVM, partition {} of {job_count}", index + 1));
        compile(job)
    };
    map_in_parallel(jobs.into_iter().enumerate(), thread_count, || (), run_job).into_iter().collect()
}
