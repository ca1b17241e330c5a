"""Worker processes, so that a reader that crashes or hangs costs one call and nothing else.

They are plain subprocesses that take pickled calls on a pipe. `multiprocessing` would import the
user's script again in each of them, and its pools lose every pending call when one worker dies.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from shapeseek.errors import ShapeseekError, UnreadableFileError

T = TypeVar("T")


class Workers:
    """As many processes as there have been calls at once. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._busy: set[subprocess.Popen[bytes]] = set()

    def call(self, function: Callable[..., T], *arguments: Any, timeout_s: float) -> T:
        process = self._take()
        assert process.stdin is not None and process.stdout is not None
        watchdog = threading.Timer(timeout_s, process.kill)
        watchdog.start()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            result, problem = pickle.load(process.stdout)
        except BaseException as error:
            self._retire(process)
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            watchdog.join(0.05)
            raise UnreadableFileError(
                "The reader crashed on this file, or ran out of memory. Export it again."
                if watchdog.is_alive()
                else f"Reading it took more than {timeout_s:.0f} seconds, which is the limit for its size."
            ) from None
        finally:
            watchdog.cancel()
        with self._lock:
            self._busy.discard(process)
            self._idle.append(process)
        if problem is not None:
            raise UnreadableFileError(problem)
        return result

    def close(self) -> None:
        """Calls that are under way fail as if their worker had crashed."""
        with self._lock:
            idle, self._idle = self._idle, []
            for process in self._busy:
                process.kill()
        for process in idle:
            self._retire(process)

    def _take(self) -> subprocess.Popen[bytes]:
        while True:
            with self._lock:
                if not self._idle:
                    self._busy.add(process := _start())
                    return process
                self._busy.add(process := self._idle.pop())
            if process.poll() is None:
                return process
            self._retire(process)  # it was killed while idle, which is not the next file's fault

    def _retire(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            self._busy.discard(process)
        with suppress(OSError), process:  # which closes its pipes and waits for it
            process.kill()


def _start() -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OMP_NUM_THREADS": "1",  # the model has better use for the cores
    }
    # -P keeps the current folder, which may be full of downloads, off the import path.
    command = [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    )


def serve() -> None:
    """A worker's life. It ends when its parent does, since that closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a C library prints must not end up in a reply
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, str | None]:
    try:
        return function(*arguments), None
    except ShapeseekError as error:
        return None, str(error)
