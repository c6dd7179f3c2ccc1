//! The few system calls that need no C library. WebAssembly has none, and one thread.

/// The numbers of `write`, `fcntl`, `sched_yield` and `gettid`.
const NUMBERS: [usize; 4] = if cfg!(target_arch = "x86_64") { [1, 72, 24, 186] } else { [64, 25, 124, 178] };

#[derive(Clone, Copy)]
pub enum SystemCall {
    Write,
    Fcntl,
    Yield,
    GetThreadId,
}

impl SystemCall {
    /// Returns the result, or the negated `errno`.
    ///
    /// # Safety
    /// `arguments` must be valid for this call.
    #[cfg(target_os = "linux")]
    pub unsafe fn invoke(self, [first, second, third]: [usize; 3]) -> isize {
        let (number, result);
        number = NUMBERS[self as usize];
        unsafe {
            #[cfg(target_arch = "x86_64")]
            core::arch::asm!(
                "syscall", inlateout("rax") number => result, in("rdi") first, in("rsi") second, in("rdx") third,
                lateout("rcx") _, lateout("r11") _, options(nostack),
            );
            #[cfg(target_arch = "aarch64")]
            core::arch::asm!(
                "svc 0", in("x8") number, inlateout("x0") first => result, in("x1") second, in("x2") third, options(nostack),
            );
        }
        result
    }

    #[cfg(target_arch = "wasm32")]
    pub unsafe fn invoke(self, _: [usize; 3]) -> isize {
        if let Self::GetThreadId = self { 1 } else { -1 }
    }
}
