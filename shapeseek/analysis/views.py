"""Posing a shape, and choosing the side to look at it from."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from shapeseek.geometry.camera import View
from shapeseek.geometry.palette import NO_COLOUR, palette
from shapeseek.geometry.pose import UPRIGHT, normalised, rotated, squaring_yaw, yaw
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import sample_surface, without_strays
from shapeseek.geometry.types import Geometry, SignedAxis

MOST_POINTS = 50_000
"""About one for each pixel of a picture."""
CORNERS = [View(azimuth, 20) for azimuth in (30, 120, 210, 300)]
USUAL_FRONT = np.array([1.25, 1, 1, 1])
"""Most makers turn the front to -Y, so another side has to be clearly better."""


@dataclass(frozen=True)
class Portrait:
    shape: Geometry
    """As `posed` leaves it."""
    pictures: list[np.ndarray]
    """(224, 224, 3) uint8 each, the best first."""
    palette: np.ndarray
    """(12,) shares of the colours that show; all zero for a shape without colour."""


def portray(geometry: Geometry, up: SignedAxis) -> Portrait:
    if geometry.is_cloud:
        geometry = without_strays(sample_surface(geometry, MOST_POINTS))
    renderer = Renderer(posed(geometry, up))
    views = best_views(renderer)[: 2 if geometry.is_cloud else 1]
    pictures = [picture(renderer, view) for view in views]
    return Portrait(renderer.geometry, pictures, visible_palette(renderer, views[0]))


def visible_palette(renderer: Renderer, view: View) -> np.ndarray:
    return palette(renderer.visible_colours(view)) if renderer.geometry.has_colour else NO_COLOUR


def picture(renderer: Renderer, view: View) -> np.ndarray:
    return renderer(view, supersample=1 if renderer.geometry.is_cloud else 2)


def posed(geometry: Geometry, up: SignedAxis) -> Geometry:
    """Upright, square with the axes, and in the unit cube."""
    upright = normalised(rotated(geometry, UPRIGHT[up]))
    turn = squaring_yaw(sample_surface(upright, 1024).vertices)
    return normalised(rotated(upright, yaw(turn))) if turn else upright


def best_views(renderer: Renderer) -> list[View]:
    """The four corners, the one that shows most detail first: fronts have handles, seats and screens."""
    glances = np.stack([renderer(view, 64, supersample=1) for view in CORNERS])
    greys = glances.mean(axis=-1, dtype=np.float32)
    edges = np.abs(np.diff(greys, axis=1))[:, :, 1:] + np.abs(np.diff(greys, axis=2))[:, 1:]
    return [CORNERS[corner] for corner in np.argsort(-np.sqrt(edges).sum(axis=(1, 2)) * USUAL_FRONT)]


def jpeg(picture: np.ndarray) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(picture).save(encoded, "JPEG", quality=88)
    return encoded.getvalue()
