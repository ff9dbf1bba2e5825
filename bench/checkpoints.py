"""Restoring a checkpoint: against reaching its stage afresh, and against spec-kitty's own loader."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from specify_cli.orchestrator.testing import fixtures  # type: ignore[import-not-found]

from timing import REHEARSAL, cost

STAGES = ("wp-created", "wp-implemented", "review-pending", "review-rejected", "review-approved", "wp-merged")


def ours(subject: str, stage: str, *repository: str) -> tuple[float, float]:
    """Seconds to restore the stage, and to reach it afresh."""
    program = Path(REHEARSAL).with_name("examples") / "time_checkpoint"
    restore, afresh = map(float, subprocess.check_output([program, subject, stage, *repository]).split())
    return restore, afresh


def saving(restore: float, afresh: float) -> str:
    return f"{restore * 1000:.1f} ms against {afresh * 1000:.1f} ms: {1 - restore / afresh:.1%} saved"


def theirs() -> float:
    """The peer's package ships no checkpoint, so it loads the same moment as ours, in its own format."""
    cost(REHEARSAL, "checkpoint", "restore", "review-pending", "restored", "--subject", "spec-kitty")
    project, folder = Path("restored/project"), Path("peer")
    shutil.copytree(project / "kitty-specs/001-demo", folder / "feature")
    shutil.copy(project / ".kittify/orchestration-state.json", folder / "state.json")
    worktree = {"wp_id": "WP01", "branch_name": "001-demo-WP01", "relative_path": ".worktrees/001-demo-WP01"}
    (folder / "worktrees.json").write_text(json.dumps({"worktrees": [worktree]}))
    checkpoint = fixtures.FixtureCheckpoint("review_pending", folder, "0.13.28", datetime.now(UTC))
    times = []
    for _ in range(21):
        began = time.perf_counter()
        loaded = fixtures.load_checkpoint(checkpoint)
        times.append(time.perf_counter() - began)
        fixtures.cleanup_test_context(loaded)
    return statistics.median(times)


def large_repository() -> str:
    for number in range(10_000):
        file = Path("large", str(number % 100), f"{number}.txt")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"line {number}\n" * 100)
    for arguments in ("init -q", "add -A", "-c user.name=Bench -c user.email=bench@example.invalid commit -qm Start"):
        cost("git", "-C", "large", *arguments.split())
    return "large"


def checkpoints() -> Iterator[str]:
    for subject in ("reference", "spec-kitty"):
        for stage in STAGES:
            restore, afresh = ours(subject, stage)
            yield f"{subject}, {stage}: {saving(restore, afresh)}"
            if (subject, stage) == ("spec-kitty", "review-pending"):
                peer = theirs()
                yield f"load_checkpoint: {peer * 1000:.1f} ms, {peer / restore:.1f}x ours"
    yield f"10,000 files: {saving(*ours('reference', 'review-pending', large_repository()))}"
