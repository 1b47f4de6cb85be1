import math

from models import arm
from support import CHARACTER, CommandTest


class Convert(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("arm.gltf", arm())

    def test_reports_sizes_and_the_error(self) -> None:
        done = self.osteon("convert", "arm.gltf", "-o", "arm.osteon", "--max-error", 0.5)
        self.assertRegex(done.stdout, r"Largest measured error: 0\.\d+ mm \(bound: 0\.5000 mm\)")
        self.assertRegex(done.stdout, rf"Total +{len(self.read('arm.osteon')) / 1000:.1f} kB")
        self.assertEqual(done.stderr, "")
        self.assertEqual(self.files(), ["arm.gltf", "arm.osteon"])

    def test_the_result_describes_itself_as_the_source_does_under_any_name(self) -> None:
        self.osteon("convert", "arm.gltf", "-o", "bras é.bin")
        self.assertEqual(self.json("info", "bras é.bin"), self.json("info", "arm.gltf"))

    def test_same_input_gives_same_bytes(self) -> None:
        self.osteon("convert", CHARACTER, "-o", "first.osteon")
        self.osteon("convert", CHARACTER, "-o", "second.osteon")
        self.assertEqual(self.read("first.osteon"), self.read("second.osteon"))

    def test_max_error_is_in_millimetres_and_buys_size(self) -> None:
        sizes = []
        for bound in (0.05, 2):
            self.osteon("convert", CHARACTER, "-o", "out.osteon", "--max-error", bound)
            clips = self.json("info", "out.osteon")["clips"]
            self.assertTrue(bound / 20 < max(clip["error_mm"] for clip in clips) <= bound, clips)
            sizes.append(sum(clip["bytes"] for clip in clips))
        self.assertGreater(sizes[0], sizes[1])

    def test_clip_files_follow_the_models_clips_in_order(self) -> None:
        self.write("b.gltf", arm(clips=("b1", "b2")))
        self.write("c.gltf", arm(clips=("c1", "c2"), mesh="glove"))
        self.osteon("convert", "arm.gltf", "c.gltf", "b.gltf", "-o", "all.osteon")
        info = self.json("info", "all.osteon")
        names = [clip["name"] for clip in info["clips"]]
        self.assertEqual(names, ["bend", "lift", "c1", "c2", "b1", "b2"])
        self.assertEqual([mesh["name"] for mesh in info["meshes"]], ["sleeve"])
        joints = self.json("pose", "all.osteon", "--clip", "b1", "--time", 2)["joints"]
        (hand,) = [joint["position"] for joint in joints if joint["name"] == "hand"]
        self.assertLess(math.dist(hand, (1, 1, 0)), 2e-4)

    def test_refuses_clips_for_another_skeleton(self) -> None:
        others = {"knee": arm(elbow="knee"), "(elbow|hand)": arm(upper_arm_length=2)}
        for joint, other in others.items():
            self.write("other.gltf", other)
            message = self.refused("convert", "arm.gltf", "other.gltf", "-o", "out.osteon")
            self.assertRegex(message, f"other.gltf: .*another skeleton.*'{joint}'")

    def test_a_baked_file_is_not_baked_again(self) -> None:
        self.osteon("convert", "arm.gltf", "-o", "arm.osteon")
        self.assertIn("already baked", self.refused("convert", "arm.osteon", "-o", "out.osteon"))
        self.assertIn("no effect", self.osteon("info", "arm.osteon", "--max-error", 1).stderr)
