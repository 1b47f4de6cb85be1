"""Writes small models, which between them use most of each reader, into FOLDER/gltf and /fbx."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import models
import ribbons


def decorated_arm() -> bytes:
    """The arm with a material, a sparse morph target, a cubic clip and a sheared matrix."""
    document = json.loads(models.arm())
    accessors = document["accessors"]
    accessors.append({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {
        "count": 1, "indices": {"bufferView": 3, "componentType": 5123},
        "values": {"bufferView": 1}}})
    accessors.append({"componentType": 5126, "type": "SCALAR", "count": 1, "bufferView": 1})
    primitive = document["meshes"][0]["primitives"][0]
    primitive.update(material=0, mode=5, targets=[{"POSITION": len(accessors) - 2}])
    primitive["attributes"]["COLOR_0"] = primitive["attributes"].pop("NORMAL")
    document["animations"][1]["samplers"][0].update(
        interpolation="CUBICSPLINE", input=len(accessors) - 1)
    document["nodes"][2] = {"mesh": 0, "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]}
    texture = {"index": 0, "texCoord": 0,
               "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    document.update(
        images=[{"uri": "data:image/png;base64,iVBORw0KGgo="}, {"uri": "a%20b.png"}],
        samplers=[{"wrapS": 33071}], textures=[{"source": 0, "sampler": 0}, {"source": 1}],
        materials=[{"alphaMode": "MASK", "normalTexture": {"index": 1},
                    "pbrMetallicRoughness": {"baseColorTexture": texture}}])
    return json.dumps(document).encode()


def main() -> None:
    ribbon = ribbons.Ribbon(rows=4, keys=3, joints=3)
    seeds = {
        "gltf/arm.gltf": models.arm(),
        "gltf/decorated.gltf": decorated_arm(),
        "gltf/ribbon.glb": ribbons.glb(ribbon),
        "fbx/binary.fbx": ribbons.binary_fbx(ribbon),
        "fbx/ascii.fbx": ribbons.ascii_fbx(ribbon),
    }
    for name, content in seeds.items():
        (Path(sys.argv[1]) / name).write_bytes(content)


if __name__ == "__main__":
    main()
