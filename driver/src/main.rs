#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod cxx_allocator;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    terrace::main(terrace::lowering::Toolkit::default())
}
