"""What all visitors share: one library, and so one model."""

import threading
from contextlib import suppress

from shapeseek.errors import ShapeseekError
from shapeseek.library import Library
from shapeseek.store.records import Status
from shapeseek.webui.background import BackgroundIndexer


class Workspace:
    def __init__(self, library: Library, *, writable: bool) -> None:
        self.library, self.writable = library, writable
        self.indexer = BackgroundIndexer(library)
        self._edits = 0
        self._status: tuple[object, Status] | None = None
        self._warming = threading.Thread(target=self._load_model)

    def edited(self) -> None:
        self._edits += 1

    def revision(self) -> object:
        """Changes when remembered answers may be out of date. The count notices other processes."""
        return self._edits, self.indexer.steps, self.library.count()

    def status(self) -> Status:
        revision = self.revision()
        if self._status is None or self._status[0] != revision:
            self._status = revision, self.library.status()
        return self._status[1]

    def warm_up(self) -> None:
        """Load the model while the first page is being read."""
        self._warming.start()

    def _load_model(self) -> None:
        with suppress(ShapeseekError):  # the first query will meet it again, and show it
            self.library.search("a chair", k=1)

    def close(self) -> None:
        self.indexer.stop()
        self.indexer.wait()
        if self._warming.is_alive():
            self._warming.join()
