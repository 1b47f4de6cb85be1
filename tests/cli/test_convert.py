import math

from models import Gltf, arm, ascii_fbx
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

    def test_the_output_is_not_a_folder_or_another_format(self) -> None:
        self.assertIn("is a folder", self.refused("convert", "arm.gltf", "-o", "."))
        self.assertIn("osteon export", self.refused("convert", "arm.gltf", "-o", "a.glb", status=2))

    def test_assimp_can_read_in_place_of_the_own_readers(self) -> None:
        self.osteon("export", "arm.gltf", "-o", "arm.glb")
        for name in ("arm.gltf", "arm.glb", self.write("model.fbx", ascii_fbx())):
            with self.subTest(name):
                own, other = (self.json("pose", name, "--rest", "--importer", importer)["meshes"][0]
                              for importer in ("auto", "assimp"))
                self.assert_same_points(other["positions"], own["positions"], 1e-5)

    def test_fast_cubic_curves_hold_the_bound_with_few_keys_and_get_advice(self) -> None:
        # A segment that leaves and reaches its keys at rest bends by 6 (1 - 2u) times its rise. A
        # chord of length h strays by h * h / 8 of that, so the fewest keys are an integral away.
        frames, rise, tolerance = 60, 0.5, 0.3e-4  # At 15 a second, which are not frames.
        fewest = frames * math.sqrt(6 * rise / 8 / tolerance) * 2 / 3
        gltf = Gltf()
        clip = gltf.clip("shake", 0, "translation", {k / 15: [0, 0, 0] for k in range(frames + 1)})
        clip["samplers"][0].update(interpolation="CUBICSPLINE", output=gltf.accessor(
            [[0, rise * (k % 2) * part, 0] for k in range(frames + 1) for part in (0, 1, 0)]))
        self.write("shake.gltf", gltf.finish(nodes=[{"name": "a"}], animations=[clip]))
        done = self.osteon("convert", "shake.gltf", "--max-error", 0.1, "-o", "a.osteon")
        self.assertIn("--sample-rate", done.stdout)
        baked = self.json("info", "a.osteon")["clips"][0]
        self.assertLessEqual(baked["error_mm"], 0.1)
        self.assertLess(baked["keys"], 1.1 * fewest)

    def test_same_input_gives_same_bytes_on_any_threads(self) -> None:
        self.osteon("convert", CHARACTER, "-o", "first.osteon")
        for threads in (1, 3):
            self.osteon("convert", CHARACTER, "-j", threads, "-o", "second.osteon")
            self.assertEqual(self.read("first.osteon"), self.read("second.osteon"))

    def test_the_command_line_overrides_the_encoding_of_a_settings_file(self) -> None:
        self.write("small.ini", b"encoding = compact\n")
        for options, encoding in (((), "compact"), (("--encoding", "fast"), "fast")):
            clips = self.json("info", CHARACTER, "--settings", "small.ini", *options)["clips"]
            self.assertEqual({clip["encoding"] for clip in clips}, {encoding})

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

    def test_only_convert_applies_options_to_a_baked_file(self) -> None:
        self.osteon("convert", "arm.gltf", "-o", "arm.osteon")
        self.osteon("convert", "arm.osteon", "--drop-clip", "bend", "-o", "out.osteon")
        self.assertEqual(len(self.json("info", "out.osteon")["clips"]), 1)
        self.assertIn("no effect", self.osteon("info", "arm.osteon", "--max-error", 1).stderr)
