"""One character from many files. A bound clip must move joints as it does in its own file."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Sequence

from models import Gltf, arm
from support import CHARACTER, CommandTest, Json, Point

Keys = dict[float, Point]

PARENTS = (-1, 0, 1, 0, 3)
NAMES = ("Hips", "Spine", "Head", "Leg", "Foot")
OFFSETS = ((0, 1, 0.1), (0, 0.3, 0.05), (0.02, 0.3, 0), (0.2, -0.1, 0), (0, -0.8, 0.1))
STILL = (0.0, 0.0, 0.0, 1.0)
QUARTER_X = (math.sqrt(0.5), 0, 0, math.sqrt(0.5))


def times(a: Point, b: Point) -> Point:
    (x, y, z, w), (i, j, k, r) = a, b
    return (w * i + x * r + y * k - z * j, w * j - x * k + y * r + z * i,
            w * k + x * j - y * i + z * r, w * r - x * i - y * j - z * k)


def back(q: Point) -> Point:
    return (-q[0], -q[1], -q[2], q[3])


def turned(q: Point, v: Point, scale: float = 1) -> list[float]:
    return [part * scale for part in times(times(q, (*v, 0)), back(q))[:3]]


def turns(seed: int) -> list[Point]:
    source = random.Random(seed)
    raw = [[source.gauss(0, 1) for _ in range(4)] for _ in NAMES]
    return [[part / math.hypot(*q) for part in q] for q in raw]


def rig(
    prefix: str = "", unit: float = 1, armature: Json | None = None,
    axes: Sequence[Point] = (STILL,) * 5, pose: Sequence[Point] = (STILL,) * 5,
    parents: Sequence[int] = PARENTS, names: Sequence[str] = NAMES,
    clip: str = "move", slide_armature: bool = False,
) -> bytes:
    """One body, written in any `unit`, with any joint `axes`, resting in any `pose`. A triangle
    hangs from the head. The clip moves the hips, and turns all but the leg."""
    gltf = Gltf()
    outer = armature or {}
    frames = [*axes, outer.get("rotation", STILL)]
    unit /= outer.get("scale", [1])[0]
    nodes: list[Json] = []
    motion = []
    for joint, parent in enumerate(parents):
        into = back(frames[parent])
        nodes.append({
            "name": prefix + names[joint],
            "translation": turned(into, OFFSETS[joint], unit),
            "rotation": times(times(into, pose[joint]), axes[joint]),
        })
        if joint != 3:
            keys: Keys = {t: times(times(into, turns(t)[joint]), axes[joint]) for t in (0, 1)}
            motion.append(gltf.clip(clip, joint, "rotation", keys))
    path: Keys = {t: turned(back(frames[-1]), (t, 1, 0), unit) for t in (0, 1)}
    motion.append(gltf.clip(clip, 0, "translation", path))
    if slide_armature:
        motion.append(gltf.clip(clip, 5, "translation", {0: [0, 0, 0], 1: [0, 0, 2]}))
    nodes.append({"name": "Armature" if armature else "Scene", **outer})
    for joint, parent in enumerate(parents):
        nodes[parent].setdefault("children", []).append(joint)
    nodes[2]["mesh"] = 0
    corners = [turned(back(axes[2]), v, unit) for v in ((0.1, 0, 0), (0, 0.2, 0), (0, 0, 0.3))]
    return gltf.finish(
        scenes=[{"nodes": [5]}], nodes=nodes,
        meshes=[{"primitives": [{"attributes": {"POSITION": gltf.accessor(corners)}}]}],
        animations=[{
            "name": clip,
            "samplers": [each["samplers"][0] for each in motion],
            "channels": [{**each["channels"][0], "sampler": n} for n, each in enumerate(motion)],
        }],
    )


def face(targets: Sequence[str], weights: Point) -> bytes:
    """A triangle that the target "x" moves along X, and any other along Y."""
    gltf = Gltf()
    clip = gltf.clip("talk", 0, "weights", {0: [0]})
    clip["samplers"][0]["output"] = gltf.accessor([[weight] for weight in weights])
    deltas = [[[1, 0, 0] if name == "x" else [0, 1, 0]] * 3 for name in targets]
    primitive = {
        "attributes": {"POSITION": gltf.accessor([[0, 0, 0], [0, 0, 1], [0, 1, 1]])},
        "targets": [{"POSITION": gltf.accessor(rows)} for rows in deltas],
    }
    return gltf.finish(
        scenes=[{"nodes": [0]}], nodes=[{"name": "face", "mesh": 0}], animations=[clip],
        meshes=[{"primitives": [primitive], "extras": {"targetNames": targets}}],
    )


CENTIMETRES_Z_UP = {"rotation": QUARTER_X, "scale": [0.01] * 3}
SPELLINGS: dict[str, Json] = {
    "plain": {},
    "namespace": {"prefix": "rig1:"},
    "centimetres": {"prefix": "rig:", "unit": 100},
    "armature": {"armature": CENTIMETRES_Z_UP},
    "swapped axes": {"axes": [QUARTER_X] * 5},
    "any axes": {"axes": turns(7), "armature": CENTIMETRES_Z_UP},
}


class Combine(CommandTest):
    def points(self, *arguments: object, scale: float = 1) -> list[Point]:
        pose = self.json("pose", *arguments, "--time", 0.4)
        found = [j["position"] for j in pose["joints"] if j["name"].split(":")[-1] in NAMES]
        found += [point for mesh in pose["meshes"] for point in mesh["positions"]]
        return [[part * scale for part in point] for point in found]

    def clips(self, *arguments: object) -> list[str]:
        return [clip["name"] for clip in self.json("info", *arguments)["clips"]]

    def test_clips_bind_between_any_two_spellings_of_a_rig(self) -> None:
        expected = self.points(self.write("plain.gltf", rig()), "--clip", "move")
        for model, spelling in SPELLINGS.items():
            self.write("model.gltf", rig(**spelling))
            for clip, other in SPELLINGS.items():
                with self.subTest(model=model, clip=clip):
                    self.write("clip.gltf", rig(**other))
                    found = self.points("model.gltf", "--clips", "clip.gltf", "--clip", "clip",
                                        scale=1 / spelling.get("unit", 1))
                    self.assert_same_points(found, expected, 1e-4)

    def test_a_clip_keeps_its_own_rest_pose_and_its_armatures_motion(self) -> None:
        self.write("model.gltf", rig())
        for other in (rig(pose=turns(3)), rig(pose=turns(4), axes=[QUARTER_X] * 5),
                      rig(armature=CENTIMETRES_Z_UP, slide_armature=True)):
            self.write("clip.gltf", other)
            self.assert_same_points(
                self.points("model.gltf", "--clips", "clip.gltf", "--clip", "clip"),
                self.points("clip.gltf", "--clip", "move"), 1e-4)

    def test_unmatched_tracks_are_listed_and_no_match_is_an_error(self) -> None:
        self.write("model.gltf", rig())
        self.write("paw.gltf", rig(names=(*NAMES[:4], "Paw")))
        self.assertRegex(self.osteon("info", "model.gltf", "--clips", "paw.gltf").stderr,
                         "paw.gltf: .*match nothing.*: 'Paw'\n")
        self.write("other.gltf", rig(names="abcde"))
        self.assertRegex(self.refused("convert", "model.gltf", "other.gltf", "-o", "out"),
                         "other.gltf: clip 'move' matches nothing")

    def test_other_parents_are_refused(self) -> None:
        self.write("model.gltf", rig())
        self.write("other.gltf", rig(parents=(-1, 0, 1, 1, 3)))
        for option in ("--clips", "--outfit"):
            self.assertRegex(self.refused("info", "model.gltf", option, "other.gltf"),
                             "another skeleton: joint 'Leg' hangs from 'Spine' here.*'Hips'")

    def test_morph_channels_bind_by_name(self) -> None:
        self.write("model.gltf", face(["x", "y"], [0, 0]))
        self.write("clip.gltf", face(["gone", "y", "x"], [1, 0.25, 0.5]))
        found = self.points("model.gltf", "--clips", "clip.gltf", "--clip", "clip")
        self.assert_same_points(found, [(0.5, 0.25, 0), (0.5, 0.25, 1), (0.5, 1.25, 1)], 1e-3)

    def test_an_outfit_follows_the_models_joints(self) -> None:
        expected = self.points(self.write("model.gltf", rig()), "--clip", "move")
        for spelling in SPELLINGS.values():
            self.write("hat.gltf", rig(**spelling))
            found = self.points("model.gltf", "--outfit", "hat.gltf", "--clip", "move")
            self.assert_same_points(found, expected + expected[5:], 1e-4)

    def test_clip_names_end_up_unique(self) -> None:
        files = {"hero": arm(clips=("idle", "Take 001")), "wave": arm(clips=("idle", "hello"))}
        for name, content in {**files, "a": rig(), "walk": rig(clip="mixamo.com")}.items():
            self.write(name + ".gltf", content)
        self.assertEqual(self.clips("hero.gltf", "--clips", "wave.gltf"),
                         ["idle", "hero/Take 001", "wave/idle", "hello"])
        self.assertEqual(self.clips("a.gltf", "--clips", "walk.gltf", "--clips", "walk.gltf"),
                         ["move", "walk", "walk-2"])

    def test_picks_renames_and_trims_clips(self) -> None:
        self.write("arm.gltf", arm())
        self.assertEqual(self.clips("arm.gltf", "--drop-clip", "b*d"), ["lift"])
        edits = ("--keep-clip", "bend", "--trim-clip", "bend=0.5:1.5", "--rename-clip", "bend=b")
        (clip,) = self.json("info", "arm.gltf", *edits)["clips"]
        self.assertEqual((clip["name"], clip["duration"]), ("b", 1))
        self.assert_same_points(self.points("arm.gltf", *edits, "--clip", "b"),
                                self.points("arm.gltf", "--trim-clip", "bend=0.5:", "--clip",
                                            "bend"), 1e-4)
        joints = self.json("pose", "arm.gltf", *edits, "--clip", "b", "--time", 0.5)["joints"]
        (hand,) = [joint["position"] for joint in joints if joint["name"] == "hand"]
        self.assertLess(math.dist(hand, (1 + math.sqrt(0.5), math.sqrt(0.5), 0)), 1e-4)
        for option, value, cause in (("--keep-clip", "run", "it has 'bend', 'lift'"),
                                     ("--rename-clip", "bend=lift", "two clips"),
                                     ("--trim-clip", "lift=2:3", "lasts 1 s")):
            self.assertIn(cause, self.refused("info", "arm.gltf", option, value))

    def test_dropping_meshes_drops_their_images(self) -> None:
        self.osteon("convert", CHARACTER, "--drop-mesh", "*", "-o", "out")
        self.assertEqual(self.json("info", "out")["meshes"], [])
        self.assertNotIn(b"PNG", self.read("out"))

    def test_a_rigid_mesh_goes_by_its_joint_too(self) -> None:
        document = json.loads(arm())
        document["meshes"].append({**document["meshes"][0], "name": "Cube.003"})
        document["nodes"].append({"name": "Sword", "mesh": 1})
        document["nodes"][2]["children"] = [4]
        self.write("armed.gltf", json.dumps(document).encode())
        text = self.osteon("info", "armed.gltf").stdout
        self.assertRegex(text, r"sleeve .* - +yes\nSword .* Sword")
        meshes = self.json("info", "armed.gltf", "--drop-mesh", "Sw*")["meshes"]
        self.assertEqual([mesh["name"] for mesh in meshes], ["sleeve"])
        self.assertIn("no mesh", self.refused("info", "armed.gltf", "--drop-mesh", "elbow"))

    def test_axes_and_units(self) -> None:
        points = self.points(self.write("a.gltf", rig()), "--clip", "move")
        same = [(x, y, z) for x, y, z in points]
        for options, expected in {
            "--handedness left": [(x, y, -z) for x, y, z in points],
            "--up z": [(x, -z, y) for x, y, z in points],
            "--up z --handedness left": [(x, z, y) for x, y, z in points],
            "--source-up z --source-scale 2": [(2 * x, 2 * z, -2 * y) for x, y, z in points],
            **{f"--source-up={up} --up={up}": same for up in ("x", "-x", "-y", "-z")},
        }.items():
            found = self.points("a.gltf", "--clip", "move", *options.split())
            self.assert_same_points(found, expected, 1e-4)

    def test_the_error_bound_does_not_depend_on_the_unit(self) -> None:
        metres, centimetres = (self.json("info", CHARACTER, "--unit", unit)["clips"]
                               for unit in ("m", "cm"))
        for one, other in zip(metres, centimetres):
            self.assertLessEqual(other["error_mm"], 0.1)
            self.assertAlmostEqual(other["bytes"] / one["bytes"], 1, delta=0.1)

    def test_baked_clips_play_on_their_character_only(self) -> None:
        self.write("hero.gltf", rig())
        self.write("walk.gltf", rig(unit=100, clip="walk"))
        self.osteon("convert", "hero.gltf", "--drop-clip", "*", "-o", "hero.osteon")
        self.osteon("convert", "hero.gltf", "walk.gltf", "--clips-only", "-o", "walk.osteon")
        self.assertEqual(self.clips("walk.osteon"), ["walk"])
        self.assertEqual(self.json("info", "walk.osteon")["meshes"], [])
        clip = ("--clip-from", "walk.osteon", "--clip", "walk")
        self.assert_same_points(self.points("hero.osteon", *clip),
                                self.points("hero.gltf", "--clip", "move"), 2e-4)
        self.assertIn("another skeleton",
                      self.refused("pose", "walk.gltf", *clip, "--time", 0, "--json"))
