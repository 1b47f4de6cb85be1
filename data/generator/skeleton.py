"""The joints, parents first, in a T-pose with no rest rotations."""

from dataclasses import dataclass

from .maths import Array, vec

SIDES = {"Left": 1.0, "Right": -1.0}


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str | None
    position: Array  # Model space, metres.


def _limbs(side: str) -> list[Joint]:
    def joint(name: str, parent: str, x: float, y: float, z: float) -> Joint:
        if parent not in ("Hips", "Chest"):
            parent = side + parent
        return Joint(side + name, parent, vec(SIDES[side] * x, y, z))

    return [
        joint("Shoulder", "Chest", 0.04, 1.35, 0),
        joint("UpperArm", "Shoulder", 0.165, 1.34, 0),
        joint("LowerArm", "UpperArm", 0.41, 1.34, -0.008),
        joint("Hand", "LowerArm", 0.64, 1.34, 0),
        joint("Fingers", "Hand", 0.725, 1.34, 0),
        joint("Fingertips", "Fingers", 0.765, 1.34, 0),
        joint("Thumb", "Hand", 0.67, 1.335, 0.025),
        joint("UpperLeg", "Hips", 0.088, 0.89, 0),
        joint("LowerLeg", "UpperLeg", 0.088, 0.5, 0.015),
        joint("Foot", "LowerLeg", 0.088, 0.1, 0),
        joint("Toes", "Foot", 0.088, 0.025, 0.12),
    ]


JOINTS = [
    Joint("Root", None, vec(0, 0, 0)),
    Joint("Hips", "Root", vec(0, 0.94, 0)),
    Joint("Spine", "Hips", vec(0, 1.05, 0)),
    Joint("Chest", "Spine", vec(0, 1.19, 0)),
    Joint("Neck", "Chest", vec(0, 1.41, 0)),
    Joint("Head", "Neck", vec(0, 1.49, 0)),
    Joint("Ponytail1", "Head", vec(0, 1.72, -0.15)),
    Joint("Ponytail2", "Ponytail1", vec(0, 1.69, -0.245)),
    Joint("Ponytail3", "Ponytail2", vec(0, 1.58, -0.27)),
    Joint("Ponytail4", "Ponytail3", vec(0, 1.47, -0.255)),
    *_limbs("Left"),
    *_limbs("Right"),
]
INDEX = {joint.name: index for index, joint in enumerate(JOINTS)}
REST = {joint.name: joint.position for joint in JOINTS}


def offset(joint: Joint) -> Array:
    """The rest translation from the parent."""
    return joint.position - REST[joint.parent or joint.name]
