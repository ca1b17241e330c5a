"""An empty room, and the ways of putting a piece of furniture in it. Metres, Z up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from shapeseek.geometry.pose import yaw
from shapeseek.geometry.sampling import face_normals
from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.furniture import CLUTTER, ROLES, Range
from shapeseek.synthetic.paint import repaint

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@dataclass(frozen=True)
class Piece:
    name: str
    role: str
    mesh: Geometry
    """With its front to -Y, until it is placed."""
    face_colours: np.ndarray
    """(F, 4) uint8."""

    def moved(self, to: Sequence[float] | np.ndarray, turn: float = 0) -> "Piece":
        return replace(self, mesh=replace(self.mesh, vertices=self.mesh.vertices @ yaw(turn).T + to))

    def resized(self, extent: np.ndarray) -> "Piece":
        """Stretched to `extent`, and standing on the origin."""
        low, high = self.mesh.bounds
        foot = np.array([*(low + high)[:2] / 2, low[2]])
        vertices = (self.mesh.vertices - foot) * extent / (high - low).clip(min=1e-6)
        return replace(self, mesh=replace(self.mesh, vertices=vertices))


Stock = Mapping[str, Sequence[Piece]]
"""The meshes that can play each role."""


@dataclass(frozen=True)
class Wall:
    start: np.ndarray
    end: np.ndarray
    """The room lies to the left of the way from start to end."""
    openings: list[tuple[float, float, float, float]] = field(default_factory=list)
    """From and to along the wall, then bottom and top."""

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.end - self.start))

    @property
    def turn(self) -> float:
        """Degrees that put a piece's back to this wall."""
        x, y = self.end - self.start
        return float(np.degrees(np.arctan2(y, x))) + 180

    def at(self, along: float, inward: float = 0, height: float = 0) -> np.ndarray:
        x, y = (self.end - self.start) / self.length
        return np.array(
            [self.start[0] + along * x - inward * y, self.start[1] + along * y + inward * x, height]
        )


class Layout:
    def __init__(self, stock: Stock, random: np.random.Generator) -> None:
        self.stock, self.random = stock, random
        self.size = np.array([*random.uniform(2.3, 5.6, 2), 2.3 + min(random.exponential(0.35), 1.7)])
        self.pieces: list[Piece] = []
        self._taken = np.empty((0, 2, 3))
        outline = [point for corner in range(4) for point in self._corner(corner)]
        self.walls = [Wall(start, end) for start, end in pairwise([*outline, outline[0]])]

    def _corner(self, number: int) -> list[np.ndarray]:
        """The outline at one corner, counter-clockwise: square, cut across, or stepped in."""
        before, corner, after = (SQUARE[(number + step) % 4] * self.size[:2] for step in (-1, 0, 1))
        if self.random.random() > 0.22:
            return [corner]
        back, onward = (self.random.uniform(0.05, 0.4) * (end - corner) for end in (before, after))
        low, high = np.sort([corner, corner + back + onward], axis=0)
        self._taken = np.concatenate([self._taken, [[[*low, 0], [*high, self.size[2]]]]])
        step = [corner + back + onward] if self.random.random() < 0.75 else []
        return [corner + back, *step, corner + onward]

    def piece(self, role: str, size: Range | None = None) -> Piece:
        """A random mesh for the role, repainted. `size` is its height, or for clutter its longest side."""
        choices = self.stock.get(role) or self.stock[CLUTTER]
        piece = choices[int(self.random.integers(len(choices)))]
        extent = piece.mesh.extent.clip(min=0.01) * self.random.uniform(0.82, 1.2, 3)
        if role == CLUTTER:
            extent *= self.random.uniform(*size or (0.1, 0.4)) / extent.max()
        else:
            extent *= self.random.uniform(*size or ROLES[role].height) / extent[2]
            extent[:2] *= min(1, ROLES[role].longest * self.random.uniform(0.8, 1) / extent[:2].max())
        return replace(piece, face_colours=repaint(piece.face_colours, self.random)).resized(extent)

    def wall(self) -> Wall:
        lengths = np.array([wall.length for wall in self.walls])
        return self.walls[self.random.choice(len(lengths), p=lengths / lengths.sum())]

    def is_free(self, bounds: np.ndarray, but: Piece | None = None) -> bool:
        inner = bounds + np.array([[0.015], [-0.015]])
        clashes = ((inner[0] < self._taken[:, 1]) & (inner[1] > self._taken[:, 0])).all(axis=1)
        if but:
            clashes &= (self._taken != but.mesh.bounds).any(axis=(1, 2))
        return not clashes.any()

    def add(self, piece: Piece, *, touching: Piece | None = None, solid: bool = True) -> Piece | None:
        """Keep the piece if it is in the room and in nothing's way."""
        bounds = piece.mesh.bounds
        inside = (bounds[0] > -0.3).all() and (bounds[1] < self.size + 0.3).all()
        if not inside or (solid and not self.is_free(bounds, touching)):
            return None
        self.pieces.append(piece)
        if solid:
            self._taken = np.concatenate([self._taken, bounds[None]])
        return piece

    def against(
        self, piece: Piece, wall: Wall, along: float, height: float = 0, gap: float = 0.01
    ) -> Piece | None:
        width, depth, _ = piece.mesh.extent
        if not width / 2 <= along <= wall.length - width / 2:
            return None
        return self.add(piece.moved(wall.at(along, depth / 2 + gap, height), wall.turn))

    def by_a_wall(
        self, piece: Piece, height: float = 0, gap: float = 0.01
    ) -> tuple[Piece, Wall, float] | None:
        half = piece.mesh.extent[0] / 2
        for _ in range(8):
            wall = self.wall()
            along = min(max(self.random.uniform(0, wall.length), half + 0.02), wall.length - half - 0.02)
            if placed := self.against(piece, wall, along, height, gap):
                return placed, wall, along
        return None

    def anywhere(self, piece: Piece, height: float = 0) -> Piece | None:
        margin = piece.mesh.extent[:2].max() / 2
        for _ in range(8):
            spot = margin + self.random.random(2) * (self.size[:2] - 2 * margin)
            if placed := self.add(piece.moved([*spot, height], self.some_turn())):
                return placed
        return None

    def on(self, support: Piece, piece: Piece, turn: float | None = None) -> Piece | None:
        """On one of the support's level faces, the higher the likelier."""
        normals, areas = face_normals(support.mesh.vertices, support.mesh.faces)
        corners = support.mesh.vertices[support.mesh.faces]
        odds = areas * (np.abs(normals[:, 2]) > 0.9) * (corners[:, 0, 2] - corners[..., 2].min()) ** 3
        if not odds.any():
            return None
        spot = self.random.dirichlet((2, 2, 2)) @ corners[self.random.choice(len(odds), p=odds / odds.sum())]
        return self.add(piece.moved(spot, self.some_turn() if turn is None else turn), touching=support)

    def some_turn(self) -> float:
        return 90.0 * self.random.integers(4) if self.random.random() < 0.6 else self.random.uniform(0, 360)
