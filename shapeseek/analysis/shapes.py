"""A shape's vector, caption and thumbnail."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapeseek.analysis.engine import Engine, unit_sums
from shapeseek.analysis.results import Analysis
from shapeseek.analysis.views import Portrait, jpeg
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import SignedAxis
from shapeseek.model.fusion import Source


@dataclass(frozen=True)
class Streams:
    """What each stream makes of B shapes, before the gate."""

    shapes: np.ndarray
    views: np.ndarray
    sources: list[int]


def run_streams(engine: Engine, portraits: Sequence[Portrait]) -> Streams:
    points = engine.model.stream.config.shape_points
    views = engine.encoder.images([picture for portrait in portraits for picture in portrait.pictures])
    return Streams(
        engine.embed_clouds([sample_surface(portrait.shape, points).vertices for portrait in portraits]),
        unit_sums(views, [len(portrait.pictures) for portrait in portraits]),
        [int(Source.of(portrait.shape)) for portrait in portraits],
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
