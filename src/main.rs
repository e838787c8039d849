fn main() -> std::process::ExitCode {
    repgen::cli::main()
}
