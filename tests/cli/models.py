"""Models small enough to pose by hand."""

from __future__ import annotations

import base64
import json
import math
import struct
from collections.abc import Sequence

from support import Json


class Gltf:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def accessor(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed
        self.accessors.append({
            "bufferView": len(self.views) - 1,
            "componentType": {"f": 5126, "H": 5123}[code],
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])],
            "count": len(rows),
            "min": [min(column) for column in zip(*rows)],
            "max": [max(column) for column in zip(*rows)],
        })
        return len(self.accessors) - 1

    def clip(self, name: str, node: int, path: str, keys: dict[float, Sequence[float]]) -> Json:
        times = self.accessor([[time] for time in keys])
        return {
            "name": name,
            "samplers": [{"input": times, "output": self.accessor(list(keys.values()))}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        }

    def finish(self, **document: object) -> bytes:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(self.data), "uri": uri}],
            "bufferViews": self.views,
            "accessors": self.accessors,
            **document,
        }).encode()


def arm(
    elbow: str = "elbow",
    mesh: str = "sleeve",
    clips: tuple[str, str] = ("bend", "lift"),
    upper_arm_length: float = 1,
) -> bytes:
    """A glTF arm along +X, with joints at x = 0, 1 and 2, and one triangle that faces +Z.

    The first clip turns the elbow by 90 degrees about Z in 2 s. The second raises the shoulder
    by 1 m in 0.25 s and lowers it again by 1 s. The triangle has one corner on the shoulder, one
    on the hand, and one at (1, 1, 0) that follows the shoulder by 1/4 and the elbow by 3/4.
    """
    gltf = Gltf()
    attributes = {
        "POSITION": gltf.accessor([[0, 0, 0], [2, 0, 0], [1, 1, 0]]),
        "NORMAL": gltf.accessor([[0, 0, 1]] * 3),
        "TEXCOORD_0": gltf.accessor([[0, 0], [1, 0], [0.5, 0.25]]),
        "JOINTS_0": gltf.accessor([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], "H"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0], [1, 0, 0, 0], [0.25, 0.75, 0, 0]]),
    }
    offsets = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1] for x in (0, upper_arm_length)]
    quarter_turn = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
    return gltf.finish(
        scene=0,
        scenes=[{"nodes": [0, 3]}],
        nodes=[
            {"name": "shoulder", "children": [1]},
            {"name": elbow, "translation": [upper_arm_length, 0, 0], "children": [2]},
            {"name": "hand", "translation": [1, 0, 0]},
            {"name": mesh, "mesh": 0, "skin": 0},
        ],
        meshes=[{"name": mesh, "primitives": [{"attributes": attributes}]}],
        skins=[{"joints": [0, 1], "inverseBindMatrices": gltf.accessor(offsets)}],
        animations=[
            gltf.clip(clips[0], 1, "rotation", {0: [0, 0, 0, 1], 2: quarter_turn}),
            gltf.clip(clips[1], 0, "translation", {0: [0, 0, 0], 0.25: [0, 1, 0], 1: [0, 0, 0]}),
        ],
    )


def stick(tip: bytes = b"tip") -> bytes:
    """A BVH file of two joints, 1 apart along Y, and no mesh."""
    return b"""HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT %s
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 1
0 0 0 0 0 0 0 0 0
0 0 0 90 0 0 0 0 0
""" % tip
