"""Content that ships apart from its character, and what a baked file remembers."""

from __future__ import annotations

import json
import math

import models
from support import CHARACTER, CommandTest

ENGINE = ("--up", "z", "--unit", "cm", "--handedness", "left")


def edited(source, edit):
    document = json.loads(source)
    edit(document)
    return json.dumps(document).encode()


def add_node(document, node, parent=None):
    above = document["scenes"][0]["nodes"]
    if parent is not None:
        above = document["nodes"][parent].setdefault("children", [])
    above.append(len(document["nodes"]))
    document["nodes"].append(node)


class Shipping(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("arm.gltf", models.arm())
        self.osteon("convert", "arm.gltf", "-o", "arm.osteon")

    def bent(self, file, *more):
        return self.json("pose", file, "--clip", "bend", "--time", 2, *more)

    def assert_bent(self, pose, mesh=0):
        corners = [[0, 0, 0], [1, 1, 0], [0.25, 0.25, 0]]
        self.assert_same_points(pose["meshes"][mesh]["positions"], corners, 3e-4)

    def test_a_pack_plays_after_meshes_change_and_names_a_real_difference(self):
        self.osteon("convert", "arm.gltf", "--clips-only", "-o", "pack.osteon")

        def dress(document):
            document["nodes"][3]["name"] = "armour"
            add_node(document, {"name": "armour_LOD1", "mesh": 0, "skin": 0}, 0)

        self.write("dressed.gltf", edited(models.arm(), dress))
        self.assert_bent(self.bent("dressed.gltf", "--clip-from", "pack.osteon"))
        self.write("other.gltf", models.arm(elbow="knee"))
        self.assertIn("joint 'elbow' is in the clips' skeleton", self.refused(
            "pose", "other.gltf", "--clip-from", "pack.osteon", "--rest", "--json"))

    def test_skeleton_binds_a_model_with_new_props(self):
        def hold(document):
            document["nodes"][3]["name"] = "armour"
            add_node(document, {"name": "cup", "mesh": 0, "translation": [0, 0, 5]}, 2)

        self.write("held.gltf", edited(models.arm(), hold))
        self.osteon("convert", "held.gltf", "--skeleton", "arm.osteon", "-o", "held.osteon")
        self.assertEqual(self.json("info", "held.osteon")["joints"],
                         self.json("info", "arm.osteon")["joints"])
        pose = self.bent("held.osteon", "--clip-from", "arm.osteon")
        self.assert_bent(pose)
        self.assert_same_points(pose["meshes"][1]["positions"],
                                [[1, 1, 5], [1, 3, 5], [0, 2, 5]], 3e-4)

    def test_skeleton_binds_a_model_whose_prop_was_moved(self):
        def holding(height):
            cup = {"name": "cup", "mesh": 0, "translation": [0, 0, height]}
            return edited(models.arm(), lambda document: add_node(document, cup, 2))

        self.write("low.gltf", holding(1))
        self.write("high.gltf", holding(5))
        self.osteon("convert", "low.gltf", "-o", "low.osteon")
        self.osteon("convert", "high.gltf", "--skeleton", "low.osteon", "-o", "high.osteon")
        cup = next(each for each in self.bent("high.osteon")["meshes"] if each["name"] == "cup")
        self.assert_same_points(cup["positions"], [[1, 1, 5], [1, 3, 5], [0, 2, 5]], 3e-4)

    def test_the_next_level_of_detail_shows_for_a_dropped_one(self):
        def detail(document):
            document["nodes"][3]["name"] = "arm_LOD0"
            add_node(document, {"name": "arm_LOD1", "mesh": 0, "skin": 0})

        self.write("levels.gltf", edited(models.arm(), detail))
        self.osteon("convert", "levels.gltf", "--drop-mesh", "arm_LOD0", "-o", "far.osteon")
        self.assertEqual([mesh["visible"] for mesh in self.bent("far.osteon")["meshes"]], [True])

    def test_skeleton_refuses_a_bone_that_it_lacks(self):
        def grow(document):
            add_node(document, {"name": "cape"}, 1)
            document["skins"][0]["joints"][1] = 4

        self.write("cape.gltf", edited(models.arm(), grow))
        self.assertIn("the skeleton lacks: 'cape'", self.refused(
            "convert", "cape.gltf", "--skeleton", "arm.osteon", "-o", "cape.osteon"))
        self.assertIn("baked file", self.refused(
            "convert", "arm.gltf", "--skeleton", "arm.gltf", "-o", "out.osteon"))

    def test_skeleton_gives_a_pack_its_space_and_its_very_joints(self):
        self.osteon("convert", CHARACTER, "--keep-clip", "walk", *ENGINE, "-o", "hero.osteon")
        self.osteon("convert", CHARACTER, "--keep-clip", "walk", "--skeleton", "hero.osteon",
                    "--clips-only", "-o", "pack.osteon")
        info = self.json("info", "pack.osteon")
        self.assertEqual(info["meshes"], [])
        self.assertEqual(info["space"], {"up": "z", "handedness": "left", "units_per_metre": 100})
        self.assertLess(info["clips"][0]["error_mm"], 0.1)
        moment = ("--clip", "walk", "--time", 0.3)
        found = self.json("pose", "hero.osteon", "--clip-from", "pack.osteon", *moment)
        for own, other in zip(self.json("pose", "hero.osteon", *moment)["joints"], found["joints"]):
            self.assertLess(math.dist(own["position"], other["position"]), 0.02)
        self.assertIn("axes or unit", self.refused(
            "convert", CHARACTER, "--skeleton", "hero.osteon", "--unit", "m", "-o", "x.osteon"))

    def test_baked_files_are_inputs(self):
        self.osteon("convert", "arm.gltf", "--drop-clip", "*", *ENGINE, "-o", "bare.osteon")
        self.osteon("convert", "bare.osteon", "arm.osteon", "-o", "joined.osteon")
        self.assertEqual(self.json("info", "joined.osteon")["space"]["up"], "z")
        self.osteon("convert", "joined.osteon", "--up", "y", "--unit", "m", "--handedness", "right",
                    "-o", "back.osteon")
        self.assert_bent(self.bent("back.osteon"))

    def test_export_undoes_an_engines_axes(self):
        self.osteon("convert", "arm.gltf", *ENGINE, "-o", "engine.osteon")
        self.osteon("export", "engine.osteon", "-o", "out.gltf")
        self.assertEqual(json.loads(self.read("out.gltf"))["asset"]["version"], "2.0")
        self.assert_bent(self.bent("out.gltf"))
        self.osteon("export", "arm.osteon", "-o", "out.gltf")
        self.assertIn("another tool",
                      self.refused("export", "arm.osteon", "-o", "arm.gltf", status=2))

    def test_export_keeps_root_motion_events_and_foot_markers(self):
        self.write("events.json",
                   b'{"walk": [{"name": "id", "time": 0, "payload": 9007199254740993},'
                   b' {"name": "price", "time": 0, "payload": 1.10}]}')
        self.osteon("convert", CHARACTER, "--keep-clip", "walk", "--root-motion", "--foot-plants",
                    "--events", "events.json", "-o", "hero.osteon")
        self.assertEqual(self.osteon("export", "hero.osteon", "-o", "hero.gltf").stderr, "")
        play = ("--clip", "walk", "--steps", 90, "--loop", "repeat")
        before, after = (self.json("play", file, *play) for file in ("hero.osteon", "hero.gltf"))
        payloads = {event["name"]: event["payload"] for event in before["events"]}
        self.assertEqual((payloads["id"], payloads["price"]), ("9007199254740993", "1.10"))
        self.assertEqual(after, before)
        document = json.loads(self.read("hero.gltf"))
        walk = document["animations"][0]
        self.assertEqual(len(walk["extras"]["osteon"]["foot_markers"]), 2)
        travel, = (document["accessors"][walk["samplers"][channel["sampler"]]["output"]]
                   for channel in walk["channels"] if channel["target"]["path"] == "translation"
                   and document["nodes"][channel["target"]["node"]]["name"] == "root_motion")
        self.assertGreater(travel["max"][2], 1)

    def test_root_axes_differ_by_clip(self):
        def travel(*axes):
            found = self.json("play", "arm.gltf", "--root-joint", "shoulder", *axes,
                              "--clip", "lift", "--step", 0.25, "--steps", 1)
            return round(found["root_motion"]["translation"][1], 4)

        self.assertEqual(travel(), 0)
        self.assertEqual(travel("--root-axes", "l*=y"), 1)
        self.assertEqual(travel("--root-axes", "y", "--root-axes", "lift=none"), 0)
        self.assertIn("no clip 'jump'", self.refused("info", "arm.gltf", "--root-axes", "jump=y"))

    def test_curves_become_channels(self):
        self.write("curves.json",
                   b'{"bend": {"grip": [[0, 1], ["end", 0]]}, "lift": {"danger": 2}}')
        info = self.json("info", "arm.gltf", "--curves", "curves.json")
        self.assertEqual(info["channels"], [{"name": "grip"}, {"name": "danger"}])
        self.assertIn("no channel 'grip'", self.refused(
            "info", "arm.gltf", "--curves", "curves.json", "--skeleton", "arm.osteon"))
        self.write("bad.json", b'{"bend": {"grip": [[1, 1],\n[0, 0]]}}')
        self.assertIn("line 2", self.refused("info", "arm.gltf", "--curves", "bad.json"))
