"""A throwaway library to run an evaluation in."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from shapeseek.analysis.analyser import Analyser
from shapeseek.indexer.results import Progress
from shapeseek.library import Library
from shapeseek.store.filters import Filter
from shapeseek.store.records import Failure, KindOption, UpOption


class RememberingAnalyser(Analyser):
    """Every variation is asked the same texts, so each is embedded once."""

    @cached_property
    def _vectors(self) -> dict[str, np.ndarray]:
        return {}

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, super().embed_texts(new), strict=True))
        return np.stack([self._vectors[text] for text in texts])


class Bench:
    def __init__(self, folder: Path, library: Library, progress: Callable[[Progress], object]) -> None:
        self.library, self._progress = library, progress
        self.root = folder / "0"
        """Holds the files. Its name and theirs are numbers, which tell the library nothing."""
        self.failed: list[Failure] = []
        self._origins: dict[str, str] = {}
        self._indexed: set[str] = set()
        self._tags = count()

    def new_path(self, origin: str, suffix: str = ".ply", depth: int = 0) -> Path:
        """For a file in a folder of its own, `depth` folders down. A failure is reported under `origin`."""
        number = str(len(self._origins))
        path = self.root.joinpath(number, *["0"] * depth, number + suffix)
        path.parent.mkdir(parents=True)
        self._origins[str(path)] = origin
        return path

    def index(
        self,
        paths: Iterable[str],
        *,
        kind: KindOption = "auto",
        up: UpOption = "auto",
        root: Path | None = None,
    ) -> None:
        if not (paths := list(paths)):  # `Library.index` would take that for a rescan
            return
        root = root or self.root
        failed = self.library.index(*paths, kind=kind, up=up, root=root, progress=self._progress).failed
        self._indexed.update(set(paths) - {failure.path for failure in failed})
        self.failed += [Failure(self._origins.get(one.path, one.path), one.reason) for one in failed]

    def only(self, paths: Iterable[str]) -> Filter:
        """What makes the library answer as if it held these files alone.

        No item's vector depends on its neighbours, so one analysis serves every library that it is part of.
        """
        tag = str(next(self._tags))
        self.library.tag(*self._indexed.intersection(paths), add=[tag])
        return Filter(tags=[tag])


@contextmanager
def open_bench(
    analyser: Analyser, progress: Callable[[Progress], object] = lambda progress: None
) -> Iterator[Bench]:
    # Windows cannot delete a FAISS file that is still mapped, which must not cost the figures.
    with tempfile.TemporaryDirectory(prefix="shapeseek-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        # Named outright, or $SHAPESEEK_DATABASE would put these rows among the user's own.
        database = f"sqlite:///{folder / 'library.sqlite'}"
        with Library(folder, database=database, analyser=analyser) as library:
            yield Bench(folder, library, progress)
