"""A bad file gets an error that names it and the cause, exit status 1, and no output file."""

import os
import random
import re
import subprocess
import unittest

from models import arm, stick
from support import CHARACTER, OSTEON, CommandTest

EXTENSIONS = ("osteon", "gltf", "glb", "fbx", "dae", "bvh", "x", "unknown")


class BadInput(CommandTest):
    def assert_all_refuse(self, name: str, cause: str = r"\w+ \w+") -> None:
        for arguments in (
            ("info", name),
            ("convert", name, "-o", "out.osteon"),
            ("pose", name, "--clip-index", 0, "--time", 0, "-o", "out.obj"),
        ):
            with self.subTest(arguments):
                self.assertRegex(self.refused(*arguments), f"{re.escape(name)}: .*({cause})")

    def baked_arm(self) -> bytes:
        self.osteon("convert", self.write("arm.gltf", arm()), "-o", "arm.osteon")
        return self.read("arm.osteon")

    def test_missing(self) -> None:
        for extension in EXTENSIONS:
            self.assert_all_refuse(f"missing.{extension}", "does not exist")

    def test_folder(self) -> None:
        (self.folder / "folder.glb").mkdir()
        self.assert_all_refuse("folder.glb", "is a folder")

    def test_empty(self) -> None:
        for extension in EXTENSIONS:
            self.assert_all_refuse(self.write(f"model.{extension}", b""), "empty")

    def test_noise(self) -> None:
        noise = random.Random(1).randbytes(4000)
        for extension in EXTENSIONS:
            self.assert_all_refuse(self.write(f"noise.{extension}", noise))

    def test_cut(self) -> None:
        wholes = {
            "osteon": self.baked_arm(), "gltf": arm(), "glb": CHARACTER.read_bytes(), "bvh": stick()
        }
        for extension, whole in wholes.items():
            for size in (3, 30, len(whole) // 2, len(whole) - 5):
                self.assert_all_refuse(self.write(f"first-{size}.{extension}", whole[:size]))

    def test_baked_file_with_one_bit_flipped(self) -> None:
        whole = self.baked_arm()
        for offset in random.Random(2).sample(range(len(whole)), 20):
            damaged = bytearray(whole)
            damaged[offset] ^= 0x10
            self.assert_all_refuse(self.write(f"byte-{offset}.osteon", damaged))

    def test_a_failure_keeps_the_old_output(self) -> None:
        self.write("out.osteon", b"old")
        self.refused("convert", self.write("cut.gltf", arm()[:99]), "-o", "out.osteon")
        self.assertEqual(self.read("out.osteon"), b"old")

    def test_output_that_cannot_be_written(self) -> None:
        self.write("arm.gltf", arm())
        for arguments in (("convert", "arm.gltf"), ("pose", "arm.gltf", "--rest")):
            self.assertIn("absent/out: cannot write", self.refused(*arguments, "-o", "absent/out"))

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    def test_full_standard_output(self) -> None:
        command = [OSTEON, "info", self.write("arm.gltf", arm())]
        with open("/dev/full", "wb") as full:
            done = subprocess.run(command, cwd=self.folder, stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"standard output", done.stderr)
