//! The few things that Rehearsal itself does with git.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use git2::{ConfigLevel, IndexAddOption, IndexEntry, IndexEntryExtendedFlag, Oid, Repository, Signature};

pub const IDENTITY: &str = "[user]\n\tname = Rehearsal\n\temail = rehearsal@example.invalid\n";

/// Keeps the user's and the machine's git settings out of this process. Call it before any thread starts.
#[expect(unsafe_code, reason = "libgit2 has no safe way to set its search paths")]
pub fn ignore_user_settings() -> Result<()> {
    for level in [ConfigLevel::System, ConfigLevel::Global, ConfigLevel::XDG] {
        // SAFETY: no other thread is using libgit2 yet.
        unsafe { git2::opts::set_search_path(level, "") }?;
    }
    Ok(())
}

/// Laid out by hand, because libgit2 probes the disk and rewrites its settings four times over.
pub fn init(folder: &Path, branch: &str) -> Result<Repository> {
    const SETTINGS: &str = "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n";
    let git = folder.join(".git");
    for inner in ["hooks", "info", "objects/pack", "refs/heads"] {
        fs::create_dir_all(git.join(inner))?;
    }
    fs::write(git.join("config"), SETTINGS)?;
    fs::write(git.join("HEAD"), format!("ref: refs/heads/{branch}\n"))?;
    Ok(Repository::open(folder)?)
}

/// The top of the work tree around a folder, or the folder itself if it is in none.
pub fn top(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(folder)
}

pub fn signature() -> Result<Signature<'static>> {
    Ok(Signature::now("Rehearsal", "rehearsal@example.invalid")?)
}

/// As `git add -A`.
pub fn stage_all(repository: &Repository) -> Result<Oid> {
    let mut index = repository.index()?;
    index.read(false)?;
    // libgit2 would take the files that a sparse checkout leaves out for deleted.
    let is_sparse = |entry: &IndexEntry| {
        IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
    };
    let left_out: HashSet<_> = index.iter().filter(is_sparse).map(|entry| entry.path).collect();
    let mut skip = |path: &Path, _: &[u8]| i32::from(left_out.contains(path.as_os_str().as_encoded_bytes()));
    index.add_all(["*"], IndexAddOption::DEFAULT, Some(&mut skip))?;
    let tree = index.write_tree()?;
    index.write()?;
    Ok(tree)
}

/// As `git add -A && git commit`, with no hooks, and no commit if nothing changed.
pub fn commit_all(repository: &Repository, message: &str) -> Result<()> {
    let tree = repository.find_tree(stage_all(repository)?)?;
    let parent = repository.head().ok().map(|head| head.peel_to_commit()).transpose()?;
    if parent.as_ref().is_none_or(|parent| parent.tree_id() != tree.id()) {
        let author = signature()?;
        repository.commit(Some("HEAD"), &author, &author, message, &tree, &Vec::from_iter(&parent))?;
    }
    Ok(())
}

/// The branch that is checked out.
pub fn branch(repository: &Repository) -> Option<String> {
    let head = repository.find_reference("HEAD").ok()?;
    Some(head.symbolic_target().ok()??.strip_prefix("refs/heads/")?.to_owned())
}

/// The state of a repository in a few lines, for an error message.
pub fn describe(folder: &Path) -> String {
    let described = || -> Result<String> {
        let repository = Repository::open(folder)?;
        let mut lines =
            vec![format!("on branch {}", branch(&repository).unwrap_or_else(|| "(none)".to_owned()))];
        let entries = std::fs::read_dir(repository.path())?.flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        lines.extend(
            names.filter(|name| name.ends_with(".lock")).map(|name| format!("locked by .git/{name}")),
        );
        for entry in repository.statuses(None)?.iter().take(10) {
            lines.push(format!("uncommitted: {}", String::from_utf8_lossy(entry.path_bytes())));
        }
        Ok(lines.join("\n"))
    };
    described().unwrap_or_else(|error| format!("no repository: {error}"))
}
