"""Prints each measure of docs/performance.md. Name some to take only those. `bench/run` starts this."""

import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

REHEARSAL = os.environ["REHEARSAL"]
ONE = "Given a project with {} independent work packages\nWhen the orchestrator runs\nThen every work package is done\n"
BODY = json.dumps({"model": "m", "stream": True, "messages": [{"role": "user", "content": "hello"}]})
CHAT = "/v1/chat/completions"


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


def features(name: str, steps: str, scenarios: int, files: int = 1) -> str:
    Path(name).mkdir()
    for file in range(files):
        body = "".join(f"Scenario: {file}.{n}\n{steps}" for n in range(scenarios // files))
        Path(name, f"{file}.feature").write_text(f"Feature: {file}\n{body}")
    return name


def cpu_seconds(*arguments: str) -> tuple[float, float]:
    """Of our own processes (runner, supervisors and stand-ins), and of all."""
    cost("perf", "record", "-q", "-e", "cpu-clock", "-F", "500", "--", REHEARSAL, "run", *arguments)
    names = Counter(subprocess.check_output(["perf", "script", "-F", "comm"], text=True).split())
    return sum(names[name] for name in ("rehearsal", "claude", "codex")) / 500, names.total() / 500


def usual() -> str:
    suite, tests = features("hundred", ONE.format(1), 100), str(Path(__file__).with_name("usual"))
    pytest = (sys.executable, "-B", "-m", "pytest", "-q", "-n", "auto", "-p", "no:cacheprovider", tests)
    pairs = [(cost(REHEARSAL, "run", suite).seconds, cost(*pytest).seconds) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    return f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f}x"


def share() -> str:
    ours, everyone = cpu_seconds(features("kitty", ONE.format(1), 4), "--subject", "spec-kitty")
    return f"{ours:.2f} s of {everyone:.2f} s: {ours / everyone:.1%}"


def serve(command: list[str], port: int | None) -> tuple[float, float]:
    """Seconds from its start to its first reply, and requests a second."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        port = port or int(server.stdout.readline().rsplit(b":")[-1])
        while True:
            try:
                connection = http.client.HTTPConnection("127.0.0.1", port)
                connection.request("POST", CHAT, BODY, {"content-type": "application/json"})
                assert b"Hello there." in connection.getresponse().read()
                break
            except ConnectionRefusedError:
                assert server.poll() is None
                time.sleep(0.001)
        first = time.perf_counter() - began
        Path("post.lua").write_text(f"wrk.method = 'POST'\nwrk.body = '{BODY}'")
        wrk = ["wrk", "-t1", "-c8", "-d2s", "-s", "post.lua", f"http://127.0.0.1:{port}{CHAT}"]
        load = subprocess.check_output(wrk, text=True)
        server.kill()
    assert "Non-2xx" not in load
    return first, float(re.findall(r"Requests/sec:\s*(\S+)", load)[0])


def model() -> str:
    fixture = {"match": {"userMessage": "hello"}, "response": {"content": "Hello there."}}
    Path("hello.json").write_text(json.dumps({"fixtures": [fixture]}))
    aimock = ["llmock", "-p", "4010", "-f", "hello.json", "--log-level", "silent"]
    example = [str(Path(REHEARSAL).with_name("examples") / "scripted_model")]
    runs = [serve(example, None) + serve(aimock, 4010) for _ in range(3)]
    first, rate, their_first, their_rate = map(statistics.median, zip(*runs, strict=True))
    return (
        f"first reply {first * 1000:.1f} ms against {their_first * 1000:.0f} ms: {their_first / first:.0f}x; "
        f"{rate:.0f} requests a second against {their_rate:.0f}: {rate / their_rate:.1f}x"
    )


def scale(name: str, steps: str) -> str:
    results = []
    for layout, size in (("one file", 10_000), ("files of 10", 10)):
        suites = [features(f"{name}-{size}-{n}", steps, n, max(1, n // size)) for n in (1000, 10_000)]
        small, large = (cost(REHEARSAL, "run", suite) for suite in suites)
        results.append(
            f"{layout}: {large.seconds:.2f} s against {small.seconds:.2f} s: "
            f"{large.seconds / small.seconds:.1f}x, {large.megabytes:.0f} MB"
        )
    return "; ".join(results)


def packages() -> str:
    small, large = (cpu_seconds(features(f"packages-{n}", ONE.format(n), 1))[0] for n in (20, 200))
    return f"{large:.2f} s against {small:.2f} s: {large / small:.1f}x"


def checkpoint() -> str:
    waiting = "Then WP01 was implemented once\n"
    afresh = "Given a project with 1 work package\nAnd the reviewer of WP01 is held\nWhen the orchestrator starts\n"
    restored = features("restored", f'Given the checkpoint "review-pending"\n{waiting}', 10)
    start = (REHEARSAL, "run", "--subject", "spec-kitty", "--jobs", "1", "--json", "run.json")
    cost(*start, restored)
    cost(*start, restored)
    restore = statistics.median(run["seconds"] for run in json.loads(Path("run.json").read_text())["scenarios"])
    cost(*start, features("afresh", afresh + waiting, 3))
    runs = json.loads(Path("run.json").read_text())["scenarios"]
    held = (event["at"] for run in runs for event in run["history"]["events"] if event["event"] == "held")
    reach = statistics.median(held)
    return f"{restore * 1000:.0f} ms against {reach:.2f} s: {1 - restore / reach:.1%} saved"


def tagged(tag: str) -> str:
    spent = cost(REHEARSAL, "run", "--tags", tag)
    return f"{spent.seconds:.2f} s, {spent.cpu:.2f} s of CPU"


MEASURES: dict[str, Callable[[], str]] = {
    "usual": usual,
    "share": share,
    "model": model,
    "packages": packages,
    "checkpoint": checkpoint,
    "integration": lambda: tagged("@integration"),
    "magentic": lambda: tagged("@magentic"),
    "runner": lambda: scale("runner", "Given a container that is building\nThen the container is building\n"),
    "scenarios": lambda: scale("scenarios", ONE.format(1)),
}

for chosen in sys.argv[1:] or MEASURES:
    print(f"{chosen:12} {MEASURES[chosen]()}", flush=True)
