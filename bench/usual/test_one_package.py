"""100 one-package scenarios the usual way: pytest, Python fake agents and the git CLI.

The orchestrator is the same reference that Rehearsal's own 100 scenarios run on.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
AGENTS = HERE.parent.parent / "fixtures" / "agents"


@pytest.fixture(scope="session")
def environment(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    home = tmp_path_factory.mktemp("home")
    for name in ("claude", "codex"):
        (home / name).write_text(f"#!{sys.executable} -IS\n{(HERE / 'agent.py').read_text()}")
        (home / name).chmod(0o755)
    (home / "rehearsal-reference").symlink_to(os.environ["REHEARSAL"])
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    return {"HOME": str(home), "PATH": f"{home}:{os.environ['PATH']}"}


@pytest.mark.parametrize("number", range(100))
def test_a_package_is_done(number: int, tmp_path: Path, environment: dict[str, str]) -> None:
    def run(*command: str) -> str:
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    plan = {
        "branch": "main",
        "concurrency": 4,
        "max_reviews": 3,
        "agent_timeout": 60,
        "implementer": (AGENTS / "claude.yaml").read_text(),
        "reviewer": (AGENTS / "codex.yaml").read_text(),
        "packages": [{"id": "WP01", "task": "Add a line.", "depends_on": []}],
    }
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    (tmp_path / ".gitignore").write_text("/.orchestrator/\n/.worktrees/\n")
    run("git", "init", "-q", "--template=", "-b", "main")
    run("git", "add", "-A")
    run("git", "commit", "-qm", "Start")
    run("rehearsal-reference", "run")

    state = json.loads((tmp_path / ".orchestrator" / "state.json").read_text())["WP01"]
    assert state["lane"] == "done"
    assert run("git", "show", f"{state['branch']}:WP01.txt") == "work\n"
