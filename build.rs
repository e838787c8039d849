fn main() {
    // Templates are embedded by a macro that cargo cannot see through.
    println!("cargo::rerun-if-changed=templates");
}
