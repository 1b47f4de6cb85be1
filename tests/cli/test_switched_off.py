"""A build without a library refuses what needs it, and still reads osteon's own formats."""

import json

from models import arm, ascii_fbx, mixamo_collada, stick
from support import CommandTest


class SwitchedOff(CommandTest):
    def assert_needs(self, option: str, name: str, content: bytes) -> None:
        message = self.refused("convert", self.write(name, content), "-o", "out.osteon")
        self.assertRegex(message, f"{name}: .*-DOSTEON_WITH_{option}=ON")
        for own, model in (("b.gltf", arm()), ("b.fbx", ascii_fbx()), ("b.bvh", stick())):
            self.osteon("convert", self.write(own, model), "-o", "b.osteon")
            self.assertTrue(self.json("info", "b.osteon")["joints"])

    def test_assimp(self) -> None:
        self.assert_needs("ASSIMP", "a.dae", mixamo_collada())

    def test_draco(self) -> None:
        gltf = json.loads(arm())
        gltf["meshes"][0]["primitives"][0]["extensions"] = {
            "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}}
        self.assert_needs("DRACO", "a.gltf", json.dumps(gltf).encode())

    def test_meshoptimizer(self) -> None:
        gltf = json.loads(arm())
        gltf["bufferViews"][0]["extensions"] = {
            "EXT_meshopt_compression": {"buffer": 0, "byteLength": 4}}
        self.assert_needs("MESHOPTIMIZER", "a.gltf", json.dumps(gltf).encode())
