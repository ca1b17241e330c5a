"""From the paths that a user names to sources."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from shapeseek.store.paths import AnyPath, absolute, enclosing, file_on_disk
from shapeseek.store.records import KindOption, Source, UpOption


def source_at(
    path: AnyPath, kind: KindOption, up: UpOption, exclude: Sequence[str], root: AnyPath | None
) -> Source:
    place = absolute(path)
    if root is None:
        root = place if Path(place).is_dir() else file_on_disk(place).parent.parent
    return Source(place, absolute(root), kind, up, tuple(exclude))


def spelled_as_before(named: Sequence[Source], earlier: Sequence[Source]) -> list[Source]:
    """Where letter case does not matter, `c:\\models` must not add all of `C:\\Models` a second time."""
    spellings = {place.lower(): place for source in earlier for place in enclosing(source.path)}
    respelled = (
        replace(source, path=_respell(source.path, spellings), root=_respell(source.root, spellings))
        for source in named
    )
    return list(dict.fromkeys(respelled))


def _respell(path: str, spellings: Mapping[str, str]) -> str:
    for place in reversed(list(enclosing(path))):
        if (earlier := spellings.get(place.lower())) is not None:
            with suppress(OSError):
                if earlier == place or Path(earlier).samefile(place):
                    return earlier + path.removeprefix(place)
    return path
