"""Pictures of meshes and point clouds, on the CPU and without a display. Z is up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from shapeseek.geometry import raster
from shapeseek.geometry.camera import Camera, View, frame
from shapeseek.geometry.sampling import apply_textures, estimate_normals, face_normals
from shapeseek.geometry.types import UNPAINTED, Geometry

BACKGROUND = 255
KEY_LIGHT = np.array([-0.45, 0.7, 0.55], np.float32)
"""In the camera's frame: from the upper left, behind the viewer."""


@dataclass(frozen=True)
class Renderer:
    """Draws one geometry from any side."""

    geometry: Geometry
    subject: np.ndarray | None = None
    """(M, 3) points to fit the picture around; by default the whole geometry."""

    def __call__(
        self, view: View, size: int = 224, *, supersample: int = 2, relief: float = 1.0
    ) -> np.ndarray:
        """(size, size, 3) uint8. `relief` scales the shading: a scan's colours already hold the light."""
        camera = frame(
            self.geometry.vertices if self.subject is None else self.subject, view, size * supersample
        )
        image = np.full((camera.size, camera.size, 3), BACKGROUND, np.uint8)
        (self._draw_cloud if self.geometry.is_cloud else self._draw_mesh)(camera, image, relief)
        return np.asarray(Image.fromarray(image).reduce(supersample))

    def visible_colours(self, view: View) -> np.ndarray:
        """(P, 3): the unlit colours of an even sample of what shows from one side."""
        pixels = self(view, 40, supersample=1, relief=0).reshape(-1, 3)
        return (pixels[pixels[:, 0] != BACKGROUND] - np.float32(raster.BLACK)) / raster.CONTRAST

    @cached_property
    def _colours(self) -> np.ndarray:
        if self.geometry.colours is None:
            return np.full((len(self.geometry.vertices), 4), UNPAINTED, np.float32)
        return self.geometry.colours.astype(np.float32)

    @cached_property
    def _faces(self) -> tuple[np.ndarray, np.ndarray]:
        """Each face's normal, and whether it is opaque."""
        mesh = self.geometry
        return face_normals(mesh.vertices, mesh.faces)[0], self._colours[mesh.faces[:, 0], 3] >= raster.OPAQUE

    @cached_property
    def _discs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each point's normal, and a radius that closes the gaps to its neighbours."""
        normals, distances, neighbours = estimate_normals(self.geometry.vertices, 14)
        spacing = 0.7 * distances[:, 5][neighbours].mean(axis=1)
        return normals, np.minimum(spacing, 2 * np.median(spacing)).astype(np.float32)

    def _draw_mesh(self, camera: Camera, image: np.ndarray, relief: float) -> None:
        mesh, (normals, opaque) = self.geometry, self._faces
        screen = camera.project(mesh.vertices)
        light = _light(camera.facing(normals), relief)
        nearness = np.zeros(image.shape[:2], np.float32)
        for layer in (opaque, ~opaque):
            if not layer.any():
                continue
            seen = raster.rasterise(screen, mesh.faces, layer, nearness)
            covered = seen >= 0
            faces = seen[covered]
            colours = raster.interpolate(seen, screen, mesh.faces, self._colours)
            colours[:, 3] = colours[:, 3].clip(min=70)  # clear glass must still show
            if mesh.uv is not None:
                apply_textures(mesh, faces, raster.interpolate(seen, screen, mesh.faces, mesh.uv), colours)
            raster.paint(image, covered, colours, light[faces], _shade(nearness, camera, relief))

    def _draw_cloud(self, camera: Camera, image: np.ndarray, relief: float) -> None:
        normals, radii = self._discs
        normals = camera.facing(normals)
        attributes = np.column_stack([self._colours[:, :3], _light(normals, relief)])
        screen = camera.project(self.geometry.vertices)
        nearness, blended = raster.splat(screen, radii, normals, attributes, camera.size, camera.focal)
        covered = nearness > 0
        colours = blended[covered]
        light = colours[:, 3].copy()
        colours[:, 3] = 255
        raster.paint(image, covered, colours, light, _shade(nearness, camera, relief))


def _light(normals: np.ndarray, relief: float) -> np.ndarray:
    lit = 0.48 + 0.42 * (normals @ KEY_LIGHT).clip(min=0) + 0.22 * normals[:, 2]
    return 1 + np.float32(relief) * (lit - 1)


def _shade(nearness: np.ndarray, camera: Camera, relief: float) -> np.ndarray:
    return relief * raster.occlusion(nearness, 0.5 * camera.distance * camera.focal / camera.size)
