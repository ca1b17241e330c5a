"""Comparing the disk with the library: what to read, and what has gone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from shapeseek.geometry.readers import SUFFIXES, is_model
from shapeseek.indexer import drives, staleness, stamps
from shapeseek.indexer.walk import Walk
from shapeseek.store import ledger, sources
from shapeseek.store.database import Database
from shapeseek.store.paths import enclosing, is_archive
from shapeseek.store.records import Failure, Source


class Job(NamedTuple):
    path: str
    source: Source
    stamp: str
    disk_size: int


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    unchanged: int = 0
    missing: set[str] = field(default_factory=set)
    failed: list[Failure] = field(default_factory=list)


def make_plan(database: Database, chosen: Sequence[Source], weights: str) -> Plan:
    """Also remembers the sources, and takes the missing files out of the results."""
    plan = Plan()
    with database.read() as connection:
        identities = sources.identities(connection)
        ignored = set(sources.ignored_paths(connection))
    skip = {*ignored, *(source.path for source in chosen)}  # of nested sources, the inner one owns its files

    reached = {}
    for source in chosen:
        with database.read() as connection:
            known = ledger.known_within(connection, source.path)
        try:
            reached[source] = drives.identity(source.path, identities.get(source.path) if known else None)
        except OSError as error:
            if known and drives.is_deleted_file(source.path):
                plan.missing.update(known)
            else:
                advice = "Nothing in it was removed." if known else "Check the path."
                plan.failed.append(Failure(source.path, f"It cannot be read: {error.strerror}. {advice}"))
        else:
            _compare(plan, source, known, skip, staleness.recipe(source, weights))

    with database.write() as connection:
        walked = {source.path for source in reached}
        for earlier in identities.keys() - skip:
            if not walked.isdisjoint(enclosing(earlier)) and ignored.isdisjoint(enclosing(earlier)):
                sources.forget(connection, earlier)  # its files now belong to the folder around it
        for source, identity in reached.items():
            sources.remember(connection, source, identity)
        ledger.withdraw(connection, plan.missing)
        mistyped = {source.path for source in chosen if source not in reached} - identities.keys()
        sources.record_failures(
            connection, [failure for failure in plan.failed if failure.path not in mistyped]
        )
    return plan


def _compare(plan: Plan, source: Source, known: dict[str, ledger.Known], skip: set[str], recipe: str) -> None:
    walk = Walk(source.path, exclude=source.exclude, skip=skip)
    for path, status in walk:
        stamp = stamps.stamp(status)
        before = known.pop(path, None)
        if before is not None and staleness.is_fresh(before, stamp, recipe, source.root):
            plan.unchanged += 1
        elif before is not None or path == source.path or is_archive(path) or is_model(path):
            plan.jobs.append(Job(path, source, stamp, status.st_size))

    # A link to a drive that is unplugged is broken too, so what was behind it is kept.
    with_items = {place for path in known for place in enclosing(path, below=source.path)}
    failed = walk.unreachable + [
        Failure(link, "The link points to nothing. Nothing behind it was removed.")
        for link in walk.broken_links
        if link in with_items or Path(link).suffix.lower() in SUFFIXES
    ]
    plan.failed += failed
    unseen = {failure.path for failure in failed} | ((with_items & skip) - {source.path})
    plan.missing.update(path for path in known if unseen.isdisjoint(enclosing(path)))
