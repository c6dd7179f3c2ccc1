//! NVIDIA's driver, which is loaded when it is first needed. The declarations follow `cuda.h`.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr::null_mut;

pub type Handle = *mut c_void;
/// `CUresult`. Success is 0.
pub type Status = c_int;

macro_rules! functions {
    ($($field:ident = $symbol:literal($($param:ty),*);)*) => {
        #[derive(Clone, Copy)]
        pub struct Driver {
            pub context: Handle,
            $(pub $field: unsafe extern "C" fn($($param),*) -> Status,)*
        }

        unsafe fn find_functions(library: Handle) -> Option<Driver> {
            let find = |symbol: &CStr| Some(unsafe { libc::dlsym(library, symbol.as_ptr()) }).filter(|it| !it.is_null());
            Some(Driver {
                context: null_mut(),
                // SAFETY: each function has the parameters that are declared for it.
                $($field: unsafe { core::mem::transmute::<Handle, unsafe extern "C" fn($($param),*) -> Status>(find($symbol)?) },)*
            })
        }
    };
}

functions! {
    initialize = c"cuInit"(c_uint);
    get_device = c"cuDeviceGet"(*mut c_int, c_int);
    retain_context = c"cuDevicePrimaryCtxRetain"(*mut Handle, c_int);
    set_context = c"cuCtxSetCurrent"(Handle);
    allocate = c"cuMemAlloc_v2"(*mut *mut u8, usize);
    free = c"cuMemFree_v2"(*mut u8);
    copy = c"cuMemcpy"(*mut u8, *const u8, usize);
    load_module = c"cuModuleLoadData"(*mut Handle, *const c_char);
    get_function = c"cuModuleGetFunction"(*mut Handle, Handle, *const c_char);
    launch = c"cuLaunchKernel"(
        Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *const *const u64, *mut Handle
    );
}

/// The driver, with the first GPU's context current on this thread, if there is a GPU.
pub unsafe fn connect() -> Option<Driver> {
    unsafe {
        let library = Some(libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_NOW)).filter(|it| !it.is_null())?;
        let (mut driver, mut device) = (find_functions(library)?, 0);
        let is_connected = (driver.initialize)(0) == 0
            && (driver.get_device)(&mut device, 0) == 0
            && (driver.retain_context)(&mut driver.context, device) == 0
            && (driver.set_context)(driver.context) == 0;
        is_connected.then_some(driver)
    }
}
