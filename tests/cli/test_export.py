"""An exported file imports to the poses of its source, and keeps glTF's rules."""

from __future__ import annotations

import base64
import json
import math
import struct

from models import Gltf, arm, stick
from support import CHARACTER, CommandTest, Json

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def shifted(x: float) -> list[float]:
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]


def awkward() -> bytes:
    """Five roots, six weights a vertex, a joint with two offsets, a step and a morph target."""
    gltf = Gltf()
    attributes = {
        "POSITION": gltf.accessor(TRIANGLE),
        "JOINTS_0": gltf.accessor([[0, 1, 2, 3]] * 3, "H"),
        "WEIGHTS_0": gltf.accessor([[0.3, 0.2, 0.1, 0.1]] * 3),
        "JOINTS_1": gltf.accessor([[4, 5, 0, 0]] * 3, "H"),
        "WEIGHTS_1": gltf.accessor([[0.1, 0.2, 0, 0]] * 3),
    }
    target = {"POSITION": gltf.accessor([[0, 0, 0], [0, 0, 1], [0, 0, 0]])}
    jump = gltf.clip("jump", 0, "translation", {0: [0, 0, 0], 0.375: [0, 1, 0], 1: [0, 2, 0]})
    jump["samplers"][0]["interpolation"] = "STEP"
    return gltf.finish(
        nodes=[*({"name": f"j{i}", "translation": [0, 0, i]} for i in range(5)),
               {"name": "body", "mesh": 0, "skin": 0}],
        meshes=[{"primitives": [{"attributes": attributes, "targets": [target]}],
                 "weights": [0.25], "extras": {"targetNames": ["bulge"]}}],
        skins=[{"joints": [0, 1, 2, 3, 4, 0],
                "inverseBindMatrices": gltf.accessor([shifted(x) for x in range(6)])}],
        animations=[jump, gltf.clip("swell", 5, "weights", {0: [0], 0.7: [1], 1: [0.5]}),
                    gltf.clip("wait", 1, "translation", {0: [0, 0, 1], 3: [0, 0, 1]})],
    )


def compensated() -> bytes:
    """An FBX chain that is scaled unevenly, with each way to inherit scale."""
    objects = "".join(f"""Model: {i + 1}, "Model::j{i}", "LimbNode" {{
Properties70: {{
P: "InheritType", "enum", "", "", {mode}
P: "Lcl Translation", "Lcl Translation", "", "A", 50, 100, 0
P: "Lcl Rotation", "Lcl Rotation", "", "A", 10, 20, 30
P: "Lcl Scaling", "Lcl Scaling", "", "A", 2, 1, 0.5
}}
}}
""" for i, mode in enumerate([1, 2, 0, 1, 2, 1]))
    links = "".join(f'C: "OO", {i + 1}, {i}\n' for i in range(6))
    return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            f"Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n").encode()


