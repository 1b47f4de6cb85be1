"""Files as people really save them give the same result as clean ones."""

from __future__ import annotations

import io
import json
import re
import zipfile
from collections.abc import Callable

from models import arm, ascii_fbx, directx, external_arm, md5_mesh, mixamo_collada, stick, wavefront
from support import CommandTest, Json

IMAGE = b"\x89PNG a picture of skin"
ANIMATED = ("gltf", "dae", "bvh")
MODELS = {
    "gltf": json.dumps(json.loads(arm()), indent=2).encode(),
    "dae": mixamo_collada(),
    "bvh": stick().replace(b"0 1 0", b"0 1.5 0"),
    "fbx": ascii_fbx(),
    "x": directx(),
    "md5mesh": md5_mesh(),
    "obj": wavefront(),
}


class AwkwardTest(CommandTest):
    def pose(self, name: str) -> Json:
        animated = name.lower().endswith((*ANIMATED, "zae"))
        moment = ["--clip-index", "0", "--time", "1"] if animated else ["--rest"]
        return self.json("pose", name, *moment)

    def warnings(self, name: str, *options: str) -> str:
        return self.osteon("convert", name, "-o", "out.osteon", *options).stderr


class Text(AwkwardTest):
    def assert_unchanged_by(self, change: Callable[[bytes], bytes], *extensions: str) -> None:
        for extension in extensions or MODELS:
            with self.subTest(extension):
                name, clean = f"model.{extension}", MODELS[extension]
                self.assertNotEqual(change(clean), clean)
                expected = self.pose(self.write(name, clean))
                self.assertEqual(self.pose(self.write(name, change(clean))), expected)

    def test_byte_order_mark(self) -> None:
        self.assert_unchanged_by(lambda text: b"\xef\xbb\xbf" + text)

    def test_utf16(self) -> None:
        self.assert_unchanged_by(lambda text: ("\ufeff" + text.decode()).encode("utf-16-le"))
        self.assert_unchanged_by(lambda text: ("\ufeff" + text.decode()).encode("utf-16-be"))

    def test_crlf(self) -> None:
        self.assert_unchanged_by(lambda text: text.replace(b"\n", b"\r\n"))

    def test_bare_cr(self) -> None:
        self.assert_unchanged_by(lambda text: text.replace(b"\n", b"\r"))

    def test_tabs(self) -> None:
        self.assert_unchanged_by(lambda text: re.sub(rb"(?<!xof)(?<!txt)(?<!Lcl) +", b"\t", text))

    def test_blank_lines(self) -> None:
        self.assert_unchanged_by(lambda text: b"\n" + text.replace(b"\n", b"\n\n \n"))

    def test_decimal_commas(self) -> None:
        self.assert_unchanged_by(
            lambda text: re.sub(rb'(?<!version="1)(?<!"1\.4)\.(?=\d)', b",", text),
            "dae", "bvh", "md5mesh", "obj",
        )

    def test_bvh_in_other_exporters_styles(self) -> None:
        self.assert_unchanged_by(lambda text: re.sub(rb"\s+\{", b" {", text), "bvh")
        self.assert_unchanged_by(lambda text: text.replace(b"End Site", b"End site"), "bvh")
        self.assert_unchanged_by(lambda text: text.replace(b": ", b":"), "bvh")


class Names(AwkwardTest):
    def test_upper_case_extension_in_an_awkward_folder(self) -> None:
        (self.folder / "Mes modèles 日本").mkdir()
        for extension, content in MODELS.items():
            with self.subTest(extension):
                expected = self.pose(self.write(f"héros 1.{extension}", content))
                name = self.write(f"Mes modèles 日本/héros 1.{extension.upper()}", content)
                self.assertEqual(self.pose(name), expected)

    def test_joint_names_stay_text(self) -> None:
        name = "Bip01 Épaule 左 🦴"
        collada = mixamo_collada().replace(b'name="mixamorig_Spine"', f'name="{name}"'.encode())
        for file, content in (
            ("a.gltf", arm(elbow=name)),
            ("a.dae", collada),
            ("a.bvh", stick(name.encode())),
            ("wide.bvh", stick(name.encode()).decode().encode("utf-16")),
        ):
            with self.subTest(file):
                self.assertEqual(self.pose(self.write(file, content))["joints"][1]["name"], name)
                self.assertIn(name, self.osteon("info", file).stdout)


