"""A scan's objects, each with its mask, box, vector and caption."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.spatial import KDTree

from shapeseek.analysis.closeups import SURROUNDINGS, closeups, overview
from shapeseek.analysis.engine import Engine, unit, unit_sums
from shapeseek.analysis.instances import Instances, find_instances
from shapeseek.analysis.results import STRUCTURE, Analysis, Box, Preview, Scene, SceneObject
from shapeseek.analysis.survey import Survey, survey
from shapeseek.analysis.tiles import over_tiles
from shapeseek.analysis.views import jpeg, posed
from shapeseek.geometry.palette import COLOUR_NAMES, palette
from shapeseek.geometry.segments import segment_cloud
from shapeseek.geometry.types import UNPAINTED, Geometry, SignedAxis
from shapeseek.model.captioner import Caption

LEAST_SCORE, FEWEST_POINTS = 0.12, 20
PREVIEW_POINTS = 200_000
VIEWS = 2
SHARES = np.array([0.55, 0.2, 0.25], np.float32)
"""Of an object's vector: from its pictures, from its points as a shape, and from its queries."""


@dataclass(frozen=True)
class Evidence:
    """What there is to say about one object."""

    vectors: np.ndarray
    """(3, 768), in the order of `SHARES`."""
    palette: np.ndarray
    thumbnail: bytes


def analyse_scene(engine: Engine, geometry: Geometry, up: SignedAxis) -> Analysis:
    scan = survey(geometry, up)
    found = segment_scan(engine, scan)
    members = _members(found.owners, len(found.scores))
    kept = [
        n
        for n in sorted(range(len(members)), key=lambda n: (n < len(STRUCTURE), -found.scores[n]))
        if len(members[n]) >= FEWEST_POINTS and found.scores[n] >= LEAST_SCORE
    ]
    evidence = list(gather_evidence(engine, scan, found, [(n, members[n]) for n in kept]))
    vectors = unit(
        np.array([SHARES @ seen.vectors for seen in evidence]).reshape(len(kept), len(found.whole))
    )
    captions = engine.caption(vectors, np.array([seen.palette for seen in evidence])) if kept else []

    objects = []
    for number, (n, seen, vector, caption) in enumerate(zip(kept, evidence, vectors, captions, strict=True)):
        if n < len(STRUCTURE):
            caption = Caption(caption.modifiers, STRUCTURE[n])
        points = scan.points[members[n]]
        boxes = _box(scan.in_file(points)), _box(points / scan.zoom)
        objects.append(
            SceneObject(
                number, caption.noun, str(caption), float(found.scores[n]), *boxes, vector, seen.thumbnail
            )
        )

    numbers = np.full(len(members) + 1, -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    owners = numbers[found.owners]
    preview = _preview(scan, owners)
    picture = overview(preview.points * scan.zoom, None if scan.colours is None else preview.colours)
    vector = unit(engine.encoder.images([picture])[0] + found.whole + unit(vectors.sum(axis=0)))
    place = engine.caption(vector[None], np.zeros((1, len(COLOUR_NAMES))), places=True)[0]
    scene = Scene(tuple(objects), np.append(owners, np.int32(-1))[scan.cells], preview)
    return Analysis(vector, f"{place}{_contents(objects)}", jpeg(picture), up, scene)


def segment_scan(engine: Engine, scan: Survey) -> Instances:
    def find(rows: np.ndarray) -> Instances:
        points = scan.points[rows]
        points[:, :2] -= points[:, :2].mean(axis=0)
        return find_instances(
            engine, segment_cloud(points, None if scan.colours is None else scan.colours[rows])
        )

    return over_tiles(scan.points, find)


def gather_evidence(
    engine: Engine, scan: Survey, found: Instances, things: list[tuple[int, np.ndarray]]
) -> Iterator[Evidence]:
    """For each instance, given with its rows of the scan."""
    plan = KDTree(scan.points[:, :2], leafsize=256, balanced_tree=False)
    for instance, rows in things:
        random = np.random.default_rng(0)
        shares = (
            np.zeros(len(COLOUR_NAMES), np.float32) if scan.colours is None else palette(scan.colours[rows])
        )
        if instance < len(STRUCTURE):
            rows = random.permutation(rows)[:20_000]
            picture = overview(scan.points[rows], None if scan.colours is None else scan.colours[rows])
            yield Evidence(np.tile(engine.classes[instance].cpu().numpy(), (3, 1)), shares, jpeg(picture))
            continue
        points = scan.points[rows]
        low, high = points.min(axis=0) - SURROUNDINGS, points.max(axis=0) + SURROUNDINGS
        around = np.array(plan.query_ball_point((low + high)[:2] / 2, (high - low)[:2].max() / 2, p=np.inf))
        around = around[((scan.points[around] > low) & (scan.points[around] < high)).all(axis=1)]
        colours = None if scan.colours is None else scan.colours[around]
        pictures = closeups(scan.points[around], colours, found.owners[around] == instance, VIEWS)
        alone = posed(
            Geometry(random.permutation(points)[: engine.model.stream.config.shape_points].astype(float)), "z"
        )
        views = unit_sums(engine.encoder.images(pictures), [len(pictures)])
        vectors = np.vstack([views, engine.embed_clouds([alone.vertices]), found.embeddings[instance]])
        yield Evidence(vectors, shares, jpeg(pictures[0]))


def _members(owners: np.ndarray, count: int) -> list[np.ndarray]:
    return np.split(
        np.argsort(owners, kind="stable"), np.bincount(owners + 1, minlength=count + 1).cumsum()[:-1]
    )[1:]


def _box(points: np.ndarray) -> Box:
    return cast(Box, tuple(np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()))


def _preview(scan: Survey, owners: np.ndarray) -> Preview:
    rows = np.random.default_rng(0).permutation(len(owners))[:PREVIEW_POINTS]
    colours = np.full((len(rows), 3), UNPAINTED[:3], np.uint8) if scan.colours is None else scan.colours[rows]
    return Preview(scan.points[rows] / np.float32(scan.zoom), colours, owners[rows])


def _contents(objects: list[SceneObject]) -> str:
    """Such as " with a bed, a desk and a chair": the labels that take up most room."""
    bulk: Counter[str] = Counter()
    for thing in objects:
        if thing.label not in STRUCTURE:
            bulk[thing.label] += round(
                1e4 * thing.score * np.prod(np.subtract(thing.upright_box[3:], thing.upright_box[:3]))
            )
    *others, last = [str(Caption((), label)) for label, _ in bulk.most_common(3)] or [""]
    return last and f" with {', '.join(others)}{' and ' if others else ''}{last}"
