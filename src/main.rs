/// Typesetting and simulations make many small allocations, which this serves faster than the system does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    repgen::control::allow_huge_pages(false);
    repgen::cli::main()
}
