"""A scan's objects, each with its mask, box, vector and caption."""

from collections import Counter
from typing import cast

import numpy as np

from shapeseek.analysis.closeups import overview
from shapeseek.analysis.engine import Engine, unit
from shapeseek.analysis.instances import Instances, find_instances
from shapeseek.analysis.objects import ObjectDescriber
from shapeseek.analysis.results import STRUCTURE, Analysis, Box, Preview, Scene, SceneObject
from shapeseek.analysis.survey import Survey, survey
from shapeseek.analysis.tiles import over_tiles
from shapeseek.analysis.views import jpeg
from shapeseek.geometry.palette import NO_COLOUR
from shapeseek.geometry.segments import segment_cloud
from shapeseek.geometry.types import UNPAINTED, Geometry, SignedAxis
from shapeseek.model.captioner import Caption
from shapeseek.synthetic.furniture import CLUTTER, ROLES, TABLE_TOP_THINGS

LEAST_SCORE, FEWEST_POINTS = 0.2, 20
PREVIEW_POINTS = 200_000
TABLE_TOP_STRUCTURE = ("wall", "table", "ceiling")
"""The floor of a scan that is too small for a room is what its things stand on."""


def analyse_scene(engine: Engine, geometry: Geometry, up: SignedAxis) -> Analysis:
    scan = survey(geometry, up)
    found = _segment(engine, scan)
    objects, owners = _objects(engine, scan, found)
    preview = _preview(scan, owners)
    picture = overview(preview.points * scan.zoom, None if scan.colours is None else preview.colours)
    contents = unit(sum((thing.vector for thing in objects), np.zeros_like(found.whole)))
    vector = unit(engine.encoder.images([picture])[0] + found.whole + contents)
    expected = () if scan.zoom == 1 else ("table top",)
    place = engine.caption(vector[None], NO_COLOUR[None], places=True, expected=expected)[0]
    scene = Scene(tuple(objects), np.append(owners, np.int32(-1))[scan.cells], preview)
    return Analysis(vector, scene_caption(place, objects), jpeg(picture), up, scene)


def _segment(engine: Engine, scan: Survey) -> Instances:
    def find(rows: np.ndarray) -> Instances:
        points, colours = scan.points[rows], None if scan.colours is None else scan.colours[rows]
        points[:, :2] -= points[:, :2].mean(axis=0)
        return find_instances(engine, segment_cloud(points, colours))

    return over_tiles(scan.points, find)


def _objects(engine: Engine, scan: Survey, found: Instances) -> tuple[list[SceneObject], np.ndarray]:
    """The surest things first and the structure last, with the (P,) id of each of the scan's points."""
    names, expected = (STRUCTURE, tuple(ROLES)) if scan.zoom == 1 else (TABLE_TOP_STRUCTURE, TABLE_TOP_THINGS)
    describer = ObjectDescriber(engine, scan.points, scan.colours, expected)
    members = _members(found.owners, len(found.scores))
    kept = [
        n for n, rows in enumerate(members) if len(rows) >= FEWEST_POINTS and found.scores[n] >= LEAST_SCORE
    ]
    things = sorted((n for n in kept if n >= len(STRUCTURE)), key=lambda n: -found.scores[n])
    parts = [n for n in kept if n < len(STRUCTURE)]
    described = [
        *describer.things([members[n] for n in things], found.embeddings[things]),
        *(describer.structure(members[n], names[n]) for n in parts),
    ]
    objects: list[SceneObject] = []
    owners = np.full(len(scan.points), -1, np.int32)
    for number, (n, seen) in enumerate(zip(things + parts, described, strict=True)):
        rows, score = members[n], float(found.scores[n])
        owners[rows] = number
        objects.append(
            SceneObject(
                id=number,
                label=seen.caption.noun,
                caption=str(seen.caption),
                score=score,
                box=_box(scan.in_file(scan.points[rows])),
                upright_box=_box(scan.points[rows] / scan.zoom),
                vector=seen.vector,
                thumbnail=seen.thumbnail,
            )
        )
    return objects, owners


def _members(owners: np.ndarray, count: int) -> list[np.ndarray]:
    ends = np.bincount(owners + 1, minlength=count + 1).cumsum()
    return np.split(np.argsort(owners, kind="stable"), ends[:-1])[1:]


def _box(points: np.ndarray) -> Box:
    return cast(Box, tuple(np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()))


def _preview(scan: Survey, owners: np.ndarray) -> Preview:
    rows = np.random.default_rng(0).permutation(len(owners))[:PREVIEW_POINTS]
    colours = np.full((len(rows), 3), UNPAINTED[:3], np.uint8) if scan.colours is None else scan.colours[rows]
    return Preview(scan.points[rows] / np.float32(scan.zoom), colours, owners[rows])


def scene_caption(place: Caption, objects: list[SceneObject]) -> str:
    """Such as "a bedroom with a bed, a desk and a chair": the labels that take up most room."""
    needless = (*STRUCTURE, CLUTTER, *place.noun.split())  # not "a table top with a table"
    bulk: Counter[str] = Counter()
    for thing in objects:
        if thing.label not in needless:
            volume = np.prod(np.subtract(thing.upright_box[3:], thing.upright_box[:3]))
            bulk[thing.label] += round(1e4 * thing.score * volume)
    *others, last = [str(Caption((), label)) for label, _ in bulk.most_common(3)] or [""]
    return f"{place} with {', '.join(others)}{' and ' if others else ''}{last}" if last else str(place)
