"""Everything below the chin. Limbs are made on the left and mirrored."""

import numpy as np

from . import paint
from .maths import array, ramp, rotation, vec
from .surface import Part, sphere, tube, with_mirror_images

BACK = vec(0, 0, -1)
DOWN = vec(0, -1, 0)


def _trunk() -> list[Part]:
    jacket = [
        (0, 0.955, 0, 0.108, 0.156),
        (0, 0.995, 0, 0.106, 0.148),
        (0, 1.03, 0.002, 0.11, 0.147),
        (0, 1.11, 0.004, 0.104, 0.136),
        (0, 1.22, 0.01, 0.116, 0.15),
        (0, 1.31, 0.002, 0.102, 0.16),
        (0, 1.372, -0.004, 0.076, 0.15),
        (0, 1.412, -0.004, 0.05, 0.07),
    ]
    pelvis = [
        (0, 0.875, -0.008, 0.078, 0.125),
        (0, 0.925, -0.006, 0.092, 0.142),
        (0, 0.98, 0, 0.088, 0.13),
    ]
    neck = [(0, 1.4, 0, 0.044, 0.044), (0, 1.52, 0, 0.044, 0.044)]
    return [
        Part(tube(jacket, BACK, 36, 4, dome=0.1), paint.jacket, "trunk", (500, 300)),
        Part(tube(pelvis, BACK, 28, dome=0.6), paint.plain(paint.NAVY), "legs"),
        Part(tube(neck, BACK, 12), paint.plain(paint.SKIN * 0.93), "neck"),
    ]


def _scarf() -> list[Part]:
    wrap = [
        (0, -0.018, 0, 0.09, 0.094),
        (0, 0.004, 0, 0.086, 0.09),
        (0, 0.024, 0, 0.07, 0.074),
    ]
    collar = tube(wrap, BACK, 24, 2, dome=0.25) @ rotation(x=14).T
    tail = [
        (0.035, 1.385, 0.08, 0.012, 0.018),
        (0.05, 1.335, 0.106, 0.011, 0.028),
        (0.06, 1.28, 0.12, 0.009, 0.03),
        (0.066, 1.225, 0.124, 0.005, 0.008),
    ]
    knot = sphere(10, 8) * vec(0.027, 0.025, 0.022) + vec(0.034, 1.38, 0.092)
    return [
        Part(collar + vec(0, 1.415, 0.004), paint.scarf, "neck", (128, 96)),
        Part(tube(tail, BACK, 10), paint.plain(paint.GOLD), "trunk"),
        Part(knot, paint.plain(paint.GOLD * 0.94), "trunk"),
    ]


def _arm() -> Part:
    keys = [
        (0.11, 1.335, 0, 0.054, 0.066),
        (0.155, 1.334, 0, 0.055, 0.064),
        (0.215, 1.335, 0, 0.055, 0.06),
        (0.3, 1.34, -0.003, 0.052, 0.054),
        (0.41, 1.34, -0.008, 0.047, 0.048),
        (0.5, 1.34, -0.004, 0.048, 0.049),
        (0.565, 1.34, 0, 0.044, 0.045),
        (0.59, 1.34, 0, 0.034, 0.036),
        (0.62, 1.34, 0, 0.033, 0.035),
    ]
    return Part(tube(keys, DOWN, 18, dome=0.3), paint.sleeve, "trunk", (128, 300))


def _hand() -> list[Part]:
    skin = paint.plain(paint.SKIN)
    palm = [
        (0.61, 1.34, 0, 0.021, 0.025),
        (0.645, 1.34, 0, 0.02, 0.027),
        (0.685, 1.339, 0.001, 0.02, 0.041),
        (0.72, 1.34, 0, 0.016, 0.044),
    ]
    thumb = [
        (0.665, 1.336, 0.018, 0.016, 0.016),
        (0.69, 1.33, 0.05, 0.014, 0.014),
        (0.72, 1.326, 0.068, 0.011, 0.011),
    ]
    hand = [
        Part(tube(palm, DOWN, 14, 2), skin, "hand"),
        Part(tube(thumb, DOWN, 8, 2), skin, "thumb"),
    ]
    for z, tip in (0.031, 0.79), (0.01, 0.8), (-0.011, 0.793), (-0.031, 0.775):
        finger = [
            (0.715, 1.34, z, 0.013, 0.012),
            (tip, 1.34, z * 1.2, 0.01, 0.01),
        ]
        hand.append(Part(tube(finger, DOWN, 8, 4), skin, "hand"))
    return hand


def _leg() -> Part:
    keys = [
        (0.088, 0.145, 0, 0.052, 0.05),
        (0.088, 0.19, 0, 0.052, 0.05),
        (0.088, 0.225, 0, 0.047, 0.045),
        (0.088, 0.37, -0.002, 0.06, 0.056),
        (0.088, 0.5, 0.013, 0.058, 0.056),
        (0.088, 0.63, 0.008, 0.072, 0.067),
        (0.083, 0.78, 0, 0.087, 0.079),
        (0.07, 0.88, -0.004, 0.094, 0.088),
        (0.056, 0.96, 0, 0.086, 0.084),
    ]
    return Part(tube(keys, BACK, 20, 4, dome=0.15), paint.trousers, "legs", (180, 300))


def _shoe() -> list[Part]:
    keys = [
        (0.088, 0, -0.025, 0.14, 0.05),
        (0.088, 0, 0.02, 0.134, 0.054),
        (0.088, 0, 0.07, 0.096, 0.056),
        (0.088, 0, 0.115, 0.074, 0.058),
        (0.088, 0, 0.15, 0.066, 0.053),
    ]
    shoe = tube(keys, DOWN, 28)
    # Squashing the lower half flat makes the sole.
    height = shoe[..., 1]
    shoe[..., 1] = np.maximum(height, 0) * 0.9 + 0.014 * ramp(height, -0.025, 0)
    sock = [(0.088, 0.09, 0, 0.04, 0.036), (0.088, 0.17, 0, 0.037, 0.035)]
    return [
        Part(array(shoe), paint.shoe, "foot", (300, 200)),
        Part(tube(sock, BACK, 12), paint.plain(paint.CREAM), "legs"),
    ]


def parts() -> list[Part]:
    limbs = [_arm(), *_hand(), _leg(), *_shoe()]
    return _trunk() + _scarf() + with_mirror_images(limbs)
