//! The `trick` command.

#[global_allocator]
static ALLOCATOR: trick::cli::CountingAllocator = trick::cli::CountingAllocator;

fn main() {
    trick::cli::main()
}
