fn main() {
    // The library is embedded as a folder, so a new file must rebuild the crate too.
    println!("cargo::rerun-if-changed=library");
}
