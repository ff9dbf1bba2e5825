"""A fake agent, as test suites usually write one. It plays `claude` and `codex`."""

import json
import subprocess
import sys

prompt = sys.stdin.read()
if prompt.startswith("Implement"):
    with open("WP01.txt", "a") as file:
        file.write("work\n")
    subprocess.run(["git", "add", "-A"], check=True)
    subprocess.run(["git", "commit", "-qm", "Work"], check=True)
    print(json.dumps({"type": "result", "is_error": False, "result": "Done."}))
else:
    item = {"type": "agent_message", "text": "VERDICT: approved"}
    print(json.dumps({"type": "item.completed", "item": item}))
    print(json.dumps({"type": "turn.completed"}))
