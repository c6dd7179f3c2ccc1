//! The features of the processor that the program runs on.

/// Whether the processor can run the regions of `array.wide`. Any thread may call this.
#[unsafe(no_mangle)]
pub extern "C" fn terrace_has_wide_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        cpufeatures::new!(wide_features, "avx2", "bmi1", "bmi2", "popcnt");
        wide_features::get()
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}
