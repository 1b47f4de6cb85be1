"""Writes small files, which between them use most of each reader, into a folder for each."""

from __future__ import annotations

import json
import struct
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
VRM_0_SPRINGS = {"VRM": {"secondaryAnimation": {
    "boneGroups": [{"bones": [1], "stiffiness": 1, "center": 0, "colliderGroups": [0]}],
    "colliderGroups": [{"node": 0, "colliders": [{"offset": {"y": 1}, "radius": 0.1}]}]}}}
VRM_1_SPRINGS = {"VRMC_springBone": {
    "colliders": [{"node": 0, "shape": {"capsule": {"tail": [0, 1, 0], "radius": 0.1}}}],
    "colliderGroups": [{"colliders": [0]}],
    "springs": [{"joints": [{"node": 1, "dragForce": 1}, {"node": 3}], "colliderGroups": [0]}]}}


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


def iqm(has_model: bool) -> bytes:
    """Two joints with a looping clip, and if asked their names and a skinned triangle."""
    body = bytearray()

    def add(layout: str, *values: float | bytes) -> int:
        body.extend(struct.pack("<" + layout, *values))
        return 124 + len(body) - struct.calcsize("<" + layout)

    rest = (0, 0, 1, 0, 0, 0, 1, 1, 1, 1)
    text = (16, add("16s", b"\0a\0b\0skin.png"))
    model = (0,) * 10
    if has_model:
        floats, octets = add("12f", *range(12)), add("12B", *[0, 1] * 6)
        attributes = [(0, 0, 7, 3, floats), (1, 0, 6, 2, floats), (2, 0, 7, 3, floats),
                      (3, 0, 7, 4, floats), *((kind, 0, 1, 4, octets) for kind in (4, 5, 6))]
        model = (1, add("6I", 1, 5, 0, 3, 0, 1), 7, 3, add("35I", *sum(attributes, ())),
                 1, add("3I", 0, 1, 2), 0, 2, add("Ii10fIi10f", 1, -1, *rest, 3, 0, *rest))
    poses = add("iI20fiI20f", -1, 0b1, *rest, *rest, 0, 0b1001000000, *rest, *rest)
    motion = (2, poses, 1, add("3IfI", 1, 0, 2, 30, 1), 2, 3, add("6H", *range(6)))
    return struct.pack("<16s27I", b"INTERQUAKEMODEL", 2, 124 + len(body), 0,
                       *text, *model, *motion, 0, 0, 0, 0, 0) + body


def main() -> None:
    ribbon = ribbons.Ribbon(rows=4, keys=3, joints=3)
    seeds = {
        "gltf/arm.gltf": models.arm(),
        "gltf/decorated.gltf": decorated_arm(),
        "gltf/springs0.gltf": models.vrm_strand(VRM_0_SPRINGS),
        "gltf/springs1.gltf": models.vrm_strand(VRM_1_SPRINGS),
        "gltf/ribbon.glb": ribbons.glb(ribbon),
        "fbx/binary.fbx": ribbons.binary_fbx(ribbon),
        "fbx/ascii.fbx": ribbons.ascii_fbx(ribbon),
        "bvh/stick.bvh": models.stick(),
        "iqm/model.iqm": iqm(has_model=True),
        "iqm/clips.iqm": iqm(has_model=False),
        "dae/mixamo.dae": models.mixamo_collada(),
        "graph/sample.json": (Path(__file__).parents[2] / "data/character.graph.json").read_bytes(),
        "graph/layered.json": json.dumps(LAYERED_GRAPH).encode(),
    }
    for name, content in seeds.items():
        (Path(sys.argv[1]) / name).write_bytes(content)


if __name__ == "__main__":
    main()
