//! A folder held in memory: its files, folders and links, with their modes.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::process::remove_tree;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Folder { mode: u32 },
    File { mode: u32, content: Vec<u8> },
    Link(PathBuf),
}

/// By relative path. In this order a folder comes before all that is in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(pub(super) BTreeMap<PathBuf, Node>);

impl Tree {
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Sockets and pipes are left out: they mean nothing once their processes are gone.
    pub fn read(folder: &Path) -> Result<Self> {
        let (mut tree, mut bytes) = (Self::default(), 0);
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            let (path, metadata) = (entry.path(), fs::symlink_metadata(entry.path())?);
            bytes += metadata.len() + 512;
            ensure!(bytes <= Self::MAX_BYTES, "a checkpoint can hold at most 1 GiB");
            let mode = metadata.permissions().mode() & 0o777;
            let node = match metadata.file_type() {
                kind if kind.is_dir() => Node::Folder { mode },
                kind if kind.is_symlink() => Node::Link(fs::read_link(path)?),
                kind if kind.is_file() => Node::File {
                    mode,
                    content: fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
                },
                _ => continue,
            };
            tree.0.insert(path.strip_prefix(folder)?.to_owned(), node);
        }
        Ok(tree)
    }

    /// Each file with its content.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().filter_map(|(path, node)| match node {
            Node::File { content, .. } => Some((path.as_path(), content.as_slice())),
            _ => None,
        })
    }

    /// Refuses a path that could lead out of the tree, by `..` or through a link.
    pub(super) fn insert(&mut self, path: PathBuf, node: Node) -> Result<()> {
        let is_plain =
            path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)));
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let is_inside =
            is_plain && parent.is_none_or(|parent| matches!(self.0.get(parent), Some(Node::Folder { .. })));
        ensure!(
            is_inside && !self.0.contains_key(&path),
            "`{}` would lie outside the restored folder",
            path.display()
        );
        self.0.insert(path, node);
        Ok(())
    }

    /// Into a folder that is empty or absent. After a failure that folder is as it was.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let is_new = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => fs::create_dir(folder).map(|()| true),
            Ok(mut entries) => {
                entries.next().map_or(Ok(false), |_| Err(std::io::Error::other("it holds files already")))
            }
            Err(error) => Err(error),
        };
        let is_new = is_new.with_context(|| format!("cannot restore into {}", folder.display()))?;
        let mut made = Vec::new();
        let written = self.fill(folder, &mut made);
        if written.is_err() {
            made.iter().for_each(|path| _ = fs::remove_file(path).or_else(|_| remove_tree(path)));
            is_new.then(|| fs::remove_dir(folder));
        }
        written
    }

    /// `made` gets what was made at the top, which is all that a failure may remove.
    fn fill(&self, folder: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
        for (relative, node) in &self.0 {
            let (path, cannot) = (folder.join(relative), || format!("cannot write {}", relative.display()));
            let file = match node {
                Node::Folder { .. } => fs::create_dir(&path).map(|()| None),
                Node::Link(target) => symlink(target, &path).map(|()| None),
                Node::File { mode, .. } => {
                    File::options().write(true).create_new(true).mode(*mode).open(&path).map(Some)
                }
            };
            let file = file.with_context(cannot)?;
            made.extend((relative.components().count() == 1).then_some(path));
            if let (Some(mut file), Node::File { mode, content }) = (file, node) {
                file.write_all(content)
                    .and_then(|()| file.set_permissions(Permissions::from_mode(*mode)))
                    .with_context(cannot)?;
            }
        }
        // Last, and deepest first, since a folder may be read-only.
        for (relative, node) in self.0.iter().rev() {
            if let Node::Folder { mode } = node {
                fs::set_permissions(folder.join(relative), Permissions::from_mode(*mode))?;
            }
        }
        Ok(())
    }
}
