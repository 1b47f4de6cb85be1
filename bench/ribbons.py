"""Writes one skinned, morphed and animated ribbon, of any size, as GLB and as FBX.

usage: ribbons.py FOLDER, for models of a base size, and with 10 times the vertices or the keys
"""

from __future__ import annotations

import json
import math
import struct
import sys
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

KEYS_A_SECOND = 30
FBX_TICKS_A_KEY = 46186158000 // KEYS_A_SECOND


@dataclass
class Ribbon:
    """Two vertices a row, along a chain of joints that are 1 apart on Y and swing about Z."""

    rows: int
    keys: int
    joints: int

    def heights(self) -> list[float]:
        return [(i // 2) / self.rows * (self.joints - 1) for i in range(2 * self.rows)]

    def positions(self) -> list[float]:
        return [x for i, y in enumerate(self.heights()) for x in (i % 2, y, 0)]

    def uvs(self) -> list[float]:
        return [x for i, y in enumerate(self.heights()) for x in (i % 2, y / self.joints)]

    def normals(self) -> list[float]:
        return [0.0, 0.0, 1.0] * (2 * self.rows)

    def triangles(self) -> list[int]:
        return [2 * row + i for row in range(self.rows - 1) for i in (0, 1, 2, 2, 1, 3)]

    def angles(self, joint: int) -> list[float]:
        return [0.2 * math.sin(0.3 * key + joint) for key in range(self.keys)]


def glb(ribbon: Ribbon) -> bytes:
    data = bytearray()
    views: list[object] = []
    accessors: list[object] = []

    def add(width: int, numbers: Iterable[Any], code: str = "f") -> int:
        values = array(code, numbers)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(values.tobytes())})
        data.extend(values.tobytes())
        accessors.append({
            "bufferView": len(accessors), "count": len(values) // width,
            "componentType": {"f": 5126, "H": 5123, "I": 5125}[code],
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
            "min": [min(values[i::width]) for i in range(width)],
            "max": [max(values[i::width]) for i in range(width)],
        })
        return len(accessors) - 1

    heights, joints = ribbon.heights(), range(ribbon.joints)
    primitive = {
        "attributes": {
            "POSITION": add(3, ribbon.positions()),
            "NORMAL": add(3, ribbon.normals()),
            "TEXCOORD_0": add(2, ribbon.uvs()),
            "JOINTS_0": add(4, (i for y in heights for i in (int(y), int(y) + 1, 0, 0)), "H"),
            "WEIGHTS_0": add(4, (w for y in heights for w in (1 - y % 1, y % 1, 0, 0))),
        },
        "indices": add(1, ribbon.triangles(), "I"),
        "targets": [{"POSITION": add(3, ribbon.normals())}],
    }
    times = add(1, (key / KEYS_A_SECOND for key in range(ribbon.keys)))
    turns = [add(4, (x for a in ribbon.angles(j) for x in (0, 0, math.sin(a / 2), math.cos(a / 2))))
             for j in joints]
    offsets = add(16, (x for j in joints for x in raised(-j)))
    nodes: list[dict[str, object]] = [
        {"name": f"joint{j}", "translation": [0, min(j, 1), 0], "children": [j + 1]} for j in joints
    ]
    del nodes[-1]["children"]
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, ribbon.joints]}],
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive]}],
        "skins": [{"joints": list(joints), "inverseBindMatrices": offsets}],
        "animations": [{
            "samplers": [{"input": times, "output": turn} for turn in turns],
            "channels": [{"sampler": j, "target": {"node": j, "path": "rotation"}} for j in joints],
        }],
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}],
    }, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(data), b"BIN") + data


def raised(y: float) -> list[float]:
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1]


class Node(NamedTuple):
    name: str
    values: Sequence[Any] = ()
    children: Sequence[Node] = ()


def fields(**values: object) -> list[Node]:
    return [Node(name, [value]) for name, value in values.items()]


def properties(*rows: Sequence[object]) -> Node:
    return Node("Properties70", [], [Node("P", [*row[:2], "", "A", *row[2:]]) for row in rows])


class FbxScene:
    def __init__(self) -> None:
        self.objects: list[Node] = []
        self.links: list[Node] = []

    def add(self, kind: str, subtype: str, owner: int | None, children: Sequence[Node] = (),
            slot: str = "") -> int:
        """Gives the id of a new object, connected to its owner or to that one's property."""
        number = 2**32 + len(self.objects)
        name = f"{kind}::{subtype or kind}{len(self.objects)}"
        self.objects.append(Node(kind, [number, name, subtype], children or fields(Version=100)))
        if owner is not None:
            self.link(number, owner, slot)
        return number

    def link(self, child: int, owner: int, slot: str = "") -> None:
        self.links.append(Node("C", ["OP", child, owner, slot] if slot else ["OO", child, owner]))


