fn main() {
    // Templates are embedded by a macro that cargo cannot see through.
    println!("cargo::rerun-if-changed=templates");
    // At a fixed address the loader has no pointers to patch, which spares time at each start and their table on disk.
    // A static binary has start-up code of its own, which the flag would break.
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
