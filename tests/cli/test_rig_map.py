"""Which joints retargeting pairs, and the map file."""

from __future__ import annotations

import dataclasses
import json
import os
import shlex
import struct
import unittest
from pathlib import Path

import models
from rigs import CONVENTIONS, Rig, build, each
from support import CHARACTER, CommandTest

CORPUS = os.environ.get("OSTEON_CORPUS", "")
Parts = dict[str, list[str]]


class MapTest(CommandTest):
    def parts_of(self, target: object, source: object = CHARACTER) -> Parts:
        """The joints that the saved map gives each part of the target."""
        self.osteon(
            "convert", target, source, "-o", "out.osteon", "--save-map", "found.map",
            "--drop-clip", "*",
        )
        parts: Parts = {}
        for line in self.read("found.map").decode().splitlines()[1:]:
            part, _, joint = shlex.split(line)
            if joint != "-":
                parts.setdefault(part, []).append(joint)
        return parts

    def wave(self) -> str:
        return self.write("wave.gltf", build(CONVENTIONS["mixamo"]).gltf())


class Matching(MapTest):
    def check(self, rig: Rig, content: bytes | None = None) -> None:
        source = build(CONVENTIONS["vrm" if "mixamorig:Hips" in rig.names else "mixamo"])
        found = self.parts_of(
            self.write("rig.gltf", content or rig.gltf()), self.write("source.gltf", source.gltf())
        )
        self.assertEqual(found, rig.named_parts())

    def doubt(self, rig: Rig) -> str:
        return self.refused("convert", self.write("rig.gltf", rig.gltf()), self.wave(), "-o", "o")

    def test_each_convention(self) -> None:
        for name, style in CONVENTIONS.items():
            with self.subTest(name):
                self.check(build(style))

    def test_each_convention_without_its_names(self) -> None:
        for name, style in CONVENTIONS.items():
            with self.subTest(name):
                rig = build(style)
                rig.forget_names()
                self.check(rig)

    def test_left_is_the_characters_own_at_any_facing_and_size(self) -> None:
        rig = build(CONVENTIONS["unreal"])
        rig.forget_names()
        for turn, scale in (((0, 1, 0, 0), 100), ((0, 0.6, 0, 0.8), 0.01)):
            self.check(rig, rig.gltf(turn, scale))

    def test_limbs_that_hang_from_the_root(self) -> None:
        style = dataclasses.replace(CONVENTIONS["rigify"], detached=("shoulder", "thigh"))
        self.check(build(style))

    def test_hip_joints_in_the_middle_of_the_pelvis_are_not_thighs(self) -> None:
        limbs = each("{s}*", "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe")
        rig = build(dataclasses.replace(CONVENTIONS["vrm"], limbs=limbs))
        hips = rig.parts["hips"][0]
        for side, name in (("left", "LHipJoint"), ("right", "RHipJoint")):
            rig.parents[rig.parts[side + "_thigh"][0]] = rig.bone(
                name, hips, (rig.places[hips], rig.places[hips]))
        self.check(rig)

    def test_a_body_on_all_fours_is_in_doubt(self) -> None:
        rig = build(CONVENTIONS["vrm"])
        rig.places = [(x, y, z) if y < 0.95 else (x, 0.95, y - 0.95) for x, y, z in rig.places]
        message = self.doubt(rig)
        self.assertRegex(message, "target rig .*'J_Bip_L_UpperArm'")

    def test_a_second_pair_of_arms_is_in_doubt(self) -> None:
        rig = build(CONVENTIONS["vrm"])
        for side in ("left_", "right_"):
            parent = rig.parts["spine"][-1]
            for part in ("shoulder", "upper_arm", "forearm", "hand"):
                x, y, z = rig.places[rig.parts[side + part][0]]
                parent = rig.bone("", parent, ((x, y - 0.02, z - 0.1), (x, y, z)))
        rig.forget_names()
        message = self.doubt(rig)
        self.assertIn("could start at", message)
        self.assertIn(f"'j{rig.parts['left_upper_arm'][0]}'", message)


