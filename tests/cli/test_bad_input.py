"""A bad file gets an error that names it and the cause, exit status 1, and no output file."""

import json
import math
import os
import random
import re
import struct
import subprocess
import unittest

from models import arm, ascii_fbx, directx, external_arm, md5_mesh, mixamo_collada, stick
from support import CHARACTER, OSTEON, CommandTest

EXTENSIONS = ("osteon", "gltf", "glb", "fbx", "dae", "bvh", "x", "zae", "unknown")


class BadInput(CommandTest):
    def assert_all_refuse(self, name: str, cause: str = r"\w+ \w+") -> None:
        for arguments in (
            ("info", name),
            ("convert", name, "-o", "out.osteon"),
            ("pose", name, "--clip-index", 0, "--time", 0, "-o", "out.obj"),
        ):
            with self.subTest(arguments):
                message = self.refused(*arguments)
                self.assertRegex(message, f"{re.escape(name)}: .*({cause})")
                self.assertNotIn("crashed", message)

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
            "osteon": self.baked_arm(), "gltf": arm(), "glb": CHARACTER.read_bytes(),
            "bvh": stick(), "dae": mixamo_collada(), "md5mesh": md5_mesh(), "fbx": ascii_fbx(),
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


class Causes(CommandTest):
    def assert_refused(self, name: str, content: bytes, cause: str) -> None:
        with self.subTest(name=name, cause=cause):
            self.write("out.osteon", b"old")
            message = self.refused("convert", self.write(name, content), "-o", "out.osteon")
            self.assertRegex(message, f"{re.escape(name)}: .*({cause})")
            self.assertEqual(self.read("out.osteon"), b"old")

    def test_git_lfs_pointer(self) -> None:
        pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
        for extension in EXTENSIONS[1:]:
            self.assert_refused(f"a.{extension}", pointer, "Git LFS pointer")
        self.write("a.bin", pointer)
        self.assert_refused("a.gltf", external_arm("a.bin")[0], "'a.bin' is a Git LFS pointer")

    def test_missing_buffer(self) -> None:
        self.assert_refused("a.gltf", external_arm("a.bin")[0], "'a.bin' is missing")

    def test_index_out_of_range(self) -> None:
        gltf = arm().replace(b'"joints": [0, 1]', b'"joints": [0, 9]')
        self.assert_refused("a.gltf", gltf, "9")
        self.assert_refused("a.fbx", ascii_fbx().replace(b"1,-3", b"9,-3"), "uses vertex 9")
        self.assert_refused("a.x", directx().replace(b"0,1,2", b"0,1,9"), "index")
        for old, new in ((b"2 2</p>", b"7 2</p>"), (b"1 0</v>", b"7 0</v>"), (b"0</v>", b"7</v>")):
            self.assert_refused("a.dae", mixamo_collada().replace(old, new), "index")

    def test_cycle(self) -> None:
        gltf = json.loads(arm())
        gltf["nodes"][2]["children"] = [0]
        self.assert_refused("a.gltf", json.dumps(gltf).encode(), "cycle")
        loop = b'<instance_node url="#mixamorig_Hips"/></node></node>'
        self.assert_refused("a.dae", mixamo_collada().replace(b"</node></node>", loop), "cycle")
        self.assert_refused("a.md5mesh", md5_mesh().replace(b'" -1', b'" 0'), "cycle")

    def test_nan_keys(self) -> None:
        document, data = external_arm("a.bin")
        self.write("a.bin", data[:-4] + struct.pack("<f", math.nan))
        self.assert_refused("a.gltf", document, "finite")
        self.assert_refused("a.dae", mixamo_collada().replace(b"0 -1 0", b"nan -1 0"), "finite")
        self.assert_refused("a.bvh", stick().replace(b"90", b"nan"), "line 20: .*finite")

    def test_bvh_rows_that_disagree_with_the_header(self) -> None:
        self.assert_refused("a.bvh", stick().replace(b"Frames: 2", b"Frames: 3"), "'Frames:' says")
        self.assert_refused("a.bvh", stick().replace(b"90", b"90 0"), "rows do not all have")
        self.write("a.bvh", stick().replace(b"Frames: 2", b"Frames: 1"))
        self.assertRegex(self.osteon("info", "a.bvh").stderr, "warning: .*'Frames:' says 1")

    def test_file_size_limit(self) -> None:
        with open(self.folder / "a.glb", "wb") as sparse:
            sparse.truncate(2**31 + 1)
        self.assertIn("limit of 2 GiB", self.refused("info", "a.glb"))

    def test_count_limits(self) -> None:
        many = b"2000000000"
        collada = mixamo_collada()
        self.assert_refused("a.dae", collada.replace(b'"9"', b'"%s"' % many), "can hold")
        self.assert_refused("a.dae", collada.replace(b">1 1 1<", b">1 1 %s<" % many), "vcount")
        self.assert_refused("a.md5mesh", md5_mesh().replace(b"ts 3", b"ts " + many), "can hold")
        self.assert_refused("a.bvh", stick().replace(b"s: 2", b"s: " + many), "ends after 2")
        doubling = b"".join(
            b'<node id="n%d">%s</node>' % (level, b'<instance_node url="#n%d"/>' % (level + 1) * 2)
            for level in range(40)
        )
        doubled = collada.replace(b"</visual_scene>", doubling + b"</visual_scene>")
        self.assert_refused("a.dae", doubled, "limit of 32000 nodes")

    def test_nesting_limits(self) -> None:
        depth = 5000
        nodes = b"<node>" * depth + b"</node>" * depth
        self.assert_refused("a.dae", b"<COLLADA>%s</COLLADA>" % nodes, "4096 deep")
        joints = b"JOINT j { OFFSET 0 0 0 " * depth + b"}" * depth
        self.assert_refused("a.bvh", stick().replace(b"End", joints + b"End"), "4096 joints deep")
        self.assert_refused("a.gltf", b'{"asset":' + b"[" * depth + b"]" * depth + b"}", "deep")

    def test_clip_length_limit(self) -> None:
        self.assert_refused("a.bvh", stick().replace(b"Time: 1", b"Time: 1e9"), "24 hours")
        long = mixamo_collada().replace(b"0.000000 1.000000", b"0 1e9")
        self.assert_refused("a.dae", long, "24 hours")

    def test_a_file_that_crashes_assimp(self) -> None:
        depth = 200_000
        frames = directx() + b"Frame a {\n" * depth + b"}\n" * depth
        self.assert_refused("a.x", frames, "corrupt|deep")

    def test_a_file_that_hangs_assimp(self) -> None:
        self.assert_refused("a.ply", b"ply\nformat ascii 1.0\nelement vertex 3\n", "corrupt")
