"""The palette, and the colour and relief of each kind of surface."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .maths import TAU, Array, array, bell, ramp, vec

SKIN = vec(240, 186, 150)
BLUSH = vec(236, 140, 122)
HAIR = vec(128, 60, 40)
INK = vec(50, 28, 30)
TEAL = vec(38, 158, 156)
DEEP_TEAL = vec(24, 108, 118)
CREAM = vec(248, 241, 226)
GOLD = vec(246, 182, 58)
CORAL = vec(232, 92, 74)
NAVY = vec(58, 72, 116)
DENIM = vec(126, 146, 188)


class Canvas:
    """A part's texels: where each lies, its sRGB colour, its relief in mm.

    `x` is the distance from the middle, so that both sides paint alike.
    """

    def __init__(self, points: Array) -> None:
        rows, columns = points.shape[:2]
        self.x = np.abs(points[..., 0])
        self.y = points[..., 1]
        self.z = points[..., 2]
        self.u, self.v = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
        self.colour: Array = np.zeros_like(points)
        self.relief: Array = np.zeros((rows, columns))

    def coat(self, colour: Array, mask: ArrayLike = 1, relief: ArrayLike = 0) -> None:
        cover = array(mask)
        self.colour += (colour - self.colour) * cover[..., None]
        self.relief += (array(relief) - self.relief) * cover


def below(value: ArrayLike, limit: float, blur: float = 0.002) -> Array:
    return ramp(value, limit + blur, limit - blur)


def band(value: ArrayLike, centre: float, half_width: float) -> Array:
    return below(np.abs(array(value) - centre), half_width)


def plain(colour: Array) -> Callable[[Canvas], None]:
    return lambda canvas: canvas.coat(colour)


def jacket(c: Canvas) -> None:
    front = ramp(c.z, 0, 0.02)
    c.coat(TEAL, relief=-2.5 * bell((c.y - 1.0) % 0.08, 0.04, 0.006))
    c.coat(CREAM, band(c.y, 1.255, 0.014), 1)
    c.coat(CORAL, band(c.y, 1.227, 0.008), 1)
    c.coat(
        DEEP_TEAL, band(c.x + 0.4 * (c.y - 1.08), 0.088, 0.005) * band(c.y, 1.08, 0.035) * front, 2
    )
    c.coat(DEEP_TEAL, below(c.y, 0.995), 0.7 * np.cos(c.u * TAU * 56))
    opening = c.x - 0.1 * (c.y - 0.95)
    c.coat(DEEP_TEAL, below(opening, 0.026) * front, 2)
    c.coat(CREAM, below(opening, 0.014) * front, -1)


def sleeve(c: Canvas) -> None:
    folds = np.sin(c.x * 170 + 2 * np.cos(c.u * TAU))
    c.coat(TEAL, relief=1.8 * folds * bell(c.x, 0.42, 0.06))
    c.coat(CREAM, band(c.x, 0.275, 0.014), 1)
    c.coat(CORAL, band(c.x, 0.303, 0.008), 1)
    c.coat(DEEP_TEAL, below(-c.x, -0.585), 0.6 * np.cos(c.u * TAU * 20))


def trousers(c: Canvas) -> None:
    creased = bell(c.y, 0.5, 0.06) + bell(c.y, 0.24, 0.05)
    c.coat(NAVY, relief=1.8 * creased * np.sin(c.y * 140 + c.z * 45))
    c.coat(DENIM, 0.55 * band(c.z, 0, 0.003) * ramp(c.x, 0.1, 0.11), -1)
    c.coat(DENIM, below(c.y, 0.195), 2)


def shoe(c: Canvas) -> None:
    c.coat(CORAL)
    c.coat(CREAM, below(-c.z, -0.15), 1)
    laces = band(c.z % 0.024, 0.012, 0.005) * band(c.z, 0.084, 0.036)
    c.coat(CREAM, laces * band(c.x, 0.088, 0.024), 2)
    c.coat(CREAM, below(c.y, 0.028), 2)


def scarf(c: Canvas) -> None:
    folds = np.sin(c.v * TAU * 5 + 1.5 * np.sin(c.u * TAU * 2))
    c.coat(GOLD, relief=1.5 * folds)


def hair(c: Canvas) -> None:
    strands = np.sin(c.u * TAU * 23 + 2 * np.sin(c.u * TAU * 5) + 3 * c.v)
    c.coat(HAIR, relief=strands * np.sin(c.v * np.pi) * 0.8)
    c.colour *= 1 + 0.05 * strands[..., None]


def face(c: Canvas) -> None:
    c.coat(SKIN)
    cheeks = bell(c.x, 0.082, 0.028) * bell(c.y, 1.555, 0.018)
    c.coat(BLUSH, 0.7 * cheeks * ramp(c.z, 0, 0.02))


def eye(c: Canvas) -> None:
    c.coat(vec(255, 253, 250))
    from_pupil = np.hypot(c.x - 0.056, (c.y - 1.605) * 0.85)
    c.coat(INK, below(from_pupil, 0.0185, 0.0006))
    c.coat(vec(58, 138, 112), below(from_pupil, 0.0165, 0.001) * ramp(c.y, 1.625, 1.595))
    c.coat(INK * 0.5, below(from_pupil, 0.0095, 0.0006))
    from_glint = np.hypot((c.u - 0.62) * 0.056, c.y - 1.613)
    c.coat(vec(255, 255, 255), below(from_glint, 0.0045, 0.0006))


def mouth(c: Canvas) -> None:
    c.coat(vec(128, 44, 52))
    c.coat(BLUSH * 0.92, ramp(c.v, 0.35, 0.25) * ramp(c.x, 0.018, 0.012))
    c.coat(CREAM, ramp(c.v, 0.68, 0.74) * ramp(c.v, 0.94, 0.88) * ramp(c.x, 0.025, 0.022))
