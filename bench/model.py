"""The scripted model against aimock."""

import http.client
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from timing import REHEARSAL

BODY = json.dumps({"model": "m", "stream": True, "messages": [{"role": "user", "content": "hello"}]})
CHAT = "/v1/chat/completions"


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


def model() -> Iterator[str]:
    fixture = {"match": {"userMessage": "hello"}, "response": {"content": "Hello there."}}
    Path("hello.json").write_text(json.dumps({"fixtures": [fixture]}))
    aimock = ["llmock", "-p", "4010", "-f", "hello.json", "--log-level", "silent"]
    example = [str(Path(REHEARSAL).with_name("examples") / "scripted_model")]
    runs = [serve(example, None) + serve(aimock, 4010) for _ in range(3)]
    first, rate, their_first, their_rate = map(statistics.median, zip(*runs, strict=True))
    yield f"first reply {first * 1000:.1f} ms against {their_first * 1000:.0f} ms: {their_first / first:.0f}x"
    yield f"{rate:.0f} requests a second against {their_rate:.0f}: {rate / their_rate:.1f}x"
