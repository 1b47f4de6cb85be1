"""The head and hair, and a face of thin patches that the morphs reshape."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import paint
from .maths import Array, array, bell, ramp, rotation, vec
from .surface import Part, sphere, tube, with_mirror_images

CENTRE = vec(0, 1.62, 0.008)
RADII = vec(0.142, 0.16, 0.142)
HAIR_THICKNESS = 0.02
ACROSS = array(np.linspace(-1, 1, 17))
# Half of a patch's height, kept above zero so that its ends have area.
OVAL = array(np.sqrt(1.005 - ACROSS**2))


def _girth(height: Array) -> Array:
    """Fills out the cheeks of the sphere, at heights from -1 to 1."""
    return 1 + 0.07 * bell(height, -0.55, 0.35)


def _skull(directions: Array) -> Array:
    points = directions * RADII
    points[..., ::2] *= _girth(directions[..., 1:2])
    points[..., 2] += _jaw(directions[..., 1])
    return points + CENTRE


def _jaw(height: Array) -> Array:
    return 0.025 * ramp(height, -0.3, -1.1)


def _patch(x: Array, low: ArrayLike, high: ArrayLike, lift: float) -> Array:
    """The face between two curves, `lift` metres proud of the skin."""
    y = np.linspace(array(low), array(high), 7)
    height = (y - CENTRE[1]) / RADII[1]
    depth = np.sqrt((1 - height**2) * _girth(height) ** 2 - (x / RADII[0]) ** 2)
    z = CENTRE[2] + RADII[2] * depth + _jaw(height) + lift
    return array(np.stack([np.broadcast_to(x, y.shape), y, z], axis=-1))


def _lids(smile: float, blink: float) -> tuple[Array, Array]:
    shut = 1.598 - 0.009 * (1 - ACROSS**2)
    low = 1.6 + 0.002 * ACROSS - (0.02 - 0.005 * smile) * OVAL
    high = 1.6 + 0.002 * ACROSS + 0.027 * OVAL
    return low + blink * (shut - low), high + blink * (shut + 0.001 - high)


def _eye(smile: float, blink: float) -> Array:
    low, high = _lids(smile, blink)
    return _patch(0.059 + 0.027 * ACROSS, low, high, 0.002)


def _lashes(smile: float, blink: float) -> Array:
    lid = _lids(smile, blink)[1]
    thickness = 0.0045 + 0.002 * ACROSS
    return _patch(0.06 + 0.029 * ACROSS, lid - 0.002, lid + thickness, 0.0035)


def _brow(smile: float, blink: float) -> Array:
    arch = 1.656 - 0.007 * ACROSS**2 + 0.007 * smile - 0.004 * blink
    half = (0.004 - 0.0012 * ACROSS) * OVAL
    return _patch(0.06 + 0.028 * ACROSS, arch - half, arch + half, 0.002)


def _mouth(smile: float, blink: float) -> Array:
    lip = 1.53 + 0.003 * smile + (0.007 + 0.002 * smile) * ACROSS**2
    gap = (0.0055 + 0.018 * smile) * OVAL
    return _patch((0.027 + 0.009 * smile) * ACROSS, lip - gap, lip, 0.002)


def _feature(
    shape: Callable[[float, float], Array], painter: Callable[[paint.Canvas], None]
) -> Part:
    morphs = {"smile": shape(1, 0), "blink": shape(0, 1)}
    return Part(shape(0, 0), painter, "head", (96, 96), morphs)


def _hair() -> Array:
    """A shell from the hairline to the crown, parted off centre."""
    turn = np.linspace(-180, 180, 61)
    hairline = np.interp(
        turn,
        [-180, -130, -102, -90, -78, -66, -54, -30, 0, 18, 36, 54, 66, 78, 90, 102, 130, 180],
        [-48, -38, -6, -2, -26, -8, 8, 20, 29, 43, 27, 12, -8, -26, -2, -6, -38, -48],
    )
    t = np.linspace(0, 1, 19)[:, None] ** 1.6
    rise = np.radians(hairline + (90 - hairline) * t)
    x = np.sin(np.radians(turn)) * np.cos(rise)
    z = np.cos(np.radians(turn)) * np.cos(rise)
    outwards = array(np.stack([x, np.sin(rise), z], axis=-1))
    depth = np.sqrt(1 - (1 - np.minimum(t / 0.2, 1)) ** 2)
    lift = (HAIR_THICKNESS + 0.002) * depth - 0.002
    return array(_skull(outwards) + outwards * lift[..., None])


def _ponytail() -> list[Part]:
    keys = [
        (0, 1.7, -0.12, 0.03, 0.03),
        (0, 1.732, -0.175, 0.028, 0.028),
        (0, 1.7, -0.245, 0.052, 0.046),
        (0, 1.59, -0.27, 0.06, 0.05),
        (0, 1.48, -0.255, 0.04, 0.034),
        (0, 1.39, -0.275, 0.005, 0.005),
    ]
    tie = [(0, 1.716, -0.142, 0.038, 0.038), (0, 1.728, -0.164, 0.038, 0.038)]
    side = vec(1, 0, 0)
    return [
        Part(tube(keys, side, 16, 4), paint.hair, "ponytail", (200, 96)),
        Part(tube(tie, side, 14, 1, 0.3), paint.plain(paint.GOLD), "head"),
    ]


def parts() -> list[Part]:
    ear = (sphere(10, 8) * vec(0.013, 0.03, 0.021)) @ rotation(y=-25).T
    nose = sphere(12, 8) * vec(0.016, 0.013, 0.015) + vec(0, 1.567, 0.146)
    paired = [
        Part(ear + vec(0.145, 1.59, 0.004), paint.plain(paint.SKIN), "head"),
        _feature(_eye, paint.eye),
        _feature(_lashes, paint.plain(paint.INK)),
        _feature(_brow, paint.plain(paint.HAIR * 0.75)),
    ]
    return [
        Part(_skull(sphere(36, 26)), paint.face, "head", (256, 128)),
        Part(nose, paint.plain((2 * paint.SKIN + paint.BLUSH) / 3), "head"),
        Part(_hair(), paint.hair, "head", (400, 96)),
        _feature(_mouth, paint.mouth),
        *with_mirror_images(paired),
        *_ponytail(),
    ]
