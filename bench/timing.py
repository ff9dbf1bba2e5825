"""What the measures share: running a command for its cost, and writing feature files."""

import os
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

REHEARSAL = os.environ["REHEARSAL"]
PACKAGES = (
    "Given a project with {} independent work packages\nWhen the orchestrator runs\nThen every work package is done\n"
)
ONE_PACKAGE = PACKAGES.format(1)
SAMPLES_A_SECOND = 1000


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(*command: str) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def cpu_seconds(*arguments: str) -> tuple[float, float]:
    """Of our own processes (runner, supervisors and stand-ins), and of all."""
    cost("perf", "record", "-q", "-e", "cpu-clock", "-F", str(SAMPLES_A_SECOND), "--", REHEARSAL, "run", *arguments)
    names = Counter(map(str.strip, subprocess.check_output(["perf", "script", "-F", "comm"], text=True).splitlines()))
    ours = sum(names[name] for name in ("rehearsal", "claude", "codex"))
    return ours / SAMPLES_A_SECOND, names.total() / SAMPLES_A_SECOND


def features(name: str, steps: str, scenarios: int, files: int = 1) -> str:
    Path(name).mkdir()
    for file in range(files):
        body = "".join(f"Scenario: {file}.{n}\n{steps}" for n in range(scenarios // files))
        Path(name, f"{file}.feature").write_text(f"Feature: {file}\n{body}")
    return name
