//! Makes a tree safe to hand on and to take in: git finds nothing in it to run, no address or
//! credential in its settings, and no way out of it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::Tree;
use super::tree::Node;

/// The settings that say what a repository is. None of them names a program or a place.
const HARMLESS: [&str; 11] = [
    "repositoryformatversion",
    "filemode",
    "bare",
    "logallrefupdates",
    "ignorecase",
    "symlinks",
    "sparsecheckout",
    "sparsecheckoutcone",
    "worktreeconfig",
    "relativeworktrees",
    "objectformat",
];

/// `origin` is where the tree was when its absolute paths were written.
pub(super) fn disarm(tree: &mut Tree, origin: &Path) -> Result<()> {
    let has = |folder: &Path, name: &str| tree.0.contains_key(&folder.join(name));
    let is_git_folder = |folder: &&PathBuf| {
        folder.ends_with(".git") || has(folder, "commondir") || has(folder, "objects") && has(folder, "refs")
    };
    let git_folders: BTreeSet<PathBuf> =
        tree.0.keys().chain([&PathBuf::new()]).filter(is_git_folder).cloned().collect();
    let within_git = |path: &Path| {
        Some(
            path.strip_prefix(path.ancestors().skip(1).find(|folder| git_folders.contains(*folder))?)
                .ok()?
                .to_owned(),
        )
    };
    let is_dropped = |inner: PathBuf| {
        ["hooks", "objects/info/alternates", "rebase-merge/git-rebase-todo"]
            .iter()
            .any(|name| inner.starts_with(name))
    };
    tree.0.retain(|path, _| !within_git(path).is_some_and(is_dropped));
    let links: BTreeSet<_> = tree
        .0
        .iter()
        .filter(|(_, node)| matches!(node, Node::Link(_)))
        .map(|(path, _)| path.clone())
        .collect();
    for (path, node) in &mut tree.0 {
        let inner = within_git(path);
        let is = |name: &str| inner.as_deref() == Some(Path::new(name));
        let is_pointer = path.ends_with(".git") || is("commondir") || is("gitdir");
        match node {
            Node::Link(_) => {
                ensure!(inner.is_none() && !is_pointer, "git's own file {} is a link", path.display())
            }
            Node::File { content, .. } if is("config") || is("config.worktree") => {
                *content = harmless(&String::from_utf8_lossy(content)).into()
            }
            // It names the addresses that were fetched from.
            Node::File { content, .. } if is("FETCH_HEAD") => content.clear(),
            Node::File { content, .. } if is_pointer => {
                let text = String::from_utf8_lossy(content);
                let target = resolve(
                    origin,
                    path,
                    Path::new(text.trim_start_matches("gitdir: ").trim_end_matches(['\n', '\r'])),
                    &links,
                );
                let is_ours = target.is_some_and(|target| is("gitdir") || git_folders.contains(&target));
                ensure!(is_ours, "{} points at a repository outside the checkpoint", path.display());
            }
            _ => {}
        }
    }
    Ok(())
}

/// Where a path written in `file` leads, unless that is outside the tree or through a link.
fn resolve(origin: &Path, file: &Path, target: &Path, links: &BTreeSet<PathBuf>) -> Option<PathBuf> {
    let (mut place, steps) = match target.strip_prefix(origin) {
        Ok(inside) => (PathBuf::new(), inside),
        Err(_) => (file.parent()?.to_owned(), target),
    };
    for step in steps.components() {
        match step {
            Component::Normal(name) => place.push(name),
            Component::ParentDir if place.pop() => {}
            Component::CurDir => {}
            _ => return None,
        }
        if links.contains(&place) {
            return None;
        }
    }
    Some(place)
}

/// Each line that is kept is harmless by itself, so no trick of git's syntax can join two into more.
fn harmless(config: &str) -> String {
    let mut is_kept_section = false;
    let is_kept = |line: &&str| {
        let line = line.trim().to_lowercase();
        if line.starts_with('[') {
            is_kept_section = line == "[core]" || line == "[extensions]";
            return is_kept_section;
        }
        let (key, value) = line.split_once('=').unwrap_or_default();
        is_kept_section
            && HARMLESS.contains(&key.trim())
            && value.trim().chars().all(|c| c.is_ascii_alphanumeric())
    };
    config.split_inclusive('\n').filter(is_kept).collect()
}
