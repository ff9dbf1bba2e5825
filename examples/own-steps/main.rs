//! Steps of your own, beside Rehearsal's. In your crate this is a test with `harness = false`.
//!
//!     cargo run --example own-steps -- examples/own-steps/budget.feature

use cucumber::{given, then};
use rehearsal::steps::OrStop;
use rehearsal::world::World;

#[derive(Default)]
struct Budget(usize);

#[given(expr = "a budget of {int} agent calls")]
fn budget(world: &mut World, calls: usize) {
    world.memory.put(Budget(calls));
}

#[then("the run stays within its budget")]
fn within_budget(world: &mut World) {
    let budget = world.memory.or_default::<Budget>().0;
    let calls = world.scene().or_stop().history(|history| history.calls().all().len());
    assert!(calls <= budget, "it made {calls} calls, and the budget is {budget}");
}

fn main() {
    rehearsal::cli::test_main()
}
