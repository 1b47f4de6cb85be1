"""`render`. A missing OpenGL driver fails these tests."""

import os
import shutil
from collections.abc import Callable
from statistics import fmean
from unittest import mock

from models import arm, stick
from pictures import Picture, Pixel, read_gif, read_png
from support import CHARACTER, OSTEON, CommandTest


def where(picture: Picture, holds: Callable[[Pixel], bool]) -> tuple[list[int], list[int]]:
    """The rows and the columns of such pixels."""
    places = [(y, x) for y, row in enumerate(picture) for x, rgb in enumerate(row) if holds(rgb)]
    return [y for y, _ in places], [x for _, x in places]


def crop(picture: Picture, top: int, left: int, side: int) -> Picture:
    return [row[left:left + side] for row in picture[top:top + side]]


def errors(one: Picture, other: Picture) -> list[int]:
    pixels = (pair for rows in zip(one, other) for pair in zip(*rows))
    return [abs(a - b) for pair in pixels for a, b in zip(*pair)]


def difference(one: Picture, other: Picture) -> float:
    return fmean(errors(one, other))


class Render(CommandTest):
    def png(self, *arguments: object, size: object = 96) -> Picture:
        self.osteon("render", *arguments, "--size", size, "-o", "out.png")
        return read_png(self.read("out.png"))

    def assert_framed(self, picture: Picture) -> None:
        """All that is not grey is in the picture, and fills most of its height."""
        height, width = len(picture), len(picture[0])
        rows, columns = where(picture, lambda rgb: max(rgb) - min(rgb) > 40)
        self.assertTrue(min(rows + columns) > 0)
        self.assertTrue(max(rows) < height - 1 and max(columns) < width - 1)
        self.assertGreater(max(rows) - min(rows), 0.7 * height)

    def test_the_sample_is_upright_textured_and_framed(self) -> None:
        picture = self.png(size="80x120")
        self.assertEqual((len(picture), len(picture[0])), (120, 80))
        self.assert_framed(picture)
        jacket_rows, _ = where(picture, lambda rgb: rgb[1] > rgb[0] + 60)
        jeans_rows, _ = where(picture, lambda rgb: rgb[2] > rgb[1] + 30)
        self.assertLess(fmean(jacket_rows), 60)
        self.assertGreater(fmean(jeans_rows), 60)
        self.assertEqual(self.files(), ["out.png"])

    def test_a_file_with_no_mesh_shows_as_bones_at_any_scale(self) -> None:
        self.write("stick.bvh", stick())
        usual = self.png("stick.bvh")
        self.assert_framed(usual)
        for scale in (2**-10, 2**14):
            self.assertLess(difference(self.png("stick.bvh", "--source-scale", scale), usual), 0.5)

    def test_the_camera_goes_along_and_the_sheet_has_a_cell_a_pose(self) -> None:
        sheet = self.png(CHARACTER, "--clip", "run", "--sheet", 4)
        self.assertEqual((len(sheet), len(sheet[0])), (192, 192))
        cells = [crop(sheet, y, x, 96) for y in (0, 96) for x in (0, 96)]
        for cell, before in zip(cells, cells[-1:] + cells):
            self.assert_framed(cell)
            self.assertGreater(difference(cell, before), 1)
            letters, _ = where(crop(cell, 0, 0, 30), lambda rgb: min(rgb) > 220)
            self.assertGreater(len(letters), 20)

    def test_all_clips_has_a_row_each(self) -> None:
        self.write("arm.gltf", arm())
        sheet = self.png("arm.gltf", "--all-clips", "--sheet", 3, size=32)
        self.assertEqual((len(sheet), len(sheet[0])), (64, 96))

    def test_a_gif_lasts_as_long_as_its_clip_and_loops_with_no_jump(self) -> None:
        self.osteon("render", CHARACTER, "--clip", "walk", "--fps", 15, "--size", 64, "--springs",
                    "-o", "out.gif")
        self.assertIn(b"NETSCAPE2.0\x03\x01\x00\x00", self.read("out.gif"))
        frames, seconds = zip(*read_gif(self.read("out.gif")))
        self.assertEqual(len(frames), 15)
        self.assertAlmostEqual(sum(seconds), 1)
        seam, *steps = map(difference, frames, frames[-1:] + frames)
        self.assertTrue(min(steps) / 2 < seam < 1.5 * max(steps), (seam, steps))
        for frame in frames:
            self.assert_framed(frame)

    def test_a_gif_has_the_colours_of_the_png(self) -> None:
        look = ("--rest", "--pitch", -20)  # From below, where there is no ground.
        self.osteon("render", *look, "--size", 96, "-o", "out.gif")
        ((frame, _),) = read_gif(self.read("out.gif"))
        sheet, between_labels = self.png(*look, "--sheet", 1), slice(16, 80)
        self.assertLess(max(errors(frame[between_labels], sheet[between_labels])), 16)

    def test_each_option_shows(self) -> None:
        self.osteon("convert", CHARACTER, "--keep-clip", "run", "-o", "hero.osteon")
        plain = self.png("hero.osteon", size=48)
        for option in (
            "--time 0.3", "--yaw 90", "--zoom 2", "--crowd 3", "--lights 5 --shading deferred",
            "--show skeleton", "--show bounds", "--show root-path", "--weights Head", "--springs",
            "--method dual-quaternion --backend cpu",
        ):
            with self.subTest(option):
                picture = self.png("hero.osteon", *option.split(), size=48)
                self.assertGreater(difference(picture, plain), 0)

    def test_mistakes_are_named(self) -> None:
        self.write("arm.gltf", arm())
        for line, word, status in (
            ("-o a.jpg", ".png", 2),
            ("-o a.png --clip bend --rest", "only one", 2),
            ("-o a.gif --time 1", "--time", 2),
            ("-o a.gif --sheet 2", "--sheet", 2),
            ("-o a.png --size 64x0", "16 to 4096", 2),
            ("-o a.png --crowd 10001", "10000", 2),
            ("-o a.png --clip dance", "'bend'", 1),
            ("-o a.png --weights knee", "knee", 1),
            ("-o a.gif --size 4096", "too many", 1),
            ("-o nowhere/a.png --size 16", "nowhere", 1),
        ):
            with self.subTest(line):
                message = self.refused("render", "arm.gltf", *line.split(), status=status)
                self.assertIn(word, message)
        self.write("cut.gltf", arm()[:100])
        self.assertIn("cut.gltf", self.refused("render", "cut.gltf", "-o", "a.png"))

    def test_says_what_the_machine_lacks(self) -> None:
        with mock.patch.dict(os.environ, {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}):
            self.assertIn("no OpenGL driver", self.refused("render", "-o", "a.png"))
        with mock.patch("support.OSTEON", shutil.copy(OSTEON, self.folder)):
            self.assertIn("osteon-viewer", self.refused("render", "-o", "a.png"))
            self.assertTrue(self.json("info", CHARACTER)["clips"])
