"""Recognising a moved or renamed file, so that its tags and descriptions follow it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, product
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, exists, select, update

from shapeseek.store import ledger, notes
from shapeseek.store.paths import is_on_disk
from shapeseek.store.schema import departures, files

_HAS_DEPARTED = exists().where(departures.c.path == files.c.path)


class _File(NamedTuple):
    id: int
    path: str
    digest: bytes
    arrived: bool
    present: bool
    has_notes: bool
    is_awaited: bool
    """Not so for a copy that was deleted while a twin stayed."""


def settle(connection: Connection, may_come_back: Callable[[str, str], bool]) -> dict[str, str]:
    """Pair files that are gone with new ones of the same geometry. Returns new paths by old path.

    A file that `may_come_back(old path, new path)` shares its notes with its twin, and stays.
    """
    moved = {}
    for twins in list(_twins_of_arrivals(connection)):
        here = [file for file in twins if file.present and is_on_disk(file.path)]
        new = [file for file in here if file.arrived]
        heirs = _match(sorted({*twins} - {*here}, key=lambda file: file.path), new)
        for old, heir in heirs.items():
            stays = old.present and may_come_back(old.path, heir.path)
            if old.has_notes:
                notes.copy(connection, giver=old.id, heir=heir.id)
                if not stays:
                    notes.clear(connection, old.id)
            if not stays:
                moved[old.path] = heir.path
        _share_notes(connection, here, copies={*new} - {*heirs.values()})
    ledger.withdraw(connection, moved)
    connection.execute(update(files).where(files.c.arrived).values(arrived=False))
    return moved


def _twins_of_arrivals(connection: Connection) -> Iterator[list[_File]]:
    arrivals = files.alias()
    states = (files.c.arrived, ledger.PRESENT, ledger.HAS_NOTES, ledger.PRESENT | _HAS_DEPARTED)
    query = (
        select(files.c.id, files.c.path, files.c.digest, *states)
        .where(files.c.digest.in_(select(arrivals.c.digest).where(arrivals.c.arrived)))
        .order_by(files.c.digest, files.c.path)
    )
    for _, group in groupby(map(_File._make, connection.execute(query)), lambda file: file.digest):
        if len(twins := list(group)) > 1:
            yield twins


def _share_notes(connection: Connection, here: Sequence[_File], copies: Iterable[_File]) -> None:
    """A copy under the same name may be the first half of a move, whose original is deleted later."""
    originals = {_ending(file, parts): file for file in here if file.has_notes for parts in (2, 1)}
    for copy in copies:
        original = originals.get(_ending(copy, 2)) or originals.get(_ending(copy, 1))
        if original and not copy.has_notes:
            notes.copy(connection, giver=original.id, heir=copy.id)


def _match(gone: Sequence[_File], new: Sequence[_File]) -> dict[_File, _File]:
    """Among identical files, match folder and name first, then the name alone, then any."""
    # Awaited files choose first, and then those with notes, so that none are lost if heirs are few.
    ranked = sorted(gone, key=lambda file: not file.has_notes)
    tiers = [[file for file in ranked if file.is_awaited == awaited] for awaited in (True, False)]
    heirs: dict[_File, _File] = {}
    for tier, parts in product(tiers, (2, 1, 0)):
        taken = set(heirs.values())
        waiting = defaultdict(list)
        for file in reversed(new):
            if file not in taken:
                waiting[_ending(file, parts)].append(file)
        for file in tier:
            if file not in heirs and (alike := waiting[_ending(file, parts)]):
                heirs[file] = alike.pop()
    return heirs


def _ending(file: _File, parts: int) -> tuple[str, ...]:
    return PurePath(file.path).parts[::-1][:parts]
