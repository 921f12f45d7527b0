"""Runs `maya-bridge demo` as a process, and talks to it as a phone would.

with Demo(tmp_path / "data", "--sensors", "presence") as demo:
    demo.play("red@b3 gold@c3")
    demo.lift("b3")
    demo.wait(lambda state: "legal" in state["lights"].values())
"""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

from firmware_bridge.rules import PASS, Move

PATIENCE = 60
MAYA_BRIDGE = (sys.executable, "-m", "firmware_bridge")
_ADDRESS = re.compile(r"http://127\.0\.0\.1:(\d+)\S*")


class Reply(NamedTuple):
    status: int
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def request(port, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Reply(response.status, response.read().decode())
    finally:
        connection.close()


def wait_until(condition, explain=lambda: "", seconds=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain. {explain()}"
        time.sleep(0.02)
    return value


def lit(state, role):
    return {cell for cell, shown in state["lights"].items() if shown == role}


class Demo:
    """`url` is the page, `paired_url` the address that was printed, and `output` all that was printed."""

    def __init__(self, data, *options, command=(*MAYA_BRIDGE, "demo"), env=None, cwd=None):
        self.data = Path(data)
        self.port = 0
        self.process = None
        self.output = ""
        self._command = [*command, "--data", str(data), *options]
        # The demo must never talk to a service manager that the tests did not set up.
        inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        self._env = inherited | (env or {})
        self._cwd = cwd

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def arguments(self):
        return [*self._command, "--port", str(self.port)]

    def start(self):
        """On a free port the first time, and on the same one after that."""
        self.output = ""
        self.process = subprocess.Popen(
            self.arguments(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=self._env,
            cwd=self._cwd,
        )
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True)
        self._reader.start()
        try:
            wait_until(
                lambda: _ADDRESS.search(self.output) or not self._reader.is_alive(), lambda: self.output
            )
            address = _ADDRESS.search(self.output)
            assert address, f"the demo did not start:\n{self.output}"
        except BaseException:
            self.kill()
            raise
        self.paired_url, self.port = address[0], int(address[1])
        self.url = f"http://127.0.0.1:{self.port}/"
        self.key = self.paired_url.partition("#key=")[2]
        return self

    def stop(self, number=signal.SIGTERM):
        """The exit status."""
        self.process.send_signal(number)
        return self.ended()

    def ended(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self, number=signal.SIGTERM):
        self.stop(number)
        return self.start()

    def request(self, method, path, body=None, headers=None):
        return request(self.port, method, path, body, headers)

    def get(self, path):
        """With the key for past games and the like, and otherwise as a phone that only watches."""
        stored = path.startswith(("/api/games", "/api/standings", "/api/people", "/api/trace"))
        return self.request("GET", path, headers={"Authorization": f"Bearer {self.key}"} if stored else None)

    def post(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        return self.request("POST", path, json.dumps({} if body is None else body), headers)

    def events(self):
        """The open event stream, to be read by lines and closed."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET", "/api/events", headers={"Connection": "close"})
        return connection.getresponse()

    def state(self):
        return self.get("/api/state").json

    def wait(self, condition, seconds=PATIENCE):
        """The first state that meets the condition."""

        def met():
            state = self.state()
            return state if condition(state) else None

        return wait_until(met, lambda: f"The state is {self.state()}\n{self.output}", seconds)

    def command(self, name, /, **body):
        """Sends a command that must be accepted, and gives the state after it."""
        reply = self.post(f"/api/{name}", body)
        assert reply.status == 200, reply.text
        return reply.json

    def put(self, stone, cell):
        return self.command("sim", put=stone, cell=cell)

    def lift(self, cell):
        return self.command("sim", lift=cell)

    def sink(self):
        return self.command("sim", sink=True)

    def press(self, button):
        return self.command("sim", button=button)

    def play(self, moves):
        """Plays turns by hand, such as "red@b3 gold@c3 white@d3xc3", each once the last is accepted."""
        for move in map(Move.parse, moves.split()):
            if move != PASS:
                self._play_turn(move)
        return self.state()

    def land(self, move):
        """The place or step of a turn, without its removals."""
        state = self.state()
        if move.origin:
            self.lift(move.origin)
            self.wait(lambda state: move.origin not in state["standing"])
        elif state["sensors"] == "presence":
            self.command("name", side=state["turn"] or "east", stone=move.stone)
        self.put(move.stone or state["board"][move.origin], move.target)

    def remove(self, cells, board):
        """Takes the gold on these cells, and sinks the other stones."""
        for cell in cells:
            self.lift(cell)
            self.wait(lambda state, cell=cell: cell not in state["standing"])
            if board[cell] != "gold":
                self.sink()

    def _play_turn(self, move):
        before = self.state()
        number = 0 if before["result"] else len(before["moves"])
        self.land(move)
        if move.removals:
            self.wait(lambda state: state["phase"] == "taking")
        self.remove(move.removals, before["board"])
        self.wait(lambda state: state["moves"] != before["moves"] and str(move) in state["moves"][number:])

    def _read(self, stream):
        with stream:
            for line in stream:
                self.output += line
