//! Starting a program where the only network is loopback, on machines that allow it.

use std::{
    ffi::OsStr,
    path::PathBuf,
    process::{Command, Stdio},
    sync::LazyLock,
};

/// `unshare` and the flags that work here: root needs no user namespace, and others do.
static UNSHARE: LazyLock<Option<(PathBuf, &str)>> = LazyLock::new(|| {
    let unshare = which::which("unshare").ok()?;
    let works = |flags: &&str| {
        let trial = Command::new(&unshare).args([flags, "true"]).stderr(Stdio::null()).status();
        trial.is_ok_and(|status| status.success())
    };
    let flags = ["-n", "-rn"].into_iter().find(works)?;
    Some((unshare, flags))
});

/// A command for `program` in a network namespace of its own, or a plain one where there are none.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let Some((unshare, flags)) = &*UNSHARE else { return Command::new(program) };
    let raise_loopback = r#"PATH=/usr/sbin:/sbin:/usr/bin:/bin ip link set lo up 2>/dev/null; exec "$@""#;
    let mut command = Command::new(unshare);
    command.args([flags, "/bin/sh", "-c", raise_loopback, "sh"]).arg(program);
    command
}
