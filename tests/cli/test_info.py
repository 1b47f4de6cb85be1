from models import arm, stick
from support import CommandTest


class Info(CommandTest):
    def test_json_lists_joints_meshes_and_clips(self) -> None:
        info = self.json("info", self.write("arm.gltf", arm()))
        names = [joint["name"] for joint in info["joints"]]
        parents = {joint["name"]: joint["parent"] for joint in info["joints"]}
        self.assertEqual(parents["shoulder"], -1)
        self.assertEqual(parents["elbow"], names.index("shoulder"))
        self.assertEqual(parents["hand"], names.index("elbow"))
        meshes = [(mesh["name"], mesh["vertices"], mesh["triangles"]) for mesh in info["meshes"]]
        self.assertEqual(meshes, [("sleeve", 3, 1)])
        clips = [(clip["name"], clip["duration"]) for clip in info["clips"]]
        self.assertEqual(clips, [("bend", 2), ("lift", 1)])
        self.assertGreater(min(clip["bytes"] for clip in info["clips"]), 0)

    def test_text_has_the_tree_and_the_tables(self) -> None:
        text = self.osteon("info", self.write("arm.gltf", arm())).stdout
        self.assertRegex(text, r"\d  shoulder\n +\d  \| elbow\n +\d  \| \| hand\n")
        self.assertRegex(text, r"\nlift +1 +1\.000 s ")
        self.assertRegex(text, r"\nsleeve +3 +1 +2 ")

    def test_columns_line_up_past_accents_and_wide_letters(self) -> None:
        text = self.osteon("info", self.write("arm.gltf", arm(clips=("élève", "歩く")))).stdout
        self.assertRegex(text, r"\nélève {6}0 ")
        self.assertRegex(text, r"\n歩く {7}1 ")

    def test_json_keeps_any_name(self) -> None:
        name = 'co"u\\de\t\n\x1b é 肘 🦴'
        info = self.json("info", self.write("arm.gltf", arm(elbow=name)))
        self.assertIn(name, [joint["name"] for joint in info["joints"]])

    def test_control_characters_do_not_reach_the_terminal(self) -> None:
        text = self.osteon("info", self.write("arm.gltf", arm(elbow="el\n\x1b\x9bbow"))).stdout
        self.assertIn("| el   bow\n", text)

    def test_a_name_that_is_not_utf8_stays_text(self) -> None:
        model = self.write("stick.bvh", stick(tip=b"t\xeate\xed\xa0\x80\xc0\x80"))
        self.assertRegex(self.json("info", model)["joints"][1]["name"], "^t[^t]te")
        self.assertRegex(self.osteon("info", model).stdout, r"\| t[^t]te(?s:.*)No meshes")
