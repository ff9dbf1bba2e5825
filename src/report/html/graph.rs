//! Lays out the dependency graph from left to right, with the lane each package ended in.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::domain::{History, join};

const MAX_PACKAGES: usize = 60;
const HEIGHT: usize = 40;
const GAP: usize = 44;
const ROW: usize = HEIGHT + 12;
const LETTER: usize = 8;

pub fn draw(history: &History) -> Option<Value> {
    let graph = &history.graph;
    if !graph.has_edges() || graph.ids().len() > MAX_PACKAGES {
        return None;
    }
    let width = graph.ids().map(|id| id.as_str().len()).max()?.max(8) * LETTER + 16;
    let levels = graph.levels();
    // Packages in a cycle have no level, and get a column each after the others.
    let mut spare = levels.values().max().map_or(0, |level| level + 1)..;
    let (mut filled, mut places) = (BTreeMap::new(), BTreeMap::new());
    for id in graph.ids() {
        let column = levels.get(id).copied().or_else(|| spare.next())?;
        let row = filled.entry(column).and_modify(|row| *row += 1).or_insert(0);
        places.insert(id, (2 + column * (width + GAP), 2 + *row * ROW));
    }
    let snapshot = history.snapshots().next_back().map(|(_, snapshot)| snapshot);
    let nodes = places.iter().map(|(id, (x, y))| {
        let lane = snapshot.and_then(|snapshot| snapshot.lane(id)).map_or("", |lane| lane.name());
        json!({"id": id, "x": x, "y": y, "middle": x + width / 2, "lane": lane})
    });
    let edges = places.iter().flat_map(|(id, &(x, y))| {
        graph.dependencies(id).iter().filter_map(|needed| places.get(needed)).map(move |&(from_x, from_y)| {
            let (from_x, from_y, y) = (from_x + width, from_y + HEIGHT / 2, y + HEIGHT / 2);
            let (leave, arrive) = (from_x + GAP / 2, x as isize - GAP as isize / 2);
            format!("M{from_x} {from_y}C{leave} {from_y} {arrive} {y} {x} {y}m-7 -4l7 4l-7 4")
        })
    });
    let needy = graph.ids().filter(|id| !graph.dependencies(id).is_empty());
    Some(json!({
        "width": places.values().map(|(x, _)| x + width + 2).max()?,
        "height": places.values().map(|(_, y)| y + HEIGHT + 2).max()?,
        "node": {"width": width, "height": HEIGHT},
        "nodes": nodes.collect::<Vec<_>>(),
        "edges": edges.collect::<Vec<_>>(),
        "words": needy.map(|id| format!("{id} needs {}", join(graph.dependencies(id)))).collect::<Vec<_>>().join(". "),
    }))
}
