//! `time_checkpoint SUBJECT STAGE [REPOSITORY]` prints the median seconds until a scenario stands at
//! the stage: by a restore, and afresh.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rehearsal::agents::Catalogue;
use rehearsal::checkpoint::CheckpointStage;
use rehearsal::domain::Graph;
use rehearsal::subject::Subject;
use rehearsal::world::{Origin, Setup, Stage, Start, World};

fn main() {
    rehearsal::cli::dispatch();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let catalogue = Arc::new(Catalogue::built_in().clone());
    let stage = Arc::new(Stage::new(Subject::load(&arguments[0], &catalogue).unwrap(), catalogue).unwrap());
    let at = CheckpointStage::named(&arguments[1]).unwrap();
    let origin = arguments.get(2).map(|path| Origin::repository(path).unwrap());
    let afresh = Setup { graph: Graph::independent(1), origin, ..Setup::default() };
    let restored = Setup { start: Some(Start::Stage(at)), ..afresh.clone() };
    stage.checkpoint(&restored, at).unwrap();

    let seconds = |setup: &Setup| {
        let began = Instant::now();
        let mut world = World::prepare(Arc::clone(&stage), Arc::new(setup.clone()));
        let scene = world.scene().unwrap();
        if setup.start.is_none() {
            scene.reach(at).unwrap();
        }
        began.elapsed()
    };
    println!("{} {}", median(|| seconds(&restored)), median(|| seconds(&afresh)));
}

/// Of as many tries as fit in half a second, and at least three.
fn median(once: impl Fn() -> Duration) -> f64 {
    let mut times = Vec::new();
    while times.len() < 3 || times.iter().sum::<Duration>() < Duration::from_millis(500) {
        times.push(once());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64()
}
