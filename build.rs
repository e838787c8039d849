fn main() {
    // Templates are embedded by a macro that cargo cannot see through.
    println!("cargo::rerun-if-changed=templates");
    // At a fixed address the loader has no pointers to patch, which spares time at each start and their table on disk.
    let target = ["OS", "ENV"].map(|part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default());
    if target == ["linux", "gnu"] {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
