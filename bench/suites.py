"""Whole runs: against the usual way, on a real orchestrator, and at ten times the size."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import ONE_PACKAGE, PACKAGES, REHEARSAL, cost, cpu_seconds, features

BASELINE = str(Path(__file__).parent.parent / "fixtures/baselines/spec-kitty.yaml")


def usual() -> Iterator[str]:
    suite, tests = features("hundred", ONE_PACKAGE, 100), str(Path(__file__).with_name("usual"))
    pytest = (sys.executable, "-B", "-m", "pytest", "-q", "-n", "auto", "-p", "no:cacheprovider", tests)
    pairs = [(cost(REHEARSAL, "run", suite).seconds, cost(*pytest).seconds) for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f}x"


def share() -> Iterator[str]:
    ours, everyone = cpu_seconds(
        "--tags", "@happy-path or @review-cycles", "--subject", "spec-kitty", "--baseline", BASELINE
    )
    yield f"{ours:.2f} s of {everyone:.2f} s: {ours / everyone:.1%}"


def packages() -> Iterator[str]:
    small, large = (cpu_seconds(features(f"packages-{n}", PACKAGES.format(n), 5))[0] / 5 for n in (20, 200))
    yield f"{large:.2f} s against {small:.2f} s: {large / small:.1f}x"


def built_in() -> Iterator[str]:
    for tags in ("@integration", "@integration and not @faults", "@magentic"):
        runs = [cost(REHEARSAL, "run", "--tags", tags).seconds for _ in range(3)]
        yield f"{tags}: {statistics.median(runs):.2f} s"


def sandbox() -> Iterator[str]:
    Path(".devcontainer.json").write_text('{"image": "localhost/rehearsal-test"}')
    one, more = (features(f"boxed-{n}", ONE_PACKAGE, n) for n in (1, 21))

    def added(suite: str) -> float:
        run = (REHEARSAL, "run", suite, "--jobs", "1")
        return cost(*run, "--sandbox", "devcontainer").seconds - cost(*run).seconds

    first = added(one)
    yield f"{first:.2f} s for the first scenario, and {(added(more) - first) / 20:.2f} s for each further one"


def scale() -> Iterator[str]:
    for layout, size in (("one file", 10_000), ("files of 10", 10)):
        suites = [features(f"scale-{size}-{n}", ONE_PACKAGE, n, max(1, n // size)) for n in (1000, 10_000)]
        small, large = (cost(REHEARSAL, "run", suite, "--json", f"{suite}.json") for suite in suites)
        yield (
            f"{layout}: {large.seconds:.1f} s against {small.seconds:.1f} s: "
            f"{large.seconds / small.seconds:.1f}x, {large.megabytes:.0f} MB"
        )
    for command in (
        "check {}",
        "report {}.json",
        "report {}.json --html out",
        "report {}.json --junit out",
        "report {}.json --cucumber-json out",
        "report {}.json --markdown out",
        "replay {}.json",
        "compare {0}.json {0}.json",
        "flaky {} --tries 0",
    ):
        small, large = (cost(REHEARSAL, *command.format(suite).split()) for suite in suites)
        yield f"{command}: {small.seconds:.2f} s and {large.seconds:.2f} s, {large.megabytes:.0f} MB"


def start_up() -> Iterator[str]:
    one = features("one", ONE_PACKAGE, 1)
    for command in (f"run {one}", "check", "steps", "subjects", "schema adapter", "init new", "checkpoint list"):
        runs = [cost(REHEARSAL, *command.split()).seconds for _ in range(9)]
        yield f"{command}: {statistics.median(runs) * 1000:.0f} ms"
