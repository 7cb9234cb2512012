//! The `fzn-ferz` command, which MiniZinc runs.

fn main() -> std::process::ExitCode {
    ferz::cli::fzn::main()
}
