"""Pictures of a scan: of one object with a little of its surroundings, and of the whole."""

import numpy as np

from shapeseek.geometry.camera import View, frame
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.types import Geometry

SURROUNDINGS = 0.35
"""Metres around an object that are drawn with it."""
FADE = 0.6
"""How far the surroundings are faded to white, so that the picture is about the object."""
SMALLEST_FRAME = 0.6
"""Metres. Any closer, and the picture shows the scan's points instead of the thing."""
SIDES = [View(azimuth, 22) for azimuth in range(22, 360, 45)]


def closeups(
    points: np.ndarray, colours: np.ndarray | None, is_subject: np.ndarray, count: int
) -> list[np.ndarray]:
    """`count` pictures of the subject among the (P, 3) points, from the sides it shows best from."""
    subject = points[is_subject]
    tints = np.full((len(points), 3), 190.0) if colours is None else _exposed(colours, is_subject)
    tints[~is_subject] += FADE * (255 - tints[~is_subject])
    framed = np.vstack(
        [subject, subject.mean(axis=0) + SMALLEST_FRAME / 2 * np.vstack([np.eye(3), -np.eye(3)])]
    )
    pictures = []
    for view in _open_sides(points, is_subject)[:count]:
        # What stands between the camera and the subject is left out.
        towards = points[:, :2] @ view.axes[2, :2]
        below = points[:, 2] < subject[:, 2].min() + 0.03
        shown = is_subject | below | (towards < np.median(towards[is_subject]))
        renderer = Renderer(_cloud(points[shown], tints[shown]), framed)
        pictures.append(renderer(view, supersample=1, relief=1.0 if colours is None else 0.55))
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


def _exposed(colours: np.ndarray, is_subject: np.ndarray) -> np.ndarray:
    """Brightened if the subject is dark, as a camera would."""
    brightness = colours[is_subject].max(axis=1).mean() / 255
    return 255 * (colours / 255) ** np.interp(brightness, (0.1, 0.45), (0.7, 1))
