//! Points every absolute path in a tree at its new place. Worktree links and state files hold such
//! paths, and a copy that still pointed at its source would change the source.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use memchr::memmem::Finder;

use super::Tree;
use super::tree::Node;

/// Where two moves match, the first wins.
pub(super) fn relocate(tree: &mut Tree, moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    let spelled = |spell: fn(&Path) -> String| {
        moves.iter().map(move |(old, new)| (Finder::new(&spell(old)).into_owned(), spell(new)))
    };
    let plain: Vec<_> = spelled(|path| path.display().to_string()).collect();
    let json: Vec<_> =
        spelled(|path| in_json(path, false)).chain(spelled(|path| in_json(path, true))).collect();
    for (path, node) in &mut tree.0 {
        match node {
            Node::Link(target) => {
                let moved =
                    moves.iter().find_map(|(old, new)| Some(new.join(target.strip_prefix(old).ok()?)));
                *target = moved.unwrap_or(std::mem::take(target));
            }
            Node::File { content, .. } if !is_git_object(path) => {
                let is_json = path.extension().is_some_and(|kind| kind == "json" || kind == "jsonl");
                let Some(moved) = replace(content, if is_json { &json } else { &plain }) else { continue };
                let is_whole = moved.len() == content.len() || !content.contains(&0);
                ensure!(
                    is_whole,
                    "{} is binary and holds the old path, so the new one must be equally long",
                    path.display()
                );
                *content = moved;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Objects are named by their content, so they cannot change.
fn is_git_object(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with(".git/objects"))
}

/// Some writers escape all but ASCII.
fn in_json(path: &Path, only_ascii: bool) -> String {
    let quoted = serde_json::Value::from(path.display().to_string()).to_string();
    let escape = |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    quoted[1..quoted.len() - 1]
        .chars()
        .map(|c| if only_ascii && !c.is_ascii() { escape(c) } else { c.to_string() })
        .collect()
}

/// In one pass, since a new path may hold an old one. `None` if there is nothing to replace.
fn replace(content: &[u8], moves: &[(Finder<'static>, String)]) -> Option<Vec<u8>> {
    let mut found: Vec<_> = moves
        .iter()
        .flat_map(|(old, new)| old.find_iter(content).map(move |at| (at, old.needle().len(), new)))
        .collect();
    found.sort_by_key(|(at, ..)| *at);
    let (mut moved, mut done) = (Vec::new(), 0);
    for (at, length, new) in found {
        if at >= done {
            moved.extend([&content[done..at], new.as_bytes()].concat());
            done = at + length;
        }
    }
    (done > 0).then(|| [&moved, &content[done..]].concat())
}
