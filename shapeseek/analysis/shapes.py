"""A shape's vector, caption and thumbnail."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapeseek.analysis.engine import Engine, unit_sums
from shapeseek.analysis.results import Analysis
from shapeseek.analysis.views import Portrait, jpeg
from shapeseek.geometry.pose import yaw
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import SignedAxis
from shapeseek.model.fusion import Source

TURNS = {Source.MESH: 1, Source.BARE_MESH: 1, Source.CLOUD: 4, Source.BARE_CLOUD: 4}
"""How many ways round the 3D stream sees a shape. Sparse clouds rest on it most."""


@dataclass(frozen=True)
class Streams:
    """What each stream makes of B shapes, before the gate."""

    shapes: np.ndarray
    views: np.ndarray
    sources: list[int]


def run_streams(engine: Engine, portraits: Sequence[Portrait]) -> Streams:
    sources = [Source.of(portrait.shape) for portrait in portraits]
    clouds = []
    for portrait, source in zip(portraits, sources, strict=True):
        points = sample_surface(portrait.shape, engine.model.stream.config.shape_points).vertices
        clouds += [points @ yaw(90 * turn).T for turn in range(TURNS[source])]
    views = engine.encoder.images([picture for portrait in portraits for picture in portrait.pictures])
    return Streams(
        unit_sums(engine.embed_clouds(clouds), [TURNS[source] for source in sources]),
        unit_sums(views, [len(portrait.pictures) for portrait in portraits]),
        [int(source) for source in sources],
    )


def analyse_shapes(
    engine: Engine, portraits: Sequence[Portrait], ups: Sequence[SignedAxis]
) -> list[Analysis]:
    if not portraits:
        return []
    streams = run_streams(engine, portraits)
    vectors = engine.fuse(streams.shapes, streams.views, streams.sources)
    captions = engine.caption(vectors, np.stack([portrait.palette for portrait in portraits]))
    return [
        Analysis(vector, str(caption), jpeg(portrait.pictures[0]), up)
        for vector, caption, portrait, up in zip(vectors, captions, portraits, ups, strict=True)
    ]
