//! A checkpoint as one file: a line with the format version, a line with the length and checksum of
//! the rest, a line of JSON with the manifest, and a tar archive.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tar::{EntryType, Header};

use super::tree::Node;
use super::{Checkpoint, Manifest, Tree};
use crate::input::sha256;

const MAGIC: &str = "Rehearsal checkpoint, format ";
const FORMAT: u32 = 1;
/// Starts the name of a file that is still being written.
pub(super) const DRAFT: &str = ".rehearsal-draft-";

pub(super) fn is_checkpoint(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC.as_bytes()
}

/// A reader sees the old file or the new one, whenever this is killed.
pub(super) fn write(checkpoint: &Checkpoint, path: &Path) -> Result<()> {
    ensure!(
        !path.exists() || is_checkpoint(path),
        "{} is no checkpoint, so it is not replaced",
        path.display()
    );
    let body = encode(checkpoint)?;
    let folder = std::path::absolute(path)?.parent().context("a checkpoint needs a file name")?.to_owned();
    let written = || -> Result<()> {
        fs::create_dir_all(&folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(DRAFT)
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(&folder)?;
        draft.write_all(format!("{MAGIC}{FORMAT}\n{} {}\n", body.len(), sha256([&body])).as_bytes())?;
        draft.write_all(&body)?;
        draft.as_file().sync_data()?;
        Ok(draft.persist(path).map(drop)?)
    };
    written().with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn read(path: &Path) -> Result<Checkpoint> {
    let (name, cannot) = (path.display(), || format!("cannot read {}", path.display()));
    ensure!(
        fs::metadata(path).with_context(cannot)?.len() <= 2 * Tree::MAX_BYTES,
        "{name} is too large for a checkpoint"
    );
    let bytes = fs::read(path).with_context(cannot)?;
    ensure!(!MAGIC.as_bytes().starts_with(&bytes), "{name} is truncated");
    let rest = bytes.strip_prefix(MAGIC.as_bytes()).with_context(|| format!("{name} is no checkpoint"))?;
    let [format, seal, body] = rest.splitn(3, |byte| *byte == b'\n').collect::<Vec<_>>()[..] else {
        bail!("{name} is truncated")
    };
    match String::from_utf8_lossy(format).parse::<u32>() {
        Ok(FORMAT) => {}
        Ok(newer @ 2..) => {
            bail!("{name} has the newer format {newer}; this version of Rehearsal reads format {FORMAT}")
        }
        _ if format.ends_with(b"\r") => {
            bail!("{name} is damaged: its line ends were converted, as for a text file")
        }
        _ => bail!("{name} is damaged: its first line has no format number"),
    }
    let seal = String::from_utf8_lossy(seal);
    let (length, sum) = seal.split_once(' ').unwrap_or_default();
    ensure!(
        sum.len() != 64 || length.parse().map_or(true, |length: usize| body.len() >= length),
        "{name} is truncated: it has {} of {length} bytes",
        body.len()
    );
    ensure!(
        length == body.len().to_string() && sum == sha256([body]),
        "{name} is damaged: its checksum does not match"
    );
    decode(body).with_context(|| format!("{name} is damaged"))
}

fn encode(Checkpoint { manifest, tree }: &Checkpoint) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new([serde_json::to_vec(manifest)?, vec![b'\n']].concat());
    for (path, node) in &tree.0 {
        let (kind, mode, content) = match node {
            Node::Folder { mode } => (EntryType::Directory, *mode, &[][..]),
            Node::File { mode, content } => (EntryType::Regular, *mode, &content[..]),
            // tar tidies a link's target, so it is stored as content, byte for byte.
            Node::Link(target) => (EntryType::Symlink, 0o777, target.as_os_str().as_encoded_bytes()),
        };
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, path, content)?;
    }
    Ok(archive.into_inner()?)
}

fn decode(body: &[u8]) -> Result<Checkpoint> {
    let (manifest, archive) =
        body.split_at(body.iter().position(|byte| *byte == b'\n').context("it has no manifest")? + 1);
    let (manifest, mut tree): (Manifest, _) = (serde_json::from_slice(manifest)?, Tree::default());
    manifest.check()?;
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        let (kind, mode) = (entry.header().entry_type(), entry.header().mode()? & 0o777);
        ensure!(
            kind.is_dir() || kind.is_file() || kind.is_symlink(),
            "it holds something that is no file, folder or link"
        );
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        let node = match kind {
            EntryType::Directory => Node::Folder { mode },
            EntryType::Symlink => {
                Node::Link(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(content).into())
            }
            _ => Node::File { mode, content },
        };
        tree.insert(entry.path()?.into_owned(), node)?;
    }
    Ok(Checkpoint { manifest, tree })
}
