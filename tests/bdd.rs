//! The specification in `features`, run by the same code as `rehearsal run`.

fn main() {
    rehearsal::cli::test_main()
}
