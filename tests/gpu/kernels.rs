//! The kernels of examples/popcount.mlir: in the interpreter, and on an NVIDIA GPU where there is one.

#![allow(unsafe_code)]

use crate::support::{root, terrace};
use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;
use terrace::dialects::interpret::{Interpreter, RuntimeValue};
use terrace::dialects::{Func, Module, Registry, Sources, TypeKind, text};

const EXAMPLE: &str = "examples/popcount.mlir";
const BLOCKS: u32 = 3;
const BLOCK_SIZE: u32 = 32;

#[derive(Clone, Debug, PartialEq)]
enum Argument {
    Number(u32),
    Buffer(Vec<u8>),
}

fn example() -> Module {
    let mut sources = Sources::default();
    let file = sources.load(&root().join(EXAMPLE)).unwrap();
    text::parse(&sources, file, &Registry::default()).unwrap()
}

/// Each kernel with random arguments: once with random numbers among them, and once with zeros.
fn launches(module: &Module) -> Vec<(&Func, Vec<Argument>)> {
    let (mut rng, mut launches) = (fastrand::Rng::with_seed(7), Vec::new());
    for (name, is_zero) in module.interface.kernels.keys().flat_map(|name| [(name, false), (name, true)]) {
        let argument = |ty: terrace::dialects::Type| match ty.kind() {
            TypeKind::Pointer(item, _) => {
                let bytes = 4 * item.lanes().map_or(1, |(lanes, _)| lanes) * BLOCKS * BLOCK_SIZE;
                Argument::Buffer((0..bytes).map(|_| rng.u8(..)).collect())
            }
            _ => Argument::Number(if is_zero { 0 } else { rng.u32(1..) }),
        };
        launches.push((&module.funcs[name], module.funcs[name].param_types().into_iter().map(argument).collect()));
    }
    launches
}

/// What the kernel leaves in its first buffer.
fn interpret(module: &Module, kernel: &Func, arguments: &[Argument]) -> Vec<u8> {
    let mut interpreter = Interpreter::new(module);
    let buffers = &mut interpreter.heap().device.buffers;
    let runtime_value = |argument: &Argument| match argument {
        Argument::Number(number) => RuntimeValue::from(u128::from(*number)),
        Argument::Buffer(bytes) => {
            buffers.push(bytes.clone());
            RuntimeValue::index(buffers.len() - 1)
        }
    };
    let arguments: Vec<_> = arguments.iter().map(runtime_value).collect();
    interpreter.launch(kernel.name, [BLOCKS.into(), 1, 1], [BLOCK_SIZE.into(), 1, 1], &arguments).unwrap();
    interpreter.heap().device.buffers.swap_remove(0)
}

#[test]
fn the_interpreter_runs_kernels() {
    let (module, word) = (example(), |bytes: &[u8], at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]));
    for (kernel, arguments) in launches(&module) {
        let output = interpret(&module, kernel, &arguments);
        for at in 0..output.len() / 4 {
            let input = |index: usize| match &arguments[index] {
                Argument::Number(number) => *number,
                Argument::Buffer(bytes) => word(bytes, at),
            };
            let expected = match kernel.name.as_str() {
                "add_popcount" => input(1).count_ones() + input(2).count_ones(),
                "add_constant" => input(1).count_ones() + 4,
                "add_variable" => input(1).count_ones().wrapping_add(input(2)),
                "under_branch" if input(3) == 0 => input(1),
                "under_branch" => input(2).count_ones(),
                _ => input(1).count_ones(),
            };
            assert_eq!(word(&output, at), expected, "item {at} of @{}", kernel.name);
        }
    }
}

type Handle = *mut c_void;

/// Calls a function of CUDA's driver, as cuda.h declares it, and returns its status.
macro_rules! status {
    ($cuda:expr, $name:ident($($argument:expr => $ty:ty),*)) => {
        // SAFETY: each use gives the function's own parameter types, and pointers that outlive the call.
        unsafe { $cuda.get::<unsafe extern "C" fn($($ty),*) -> c_int>(stringify!($name).as_bytes()).unwrap()($($argument),*) }
    };
}

macro_rules! call {
    ($cuda:expr, $name:ident $arguments:tt) => {
        assert_eq!(status!($cuda, $name $arguments), 0, stringify!($name))
    };
}

/// The driver, with the first GPU's context current.
fn connect() -> Option<Library> {
    // SAFETY: loading NVIDIA's driver has no preconditions.
    let cuda = unsafe { Library::new("libcuda.so.1") }.ok()?;
    let (mut device, mut context) = (0, null_mut());
    if status!(cuda, cuInit(0 => c_uint)) != 0 || status!(cuda, cuDeviceGet(&mut device => *mut c_int, 0 => c_int)) != 0
    {
        return None;
    }
    call!(cuda, cuDevicePrimaryCtxRetain(&mut context => *mut Handle, device => c_int));
    call!(cuda, cuCtxSetCurrent(context => Handle));
    Some(cuda)
}

fn launch(cuda: &Library, loaded: Handle, kernel: &Func, arguments: &[Argument]) -> Vec<u8> {
    let (name, mut function) = (CString::new(kernel.name.as_str()).unwrap(), null_mut());
    call!(cuda, cuModuleGetFunction(&mut function => *mut Handle, loaded => Handle, name.as_ptr() => *const c_char));
    let to_device = |argument: &Argument| match argument {
        Argument::Number(number) => u64::from(*number),
        Argument::Buffer(bytes) => {
            let mut address = 0;
            call!(cuda, cuMemAlloc_v2(&mut address => *mut u64, bytes.len() => usize));
            call!(cuda, cuMemcpyHtoD_v2(address => u64, bytes.as_ptr() => *const u8, bytes.len() => usize));
            address
        }
    };
    let values: Vec<_> = arguments.iter().map(to_device).collect();
    let pointers: Vec<_> = values.iter().map(std::ptr::from_ref).collect();
    call!(cuda, cuLaunchKernel(
        function => Handle, BLOCKS => c_uint, 1 => c_uint, 1 => c_uint, BLOCK_SIZE => c_uint, 1 => c_uint, 1 => c_uint,
        0 => c_uint, null_mut() => Handle, pointers.as_ptr() => *const *const u64, null_mut() => *mut Handle
    ));
    call!(cuda, cuCtxSynchronize());
    let Argument::Buffer(mut output) = arguments[0].clone() else { panic!("a kernel's output comes first") };
    call!(cuda, cuMemcpyDtoH_v2(output.as_mut_ptr() => *mut u8, values[0] => u64, output.len() => usize));
    output
}

#[test]
#[ignore = "needs an NVIDIA GPU and its driver"]
fn an_nvidia_gpu_agrees_with_the_interpreter() {
    let ptx = CString::new(terrace(["lower", EXAMPLE, "--to", "asm", "--target", "nvptx64"]).ok()).unwrap();
    let cuda = connect().expect("launching PTX needs an NVIDIA GPU and its driver");
    let (module, mut loaded) = (example(), null_mut());
    call!(cuda, cuModuleLoadData(&mut loaded => *mut Handle, ptx.as_ptr() => *const c_char));
    for (kernel, arguments) in launches(&module) {
        assert_eq!(
            launch(&cuda, loaded, kernel, &arguments),
            interpret(&module, kernel, &arguments),
            "@{}",
            kernel.name
        );
    }
    // The driver's own threads outlive this test.
    std::mem::forget(cuda);
}
