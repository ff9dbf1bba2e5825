//! All that only Linux offers: adopting orphans, reading the process tree, and long socket paths.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use procfs::process::{Process, Task};
use rustix::process::Pid;

use super::Activity;

/// Makes this process the parent of every descendant whose own parent ends.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

/// Has the kernel kill this process when its parent ends.
pub fn die_with_parent() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?)
}

/// The path this executable was started by, with links unresolved. `argv[0]` may be a bare name.
pub fn invoked_path() -> PathBuf {
    OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()).into()
}

/// Calls `open` with a short alias of `socket`, since a socket address holds only about 100 bytes.
pub fn with_short_path<T>(socket: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let folder = File::open(socket.parent().unwrap_or(socket))?;
    open(
        &Path::new(&format!("/proc/self/fd/{}", folder.as_raw_fd()))
            .join(socket.file_name().unwrap_or_default()),
    )
}

/// A thread of this process, as the kernel knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadId(i32);

impl ThreadId {
    pub fn current() -> Self {
        Self(rustix::thread::gettid().as_raw_nonzero().get())
    }

    pub fn is_busy(self) -> bool {
        Process::new(self.0).and_then(|thread| thread.task_from_tid(self.0)).is_ok_and(|task| is_busy(&task))
    }
}

/// Running, or waiting for a CPU or a disk.
fn is_busy(task: &Task) -> bool {
    task.stat().is_ok_and(|stat| matches!(stat.state, 'R' | 'D'))
}

/// Every descendant of this process, parents first, and what they are doing together.
pub fn descendants() -> (Vec<Pid>, Activity) {
    let own = rustix::process::getpid().as_raw_nonzero().get();
    let (mut found, mut ticks, mut busy) = (Vec::new(), 0, false);
    let mut next = vec![own];
    // A process can end at any moment of the walk, so a failed read means only that it is gone.
    while let Some(pid) = next.pop() {
        let Ok(process) = Process::new(pid) else { continue };
        let Ok(stat) = process.stat() else { continue };
        ticks += stat.cutime + stat.cstime;
        if pid != own {
            ticks += (stat.utime + stat.stime) as i64;
            found.extend(Pid::from_raw(pid));
        }
        for task in process.tasks().into_iter().flatten().flatten() {
            busy = busy || (pid != own && is_busy(&task));
            next.extend(task.children().unwrap_or_default().into_iter().map(|child| child as i32));
        }
    }
    let cpu_seconds = ticks as f64 / procfs::ticks_per_second() as f64;
    let processes = found.len();
    (found, Activity { processes, busy, cpu_seconds })
}
