"""Pictures of a scan: of one object with a little of its surroundings, and of the whole."""

import numpy as np

from shapeseek.geometry.camera import View, frame
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.types import Geometry

SURROUNDINGS = 0.35
"""Metres around an object that are drawn with it."""
FADE = 0.6
"""How far the surroundings are faded to white, so that the picture is about the object."""
SIDES = [View(azimuth, 22) for azimuth in range(22, 360, 45)]


def closeups(
    points: np.ndarray, colours: np.ndarray | None, is_subject: np.ndarray, count: int
) -> list[np.ndarray]:
    """`count` pictures of the subject among the (P, 3) points, from the sides it shows best from."""
    subject = points[is_subject]
    pictures = []
    for view in _open_sides(points, is_subject)[:count]:
        # What stands between the camera and the subject is left out.
        towards = points @ view.axes[2] - points[:, 2] * view.axes[2, 2]
        shown = (
            is_subject
            | (towards < np.median(towards[is_subject]))
            | (points[:, 2] < subject[:, 2].min() + 0.03)
        )
        tints = np.full((len(points), 3), 190.0) if colours is None else colours.astype(np.float32)
        tints[~is_subject] += FADE * (255 - tints[~is_subject])
        renderer = Renderer(_cloud(points[shown], tints[shown]), subject)
        pictures.append(renderer(view, supersample=1, relief=1.0 if colours is None else 0.6))
    return pictures


def overview(points: np.ndarray, colours: np.ndarray | None) -> np.ndarray:
    """From above, with the ceiling cut away."""
    below = points[:, 2] <= max(1.8, np.median(points[:, 2]))
    cloud = Geometry(points[below]) if colours is None else _cloud(points[below], colours[below])
    return Renderer(cloud)(View(20, 58), relief=0.7)


def _open_sides(points: np.ndarray, is_subject: np.ndarray) -> list[View]:
    """A scanner sees the side that faces the room, and walls and neighbours hide the others."""
    step = 1 + len(points) // 6000
    points, is_subject = points[::step], is_subject[::step]
    if not is_subject.any():
        return SIDES
    subject, shown = points[is_subject], []
    pixels = int(np.clip(np.sqrt(len(subject)) / 1.5, 5, 24))
    for view in SIDES:
        camera = frame(subject, view, pixels)
        shown.append(camera.sees(points, 0.04 + 0.01 * camera.distance)[is_subject].sum())
    return [SIDES[side] for side in np.argsort(shown, kind="stable")[::-1]]


def _cloud(points: np.ndarray, colours: np.ndarray) -> Geometry:
    return Geometry(points, colours=np.column_stack([colours, np.full(len(points), 255)]).astype(np.uint8))
