import base64
import json

from models import arm, directx, stick
from support import CommandTest


class Pipelines(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "art" / "deep").mkdir(parents=True)
        self.write("art/arm.gltf", arm())

    def test_a_folder_converts_past_a_bad_file_and_without_collisions(self) -> None:
        self.write("art/Arm.BVH", stick())
        self.write("art/bad.glb", b"glTF")
        self.write("art/deep/arm.gltf", arm(mesh="deep"))
        self.write("art/notes.txt", b"not a model")
        done = self.osteon("convert", "art", "-o", "out", "-j", 3, status=1)
        self.assertRegex(done.stdout, r"art/bad.glb +failed(.|\n)*Converted 3 of 4 models")
        self.assertIn("error: art/bad.glb: ", done.stderr)
        self.assertNotIn("[..", done.stderr)
        outputs = [path.relative_to(self.folder) for path in self.folder.rglob("*.osteon")]
        self.assertEqual(sorted(path.as_posix() for path in outputs),
                         ["out/Arm.BVH.osteon", "out/arm.gltf.osteon", "out/deep/arm.osteon"])
        self.osteon("convert", "art/deep/arm.gltf", "-o", "alone.osteon")
        self.assertEqual(self.read("out/deep/arm.osteon"), self.read("alone.osteon"))

    def test_a_folder_converts_past_files_that_crash_assimp(self) -> None:
        for index in range(3):
            self.write(f"art/{index}.x", directx() + b"Frame a {\n" * 200_000 + b"}\n" * 200_000)
            self.write(f"art/{index}-sound.x", directx())
        done = self.osteon("convert", "art", "-o", "out", "-j", 4, status=1)
        self.assertIn("Converted 4 of 7 models", done.stdout)
        for index in range(3):
            self.assertIn(f"error: art/{index}.x: ", done.stderr)
        self.assertEqual(len(list((self.folder / "out").iterdir())), 4)

    def test_a_folder_without_models_is_an_error(self) -> None:
        self.assertIn("no model", self.refused("convert", "art/deep", "-o", "out"))

    def test_settings_come_from_a_file_and_the_command_line_wins(self) -> None:
        self.write("art/deep/b.gltf", arm(clips=("b1", "b2")))
        self.write("art/hero.ini", b"\xef\xbb\xbf# Hero\r\n\r\nclips = deep/b.gltf\r\n"
                                   b"\trename-clip = b1=a b\r\nunit=cm\r\nup = z")
        self.osteon("convert", "art/arm.gltf", "--unit", "mm", "--settings", "art/hero.ini",
                    "-o", "a")
        self.osteon("convert", "art/arm.gltf", "art/deep/b.gltf", "--rename-clip", "b1=a b",
                    "--unit", "mm", "--up", "z", "-o", "b")
        self.assertEqual(self.read("a"), self.read("b"))
        self.write("bad.ini", b"up = z\nscale = 2\n")
        self.assertIn("bad.ini: line 2: there is no setting 'scale'",
                      self.refused("info", "art/arm.gltf", "--settings", "bad.ini"))

    def test_the_depfile_lists_every_file_read(self) -> None:
        model = json.loads(arm())
        self.write("art/a#$ b.bin", base64.b64decode(model["buffers"][0]["uri"].split(",")[1]))
        model["buffers"][0]["uri"] = "a%23$%20b.bin"
        self.write("art/split.gltf", json.dumps(model).encode())
        self.write("empty.ini", b"")
        self.osteon("convert", "art/split.gltf", "art/arm.gltf", "--settings", "empty.ini",
                    "-o", "my hero", "--depfile", "hero.d")
        rule, *empty_rules = self.read("hero.d").decode().replace(" \\\n  ", "\t").splitlines()
        target, *inputs = rule.split("\t")
        self.assertEqual(empty_rules, [name + ":" for name in inputs])
        self.assertEqual(target, r"my\ hero:")
        self.assertEqual(sorted(name.split("/")[-1] for name in inputs),
                         [r"a\#$$\ b.bin", "arm.gltf", "empty.ini", "split.gltf"])

    def test_no_input_is_overwritten(self) -> None:
        self.write("b.gltf", arm())
        for outputs in (("-o", "b.gltf"), ("-o", "out", "--depfile", "b.gltf")):
            self.refused("convert", "art/arm.gltf", "b.gltf", *outputs, status=2)
