//! The `trick` command.

#[global_allocator]
static ALLOCATOR: trick::cli::CountingAllocator = trick::cli::CountingAllocator;

fn main() -> std::process::ExitCode {
    trick::cli::main()
}
