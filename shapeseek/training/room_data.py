"""Scanned rooms to train on: composed from the pack, cached, and posed anew each time they are used."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from shapeseek.geometry.pose import yaw
from shapeseek.geometry.segments import CELL, SegmentedCloud, segment_cloud, thin
from shapeseek.synthetic.furniture import CLASSES, CLUTTER, STRUCTURE, role_of
from shapeseek.synthetic.layout import Piece, Stock
from shapeseek.synthetic.rooms import compose_room
from shapeseek.synthetic.scanner import scan_room
from shapeseek.training.pack import Pack

MOST_POINTS, FEWEST_POINTS = 90_000, 3_000


@dataclass(frozen=True)
class Room:
    cloud: SegmentedCloud
    owners: np.ndarray
    """(S,): the instance that holds most of each segment, numbered from 0 without gaps."""
    classes: np.ndarray
    """(I,) rows of `CLASSES`."""
    names: np.ndarray
    """(I,) rows of `Pack.texts`."""


class RoomPool:
    """Room `n` depends only on the pack, the seed and `n`."""

    def __init__(self, pack: Pack, shapes: np.ndarray, cache: Path, seed: int) -> None:
        self.stock, self.cache, self.seed = stock_of(pack, shapes), cache, seed
        self.rows = {str(text): row for row, text in enumerate(pack.texts)}
        cache.mkdir(parents=True, exist_ok=True)

    def __getitem__(self, number: int) -> Room:
        path = self.cache / f"{self.seed}-{number}.npz"
        return cached_room(path, lambda: self._compose(np.random.default_rng([self.seed, number])))

    def forget(self, before: int) -> None:
        """Free the disk of the rooms with lower numbers."""
        for path in self.cache.glob(f"{self.seed}-*.npz"):
            if int(re.split(r"[-.]", path.name)[1]) < before:
                path.unlink()

    def _compose(self, random: np.random.Generator) -> Room:
        while True:
            layout = compose_room(self.stock, random)
            scan = scan_room(layout, random)
            if len(scan.points) > FEWEST_POINTS:
                break
        points, colours, cells = thin(scan.points, scan.colours, CELL)
        pieces = np.empty(len(points), np.int64)
        pieces[cells] = scan.pieces
        # A large room is cut down to a square around the bulk of its furniture.
        middle = np.median([piece.mesh.vertices[0, :2] for piece in layout.pieces], axis=0)
        kept = central_square(points[:, :2] - middle - random.normal(0, 0.7, 2))
        assert colours is not None
        cloud = segment_cloud(points[kept], colours[kept])
        roles = [piece.role for piece in layout.pieces]
        return voted_room(cloud, pieces[kept], roles, [self.rows[piece.name] for piece in layout.pieces])


def cached_room(path: Path, make: Callable[[], Room]) -> Room:
    if not path.exists():
        _save(make(), path)
    with np.load(path) as arrays:
        cloud = SegmentedCloud(*(arrays.get(field.name) for field in fields(SegmentedCloud)))
        return Room(cloud, arrays["owners"], arrays["classes"], arrays["names"])


def central_square(plan: np.ndarray) -> np.ndarray:
    """The rows of as many of the (N, 2) points as a room may have, around the origin."""
    return np.sort(np.argsort(np.abs(plan).max(axis=1))[:MOST_POINTS])


def voted_room(cloud: SegmentedCloud, pieces: np.ndarray, roles: list[str], names: Sequence[int]) -> Room:
    """From each point's piece, and each piece's role and row of `Pack.texts`. All walls are one instance."""
    instances = np.array([roles.index(role) if role in STRUCTURE else n for n, role in enumerate(roles)])
    votes = np.zeros((cloud.segments.max() + 1, len(roles)), np.int32)
    np.add.at(votes, (cloud.segments, instances[pieces]), 1)
    present, owners = np.unique(votes.argmax(axis=1), return_inverse=True)
    classes = np.array([CLASSES.index(roles[piece]) for piece in present])
    return Room(cloud, owners, classes, np.array(names)[present])


def stock_of(pack: Pack, shapes: np.ndarray) -> Stock:
    stock = defaultdict(list)
    for shape in shapes:
        name, mesh = str(pack.texts[pack.names[shape]]), pack.mesh(shape)
        if not mesh.is_cloud:
            stock[role_of(name)].append(Piece(name, role_of(name), mesh, pack.colours(shape)))
    # Clutter stands in for any role that has no mesh, so there has to be some.
    return {CLUTTER: [piece for pieces in stock.values() for piece in pieces], **stock} if stock else {}


def augmented(room: Room, random: np.random.Generator) -> Room:
    """Mirrored, stretched, tilted a little, and mostly square with the axes, as analysis leaves a scan."""
    cloud = room.cloud
    askew = random.random() < 0.25
    turn = random.uniform(0, 360) if askew else 90 * random.integers(4) + random.normal(0, 1.5)
    rotation = yaw(turn) * np.array([random.choice([-1, 1]), 1, 1])
    rotation[2, :2] = random.normal(0, 0.008, 2)
    points = cloud.points @ (rotation * random.uniform(0.9, 1.12, (3, 1))).T.astype(np.float32)
    middle = points[::50, :2].mean(axis=0) + random.normal(0, 0.4, 2)
    points -= np.array([*middle, random.normal(0, 0.025)], np.float32)
    colours = None
    if cloud.colours is not None and random.random() > 0.15:
        channels = random.permutation(3) if random.random() < 0.3 else np.arange(3)
        gains = (random.uniform(0.65, 1.2) * random.uniform(0.92, 1.08, 3)).astype(np.float32)
        colours = np.minimum(cloud.colours[:, channels] * gains, 255).astype(np.uint8)
    normals = cloud.normals @ rotation.T.astype(np.float32)
    return replace(room, cloud=SegmentedCloud(points, colours, normals, cloud.segments))


def _save(room: Room, path: Path) -> None:
    partial = path.with_suffix(f".{os.getpid()}.npz")  # two workers may make the same room
    cloud = {name: array for name, array in vars(room.cloud).items() if array is not None}
    np.savez(partial, **cloud, owners=room.owners, classes=room.classes, names=room.names)
    partial.replace(path)
