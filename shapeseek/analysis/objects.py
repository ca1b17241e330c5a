"""The vector, caption and thumbnail of one object of a scan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from shapeseek.analysis.closeups import SURROUNDINGS, closeups, overview
from shapeseek.analysis.engine import Engine, unit, unit_sums
from shapeseek.analysis.threads import in_parallel
from shapeseek.analysis.views import jpeg, posed
from shapeseek.geometry.palette import NO_COLOUR, palette
from shapeseek.geometry.types import Geometry
from shapeseek.model.captioner import Caption
from shapeseek.model.fusion import Source
from shapeseek.synthetic.furniture import CLASSES

QUERY_SHARE = 0.3
"""Beside the gate's vector. An object's queries know what the gate cannot: its size and its place."""
SECOND_LOOK = 500
"""An object with this many points is worth two pictures."""
OVERVIEW_POINTS = 20_000
AT_ONCE = 32


@dataclass(frozen=True)
class Appearance:
    vector: np.ndarray
    caption: Caption
    thumbnail: bytes


class ObjectDescriber:
    """For the objects of one upright scan in metres. Each is given as its rows of `points`."""

    def __init__(
        self, engine: Engine, points: np.ndarray, colours: np.ndarray | None, expected: Sequence[str]
    ) -> None:
        self.engine, self.points, self.colours, self.expected = engine, points, colours, expected
        self._plan = KDTree(points[:, :2], leafsize=256, balanced_tree=False)

    def things(self, members: Sequence[np.ndarray], queries: np.ndarray) -> Iterator[Appearance]:
        engine, count = self.engine, self.engine.model.stream.config.shape_points
        for start in range(0, len(members), AT_ONCE):
            batch = members[start : start + AT_ONCE]
            pictures = in_parallel(self.pictures, batch)
            alone = [
                posed(Geometry(self.points[_some(rows, count)].astype(float)), "z").vertices for rows in batch
            ]
            views = unit_sums(engine.see(list(chain(*pictures))), [len(few) for few in pictures])
            fused = engine.fuse(
                engine.sense(alone, upright=True).embeddings, views, [Source.SCAN.value] * len(batch)
            )
            vectors = unit(fused + QUERY_SHARE * queries[start : start + AT_ONCE])
            for vector, caption, (best, *_) in zip(
                vectors, self._captions(vectors, batch), pictures, strict=True
            ):
                yield Appearance(vector, caption, jpeg(best))

    def structure(self, rows: np.ndarray, name: str) -> Appearance:
        """A surface that is known by its name, one of `CLASSES`, and needs no close look."""
        vector, rows = self.engine.classes[CLASSES.index(name)].cpu().numpy(), _some(rows, OVERVIEW_POINTS)
        caption = Caption(self._captions(vector[None], [rows])[0].modifiers, name)
        return Appearance(vector, caption, jpeg(overview(self.points[rows], self._colours(rows))))

    def pictures(self, rows: np.ndarray) -> list[np.ndarray]:
        low, high = self.points[rows].min(axis=0) - SURROUNDINGS, self.points[rows].max(axis=0) + SURROUNDINGS
        around = np.array(
            self._plan.query_ball_point((low + high)[:2] / 2, (high - low)[:2].max() / 2, p=np.inf)
        )
        around = around[((self.points[around] > low) & (self.points[around] < high)).all(axis=1)]
        count = 2 if len(rows) >= SECOND_LOOK else 1
        return closeups(self.points[around], self._colours(around), np.isin(around, rows), count)

    def _captions(self, vectors: np.ndarray, members: Sequence[np.ndarray]) -> list[Caption]:
        palettes = np.tile(NO_COLOUR, (len(members), 1))
        if self.colours is not None:
            palettes[:] = [palette(self.colours[rows]) for rows in members]
        return self.engine.caption(vectors, palettes, expected=self.expected)

    def _colours(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.colours is None else self.colours[rows]


def _some(rows: np.ndarray, count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:count]
