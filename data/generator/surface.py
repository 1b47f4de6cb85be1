"""Parts: grids of points whose columns and rows are their texture's axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .maths import TAU, Array, array, hermite, unit, vec
from .paint import Canvas


@dataclass(frozen=True)
class Part:
    """Seen from outside, columns run rightwards and rows upwards."""

    points: Array
    painter: Callable[[Canvas], None]
    region: str  # Chooses the joints that move it: see weights.py.
    texels: tuple[int, int] = (16, 16)  # Width and height in the atlas.
    morphs: dict[str, Array] = field(default_factory=dict)


def with_mirror_images(parts: list[Part]) -> list[Part]:
    def mirror(points: Array) -> Array:
        return points[:, ::-1] * vec(-1, 1, 1)

    return parts + [
        replace(
            part,
            points=mirror(part.points),
            morphs={name: mirror(p) for name, p in part.morphs.items()},
        )
        for part in parts
    ]


def _spline(keys: Array, steps: int) -> Array:
    slopes = array(np.gradient(keys, axis=0))
    t = (np.arange(steps) / steps)[:, None]
    spans = [
        hermite(keys[i], slopes[i], keys[i + 1], slopes[i + 1], t) for i in range(len(keys) - 1)
    ]
    return array(np.concatenate([*spans, keys[-1:]]))


def tube(
    keys: Sequence[Sequence[float]], seam: Array, columns: int = 20, steps: int = 3, dome: float = 1
) -> Array:
    """A closed tube through keys of x, y, z and two radii.

    The first radius lies along `seam`. `dome` scales the rounded ends.
    """
    rings = _spline(array(keys), steps)
    along = unit(np.gradient(rings[:, :3], axis=0))

    def cap(ring: Array, outwards: Array) -> Array:
        angle = np.radians([[30], [60], [90]])
        rise = outwards * np.sin(angle) * ring[3:].min() * dome
        return array(np.hstack([ring[:3] + rise, ring[3:] * np.cos(angle)]))

    start, end = cap(rings[0], -along[0]), cap(rings[-1], along[-1])
    rings = array(np.concatenate([start[::-1], rings, end]))
    along = array(np.pad(along, ((3, 3), (0, 0)), mode="edge"))
    second = unit(np.cross(along, seam))
    first = np.cross(second, along)
    angle = np.linspace(0, TAU, columns + 1)[:, None]
    return array(
        rings[:, None, :3]
        + (first * rings[:, 3:4])[:, None] * np.cos(angle)
        + (second * rings[:, 4:5])[:, None] * np.sin(angle)
    )


def sphere(columns: int, rows: int) -> Array:
    """The unit sphere about Y, with its seam at the back."""
    turn, rise = np.meshgrid(
        np.linspace(-np.pi, np.pi, columns + 1), np.linspace(-np.pi / 2, np.pi / 2, rows + 1)
    )
    x, z = np.sin(turn) * np.cos(rise), np.cos(turn) * np.cos(rise)
    return array(np.stack([x, np.sin(rise), z], axis=-1))
