"""Packs the parts into one atlas, and paints its colour and normal maps."""

import struct
import zlib
from dataclasses import dataclass

import numpy as np

from .maths import Array, array, length, unit
from .paint import Canvas
from .surface import Part

SIZE = 1024
MARGIN = 6  # Repeated edge texels, so that filtering keeps parts apart.


@dataclass(frozen=True)
class Atlas:
    colour_png: bytes
    normal_png: bytes
    uvs: list[Array]  # A grid for each part.


def _png(pixels: Array) -> bytes:
    def chunk(body: bytes) -> bytes:
        size, checksum = len(body) - 4, zlib.crc32(body)
        return struct.pack(">I", size) + body + struct.pack(">I", checksum)

    rows = np.clip(pixels.round(), 0, 255).astype(np.uint8)
    rows[1:] = np.diff(rows, axis=0)  # PNG's filter 2: less the row above.
    data = b"".join(b"\2" + row.tobytes() for row in rows)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">IIBBBBB", SIZE, SIZE, 8, 2, 0, 0, 0))
        + chunk(b"IDAT" + zlib.compress(data, 9))
        + chunk(b"IEND")
    )


def _pack(parts: list[Part]) -> dict[int, tuple[int, int]]:
    """Each part's lower left corner, on shelves filled tallest first."""
    corners = {}
    x = y = next_shelf = 0
    for index in sorted(range(len(parts)), key=lambda i: -parts[i].texels[1]):
        width, height = (n + 2 * MARGIN for n in parts[index].texels)
        if x + width > SIZE:
            x, y = 0, next_shelf
        corners[index] = (x, y)
        x, next_shelf = x + width, max(next_shelf, y + height)
    if next_shelf > SIZE:
        raise ValueError("the parts do not fit in the texture atlas")
    return corners


def _resample_rows(grid: Array, count: int) -> Array:
    at = np.linspace(0, len(grid) - 1, count)
    row = np.minimum(at.astype(int), len(grid) - 2)
    t = (at - row)[:, None, None]
    return array(grid[row] * (1 - t) + grid[row + 1] * t)


def _normal_colours(points: Array, relief: Array) -> Array:
    def slope(axis: int) -> Array:
        run = np.maximum(length(np.gradient(points, axis=axis)), 5e-4)
        return array(np.gradient(relief, axis=axis) / 1000 / run)

    normals = np.stack([-slope(1), -slope(0), np.ones_like(relief)], axis=-1)
    return array(128 + 127 * unit(normals))


def paint_atlas(parts: list[Part]) -> Atlas:
    # Rows run upwards here, as on the parts; images store them downwards.
    colour = np.full((SIZE, SIZE, 3), 128.0)
    normal = np.full((SIZE, SIZE, 3), (128.0, 128.0, 255.0))
    border = ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0))
    corners = _pack(parts)
    uvs = []
    for index, part in enumerate(parts):
        (x, y), (width, height) = corners[index], part.texels
        points = _resample_rows(part.points.swapaxes(0, 1), width)
        points = _resample_rows(points.swapaxes(0, 1), height)
        canvas = Canvas(points)
        part.painter(canvas)
        right, top = x + width + 2 * MARGIN, y + height + 2 * MARGIN
        colour[y:top, x:right] = np.pad(canvas.colour, border, mode="edge")
        bumps = _normal_colours(points, canvas.relief)
        normal[y:top, x:right] = np.pad(bumps, border, mode="edge")

        rows, columns = part.points.shape[:2]
        u, v = np.meshgrid(
            x + MARGIN + np.linspace(0.5, width - 0.5, columns),
            y + MARGIN + np.linspace(0.5, height - 0.5, rows),
        )
        uvs.append(array(np.stack([u, SIZE - v], axis=-1) / SIZE))
    return Atlas(_png(colour[::-1]), _png(normal[::-1]), uvs)
