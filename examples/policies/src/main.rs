//! Terrace with one more reuse heuristic, one more allocator and one more analysis.

mod allocating;
mod free_list;
mod same_variant;

fn main() -> std::process::ExitCode {
    let mut toolkit = terrace::lowering::Toolkit::default();
    same_variant::register(&mut toolkit);
    free_list::register(&mut toolkit);
    allocating::register(&mut toolkit);
    terrace::main(toolkit)
}
