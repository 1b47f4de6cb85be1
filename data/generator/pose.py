"""One frame of animation, and the tools that pose its limbs."""

import numpy as np

from .maths import Array, array, length, rotation, unit, vec
from .skeleton import JOINTS, REST, SIDES


def _basis(bone: Array, hinge: Array) -> Array:
    along = unit(bone)
    return array(np.column_stack([hinge, along, np.cross(hinge, along)]))


class Pose:
    """Local rotations; only the root and the hips translate."""

    def __init__(self) -> None:
        self.rotations = {joint.name: rotation() for joint in JOINTS}
        self.root = vec(0, 0, 0)
        self.hips = REST["Hips"].copy()
        self.morphs = {"smile": 0.0, "blink": 0.0}

    def turn(self, joint: str, x: float = 0, y: float = 0, z: float = 0) -> None:
        self.rotations[joint] = rotation(x, y, z)

    def hang_arm(
        self, side: str, swing: float, elbow: float, spread: float = 12, grip: float = 18
    ) -> None:
        """Lowers an arm, then swings it forwards. Angles are in degrees."""
        sign = SIDES[side]
        self.turn(side + "Shoulder", y=-sign * swing * 0.15, z=-sign * 6)
        self.turn(side + "UpperArm", x=-swing, z=sign * (spread - 84))
        self.turn(side + "LowerArm", y=-sign * elbow)
        self.turn(side + "Hand", z=-sign * 6)
        self.curl_fingers(side, grip)

    def curl_fingers(self, side: str, grip: float) -> None:
        sign = SIDES[side]
        self.turn(side + "Fingers", z=-sign * grip)
        self.turn(side + "Fingertips", z=-sign * grip * 1.2)
        self.turn(side + "Thumb", x=grip * 0.7, y=sign * grip * 0.4)

    def place_foot(self, side: str, ankle: Array, foot: Array, toe_bend: float = 0) -> None:
        """Solves a leg for an ankle position and rotation in model space."""
        upper, lower, end = (side + name for name in ("UpperLeg", "LowerLeg", "Foot"))
        thigh, shin = REST[lower] - REST[upper], REST[end] - REST[lower]
        pelvis = self.rotations["Hips"]
        hip = self.root + self.hips + pelvis @ (REST[upper] - REST["Hips"])
        reach = ankle - hip
        a, b, c = length(thigh), length(shin), length(reach)
        if c > a + b:
            raise ValueError(f"{end} is {c - a - b:.3f} m out of reach")

        hinge = unit(np.cross(np.cross(reach, foot[:, 0]), reach))
        along = (a * a - b * b + c * c) / (2 * c)
        forwards = np.cross(unit(reach), hinge)
        knee = unit(reach) * along + forwards * np.sqrt(a * a - along * along)
        rest_hinge = vec(1, 0, 0)
        thigh_turn = _basis(knee, hinge) @ _basis(thigh, rest_hinge).T
        shin_turn = _basis(reach - knee, hinge) @ _basis(shin, rest_hinge).T
        self.rotations[upper] = pelvis.T @ thigh_turn
        self.rotations[lower] = thigh_turn.T @ shin_turn
        self.rotations[end] = shin_turn.T @ foot
        self.turn(side + "Toes", x=-toe_bend)