class Mixamo(AwkwardTest):
    def test_collada_is_one_clip_in_metres(self) -> None:
        for prefix in ("mixamorig_", "mixamorig:"):
            pose = self.pose(self.write("Walk.dae", mixamo_collada(prefix=prefix)))
            self.assertEqual(pose["joints"][1]["name"], prefix + "Spine")
            corners = [(0, 1, 1), (0.255, 1, 1), (-0.5, 1.5, 1)]
            self.assert_same_points(pose["meshes"][0]["positions"], corners, 1e-4)
            clips = self.json("info", "Walk.dae")["clips"]
            self.assertEqual([(clip["name"], clip["duration"]) for clip in clips], [("Walk", 1)])

    def test_zipped_collada(self) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("other.dae", "<COLLADA/>")
            archive.writestr("manifest.xml", "<dae_root>./scene/my%20walk.dae</dae_root>")
            archive.writestr("scene/my walk.dae", mixamo_collada("../maps/skin.png"))
            archive.writestr("old/skin.png", b"another")
            archive.writestr("maps/skin.png", IMAGE)
        self.assertEqual(self.warnings(self.write("a.zae", packed.getvalue())), "")
        self.assertIn(IMAGE, self.read("out.osteon"))
        self.assertEqual(self.pose("a.zae"), self.pose(self.write("a.dae", mixamo_collada())))
        self.write("cut.zae", packed.getvalue()[:-30])
        self.assertIn("cut short", self.refused("info", "cut.zae"))


class OtherFiles(AwkwardTest):
    def textured(self, reference: str, folder: str = ".") -> list[str]:
        """Writes a model of each format that has this texture."""
        gltf = json.loads(arm())
        gltf["meshes"][0]["primitives"][0]["material"] = 0
        gltf["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
        gltf.update(textures=[{"source": 0}], images=[{"uri": reference}])
        material = b"""MeshMaterialList { 1; 1; 0;; Material {
            1.0;1.0;1.0;1.0;; 1.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; TextureFilename { "%s"; } } }"""
        self.write(f"{folder}/a.mtl", f"newmtl skin\nmap_Kd {reference}\n".encode())
        return [self.write(f"{folder}/a.{extension}", content) for extension, content in {
            "gltf": json.dumps(gltf).encode(),
            "dae": mixamo_collada(reference),
            "x": directx().replace(b"0,1,2;;", b"0,1,2;;\n" + material % reference.encode()),
            "obj": b"mtllib a.mtl\nusemtl skin\n" + wavefront(),
        }.items()]

    def test_percent_encoded_texture(self) -> None:
        self.write("peau é.png", IMAGE)
        for name in self.textured("peau%20%C3%A9.png"):
            with self.subTest(name):
                self.assertEqual(self.warnings(name), "")
                self.assertIn(IMAGE, self.read("out.osteon"))

    def test_percent_encoded_buffer(self) -> None:
        document, data = external_arm("mon%20bras%20%C3%A9.bin")
        self.write("mon bras é.bin", data)
        expected = self.pose(self.write("a.gltf", arm()))
        self.assertEqual(self.pose(self.write("b.gltf", document)), expected)

    def test_missing_texture(self) -> None:
        for name in self.textured("gone.png"):
            self.assertRegex(self.warnings(name), "warning: .*'gone.png' is missing")

    def test_a_map_that_is_not_kept(self) -> None:
        self.write("a.mtl", b"newmtl skin\nmap_Ks shine.png\n")
        name = self.write("a.obj", b"mtllib a.mtl\nusemtl skin\n" + wavefront())
        self.assertIn("specular map 'shine.png' is left out", self.warnings(name))

    def test_textures_outside_the_folder_need_permission(self) -> None:
        private = self.folder / self.write("private.png", IMAGE)
        (self.folder / "model").mkdir()
        (self.folder / "model/link.png").symlink_to(private)
        (self.folder / "model/up").symlink_to(self.folder)
        for reference in (
            "../private.png", "%2E%2E/private.png", str(private), private.as_uri(),
            "link.png", "up/private.png", "up/model/../private.png",
        ):
            for name in self.textured(reference, "model"):
                with self.subTest(name=name, reference=reference):
                    self.assertIn("outside the model's folder", self.warnings(name))
                    self.assertNotIn(IMAGE, self.read("out.osteon"))
                    self.warnings(name, "--allow-outside-files")
                    self.assertIn(IMAGE, self.read("out.osteon"))

    def test_buffers_and_material_files_outside_the_folder(self) -> None:
        (self.folder / "model").mkdir()
        document, data = external_arm("../a.bin")
        self.write("a.bin", data)
        self.assertIn("outside", self.refused("info", self.write("model/a.gltf", document)))
        self.write("b.mtl", b"newmtl skin\n")
        name = self.write("model/a.obj", b"mtllib ../b.mtl\n" + wavefront())
        self.assertIn("outside", self.warnings(name))
