"""Whether a file must be read again, decided without opening it."""

from sqlalchemy import Connection

from shapeseek.geometry.readers import READER_VERSION
from shapeseek.indexer.stamps import ABSENT, stamp_of
from shapeseek.store import catalogue
from shapeseek.store.ledger import Known, known_within
from shapeseek.store.paths import file_on_disk, is_within
from shapeseek.store.records import Source, UpOption


def recipe(source: Source, fingerprint: str) -> str:
    """Everything but the files themselves that an item depends on."""
    return f"{READER_VERSION} {source.kind} {source.up} {fingerprint}"


def _is_unedited(known: Known, current_stamp: str) -> bool:
    if known.stamp != current_stamp:
        return False
    return not known.side_files or all(stamp_of(path) == then for path, then in known.side_files)


def is_fresh(known: Known, current_stamp: str, current_recipe: str, root: str) -> bool:
    if known.warned_in is not None and not is_within(root, known.warned_in):
        return False  # a wider root may hold the side file that was missing
    return known.recipe == current_recipe and _is_unedited(known, current_stamp)


def answers_for_file(connection: Connection, path: str, up: UpOption) -> bool:
    """Whether a query about a file can use its stored analysis, as it must if its drive is unplugged."""
    if (known := known_within(connection, path).get(path)) is None:
        return False
    current_stamp = stamp_of(file_on_disk(path))
    is_current = current_stamp == ABSENT or _is_unedited(known, current_stamp)
    return is_current and up in ("auto", catalogue.item(connection, path).up)
