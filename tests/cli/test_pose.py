import itertools
import math

from models import arm, stick
from support import CommandTest, Json, Point

# The arm is about 2 m long, so the default bound is near 0.1 mm.
BAKED_TOLERANCE = 2e-4
SOURCE_TOLERANCE = 2e-5


def joint(pose: Json, name: str) -> Point:
    positions: dict[str, Point] = {item["name"]: item["position"] for item in pose["joints"]}
    return positions[name]


def bent_triangle(degrees: float) -> list[Point]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(0, 0, 0), (1 + cos, sin, 0), (1 - 0.75 * sin, 0.25 + 0.75 * cos, 0)]


class Pose(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("arm.gltf", arm())

    def obj(self, *arguments: object) -> dict[str, list[list[str]]]:
        """The words of the OBJ file's lines, by keyword."""
        self.assertEqual(self.osteon("pose", *arguments, "-o", "out.obj").stdout, "")
        lines: dict[str, list[list[str]]] = {}
        for line in self.read("out.obj").decode().splitlines():
            keyword, *words = line.split()
            lines.setdefault(keyword, []).append(words)
        return lines

    def test_matches_the_pose_worked_by_hand(self) -> None:
        self.osteon("convert", "arm.gltf", "-o", "arm.osteon")
        files = {"arm.gltf": SOURCE_TOLERANCE, "arm.osteon": BAKED_TOLERANCE}
        degrees_at = {-1: 0, 0: 0, 0.5: 22.5, 1.3: 58.5, 2: 90, 7: 90}
        for file, backend, time in itertools.product(files, ("cpu", "scalar"), degrees_at):
            with self.subTest(file=file, backend=backend, time=time):
                pose = self.json(
                    "pose", file, "--clip", "bend", "--time", time, "--backend", backend
                )
                triangle = bent_triangle(degrees_at[time])
                (mesh,) = pose["meshes"]
                self.assertLess(math.dist(joint(pose, "hand"), triangle[1]), files[file])
                self.assert_same_points(mesh["positions"], triangle, files[file])
                self.assert_same_points(mesh["normals"], [(0, 0, 1)] * 3, 1e-3)

    def test_dual_quaternions_keep_a_corner_at_its_distance_from_the_elbow(self) -> None:
        arguments = ("pose", "arm.gltf", "--clip", "bend", "--time", 2, "--method")
        # The angle of 1/4 of no turn plus 3/4 of a quarter turn, as quaternions.
        angle = 2 * math.atan2(0.75 * math.sqrt(0.5), 0.25 + 0.75 * math.sqrt(0.5))
        turned: list[Point] = [(0, 0, 0), (1, 1, 0), (1 - math.sin(angle), math.cos(angle), 0)]
        for method, triangle in (("linear", bent_triangle(90)), ("dual-quaternion", turned)):
            for backend in ("cpu", "scalar"):
                (mesh,) = self.json(*arguments, method, "--backend", backend)["meshes"]
                self.assert_same_points(mesh["positions"], triangle, SOURCE_TOLERANCE)
                self.assert_same_points(mesh["normals"], [(0, 0, 1)] * 3, 1e-3)

    def test_chooses_a_clip_by_name_or_index(self) -> None:
        self.osteon("convert", "arm.gltf", "-o", "arm.osteon")
        for file in ("arm.gltf", "arm.osteon"):
            for choice in (("--clip", "lift"), ("--clip-index", 1)):
                pose = self.json("pose", file, *choice, "--time", 0.25)
                self.assertLess(math.dist(joint(pose, "hand"), (2, 1, 0)), BAKED_TOLERANCE)
            for choice in (("--clip", "Lift"), ("--clip-index", 2)):
                message = self.refused("pose", file, *choice, "--time", 0, "--json")
                self.assertRegex(message, f"{file}: no clip '?{choice[1]}.*0 'bend', 1 'lift'")

    def test_rest_pose(self) -> None:
        (mesh,) = self.json("pose", "arm.gltf", "--rest")["meshes"]
        self.assert_same_points(mesh["positions"], bent_triangle(0), SOURCE_TOLERANCE)

    def test_max_influences_drops_the_lighter_bone_with_a_warning(self) -> None:
        arguments = ("pose", "arm.gltf", "--clip", "bend", "--time", 2, "--max-influences")
        (mesh,) = self.json(*arguments, 1)["meshes"]
        self.assert_same_points(mesh["positions"], [(0, 0, 0), (1, 1, 0), (0, 0, 0)], 1e-4)
        self.assertIn("osteon: warning: arm.gltf: ", self.osteon(*arguments, 1, "--json").stderr)
        (mesh,) = self.json(*arguments, "all")["meshes"]
        self.assert_same_points(mesh["positions"], bent_triangle(90), SOURCE_TOLERANCE)

    def test_sample_rate_skips_the_peak_between_samples(self) -> None:
        pose = self.json("pose", "arm.gltf", "--clip", "lift", "--time", 0.25, "--sample-rate", 2)
        # Halfway between the heights at 0 s and 0.5 s, which are 0 and 2/3.
        self.assertAlmostEqual(joint(pose, "shoulder")[1], 1 / 3, delta=SOURCE_TOLERANCE)

    def test_obj_pairs_positions_with_their_uvs_and_keeps_the_winding(self) -> None:
        obj = self.obj("arm.gltf", "--clip", "bend", "--time", 0.5)
        (face,) = obj["f"]
        corners = [
            [float(word) for keyword, index in zip(("v", "vt", "vn"), corner.split("/"))
             for word in obj[keyword][int(index) - 1]]
            for corner in face
        ]
        first = corners.index(min(corners))
        uvs = [(0, 1), (1, 1), (0.5, 0.75)]
        for found, position, uv in zip(corners[first:] + corners, bent_triangle(22.5), uvs):
            self.assertLess(math.dist(found, (*position, *uv, 0, 0, 1)), 1e-3)

    def test_obj_name_is_one_word(self) -> None:
        self.write("odd.gltf", arm(mesh="été #1\nv 9 9 9\\"))
        self.assertEqual(self.obj("odd.gltf", "--rest")["o"], [["été__1_v_9_9_9_"]])

    def test_obj_has_the_bones_if_there_is_no_mesh(self) -> None:
        obj = self.obj(self.write("stick.bvh", stick()), "--clip-index", 0, "--time", 1)
        ends = [[float(word) for word in obj["v"][int(index) - 1]] for index in obj["l"][0]]
        self.assert_same_points(ends, [(0, 0, 0), (-1, 0, 0)], 1e-4)