class Export(CommandTest):
    def document(self) -> Json:
        glb = self.read("out.glb")
        magic, _, size, json_size = struct.unpack_from("<4sIII", glb)
        self.assertEqual((magic, size), (b"glTF", len(glb)))
        document: Json = json.loads(glb[20:20 + json_size])
        return document

    def round_trip(self, source: object, times: list[float]) -> None:
        everything = ("--max-influences", "all")
        self.osteon("convert", source, "-o", "baked.osteon", *everything)
        self.osteon("export", "baked.osteon", "-o", "out.glb")
        self.osteon("convert", "out.glb", "-o", "again.osteon", "--max-error", 0.01, *everything)
        files = ("baked.osteon", "again.osteon")
        clips, found = ([(clip["name"], clip["duration"])
                         for clip in self.json("info", file)["clips"]] for file in files)
        self.assertEqual(found, clips)
        for choice in [["--rest"], *(["--clip", name, "--time", str(time)]
                                     for name, _ in clips for time in times)]:
            before, after = (self.json("pose", file, *choice) for file in files)
            positions = {joint["name"]: joint["position"] for joint in after["joints"]}
            for joint in before["joints"]:
                self.assertLess(math.dist(joint["position"], positions[joint["name"]]), 1e-4)
            self.assertEqual(len(after["meshes"]), len(before["meshes"]))
            for old, new in zip(before["meshes"], after["meshes"]):
                if len(old["positions"]) < 100:
                    self.assert_same_points(new["positions"], old["positions"], 1e-4)
                for was, now in zip(zip(*old["positions"]), zip(*new["positions"])):
                    self.assertAlmostEqual(sum(now) / len(now), sum(was) / len(was), delta=1e-4)

    def test_poses_match_between_keys(self) -> None:
        self.round_trip(self.write("arm.gltf", arm()), [0, 0.1, 0.25, 0.77, 2])

    def test_sample_character(self) -> None:
        self.round_trip(CHARACTER, [0.37])
        self.assertIn("baseColorTexture", json.dumps(self.document()["materials"]))

    def test_no_mesh(self) -> None:
        self.round_trip(self.write("stick.bvh", stick()), [0.4])
        self.assertNotIn("meshes", self.document())

    def test_steps_morphs_and_skins_that_gltf_restricts(self) -> None:
        self.round_trip(self.write("awkward.gltf", awkward()), [0.3749, 0.375, 0.85, 1])
        document = self.document()
        joints = document["skins"][0]["joints"]
        self.assertEqual(len(set(joints)), 6)
        self.assertEqual(len(set(document["scenes"][0]["nodes"]) & set(joints)), 0)
        self.assertEqual(document["meshes"][0]["extras"]["targetNames"], ["bulge"])

    def test_the_file_keeps_gltfs_axes_and_unit(self) -> None:
        model = self.write("chain.fbx", compensated())
        self.osteon("export", model, "-o", "plain.glb")
        for option in ("--unit=cm", "--up=z", "--handedness=left"):
            self.osteon("export", model, option, "-o", "out.glb")
            self.assertEqual(self.read("out.glb"), self.read("plain.glb"))

    def test_inherit_modes_become_frame_nodes(self) -> None:
        self.round_trip(self.write("chain.fbx", compensated()), [])
        self.assertIn("j0.frame", [node["name"] for node in self.document()["nodes"]])

    def test_mirrored_mesh_keeps_its_winding(self) -> None:
        gltf = Gltf()
        primitive = {"attributes": {"POSITION": gltf.accessor(TRIANGLE)}}
        self.write("left.gltf", gltf.finish(nodes=[{"mesh": 0, "scale": [-1, 1, 1]}],
                                            meshes=[{"primitives": [primitive]}]))
        self.osteon("export", "left.gltf", "-o", "out.glb")
        for file in ("left.gltf", "out.glb"):
            self.osteon("pose", file, "--rest", "-o", "pose.obj")
            rows = [line.split() for line in self.read("pose.obj").decode().splitlines() if line]
            points = [[float(x) for x in row[1:]] for row in rows if row[0] == "v"]
            face = next(row[1:] for row in rows if row[0] == "f")
            a, b, c = (points[int(corner.split("/")[0]) - 1] for corner in face)
            self.assertGreater((b[0] - a[0]) * (c[1] - a[1]), (b[1] - a[1]) * (c[0] - a[0]), file)

    def test_missing_image_is_left_out_with_a_warning(self) -> None:
        png = "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
        material = {"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}}
        self.write("model.gltf", json.dumps(json.loads(arm()) | {
            "images": [{"uri": "gone.png"}, {"uri": png}],
            "textures": [{"source": 0}, {"source": 1}], "materials": [material],
        }).encode())
        self.assertIn("left out", self.osteon("export", "model.gltf", "-o", "out.glb").stderr)
        document = self.document()
        self.assertEqual([texture["source"] for texture in document["textures"]], [0])
        self.assertNotIn("normalTexture", document["materials"][0])
        self.assertIn("emissiveTexture", document["materials"][0])

    def test_refuses_to_replace_its_input(self) -> None:
        self.refused("export", self.write("arm.gltf", arm()), "-o", "arm.gltf", status=2)
