"""Compares Irrlicht's frames with the command's poses, seen through a right-handed camera."""

import math
import os
import re
import subprocess
from collections.abc import Iterable
from statistics import median

from desktop import Desktop
from support import CommandTest, Point

Pixel = tuple[int, int]

EXAMPLE, HERO = os.environ["OSTEON_EXAMPLE"], os.environ["OSTEON_HERO"]

# The example's stage, in osteon's coordinates.
WIDTH, HEIGHT, FIELD_OF_VIEW = 640, 400, 0.6
EYE, TARGET, LIGHT = (0, 1.8, 4.5), (0, 0.7, 0), (-30, 30, 40)
BACKDROP = {b"\xe6\xeb\xf0", b"\xb4\xbc\xc8"}
RADIUS, SPEED, STEP = 1.2, 1.28, 0.6


def dot(a: Point, b: Point) -> float:
    return sum(x * y for x, y in zip(a, b))


def unit(vector: Point) -> Point:
    return [x / math.hypot(*vector) for x in vector]


def turned(vector: Point, angle: float) -> Point:
    x, y, z = vector
    return (x * math.cos(angle) + z * math.sin(angle), y, z * math.cos(angle) - x * math.sin(angle))


def project(point: Point) -> tuple[Pixel, float]:
    """The pixel and the depth."""
    forward = unit([t - e for t, e in zip(TARGET, EYE)])
    up = (0, -forward[2], forward[1])
    ray = [p - e for p, e in zip(point, EYE)]
    depth = dot(ray, forward)
    scale = HEIGHT / 2 / math.tan(FIELD_OF_VIEW / 2) / depth
    return (int(WIDTH / 2 + ray[0] * scale), int(HEIGHT / 2 - dot(ray, up) * scale)), depth


def grown(pixels: Iterable[Pixel], reach: int) -> set[Pixel]:
    steps = range(-reach, reach + 1)
    return {(x + dx, y + dy) for x, y in pixels for dx in steps for dy in steps}


class Irrlicht(CommandTest):
    def drawn(self, frame: int) -> dict[Pixel, bytes]:
        """The colour of each pixel of the character."""
        file = self.read(f"{frame}.ppm")
        header = re.match(rb"P3\s+640\s+400\s+255\s", file)
        assert header
        values = bytes(map(int, file[header.end():].split()))
        colors = (values[at:at + 3] for at in range(0, len(values), 3))
        return {
            (at % WIDTH, at // WIDTH): color
            for at, color in enumerate(colors) if color not in BACKDROP
        }

    def walking(self, frame: int) -> dict[Pixel, tuple[float, float]]:
        """For each pixel with a vertex, the nearest one's depth and its cosine to the light."""
        heading = frame * 2 * math.asin(SPEED * STEP / (2 * RADIUS))
        # The blend space enters the walk, which lasts 1 s, at a foot plant. A footstep tells where.
        played = self.json("play", HERO, "--set", f"speed={SPEED}", "--step", 1e-3, "--steps", 999)
        start = played["events"][0]["time"] - 1e-3 * (played["events"][0]["step"] + 0.5)
        pose = self.json("pose", HERO, "--clip", "walk", "--time", (start + frame * STEP) % 1)
        nearest: dict[Pixel, tuple[float, float]] = {}
        for mesh in pose["meshes"]:
            for (x, y, z), normal in zip(mesh["positions"], mesh["normals"]):
                pixel, depth = project(turned((x - RADIUS, y, z), heading))
                vertex = (depth, dot(turned(normal, heading), unit(LIGHT)))
                nearest[pixel] = min(vertex, nearest.get(pixel, vertex))
        return nearest

    def assert_lit_from_outside(
        self, drawn: dict[Pixel, bytes], expected: dict[Pixel, tuple[float, float]]
    ) -> None:
        """The teal jacket is brightest where its near side faces the light."""
        lit: list[int] = []
        shaded: list[int] = []
        for pixel, (depth, cosine) in expected.items():
            red, green, blue = drawn.get(pixel, bytes(3))
            if green > 2 * red and green > 0.9 * blue and not 0.2 < cosine < 0.7:
                front = min(expected[near][0] for near in grown([pixel], 3) if near in expected)
                if depth < front + 0.03:
                    (lit if cosine > 0.5 else shaded).append(green)
        self.assertGreater(median(lit), 1.5 * median(shaded))

    def test_frames(self) -> None:
        desktop = Desktop(self.folder, WIDTH, HEIGHT)
        self.addCleanup(desktop.close)
        command = [EXAMPLE, HERO, str(self.folder)]
        subprocess.run(command, env=desktop.environment, timeout=120, check=True)

        for frame in (1, 2, 3):
            with self.subTest(frame=frame):
                drawn, expected = self.drawn(frame), self.walking(frame)
                self.assertGreater(len(drawn), 5000)
                self.assertEqual(expected.keys() - grown(drawn, 1), set())
                self.assertEqual(drawn.keys() - grown(expected, 4), set())
                self.assert_lit_from_outside(drawn, expected)

        # The wave changes the upper body, and the legs walk on.
        drawn, expected = self.drawn(4), self.walking(4)
        strays = drawn.keys() - grown(expected, 4)
        rows = [y for _, y in expected]
        self.assertGreater(len(strays), 100)
        self.assertLess(max(y for _, y in strays), min(rows) + 0.6 * (max(rows) - min(rows)))
