"""A VRM file's spring bones, through `osteon play`."""

from __future__ import annotations

import math

from models import Gltf, vrm_strand
from support import CommandTest, Json, Point

BONE = 0.2


def along(origin: Point, way: Point, length: float) -> list[float]:
    return [o + w * length / math.hypot(*way) for o, w in zip(origin, way)]


def version_1(colliders: list[Json] | None = None, **settings: object) -> Json:
    colliders = colliders or []
    return {"VRMC_springBone": {
        "colliders": colliders,
        "colliderGroups": [{"colliders": list(range(len(colliders)))}],
        "springs": [{"joints": [{"node": 1, **settings}, {"node": 2}], "colliderGroups": [0]}],
    }}


class Springs(CommandTest):
    def track(self, extensions: Json, *arguments: object, joint: str = "middle",
              rate: int = 60) -> list[Point]:
        file = self.write("a.vrm", vrm_strand(extensions))
        trace = self.json("play", file, "--clip", "sidestep", "--step", 1 / rate,
                          "--steps", 4 * rate, "--track", joint, *arguments)
        path: list[Point] = trace["tracks"][joint]
        return path

    def test_they_move_as_the_specification_steps_them(self) -> None:
        for stiffness, drag, gravity in ((1, 0.4, 0), (0.3, 0.1, 0.2), (4, 0.8, 0)):
            end = before = [0, 1 - BONE, 0.0]
            expected = []
            for frame in range(1, 241):
                head = [min(max(frame / 60 - 0.5, 0), 0.5), 1, 0]
                moved = [now + (now - old) * (1 - drag) for now, old in zip(end, before)]
                moved[1] -= (stiffness + gravity) / 60
                before, end = end, along(head, [m - h for m, h in zip(moved, head)], BONE)
                expected.append(end)
            self.assertGreater(max(end[1] for end in expected), 1 - BONE + 0.002)
            springs = version_1(stiffness=stiffness, dragForce=drag, gravityPower=gravity)
            for rate in (20, 60, 240):
                path = self.track(springs, rate=rate)[rate // 20 - 1::rate // 20]
                # Its steps are a frame's move ahead of the motion that they stand for.
                self.assertLess(max(map(math.dist, path, expected[2::3])), 1 / 60, rate)

    def test_gravity_pulls_against_stiffness_in_any_axes_and_unit(self) -> None:
        springs = version_1(stiffness=2, gravityPower=1.5, gravityDir=[0, 0, 1])
        self.assertLess(math.dist(self.track(springs)[-1], [0.5, 0.84, 0.12]), 1e-3)
        turned = self.track(springs, "--up", "z", "--unit", "cm", "--handedness", "left")
        self.assertLess(math.dist(turned[-1], [50, 12, 84]), 0.1)
        self.assertLess(math.dist(self.track(springs, "--no-springs")[-1], [0.5, 0.8, 0]), 1e-3)

    def test_version_0_has_left_handed_vectors_and_swings_its_leaves(self) -> None:
        group = {"bones": [1], "stiffiness": 2, "center": -1, "hitRadius": 0.02}
        # The model is turned to face +Z, and the vectors' z is that way already.
        windy = {**group, "gravityPower": 1.5, "gravityDir": {"x": 0, "y": 0, "z": 1}}
        springs = {"VRM": {"secondaryAnimation": {"boneGroups": [windy]}}}
        self.assertLess(math.dist(self.track(springs)[-1], [-0.5, 0.84, 0.12]), 1e-3)
        # Each bone is drawn to the line of the one above.
        tip = along([-0.5, 0.84, 0.12], [0, -0.8 * 2, 0.6 * 2 + 1.5], BONE)
        self.assertLess(math.dist(self.track(springs, joint="end")[-1], tip), 1e-3)

        sphere = {"offset": {"x": 0, "y": -BONE, "z": 0.01}, "radius": 0.08}
        ball = {"VRM": {"secondaryAnimation": {
            "boneGroups": [{**group, "center": 0, "colliderGroups": [0]}],
            "colliderGroups": [{"node": 0, "colliders": [sphere]}]}}}
        end = self.track(ball)[-1]
        self.assertAlmostEqual(math.dist(end, [-0.5, 0.8, 0.01]), 0.1, delta=1e-3)
        self.assertLess(end[2], 0)

    def test_every_shape_stops_it_after_a_round_trip(self) -> None:
        far = {"sphere": {"offset": [0, -1000, 0]}}
        for shape, is_extended, z in (
            ({"sphere": {"offset": [0, -0.16, 0.24], "radius": 0.1}}, False, 0.12),
            ({"capsule": {"offset": [-1, -0.16, 0.24], "tail": [1, -0.16, 0.24], "radius": 0.1}},
             False, 0.12),
            ({"plane": {"offset": [0, 0, 0.14], "normal": [0, 0, -1]}}, True, 0.12),
            ({"sphere": {"offset": [0, -0.16, -0.2], "radius": 0.34, "inside": True}}, True, 0.12),
            ({"capsule": {"tail": [0, -1, 0], "radius": 0.1, "inside": True}}, True, 0.08),
        ):
            extension = {"VRMC_springBone_extended_collider": {"shape": shape}}
            collider = {"node": 0, "shape": far, "extensions": extension} if is_extended else {
                "node": 0, "shape": shape}
            springs = version_1([collider], gravityPower=1, gravityDir=[0, 0, 1], hitRadius=0.02)
            self.write("a.vrm", vrm_strand(springs))
            self.osteon("convert", "a.vrm", "--up", "x", "--unit", "in", "--handedness", "left",
                        "-o", "a.osteon")
            graph = self.write("a.json", b'{"layers": [{"states": {"go": {"clip": "sidestep"}}}]}')
            self.osteon("convert", "a.osteon", "--up", "y", "--unit", "m", "--handedness", "right",
                        "--graph", graph, "-o", "b.osteon")
            trace = self.json("play", "b.osteon", "--steps", 170, "--track", "middle")
            expected = [0.5, 1 - math.sqrt(BONE**2 - z**2), z]
            self.assertLess(math.dist(trace["tracks"]["middle"][-1], expected), 1e-3, shape)

    def test_bad_data_is_refused_or_named(self) -> None:
        def file(extensions: Json) -> str:
            return self.write("a.vrm", vrm_strand(extensions))

        ball = {"node": 0, "shape": {"sphere": {}}}
        for extensions, cause in (
            (version_1([{**ball, "node": 9}]), "colliders[0].node"),
            (version_1([{**ball, "shape": {"cube": {}}}]), "is no sphere, capsule or plane"),
            (version_1(stiffness="hard"), "joints[0].stiffness"),
        ):
            self.assertIn(cause, self.refused("info", file(extensions)))
        for extensions, cause in (
            (version_1(dragForce=7, stiffness=1e30, gravityPower=-1e30), "is clamped"),
            (version_1([ball] * 200), "after the first 128"),
            (version_1(node=3), "is not below its joint"),
            ({"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": [1, 2]}]}}}, "several"),
            ({"VRM": {"secondaryAnimation": {"boneGroups": [{"colliderGroups": [3]}]}}}, "lacks"),
        ):
            self.assertIn(cause, self.osteon("info", file(extensions)).stderr)
            self.assertTrue(math.isfinite(sum(self.track(extensions)[-1])))

        self.write("a.vrm", Gltf().finish(
            nodes=[{"children": list(range(1, 5000))}] + [{"translation": [0, 1, 0]}] * 4999,
            extensions={"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": [0]}]}}}))
        self.assertIn("after the first 4096", self.osteon("info", "a.vrm").stderr)
