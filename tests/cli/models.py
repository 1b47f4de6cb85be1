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


def vrm_strand(extensions: Json) -> bytes:
    """Two bones of 0.2 m hang from a head that is 1 m up. It steps 0.5 m along +X from 0.5 s."""
    gltf = Gltf()
    keys: dict[float, Sequence[float]] = {0.5: [0, 1, 0], 1: [0.5, 1, 0], 4: [0.5, 1, 0]}
    return gltf.finish(
        nodes=[{"name": "head", "translation": [0, 1, 0], "children": [1]},
               {"name": "top", "children": [2]},
               {"name": "middle", "translation": [0, -0.2, 0], "children": [3]},
               {"name": "end", "translation": [0, -0.2, 0]}],
        animations=[gltf.clip("sidestep", 0, "translation", keys)],
        extensions=extensions)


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


def external_arm(uri: str) -> tuple[bytes, bytes]:
    """The arm with its buffer at `uri`, and that buffer."""
    document = json.loads(arm())
    data = base64.b64decode(document["buffers"][0]["uri"].split(",")[1])
    document["buffers"][0]["uri"] = uri
    return json.dumps(document).encode(), data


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


def mixamo_collada(texture: str = "skin.png", prefix: str = "mixamorig_") -> bytes:
    """Laid out as Mixamo's Collada is: centimetres, and one animation of matrices for each bone.

    The hips are 1 m up, and the spine 0.5 m above them. In 1 s the hips move 1 m along Z and the
    spine turns by 90 degrees about Z. One corner of the triangle, 2 m up, follows the spine.
    """
    def source(name: str, kind: str, words: str, stride: int = 1) -> str:
        count = len(words.split())
        array = "Name_array" if kind == "name" else "float_array"
        names = {2: "ST", 3: "XYZ"}.get(stride, [""])
        params = "".join(f'<param name="{letter}" type="{kind}"/>' for letter in names)
        return f"""<source id="{name}">
<{array} id="{name}-array" count="{count}">
{words}
</{array}>
<technique_common><accessor source="#{name}-array" count="{count // stride}" stride="{stride}">
{params}</accessor></technique_common></source>"""

    def moved(y: float, z: float = 0) -> str:
        return f"1.0 0.0 0.0 0.0 0.0 1.0 0.0 {y:.1f} 0.0 0.0 1.0 {z:.1f} 0.0 0.0 0.0 1.0"

    def animation(bone: str, first: str, last: str) -> str:
        name = f"{prefix}{bone}-Matrix-animation"
        return f"""<animation id="{prefix}{bone}-anim" name="{prefix}{bone}"><animation>
{source(f"{name}-input", "float", "0.000000 1.000000")}
{source(f"{name}-output", "float4x4", f"{first} {last}", 16)}
{source(f"{name}-kinds", "name", "LINEAR LINEAR")}
<sampler id="{name}-transform"><input semantic="INPUT" source="#{name}-input"/>
<input semantic="OUTPUT" source="#{name}-output"/>
<input semantic="INTERPOLATION" source="#{name}-kinds"/></sampler>
<channel source="#{name}-transform" target="{prefix}{bone}/matrix"/></animation></animation>"""

    def joint(bone: str, y: float) -> str:
        name = prefix + bone
        return f"""<node name="{name}" id="{name}" sid="{name}" type="JOINT">
<matrix sid="matrix">{moved(y)}</matrix>"""

    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.010000" name="centimeter"/><up_axis>Y_UP</up_axis></asset>
<library_images><image id="skin-image"><init_from>{texture}</init_from></image></library_images>
<library_materials><material id="Skin" name="Skin"><instance_effect url="#Skin-fx"/></material>
</library_materials>
<library_effects><effect id="Skin-fx"><profile_COMMON><technique sid="standard"><phong>
<diffuse><texture texture="skin-image" texcoord="CHANNEL0"/></diffuse>
</phong></technique></profile_COMMON></effect></library_effects>
<library_geometries><geometry id="Body-lib" name="BodyMesh"><mesh>
{source("Body-POSITION", "float", "0.0 100.0 0.0 25.5 100.0 0.0 0.0 200.0 0.0", 3)}
{source("Body-UV0", "float", "0.0 0.0 1.0 0.0 0.0 1.0", 2)}
<vertices id="Body-VERTEX"><input semantic="POSITION" source="#Body-POSITION"/></vertices>
<polylist count="1" material="Skin"><input semantic="VERTEX" offset="0" source="#Body-VERTEX"/>
<input semantic="TEXCOORD" offset="1" set="0" source="#Body-UV0"/>
<vcount>3</vcount><p> 0 0 1 1 2 2</p></polylist></mesh></geometry></library_geometries>
<library_controllers><controller id="BodyController"><skin source="#Body-lib">
<bind_shape_matrix>{moved(0)}</bind_shape_matrix>
{source("Joints", "name", f"{prefix}Hips {prefix}Spine")}
{source("Matrices", "float4x4", f"{moved(-100)} {moved(-150)}", 16)}
{source("Weights", "float", "1.000000")}
<joints><input semantic="JOINT" source="#Joints"/>
<input semantic="INV_BIND_MATRIX" source="#Matrices"/></joints>
<vertex_weights count="3"><input semantic="JOINT" offset="0" source="#Joints"/>
<input semantic="WEIGHT" offset="1" source="#Weights"/>
<vcount>1 1 1</vcount><v>0 0 0 0 1 0</v></vertex_weights></skin></controller></library_controllers>
<library_animations>
{animation("Hips", moved(100), moved(100, 100))}
{animation("Spine", moved(50), "0 -1 0 0 1 0 0 50 0 0 1 0 0 0 0 1")}
</library_animations>
<library_visual_scenes><visual_scene id="" name="">
{joint("Hips", 100)}{joint("Spine", 50)}</node></node>
<node name="Body" id="Body" sid="Body"><instance_controller url="#BodyController">
<bind_material><technique_common><instance_material symbol="Skin" target="#Skin"/>
</technique_common></bind_material></instance_controller></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#"/></scene>
</COLLADA>
""".encode()


def ascii_fbx() -> bytes:
    """A triangle on one node, in centimetres."""
    return b"""; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
Objects:  {
  Model: 1, "Model::body", "Mesh" {
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,50.5,0
    }
  }
  Geometry: 2, "Geometry::body", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,150,0,0,0,150,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
}
Connections:  {
  C: "OO",1,0
  C: "OO",2,1
}
"""


def md5_mesh() -> bytes:
    return b"""MD5Version 10
commandline ""
numJoints 1
numMeshes 1
joints {
  "base" -1 ( 0 0 0.5 ) ( 0 0 0 )
}
mesh {
  shader ""
  numverts 3
  vert 0 ( 0 0 ) 0 1
  vert 1 ( 1 0 ) 1 1
  vert 2 ( 0 1 ) 2 1
  numtris 1
  tri 0 0 1 2
  numweights 3
  weight 0 0 1.0 ( 0 0 0 )
  weight 1 0 1.0 ( 1.5 0 0 )
  weight 2 0 1.0 ( 0 1.5 0 )
}
"""


def directx() -> bytes:
    return b"""xof 0303txt 0032
Frame base {
  FrameTransformMatrix {
    1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.5,0.0,1.0;;
  }
  Mesh body {
    3;
    0.0;0.0;0.0;, 1.5;0.0;0.0;, 0.0;1.5;0.0;;
    1;
    3;0,1,2;;
  }
}
"""


def wavefront() -> bytes:
    return b"o body\nv 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nf 1 2 3\n"