def add_fbx_mesh(ribbon: Ribbon, joints: list[int], scene: FbxScene) -> None:
    def layer(name: str, **values: object) -> Node:
        return Node(name, [0], fields(MappingInformationType="ByVertice",
                                      ReferenceInformationType="Direct", **values))

    layers = [layer("LayerElementNormal", Normals=array("d", ribbon.normals())),
              layer("LayerElementUV", UV=array("d", ribbon.uvs()))]
    corners = (~index if i % 3 == 2 else index for i, index in enumerate(ribbon.triangles()))
    model = scene.add("Model", "Mesh", 0)
    scene.add("Material", "", model, [*fields(ShadingModel="phong"),
                                      properties(("DiffuseColor", "Color", 1.0, 0.5, 0.0))])
    geometry = scene.add("Geometry", "Mesh", model, [
        *fields(Vertices=array("d", ribbon.positions()), PolygonVertexIndex=array("i", corners)),
        *layers,
        Node("Layer", [0], [Node("LayerElement", [], fields(Type=each.name, TypedIndex=0))
                            for each in layers]),
    ])
    heights = ribbon.heights()
    skin = scene.add("Deformer", "Skin", geometry)
    for j, joint in enumerate(joints):
        near = [i for i, y in enumerate(heights) if abs(y - j) < 1]
        scene.link(joint, scene.add("Deformer", "Cluster", skin, fields(
            Indexes=array("i", near), Weights=array("d", (1 - abs(heights[i] - j) for i in near)),
            Transform=array("d", raised(-j)), TransformLink=array("d", raised(j)))))
    shapes = scene.add("Deformer", "BlendShape", geometry)
    channel = scene.add("Deformer", "BlendShapeChannel", shapes,
                        fields(DeformPercent=0.0, FullWeights=array("d", [100])))
    scene.add("Geometry", "Shape", channel, fields(
        Indexes=array("i", range(len(heights))), Vertices=array("d", ribbon.normals()),
        Normals=array("d", [0, 0, 0] * len(heights))))


def fbx_nodes(ribbon: Ribbon) -> list[Node]:
    scene = FbxScene()
    end = (ribbon.keys - 1) * FBX_TICKS_A_KEY
    stack = scene.add("AnimationStack", "", None, [properties(("LocalStop", "KTime", end))])
    layer = scene.add("AnimationLayer", "", stack)
    joints: list[int] = []
    for j in range(ribbon.joints):
        joints.append(scene.add("Model", "LimbNode", joints[-1] if joints else 0, [properties(
            ("Lcl Translation", "Lcl Translation", 0.0, float(min(j, 1)), 0.0))]))
        curves = scene.add("AnimationCurveNode", "", layer, [properties(("d|Z", "Number", 0.0))])
        scene.link(curves, joints[-1], "Lcl Rotation")
        scene.add("AnimationCurve", "", curves, fields(
            KeyTime=array("q", range(0, end + 1, FBX_TICKS_A_KEY)),
            KeyValueFloat=array("f", map(math.degrees, ribbon.angles(j))),
            KeyAttrFlags=array("i", [4]), KeyAttrDataFloat=array("f", [0] * 4),
            KeyAttrRefCount=array("i", [ribbon.keys])), "d|Z")
    add_fbx_mesh(ribbon, joints, scene)
    return [Node("FBXHeaderExtension", [], fields(FBXVersion=7400)),
            Node("GlobalSettings", [], [properties(("UnitScaleFactor", "double", 100.0))]),
            Node("Objects", [], scene.objects), Node("Connections", [], scene.links)]


def binary_value(value: Any, wide: bool) -> bytes:
    if isinstance(value, array):
        raw = value.tobytes()
        packed = zlib.compress(raw) if len(raw) > 128 else raw
        code = value.typecode.replace("q", "l").encode()
        return code + struct.pack("<3I", len(value), packed is not raw, len(packed)) + packed
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    if wide or value >> 31:
        return b"L" + struct.pack("<q", value)
    return b"I" + struct.pack("<i", value)


def append_binary(nodes: Sequence[Node], out: bytearray) -> None:
    for node in nodes:
        start = len(out)
        wide = node.name == "C" or "KTime" in node.values
        values = b"".join(binary_value(value, wide) for value in node.values)
        out += struct.pack("<3IB", 0, len(node.values), len(values), len(node.name))
        out += node.name.encode() + values
        if node.children:
            append_binary(node.children, out)
        struct.pack_into("<I", out, start, len(out))
    out += bytes(13)


def binary_fbx(ribbon: Ribbon) -> bytes:
    out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    append_binary(fbx_nodes(ribbon), out)
    return bytes(out)


def ascii_node(node: Node) -> str:
    values = ", ".join(
        f"*{len(value)} {{\na: {','.join(map(str, value))}\n}}" if isinstance(value, array)
        else json.dumps(value) for value in node.values)
    body = " {\n" + "".join(map(ascii_node, node.children)) + "}" if node.children else ""
    return f"{node.name}: {values}{body}\n"


def ascii_fbx(ribbon: Ribbon) -> bytes:
    return ("; FBX 7.4.0 project file\n" + "".join(map(ascii_node, fbx_nodes(ribbon)))).encode()


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    ribbons = {"vertices-1x": Ribbon(10_000, 2, 32), "vertices-10x": Ribbon(100_000, 2, 32),
               "keys-1x": Ribbon(64, 3_000, 32), "keys-10x": Ribbon(64, 30_000, 32)}
    for name, ribbon in ribbons.items():
        (folder / f"{name}.glb").write_bytes(glb(ribbon))
        (folder / f"{name}.fbx").write_bytes(binary_fbx(ribbon))


if __name__ == "__main__":
    main()
