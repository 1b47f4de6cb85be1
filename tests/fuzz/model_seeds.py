"""Writes small files, which between them use most of each reader, into a folder for each."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import models
import ribbons

LAYERED_GRAPH = {
    "parameters": {"x": 0, "y": 0.5, "aim": False, "go": "trigger"},
    "layers": [
        {"start": "move", "states": {
            "rest": "idle",
            "move": {"blend": ["x", "y"], "sync": "phase", "speed": "y",
                     "clips": {"idle": [0, 0], "walk": [1, 0], "run": [0, 1], "wave": [1, 1]}}},
         "transitions": [{"to": "rest", "when": ["x < 0.1", "!aim"], "fade": "inertial"},
                         {"from": "rest", "to": "move", "when": "go", "exit_time": 0.5}]},
        {"mode": "additive", "reference": "idle", "reference_time": 1, "weight": "aim",
         "mask": {"Hips": 0.5, "Chest": 1},
         "states": {"lean": {"clip": "walk", "loop": "ping-pong"}}},
    ],
}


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
        "bvh/stick.bvh": models.stick(),
        "dae/mixamo.dae": models.mixamo_collada(),
        "graph/sample.json": (Path(__file__).parents[2] / "data/character.graph.json").read_bytes(),
        "graph/layered.json": json.dumps(LAYERED_GRAPH).encode(),
    }
    for name, content in seeds.items():
        (Path(sys.argv[1]) / name).write_bytes(content)


if __name__ == "__main__":
    main()
