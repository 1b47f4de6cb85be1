"""Encodes the character as binary glTF 2.0."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .clips import Clip
from .maths import array, quaternion
from .mesh import MORPHS, Attributes, Mesh
from .skeleton import INDEX, JOINTS, offset
from .textures import Atlas

Json = dict[str, Any]
COMPONENT_TYPES = {"u1": 5121, "<u2": 5123, "<f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
LINEAR, TRILINEAR = 9729, 9987
MESH_NODE = len(JOINTS)


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def accessor(self, values: ArrayLike, dtype: str = "<f4", target: int | None = None) -> int:
        # Rounding drops noise, and adding zero drops its sign.
        exact = array(values).round(9) + 0.0
        rows = exact.reshape(len(exact), -1).astype(dtype)
        self.accessors.append(
            {
                "bufferView": self.view(rows.tobytes(), target),
                "componentType": COMPONENT_TYPES[dtype],
                "type": ELEMENT_TYPES[rows.shape[1]],
                "count": len(rows),
                "min": rows.min(axis=0).tolist(),
                "max": rows.max(axis=0).tolist(),
            }
        )
        return len(self.accessors) - 1

    def attributes(self, attributes: Attributes) -> Json:
        return {
            name: self.accessor(values, "u1" if name == "JOINTS_0" else "<f4", VERTEX_BUFFER)
            for name, values in attributes.items()
        }


def _nodes() -> list[Json]:
    nodes: list[Json] = []
    for index, joint in enumerate(JOINTS):
        translation = offset(joint).round(6).tolist()
        nodes.append({"name": joint.name, "translation": translation})
        if joint.parent:
            nodes[INDEX[joint.parent]].setdefault("children", []).append(index)
    return nodes + [{"name": "Character", "mesh": 0, "skin": 0}]


def _skin(buffer: _Buffer) -> Json:
    inverse_binds = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    inverse_binds[:, 3, :3] = [-joint.position for joint in JOINTS]
    return {
        "joints": list(range(len(JOINTS))),
        "skeleton": INDEX["Root"],
        "inverseBindMatrices": buffer.accessor(inverse_binds),
    }


def _mesh(buffer: _Buffer, mesh: Mesh) -> Json:
    primitive = {
        "attributes": buffer.attributes(mesh.attributes),
        "indices": buffer.accessor(mesh.triangles.ravel(), "<u2", INDEX_BUFFER),
        "targets": [buffer.attributes(mesh.morphs[name]) for name in MORPHS],
        "material": 0,
    }
    return {
        "name": "Character",
        "primitives": [primitive],
        "weights": [0] * len(MORPHS),
        "extras": {"targetNames": MORPHS},
    }


def _animation(buffer: _Buffer, name: str, clip: Clip, has_mesh: bool = True) -> Json:
    poses = clip.poses
    tracks: list[tuple[int, str, ArrayLike]] = [
        (INDEX["Root"], "translation", array([p.root for p in poses])),
        (INDEX["Hips"], "translation", array([p.hips for p in poses])),
    ]
    if has_mesh:
        tracks.append((MESH_NODE, "weights", [p.morphs[m] for p in poses for m in MORPHS]))
    for joint in JOINTS[1:]:
        keys = array([quaternion(p.rotations[joint.name]) for p in poses])
        tracks.append((INDEX[joint.name], "rotation", keys))
    times = buffer.accessor(np.linspace(0, clip.seconds, len(poses)))
    return {
        "name": name,
        "samplers": [
            {"input": times, "output": buffer.accessor(values)} for _, _, values in tracks
        ],
        "channels": [
            {"sampler": index, "target": {"node": node, "path": path}}
            for index, (node, path, _) in enumerate(tracks)
        ],
    }


def _appearance(buffer: _Buffer, atlas: Atlas) -> Json:
    images = {"colour": atlas.colour_png, "normal": atlas.normal_png}
    surface = {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.8}
    return {
        "materials": [
            {"name": "Character", "pbrMetallicRoughness": surface, "normalTexture": {"index": 1}}
        ],
        "samplers": [{"magFilter": LINEAR, "minFilter": TRILINEAR}],
        "textures": [{"source": i, "sampler": 0} for i in range(len(images))],
        "images": [
            {"name": name, "mimeType": "image/png", "bufferView": buffer.view(png)}
            for name, png in images.items()
        ],
    }


def encode(mesh: Mesh, atlas: Atlas, clips: dict[str, Clip]) -> bytes:
    buffer = _Buffer()
    return _pack(buffer, {
        "scenes": [{"nodes": [INDEX["Root"], MESH_NODE]}],
        "nodes": _nodes(),
        "skins": [_skin(buffer)],
        "meshes": [_mesh(buffer, mesh)],
        "animations": [_animation(buffer, *clip) for clip in clips.items()],
        **_appearance(buffer, atlas),
    })


def encode_clips(clips: dict[str, Clip]) -> bytes:
    buffer = _Buffer()
    return _pack(buffer, {
        "scenes": [{"nodes": [INDEX["Root"]]}],
        "nodes": _nodes()[:MESH_NODE],
        "animations": [_animation(buffer, *clip, has_mesh=False) for clip in clips.items()],
    })


def _pack(buffer: _Buffer, content: Json) -> bytes:
    document = {
        "asset": {"version": "2.0", "generator": "osteon character generator"},
        "scene": 0,
        **content,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
