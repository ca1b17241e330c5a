"""Comparing the disk with the library: what to read, and what has gone."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from shapeseek.geometry.readers import SUFFIXES, is_model
from shapeseek.indexer import drives, staleness, stamps
from shapeseek.indexer.walk import Walk, unreadable
from shapeseek.store import ledger, places, sources
from shapeseek.store.database import Database
from shapeseek.store.paths import enclosing, file_on_disk, is_archive
from shapeseek.store.places import Place
from shapeseek.store.records import Failure, Source

_BROKEN_LINK = "The link points to nothing. Nothing behind it was removed."
_UNPLUGGED = (
    "The drive that was here seems to be unplugged, so nothing in it was removed. "
    "If its files are gone for good, give this path to `shapeseek remove`."
)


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
    unsupported: Counter[str] = field(default_factory=Counter)
    walked: list[Source] = field(default_factory=list)
    new_places: dict[str, Place] = field(default_factory=dict)
    gone_places: set[str] = field(default_factory=set)


def make_plan(database: Database, chosen: Sequence[Source], fingerprint: str) -> Plan:
    """Changes nothing: `record` does."""
    plan = Plan()
    with database.read() as connection:
        # Of nested sources, the inner one owns its files.
        skip = {*sources.ignored_paths(connection), *(source.path for source in chosen)}
        for source in chosen:
            _add_source(plan, connection, source, skip, staleness.recipe(source, fingerprint))
    return plan


def record(connection: Connection, plan: Plan, chosen: Sequence[Source]) -> None:
    """Remember the sources, and take the missing files out of the results."""
    earlier = {source.path for source in sources.remembered(connection)}
    ignored = set(sources.ignored_paths(connection))
    named, walked = {source.path for source in chosen}, {source.path for source in plan.walked}
    for path in earlier - named:
        if not walked.isdisjoint(enclosing(path)) and ignored.isdisjoint(enclosing(path)):
            sources.forget(connection, path)  # its files now belong to the folder around it
    for source in plan.walked:
        sources.remember(connection, source)
    places.forget(connection, plan.gone_places)
    places.put(connection, plan.new_places)
    ledger.withdraw_missing(connection, plan.missing)
    mistyped = named - walked - earlier
    sources.record_failures(connection, [failure for failure in plan.failed if failure.path not in mistyped])


def _add_source(plan: Plan, connection: Connection, source: Source, skip: set[str], recipe: str) -> None:
    known = ledger.known_within(connection, source.path)
    try:
        file_on_disk(source.path).stat()
    except OSError as error:
        if not known:
            plan.failed.append(unreadable(source.path, error, "Check the path."))
        elif drives.is_deleted_file(source.path):
            plan.missing.update(known)
        else:
            plan.failed.append(unreadable(source.path, error))
        return

    walk = Walk(source.path, exclude=source.exclude, skip=skip)
    had_items, other_jobs = bool(known), len(plan.jobs)
    for path, status in walk:
        stamp = stamps.stamp(status)
        before = known.pop(path, None)
        if before is not None and staleness.is_fresh(before, stamp, recipe, source.root):
            plan.unchanged += 1
        elif before is not None or path == source.path or is_archive(path) or is_model(path):
            plan.jobs.append(Job(path, source, stamp, status.st_size))
    plan.unsupported += walk.unsupported
    may_hold_models = had_items or len(plan.jobs) > other_jobs or walk.unreachable or walk.broken_links
    # A folder that was emptied stays a source, since its files may come back.
    if may_hold_models or sources.is_listed(connection, source.path):
        plan.walked.append(source)
        _add_unfound(plan, walk, set(known), places.known_within(connection, source.path))


def _add_unfound(plan: Plan, walk: Walk, unfound: set[str], before: Mapping[str, Place]) -> None:
    """What a walk did not find has gone, unless the walk could not see where it is."""
    lacking = {place for path in unfound for place in (walk.top, *enclosing(path, below=walk.top))}
    # A link to a drive that is unplugged is broken too, so what was behind it is kept.
    links = [link for link in walk.broken_links if link in lacking or Path(link).suffix.lower() in SUFFIXES]
    failed = walk.unreachable + [Failure(link, _BROKEN_LINK) for link in links]
    skipped = {place for place in (*lacking, *before) if place in walk.skip and place != walk.top}
    unseen = skipped | {failure.path for failure in failed}

    def is_seen(path: str) -> bool:
        return unseen.isdisjoint(enclosing(path))

    found = set(walk.identities.values())
    for folder in sorted(lacking & before.keys()):  # outer ones first, so that a drive is named once
        was = before[folder]
        is_renamed = was.identity in found and not was.is_mount  # a drive's identity may pass to the next
        if is_seen(folder) and not is_renamed and drives.is_unplugged(folder, was):
            failed.append(Failure(folder, _UNPLUGGED))
            unseen.add(folder)

    plan.failed += failed
    plan.missing.update(filter(is_seen, unfound))
    plan.gone_places.update(filter(is_seen, before.keys() - walk.identities.keys()))
    for path, identity in walk.identities.items():
        if (path not in before or before[path].identity != identity) and is_seen(path):
            plan.new_places[path] = Place(identity, os.path.ismount(path))
