"""Vectors, rotations and easing."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
TAU = 2 * np.pi


def array(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64)


def vec(*components: float) -> Array:
    return array(components)


def length(vectors: ArrayLike) -> Array:
    return array(np.linalg.norm(array(vectors), axis=-1))


def unit(vectors: ArrayLike) -> Array:
    return array(array(vectors) / np.maximum(length(vectors), 1e-30)[..., None])


def ramp(value: ArrayLike, start: float, end: float) -> Array:
    """Eases from 0 at `start` to 1 at `end`, which may be the smaller."""
    t = np.clip((array(value) - start) / (end - start), 0, 1)
    return array(t * t * (3 - 2 * t))


def bell(value: ArrayLike, centre: float, width: float) -> Array:
    return array(np.exp(-(((array(value) - centre) / width) ** 2)))


def hermite(a: Array, da: Array, b: Array, db: Array, t: ArrayLike) -> Array:
    """The cubic from `a` to `b` with slopes `da` and `db` at its ends."""
    s = array(t)
    return array(a + (b - a) * ramp(s, 0, 1) + s * (1 - s) * (da - s * (da + db)))


def rotation(x: float = 0, y: float = 0, z: float = 0) -> Array:
    """The matrix that turns about Z, then X, then Y, in degrees."""
    sx, sy, sz = np.sin(np.radians([x, y, z]))
    cx, cy, cz = np.cos(np.radians([x, y, z]))
    about_x = array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return array(about_y @ about_x @ about_z)


def quaternion(m: Array) -> Array:
    """The x, y, z, w of a rotation of less than half a turn."""
    x, y, z = m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]
    return unit([x, y, z, 1 + np.trace(m)])
