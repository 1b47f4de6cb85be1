"""One skinned body, as each rigging convention would name and arrange it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from models import Gltf
from support import Json, Point

# A left arm and leg, in metres, facing +Z.
PLACES: dict[str, Point] = {
    "shoulder": (0.04, 1.42, 0), "upper_arm": (0.18, 1.42, 0), "forearm": (0.46, 1.42, -0.01),
    "hand": (0.71, 1.42, 0), "thigh": (0.09, 0.92, 0), "shin": (0.09, 0.5, 0.01),
    "foot": (0.09, 0.08, 0), "toes": (0.09, 0.02, 0.14),
}
FINGERS = ("thumb", "index", "middle", "ring", "little")


@dataclass
class Convention:
    trunk: str  # Hips, spine joints, neck and head.
    limbs: str  # In the order of PLACES; {s} is the side.
    fingers: str  # The first joint of each; the others add a suffix.
    sides: tuple[str, str] = ("Left", "Right")
    twists: str = ""  # The name of the joint that halves bone {b}.
    legs_on_spine: bool = False  # And arms on the neck.
    detached: Sequence[str] = ()  # Parts that hang from a control under the root.


@dataclass
class Rig:
    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    places: list[Point] = field(default_factory=list)
    skin: dict[int, Point] = field(default_factory=dict)  # Where a joint's vertices are.
    parts: dict[str, list[int]] = field(default_factory=dict)

    def add(self, name: str, parent: int, place: Point, part: str = "") -> int:
        self.names.append(name)
        self.parents.append(parent)
        self.places.append(place)
        if part:
            self.parts.setdefault(part, []).append(len(self.names) - 1)
        return len(self.names) - 1

    def bone(self, name: str, parent: int, ends: tuple[Point, Point], part: str = "") -> int:
        joint = self.add(name, parent, ends[0], part)
        self.skin[joint] = middle(*ends)
        return joint

    def named_parts(self) -> dict[str, list[str]]:
        return {part: [self.names[at] for at in joints] for part, joints in self.parts.items()}

    def forget_names(self) -> None:
        self.names = [f"j{index}" for index in range(len(self.names))]

    def gltf(self, turn: Point = (0, 0, 0, 1), scale: float = 1) -> bytes:
        nodes: list[Json] = []
        for name, parent, place in zip(self.names, self.parents, self.places):
            origin = self.places[parent] if parent >= 0 else (0, 0, 0)
            nodes.append({"name": name, "translation": [a - b for a, b in zip(place, origin)]})
        for child, parent in enumerate(self.parents):
            if parent >= 0:
                nodes[parent].setdefault("children", []).append(child)
        nodes[0].update(rotation=turn, scale=[scale] * 3)
        file = Gltf()
        corners = [
            (joint, (x + dx, y + dy, z)) for joint, (x, y, z) in self.skin.items()
            for dx, dy in ((-0.01, -0.01), (0.01, -0.01), (0, 0.02))
        ]
        attributes = {
            "POSITION": file.accessor([point for _, point in corners]),
            "JOINTS_0": file.accessor([(joint, 0, 0, 0) for joint, _ in corners], "H"),
            "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * len(corners)),
        }
        binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for x, y, z in self.places]
        keys: dict[float, Sequence[float]] = {0: (0, 0, 0, 1), 1: (0, 0, 0.6, 0.8)}
        return file.finish(
            scenes=[{"nodes": [0, len(nodes)]}],
            nodes=[*nodes, {"name": "body", "mesh": 0, "skin": 0}],
            meshes=[{"primitives": [{"attributes": attributes}]}],
            skins=[
                {"joints": list(range(len(nodes))), "inverseBindMatrices": file.accessor(binds)}
            ],
            animations=[file.clip("wave", self.parts["left_upper_arm"][0], "rotation", keys)],
        )


def middle(a: Point, b: Point) -> Point:
    return tuple((x + y) / 2 for x, y in zip(a, b))


def add_side(rig: Rig, style: Convention, side: int, roots: tuple[int, int]) -> None:
    word, label = style.sides[side], ("left_", "right_")[side]
    names = dict(zip(PLACES, style.limbs.format(s=word).split(",")))

    def mirrored(point: Point) -> Point:
        return (point[0] * (1 - 2 * side), point[1], point[2])

    parts = list(PLACES)
    for parent, limb, tip in zip(roots, (parts[:4], parts[4:]), ((0.8, 1.42, 0), (0.09, 0, 0.2))):
        for part, end in zip(limb, [*(PLACES[each] for each in limb[1:]), tip]):
            ends = mirrored(PLACES[part]), mirrored(end)
            if part in style.detached:
                parent = rig.add(f"{names[part]}_ctrl", 0, ends[0])
            parent = rig.bone(names[part], parent, ends, label + part)
            if style.twists and part in ("upper_arm", "forearm", "thigh", "shin"):
                twist = style.twists.format(b=names[part])
                parent = rig.bone(twist, parent, (middle(*ends), ends[1]))
    hand = rig.parts[label + "hand"][0]
    for index, name in enumerate(style.fingers.format(s=word).split(",")):
        parent = hand
        for step, suffix in enumerate(("", "1", "2")):
            base = (0.74, 0.04 + 0.015 * step) if index == 0 else (0.8, 0.05 - 0.02 * index)
            place = mirrored((base[0] + 0.025 * step, 1.42, base[1]))
            parent = rig.bone(name + suffix, parent, (place, place), label + FINGERS[index])
    # An IK chain, which lies on the leg and moves no vertex.
    parent = 0
    for part in ("thigh", "shin", "foot"):
        parent = rig.add(f"ik_{names[part]}", parent, mirrored(PLACES[part]))


def build(style: Convention) -> Rig:
    rig = Rig()
    hips, *spine, neck, head = style.trunk.split(",")
    joint = rig.bone(hips, rig.add("root", -1, (0, 0, 0)), ((0, 0.94, 0), (0, 1, 0)), "hips")
    for index, name in enumerate(spine):
        height = 1.03 + 0.3 * index / (len(spine) - 1)
        joint = rig.bone(name, joint, ((0, height, 0), (0, height + 0.08, 0)), "spine")
    joint = rig.bone(neck, joint, ((0, 1.48, 0), (0, 1.58, 0)), "neck")
    joint = rig.bone(head, joint, ((0, 1.58, 0), (0, 1.8, 0)), "head")
    for index in range(4):
        place = (0, 1.75 - 0.15 * index, -0.15)
        joint = rig.bone(f"ponytail{index}", joint, (place, place))
    roots = (rig.parts["spine"][-1], rig.parts["hips"][0])
    if style.legs_on_spine:
        roots = (rig.parts["neck"][0], rig.parts["spine"][0])
    for side in (0, 1):
        add_side(rig, style, side, roots)
    return rig


def each(pattern: str, words: str) -> str:
    return ",".join(pattern.replace("*", word) for word in words.split())


CONVENTIONS = {
    "mixamo": Convention(
        each("mixamorig:*", "Hips Spine Spine1 Spine2 Neck Head"),
        each("mixamorig:{s}*", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
        each("mixamorig:{s}Hand*", "Thumb Index Middle Ring Pinky"),
    ),
    "rigify": Convention(
        each("DEF-spine*", ".000 .001 .002 .003 .004 .006"),
        each("DEF-*.{s}", "shoulder upper_arm forearm hand thigh shin foot toe"),
        each("DEF-*.{s}", "thumb f_index f_middle f_ring f_pinky"),
        ("L", "R"), twists="{b}.001",
    ),
    "unreal": Convention(
        "pelvis,spine_01,spine_02,spine_03,spine_04,spine_05,neck_01,head",
        each("*_{s}", "clavicle upperarm lowerarm hand thigh calf foot ball"),
        each("*_{s}", "thumb index middle ring pinky"),
        ("l", "r"), twists="{b}_twist",
    ),
    "vrm": Convention(
        each("J_Bip_C_*", "Hips Spine Chest UpperChest Neck Head"),
        each("J_Bip_{s}_*", "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
        each("J_Bip_{s}_*", "Thumb Index Middle Ring Little"),
        ("L", "R"),
    ),
    "biped": Convention(
        each("Bip01 *", "Pelvis Spine Spine1 Neck Head"),
        each("Bip01 {s} *", "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
        each("Bip01 {s} Finger*", "0 1 2 3 4"),
        ("L", "R"), legs_on_spine=True,
    ),
    "named by joint": Convention(
        "pelvis,spine1,spine2,spine3,neck,head",
        each("{s}_*", "collar shoulder elbow wrist hip knee ankle toe"),
        each("{s}_*", "thumb index middle ring pinky"),
        ("left", "right"),
    ),
    "ends on controls": Convention(
        "Hips,Spine,Chest,Neck,Head",
        each("*.{s}", "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes"),
        each("*.{s}", "Thumb Index Middle Ring Little"),
        ("L", "R"), detached=("hand", "foot"),
    ),
}
