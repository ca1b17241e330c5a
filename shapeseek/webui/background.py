"""Indexing on a thread of its own, so that it outlives the page that started it."""

import logging
import threading
from dataclasses import dataclass

from shapeseek.errors import ShapeseekError
from shapeseek.indexer.results import IndexReport, Progress
from shapeseek.library import Library
from shapeseek.store.records import KindOption, UpOption


@dataclass(frozen=True)
class Unfinished:
    reason: str


class BackgroundIndexer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._starting = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self.progress: Progress | None = None
        """None while it looks for changes."""
        self.outcome: IndexReport | Unfinished | None = None
        """Of the last run."""
        self.steps = 0
        """Goes up whenever the library may have changed."""

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start(self, *paths: str, kind: KindOption = "auto", up: UpOption = "auto") -> None:
        """With no paths, rescan."""
        with self._starting:
            if self.running:
                raise ShapeseekError("Another folder is being indexed. Try again when that is done.")
            self.progress = self.outcome = None
            self._stopping.clear()
            self._thread = threading.Thread(target=self._run, args=(paths, kind, up))
            self._thread.start()

    def stop(self) -> None:
        """After the batch in hand."""
        self._stopping.set()

    def wait(self) -> None:
        if self._thread is not None:
            self._thread.join()

    def _run(self, paths: tuple[str, ...], kind: KindOption, up: UpOption) -> None:
        try:
            self.outcome = self._library.index(*paths, kind=kind, up=up, progress=self._advance)
        except (ShapeseekError, OSError) as error:
            self.outcome = Unfinished(str(error))
        except Exception:
            logging.getLogger(__name__).exception("Indexing failed")
            self.outcome = Unfinished("Indexing failed. The terminal that runs the app has the details.")
        self.steps += 1

    def _advance(self, progress: Progress) -> None:
        self.progress = progress
        self.steps += 1
        if self._stopping.is_set():
            raise ShapeseekError("Stopped. What was finished is kept, and a rescan goes on from there.")
