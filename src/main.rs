//! The `rehearsal` command.

fn main() {
    rehearsal::cli::main()
}
