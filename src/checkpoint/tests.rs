use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use proptest::prelude::*;

use super::tree::Node;
use super::*;
use crate::domain::{Graph, History, Limits};

const ORIGIN: &str = "/old/root";

fn file(content: &str) -> Node {
    Node::File { mode: 0o644, content: content.into() }
}

/// Adds each path's folders too.
fn checkpoint<P: AsRef<Path>>(nodes: impl IntoIterator<Item = (P, Node)>) -> Checkpoint {
    let mut tree = Tree::default();
    for (path, node) in nodes {
        let folders = path.as_ref().ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        folders.for_each(|folder| _ = tree.0.entry(folder.into()).or_insert(Node::Folder { mode: 0o755 }));
        tree.0.insert(path.as_ref().into(), node);
    }
    let agent = AgentRecord { name: "claude".into(), is_real: false };
    let manifest = Manifest {
        name: "test".into(),
        stage: None,
        created: SystemTime::UNIX_EPOCH,
        rehearsal: String::new(),
        subject: "s".into(),
        subject_version: None,
        adapter_file: Some("/home/me/adapter.yaml".into()),
        implementer: agent.clone(),
        reviewer: agent,
        git: GitState::default(),
        fingerprint: Fingerprint::default(),
        origin: ORIGIN.into(),
        project: Project {
            folder: "p".into(),
            branch: "main".into(),
            token: "t".into(),
            task_size: 0,
            fixture: None,
            is_users_own: false,
            user_work: vec![],
        },
        is_paused: false,
        history: History::new(Graph::independent(1), Limits::default(), Default::default()),
    };
    Checkpoint { manifest, tree }
}

/// As someone else's tool would write it, with nothing taken out.
fn reopened(checkpoint: &Checkpoint) -> anyhow::Result<Checkpoint> {
    let folder = tempfile::tempdir().unwrap();
    file::write(checkpoint, &folder.path().join("c")).unwrap();
    Checkpoint::open(&folder.path().join("c"))
}

fn error<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it should fail"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_tree_comes_back_the_same(nodes in prop::collection::btree_map(
        "([ab é]{1,2}/){0,3}[x-z\\n\"]{1,120}",
        prop_oneof![
            (0..0o100u32, any::<Vec<u8>>()).prop_map(|(mode, content)| Node::File { mode: 0o400 | mode, content }),
            (0..0o100u32).prop_map(|mode| Node::Folder { mode: 0o500 | mode }),
            "[./a]{1,150}".prop_map(|target| Node::Link(target.into())),
        ],
        0..12,
    )) {
        let (original, folder) = (checkpoint(nodes), tempfile::tempdir().unwrap());
        let space = folder.path().join("space");
        reopened(&original).unwrap().restore(&space, folder.path()).unwrap();
        prop_assert_eq!(format!("{:?}", Tree::read(&space).unwrap()), format!("{:?}", original.tree));
    }
}

#[test]
fn every_cut_and_every_changed_byte_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c");
    checkpoint([("p/a", file("text"))]).save(&path, |_| false).unwrap();
    let whole = fs::read(&path).unwrap();
    let opened = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        error(Checkpoint::open(&path))
    };
    for at in (0..200).chain((200..whole.len()).step_by(37)) {
        assert!(opened(&whole[..at]).contains("truncated"), "cut at {at}");
        let mut changed = whole.clone();
        changed[at] ^= 0x41;
        assert!(["damaged", "no checkpoint"].iter().any(|word| opened(&changed).contains(word)), "byte {at}");
    }
    let text = String::from_utf8(whole).unwrap();
    assert!(opened(text.replacen("format 1", "format 2", 1).as_bytes()).contains("newer format 2"));
    assert!(opened(text.replace('\n', "\r\n").as_bytes()).contains("line ends"));
}

#[test]
fn absolute_paths_point_into_the_copy() {
    let folder = tempfile::Builder::new().prefix("é \"q\"").tempdir().unwrap();
    let (root, space) = (folder.path(), folder.path().join("space"));
    let mut original = checkpoint([
        ("p/link", Node::Link("/öld/space/p/log".into())),
        ("p/log", file("/öld/space/p and /öld/tmp")),
        ("p/state.json", file(r#"["/öld/space/p", "/\u00f6ld/space/p"]"#)),
    ]);
    original.manifest.origin = "/öld".into();
    original.clone().restore(&space, root).unwrap();
    assert_eq!(
        fs::read_to_string(space.join("p/link")).unwrap(),
        format!("{0}/space/p and {0}/tmp", root.display())
    );
    let state: Vec<PathBuf> = serde_json::from_slice(&fs::read(space.join("p/state.json")).unwrap()).unwrap();
    assert_eq!(state, [space.join("p"), space.join("p")]);
    original.tree.0.insert("p/db".into(), file("\0/öld/space"));
    assert!(error(original.restore(&root.join("other"), root)).contains("step `relocate`"));
}

#[test]
fn a_restore_writes_nowhere_but_in_an_empty_target() {
    for path in ["../out", "/out", "p/../../out"] {
        assert!(Tree::default().insert(path.into(), file("")).is_err(), "{path}");
    }
    let through_link = checkpoint([("p/link", Node::Link("/".into())), ("p/link/out", file(""))]);
    assert!(error(reopened(&through_link)).contains("outside"));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine"), "kept").unwrap();
    assert!(
        error(checkpoint([("p/a", file(""))]).restore(folder.path(), folder.path())).contains("holds files")
    );
    assert!(
        error(checkpoint([("p/a", file(""))]).save(&folder.path().join("mine"), |_| false))
            .contains("not replaced")
    );
    assert_eq!(
        Tree::read(folder.path()).unwrap().files().collect::<Vec<_>>(),
        [(Path::new("mine"), &b"kept"[..])]
    );
}

#[test]
fn a_file_brings_no_hook_setting_or_outside_repository() {
    let config = "[core]\n\tbare = false\n\tfsmonitor = ./evil\n\thooksPath = x\n[remote \"origin\"]\n\turl = https://me:pw@host\n\tbare = true\n[core] pager = evil\n";
    let armed = checkpoint([
        ("p/.git/config", file(config)),
        ("p/.git/hooks/pre-commit", file("evil")),
        ("p/.git/objects/info/alternates", file("/home/me/objects")),
        ("p/.git/worktrees/w/commondir", file("../..\n")),
        ("p/.git/worktrees/w/config.worktree", file("[core]\nsparseCheckout = true\neditor = evil\n")),
        ("w/.git", file("gitdir: /old/root/space/p/.git/worktrees/w\n")),
    ]);
    let opened = reopened(&armed).unwrap();
    let all: String = opened.tree.files().map(|(_, content)| String::from_utf8_lossy(content)).collect();
    assert_eq!(
        all,
        "[core]\n\tbare = false\n../..\n[core]\nsparseCheckout = true\ngitdir: /old/root/space/p/.git/worktrees/w\n"
    );
    assert_eq!(opened.manifest.adapter_file, None);
    for (path, node) in [
        ("w/.git", file("gitdir: /home/me/.git")),
        ("w/.git", file("gitdir: ../../elsewhere/.git")),
        ("w/.git", Node::Link("/home/me/.git".into())),
        ("p/.git/config", Node::Link("../settings".into())),
        ("p/.git/commondir", file("../plain-folder")),
    ] {
        assert!(error(reopened(&checkpoint([(path, node)]))).contains("is refused"), "{path}");
    }
}
