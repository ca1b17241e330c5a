"""Compiled inner loops of the renderer.

A projected vertex is (column, row, nearness), where nearness is 1 / depth: it varies linearly across
the screen, and 0 stands for the background.
"""

import numpy as np

from shapeseek.geometry.jit import compiled

OPAQUE = 240
"""A colour with less alpha than this is seen through."""
BLACK, CONTRAST = 16, 0.93
"""Colours are squeezed a little, so that black things show their form and white ones their outline."""


@compiled
def _edge(screen: np.ndarray, a: int, b: int, x: float, y: float) -> float:
    across, down = screen[b, 0] - screen[a, 0], screen[b, 1] - screen[a, 1]
    return across * (y - screen[a, 1]) - down * (x - screen[a, 0])


@compiled
def rasterise(screen: np.ndarray, faces: np.ndarray, drawn: np.ndarray, nearness: np.ndarray) -> np.ndarray:
    """Draw the faces marked in `drawn` into the (H, W) `nearness`. Returns each pixel's new face, or -1."""
    height, width = nearness.shape
    seen = np.full((height, width), -1, np.int32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        if not drawn[face] or min(screen[a, 2], screen[b, 2], screen[c, 2]) <= 0:
            continue
        left = max(int(np.ceil(min(screen[a, 0], screen[b, 0], screen[c, 0]))), 0)
        right = min(int(np.floor(max(screen[a, 0], screen[b, 0], screen[c, 0]))), width - 1)
        top = max(int(np.ceil(min(screen[a, 1], screen[b, 1], screen[c, 1]))), 0)
        bottom = min(int(np.floor(max(screen[a, 1], screen[b, 1], screen[c, 1]))), height - 1)
        area = _edge(screen, a, b, np.float64(screen[c, 0]), np.float64(screen[c, 1]))
        if left > right or top > bottom or area == 0:
            continue
        step_a, step_b = (screen[b, 1] - screen[c, 1]) / area, (screen[c, 1] - screen[a, 1]) / area
        for row in range(top, bottom + 1):
            weight_a, weight_b = _edge(screen, b, c, left, row) / area, _edge(screen, c, a, left, row) / area
            first, last = 0.0, float(right - left)
            for weight, step in (
                (weight_a, step_a),
                (weight_b, step_b),
                (1 - weight_a - weight_b, -step_a - step_b),
            ):
                if step > 0:
                    first = max(first, -(weight + 1e-6) / step)
                elif step < 0:
                    last = min(last, -(weight + 1e-6) / step)
                elif weight < -1e-6:
                    last = -1.0
            if first > last:
                continue
            rise_a, rise_b = screen[a, 2] - screen[c, 2], screen[b, 2] - screen[c, 2]
            start = screen[c, 2] + weight_a * rise_a + weight_b * rise_b
            slope = step_a * rise_a + step_b * rise_b
            for offset in range(int(np.ceil(first)), int(last) + 1):
                value = start + slope * offset
                # The margin keeps coincident faces from flickering through each other.
                if value > nearness[row, left + offset] * 1.00001:
                    nearness[row, left + offset], seen[row, left + offset] = value, face
    return seen


@compiled
def interpolate(
    seen: np.ndarray, screen: np.ndarray, faces: np.ndarray, attributes: np.ndarray
) -> np.ndarray:
    """(P, A) vertex attributes at the P covered pixels, in reading order, with perspective."""
    values = np.empty((np.count_nonzero(seen >= 0), attributes.shape[1]), np.float32)
    pixel = 0
    for row in range(seen.shape[0]):
        for column in range(seen.shape[1]):
            face = seen[row, column]
            if face < 0:
                continue
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            weight_a = abs(_edge(screen, b, c, column, row)) * screen[a, 2]
            weight_b = abs(_edge(screen, c, a, column, row)) * screen[b, 2]
            weight_c = abs(_edge(screen, a, b, column, row)) * screen[c, 2]
            scale = 1 / (weight_a + weight_b + weight_c + 1e-30)
            for k in range(attributes.shape[1]):
                values[pixel, k] = scale * (
                    weight_a * attributes[a, k] + weight_b * attributes[b, k] + weight_c * attributes[c, k]
                )
            pixel += 1
    return values


@compiled
def splat(
    screen: np.ndarray,
    radii: np.ndarray,
    normals: np.ndarray,
    attributes: np.ndarray,
    size: int,
    focal: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw points as overlapping discs that face along their normals, blended into one surface.

    Returns the (H, W) nearness and the (H, W, A) attributes.
    """
    front = np.full((size, size), np.inf, np.float32)
    total = np.zeros((size, size, attributes.shape[1] + 2), np.float32)
    for blending in (False, True):
        for point in range(len(screen)):
            x, y, depth = screen[point, 0], screen[point, 1], 1 / screen[point, 2]
            radius = radii[point]
            reach = min(max(radius * focal / depth, 1.0), size / 8)
            # A disc seen edge-on would leave a gap, and a lone point has no plane to lie in.
            facing = max(normals[point, 2], 0.45) if radius > 0 else np.inf
            tilt_x, tilt_y = normals[point, 0] / facing, -normals[point, 1] / facing
            for row in range(max(int(y - reach + 1), 0), min(int(y + reach) + 1, size)):
                for column in range(max(int(x - reach + 1), 0), min(int(x + reach) + 1, size)):
                    across, down = (column - x) / reach, (row - y) / reach
                    back = across * tilt_x + down * tilt_y
                    weight = 1 - (across * across + down * down + back * back)
                    here = depth + back * radius
                    if weight <= 0:
                        continue
                    if not blending:
                        front[row, column] = min(front[row, column], here)
                    elif here <= front[row, column] + 2 * radius + 1e-6 * depth:
                        weight *= weight
                        for k in range(attributes.shape[1]):
                            total[row, column, k] += weight * attributes[point, k]
                        total[row, column, -2] += weight * here
                        total[row, column, -1] += weight
    nearness = total[:, :, -1] / (total[:, :, -2] + np.float32(1e-30))
    return nearness, total[:, :, :-2] / (total[:, :, -1:] + np.float32(1e-30))


@compiled
def occlusion(nearness: np.ndarray, reach: float) -> np.ndarray:
    """(H, W) shade from 0 to 1 in creases and behind edges, which shows white on white.

    A plane is the mean of any two opposite neighbours, so only what stands in front of it darkens it.
    """
    size = len(nearness)
    shade = np.zeros((size, size), np.float32)
    for fraction in (0.005, 0.014, 0.035):
        far = max(int(size * fraction), 1)
        slant = max(int(0.7 * far), 1)
        gain = np.float32(reach / fraction)
        for down, across in ((0, far), (far, 0), (slant, slant), (slant, -slant)):
            for row in range(down, size - down):
                here, out = nearness[row, far : size - far], shade[row, far : size - far]
                before = nearness[row - down, far - across : size - far - across]
                after = nearness[row + down, far + across : size - far + across]
                for column in range(len(here)):
                    rise = (before[column] + after[column] - np.float32(2) * here[column]) * gain
                    out[column] += min(max(rise, np.float32(0)), np.float32(1)) * np.float32(1 / 12)
    return shade


@compiled
def paint(
    image: np.ndarray, covered: np.ndarray, colours: np.ndarray, light: np.ndarray, shade: np.ndarray
) -> None:
    """Blend the (P, 4) colours of the covered pixels, times their (P,) light, over `image`."""
    pixel = 0
    for row in range(covered.shape[0]):
        for column in range(covered.shape[1]):
            if covered[row, column]:
                alpha, lit = colours[pixel, 3] / 255, light[pixel] * (1 - 0.5 * shade[row, column])
                for k in range(3):
                    value = min((BLACK + CONTRAST * colours[pixel, k]) * lit, 255)
                    image[row, column, k] = alpha * value + (1 - alpha) * image[row, column, k]
                pixel += 1