class MapFile(MapTest):
    def setUp(self) -> None:
        super().setUp()
        rig = self.write("rig.gltf", build(CONVENTIONS["biped"]).gltf())
        self.convert = ("convert", rig, self.wave(), "-o", "out.osteon", "--clips-only")
        self.printed = self.osteon(*self.convert, "--save-map", "found.map").stdout
        self.map = self.read("found.map").decode()

    def test_the_printed_map_is_saved_and_gives_the_same_bytes(self) -> None:
        self.assertIn("Retargeted wave.gltf\n" + self.map, self.printed)
        found = self.read("out.osteon")
        self.write("dos.map", ("\ufeff" + self.map.replace("\n", " # note\r\n\r\n")).encode())
        for name in ("found.map", "dos.map"):
            self.osteon(*self.convert, "--map", name, "--depfile", "out.d")
            self.assertEqual(self.read("out.osteon"), found)
            self.assertIn(name.encode(), self.read("out.d"))

    def test_a_map_without_parts_drives_only_its_joints(self) -> None:
        def hands(*clip: object) -> list[list[float]]:
            joints = self.json("pose", "out.osteon", *clip)["joints"]
            return [one["position"] for one in joints if one["name"].endswith(" Hand")]

        self.write("arm.map", b'joint mixamorig:LeftArm "Bip01 R UpperArm"\n')
        self.osteon(*self.convert, "--map", "arm.map")
        rest, moved = hands("--rest"), hands("--clip-index", 0, "--time", 1)
        self.assert_same_points(moved[:1], rest[:1], 1e-3)
        self.assertGreater(abs(moved[1][1] - rest[1][1]), 0.4)

    def test_mistakes_are_reported_by_line(self) -> None:
        for old, new, expected in (
            ("hips", "hipps", "line 2: no part 'hipps'; did you mean 'hips'?"),
            (":Hips", ":Hisp", "line 2: no source joint 'mixamorig:Hisp'; did you mean 'mixamo"),
            ("Pelvis", "Pelvsi", "line 2: no target joint 'Bip01 Pelvsi'; did you mean 'Bip01 Pe"),
            ('"Bip01 Pelvis"', "Bip01 Pelvis", "line 2: expected a part"),
            ('Pelvis"', "Pelvis", "line 2: a quotation mark is not closed"),
            ('"Bip01 Pelvis"', "-", "line 2: 'hips' needs a joint of each rig"),
            ("Bip01 Head", "Bip01 Pelvis", "line 7: target joint 'Bip01 Pelvis' is already on"),
            ("head", "hips", "line 7: part 'hips' is already on line 2"),
            ("left_foot", "#", "the map has no line for 'left_foot'"),
            (self.map, "", "the map pairs no joints"),
        ):
            with self.subTest(expected):
                self.write("bad.map", self.map.replace(old, new, 1).encode())
                message = self.refused(*self.convert, "--map", "bad.map")
                self.assertIn(f"bad.map: {expected}", message)

    def test_repeated_and_awkward_names_are_told_apart(self) -> None:
        rig = build(CONVENTIONS["vrm"])
        rig.names = [("bone", "-", 'a "b" #')[index % 3] for index in range(len(rig.names))]
        self.write("rig.gltf", rig.gltf())
        self.osteon(*self.convert, "--save-map", "found.map")
        found = self.read("out.osteon")
        self.osteon(*self.convert, "--map", "found.map")
        self.assertEqual(self.read("out.osteon"), found)

    def test_a_folder_says_that_it_retargeted(self) -> None:
        (self.folder / "models").mkdir()
        self.write("models/rig.gltf", self.read("rig.gltf"))
        folder = ("convert", "models", "wave.gltf", "-o", "baked")
        self.refused(*folder, "--save-map", "m", status=2)
        self.assertIn("rig.gltf: clips were retargeted", self.osteon(*folder).stderr)

    def test_options_that_cannot_apply(self) -> None:
        arm = self.write("arm.gltf", models.arm())
        self.assertIn("no map", self.refused("convert", arm, "-o", "o", "--save-map", "m"))
        self.refused("convert", arm, "-o", "o", "--map", "found.map", status=2)
        self.refused(*self.convert, "--save-map", "out.osteon", status=2)
        self.refused(*self.convert, "--save-map", "wave.gltf", status=2)


# Each rig's head, left upper arm, forearm, hand, thigh, shin and foot.
CORPUS_RIGS = {
    "bvh/cmu-01-01/01_01.bvh": "Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot",
    "bvh/cmu-131-01/131_01.bvh":
        "Head LeftShoulder LeftElbow lhand LeftHip LeftKnee LeftAnkle",
    "fbx/locomotions/locomotions.fbx":
        "Head LeftArm LeftForeArm Lefthand LeftUpLeg LeftLeg LeftFoot",
    "fbx/kenney-character/maya_kenney_character_7700_binary.fbx":
        "Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot",
    "gltf/mannequin/AnimationLibrary_Godot_Standard.gltf":
        "DEF-head DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.L DEF-shin.L DEF-foot.L",
    "gltf/knight/Knight.glb": "head upperarm.l lowerarm.l hand.l upperleg.l lowerleg.l foot.l",
    "gltf/lumberjack/lumberjack.glb": "DEF-head_051 DEF-upper_arm.L_045 DEF-forearm.L_047 "
        "DEF-hand.L_049 DEF-thigh.L_023 DEF-shin.L_025 DEF-foot.L_027",
    "gltf/morph-skin/Woman.glb": "Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot",
}
MAIN_PARTS = "head left_upper_arm left_forearm left_hand left_thigh left_shin left_foot".split()


def without_names(glb: bytes) -> tuple[bytes, list[str]]:
    """The file with node N named jN, and the names that it had."""
    size = struct.unpack_from("<I", glb, 12)[0]
    document = json.loads(glb[20:20 + size])
    names = [node.get("name", "") for node in document["nodes"]]
    for index, node in enumerate(document["nodes"]):
        node["name"] = f"j{index}"
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + glb[20 + size:]
    return glb[:8] + struct.pack("<I", 12 + len(body)) + body, names


@unittest.skipUnless(CORPUS, "OSTEON_CORPUS is not set")
class Corpus(MapTest):
    def test_humanoids(self) -> None:
        source = self.write("source.gltf", build(CONVENTIONS["vrm"]).gltf())
        for file, expected in CORPUS_RIGS.items():
            path = Path(CORPUS).resolve() / file
            with self.subTest(file):
                parts = self.parts_of(path, source)
                self.assertEqual([parts[part][0] for part in MAIN_PARTS], expected.split())
            if path.suffix == ".glb":
                with self.subTest(file + " without names"):
                    content, names = without_names(path.read_bytes())
                    parts = self.parts_of(self.write("rig.glb", content), source)
                    found = [names[int(parts[part][0][1:])] for part in MAIN_PARTS]
                    self.assertEqual(found, expected.split())

    def test_others_are_refused(self) -> None:
        for file, joint in (("gltf/fox/Fox.glb", "UpperArm"), ("fbx/robot-arm/robot.fbx", "arm_")):
            path = Path(CORPUS).resolve() / file
            message = self.refused("convert", path, self.wave(), "-o", "out.osteon")
            self.assertRegex(message, f"not clearly a humanoid: .*{joint}")
