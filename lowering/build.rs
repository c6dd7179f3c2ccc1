//! Lists the calls of `Context::taken` and `Context::missed`, for `REMARK_SITES`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src");
    let mut sites = Vec::new();
    for path in glob::glob("src/**/*.rs")? {
        let path = path?;
        for (line_number, line) in (1..).zip(std::fs::read_to_string(&path)?.lines()) {
            if !line.trim_start().starts_with("//") && (line.contains(".taken(") || line.contains(".missed(")) {
                sites.push((Path::new("lowering").join(&path), line_number));
            }
        }
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("remark_sites.rs"), format!("&{sites:?}"))?)
}
