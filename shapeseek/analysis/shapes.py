"""A shape's vector, caption and thumbnail."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shapeseek.analysis.engine import Engine, unit_sums
from shapeseek.analysis.results import Analysis
from shapeseek.analysis.threads import in_parallel
from shapeseek.analysis.triage import Verdict
from shapeseek.analysis.views import Portrait, jpeg, portray
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.model.fusion import Source

FAMILIAR = 10.0
"""Log odds for each unit of likeness to the nearest word: a thing is known best the right way up."""
JUDGED = 0.6
"""How far the pose judge is believed, since it often errs where the pose head does."""


@dataclass(frozen=True)
class Streams:
    """What each stream makes of B shapes, before the gate."""

    shapes: np.ndarray
    views: np.ndarray
    sources: list[int]


def run_streams(engine: Engine, portraits: Sequence[Portrait]) -> Streams:
    points = engine.model.stream.config.shape_points
    clouds = in_parallel(lambda portrait: sample_surface(portrait.shape, points).vertices, portraits)
    views = engine.see([picture for portrait in portraits for picture in portrait.pictures])
    return Streams(
        engine.sense(clouds, upright=True).embeddings,
        unit_sums(views, [len(portrait.pictures) for portrait in portraits]),
        [int(Source.of(portrait.shape)) for portrait in portraits],
    )


def analyse_shapes(engine: Engine, shapes: Sequence[tuple[Geometry, Verdict]]) -> list[Analysis]:
    """A shape that may stand in several ways gets the weighted mean of their vectors."""
    if not shapes:
        return []
    poses = [(geometry, *likely) for geometry, verdict in shapes for likely in verdict.ups.items()]
    geometries, ups, odds = zip(*poses, strict=True)
    portraits = in_parallel(portray, geometries, ups)
    streams = run_streams(engine, portraits)
    fused = engine.fuse(streams.shapes, streams.views, streams.sources)
    evidence = FAMILIAR * engine.familiarities(fused) + JUDGED * engine.uprightness(streams.views)
    weights = np.array(odds) * np.exp(evidence)

    counts = [len(verdict.ups) for _, verdict in shapes]
    vectors = unit_sums(weights[:, None] * fused, counts)
    shown = [start + weights[start:end].argmax() for start, end in pairwise(np.cumsum([0, *counts]))]
    captions = engine.caption(vectors, np.stack([portraits[pose].palette for pose in shown]))
    described = zip(vectors, captions, shown, engine.prominences(vectors), strict=True)
    return [
        Analysis(vector, str(caption), jpeg(portraits[pose].pictures[0]), ups[pose], prominence=prominence)
        for vector, caption, pose, prominence in described
    ]
