"""The vector, caption and thumbnail of one object of a scan."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from shapeseek.analysis.closeups import SURROUNDINGS, closeups, overview
from shapeseek.analysis.engine import Engine, unit
from shapeseek.analysis.results import STRUCTURE
from shapeseek.analysis.views import jpeg, posed
from shapeseek.geometry.palette import COLOUR_NAMES, palette
from shapeseek.geometry.types import Geometry
from shapeseek.model.captioner import Caption
from shapeseek.model.fusion import Source
from shapeseek.synthetic.furniture import ROLES

QUERY_SHARE = 0.3
"""Beside the gate's vector. An object's queries know what the gate cannot: its size and its place."""
SECOND_LOOK = 150
"""An object with this many points is worth two pictures."""
OVERVIEW_POINTS = 20_000


@dataclass(frozen=True)
class Described:
    vector: np.ndarray
    caption: Caption
    thumbnail: bytes


class ObjectDescriber:
    """For the objects of one upright scan in metres. Each is given as its rows of `points`."""

    def __init__(self, engine: Engine, points: np.ndarray, colours: np.ndarray | None) -> None:
        self.engine, self.points, self.colours = engine, points, colours
        self._plan = KDTree(points[:, :2], leafsize=256, balanced_tree=False)

    def thing(self, rows: np.ndarray, query: np.ndarray) -> Described:
        engine, pictures = self.engine, self.pictures(rows)
        alone = self.points[_some(rows, engine.model.stream.config.shape_points)].astype(float)
        shape = engine.embed_clouds([posed(Geometry(alone), "z").vertices])
        views = unit(engine.encoder.images(pictures).sum(axis=0, keepdims=True))
        vector = unit(engine.fuse(shape, views, [Source.SCAN.value])[0] + QUERY_SHARE * query)
        return Described(vector, self._caption(vector, rows), jpeg(pictures[0]))

    def structure(self, rows: np.ndarray, part: int) -> Described:
        """The walls, the floor or the ceiling, by its place in `STRUCTURE`."""
        vector, rows = self.engine.classes[part].cpu().numpy(), _some(rows, OVERVIEW_POINTS)
        caption = Caption(self._caption(vector, rows).modifiers, STRUCTURE[part])
        return Described(vector, caption, jpeg(overview(self.points[rows], self._colours(rows))))

    def pictures(self, rows: np.ndarray) -> list[np.ndarray]:
        low, high = self.points[rows].min(axis=0) - SURROUNDINGS, self.points[rows].max(axis=0) + SURROUNDINGS
        around = np.array(
            self._plan.query_ball_point((low + high)[:2] / 2, (high - low)[:2].max() / 2, p=np.inf)
        )
        around = around[((self.points[around] > low) & (self.points[around] < high)).all(axis=1)]
        count = 2 if len(rows) >= SECOND_LOOK else 1
        return closeups(self.points[around], self._colours(around), np.isin(around, rows), count)

    def _caption(self, vector: np.ndarray, rows: np.ndarray) -> Caption:
        shares = np.zeros(len(COLOUR_NAMES)) if self.colours is None else palette(self.colours[rows])
        return self.engine.caption(vector[None], shares[None], expected=list(ROLES))[0]

    def _colours(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.colours is None else self.colours[rows]


def _some(rows: np.ndarray, count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:count]
