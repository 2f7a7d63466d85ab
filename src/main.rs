//! The `kb` command. All of it is in the library.

fn main() -> std::process::ExitCode {
    kb::run_command(Vec::new())
}
