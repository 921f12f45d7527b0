"""Speaks on the computer's loudspeaker: espeak-ng makes the sound, and aplay plays it.

espeak-ng could play it too, but reports success when there is no loudspeaker. A thread tends the two
processes, so no caller ever waits for them.
"""

import os
import shutil
import signal
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Literal, NamedTuple

PACKAGES = {"espeak-ng": "espeak-ng", "aplay": "alsa-utils"}
"""Each program, and the Debian package that has it."""
MOST_WAITING = 3
MOST_CHARACTERS = 600
"""So little fits into a pipe, and writing it cannot block."""
LONGEST_SECONDS = 60.0
_LOOK_SECONDS = 0.05
_CLOSE_SECONDS = 0.5
_NICENESS = 10


class Trouble(NamedTuple):
    kind: Literal["missing", "no_speaker", "failed"]
    detail: str


def missing_programs() -> Trouble | None:
    packages = [package for program, package in PACKAGES.items() if not shutil.which(program)]
    return Trouble("missing", " ".join(packages)) if packages else None


def plain_text(text: str) -> str:
    """Even with markup off, espeak-ng obeys control characters, and reads what follows `[[` as phonemes."""
    return "".join(
        " " if char in "[]" or unicodedata.category(char) in ("Cc", "Cs") else char
        for char in text[:MOST_CHARACTERS]
    )


class Speaker:
    def __init__(self, voice: str, translate: Callable[[str], str] = str) -> None:
        """`translate` is called on the speaker's thread, and may be slow."""
        self.trouble = missing_programs()
        """Why the last sentence was not heard."""
        self._voice, self._translate = voice, translate
        self._changed = threading.Condition()
        self._waiting: deque[str] = deque()
        self._hushed = self._closed = False
        self._thread = threading.Thread(target=self._keep_speaking, name="speech", daemon=True)
        self._thread.start()

    def say(self, sentences: Sequence[str]) -> None:
        """After what is being said, unless that has fallen so far behind the hands that it would mislead."""
        with self._changed:
            if len(self._waiting) + len(sentences) > MOST_WAITING:
                self.hush()
            self._waiting.extend(sentences)
            self._changed.notify()

    def hush(self) -> None:
        with self._changed:
            self._waiting.clear()
            self._hushed = True

    def close(self) -> None:
        with self._changed:
            self._closed = self._hushed = True
            self._changed.notify()
        self._thread.join(_CLOSE_SECONDS)

    def _keep_speaking(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                text, self._hushed = self._waiting.popleft(), False
            try:
                self.trouble = missing_programs() or self._speak(plain_text(self._translate(text)))
            except Exception as error:  # A thread that dies ends the daemon.
                self.trouble = Trouble("failed", repr(error))

    def _speak(self, text: str) -> Trouble | None:
        with ExitStack() as running:

            def start(command: list[str], stdin: IO[bytes] | int, stdout: int) -> Popen[bytes]:
                process = running.enter_context(Popen(command, 0, stdin=stdin, stdout=stdout, stderr=PIPE))
                running.callback(process.kill)
                return process

            maker = start(["espeak-ng", "--stdin", "--stdout", "-b", "1", "-v", self._voice], PIPE, PIPE)
            assert maker.stdin
            assert maker.stdout
            with maker.stdout:
                player = start(["aplay", "--quiet"], maker.stdout, DEVNULL)
            with maker.stdin, suppress(BrokenPipeError, ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, maker.pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
                maker.stdin.write(text.encode())
            return self._outcome(maker, player)

    def _outcome(self, maker: Popen[bytes], player: Popen[bytes]) -> Trouble | None:
        give_up = time.monotonic() + LONGEST_SECONDS
        for process in (player, maker):
            while process.poll() is None:
                if self._hushed:
                    return self.trouble
                if time.monotonic() > give_up:
                    return Trouble("failed", f"> {LONGEST_SECONDS:g} s")
                time.sleep(_LOOK_SECONDS)
        # When aplay gives up first, espeak-ng dies of the broken pipe.
        if maker.returncode not in (0, -signal.SIGPIPE):
            return Trouble("failed", _last_words(maker))
        return Trouble("no_speaker", _last_words(player)) if player.returncode else None


def _last_words(process: Popen[bytes]) -> str:
    assert process.stderr
    lines = process.stderr.read().decode(errors="replace").strip().splitlines()
    return lines[-1][:200] if lines else str(process.returncode)
