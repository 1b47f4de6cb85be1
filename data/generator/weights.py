"""Skin weights, as smooth fields: parts that overlap move together.

One joint starts with all the weight, and each child takes a share of its
parent's, easing in across the joint.
"""

import numpy as np

from .maths import Array, array, length, ramp
from .skeleton import INDEX, JOINTS, REST, SIDES

Shares = dict[str, Array]
INFLUENCES = 4


def _trunk(x: Array, y: Array) -> Shares:
    shares = {
        "Spine": ramp(y, 0.9, 1.16),
        "Chest": ramp(y, 1.04, 1.33),
        "Neck": ramp(y, 1.3, 1.52) * ramp(np.abs(x), 0.2, 0.03),
    }
    for side, sign in SIDES.items():
        out = sign * x
        arm = np.maximum(ramp(y, 1.14, 1.3), ramp(out, 0.16, 0.2))
        shares[side + "Shoulder"] = ramp(out, -0.02, 0.19) * arm
        shares[side + "UpperArm"] = ramp(out, 0.1, 0.23) * arm
        shares[side + "LowerArm"] = ramp(out, 0.35, 0.47)
        shares[side + "Hand"] = ramp(out, 0.6, 0.67)
    # The sleeves lie wholly beyond the reach of the spine.
    shares["Chest"] = np.maximum(shares["Chest"], ramp(np.abs(x), 0.16, 0.26))
    return shares


def _legs(x: Array, y: Array) -> Shares:
    shares = {"Spine": ramp(y, 0.9, 1.16)}
    for side, sign in SIDES.items():
        # The crotch is shared by both thighs; lower down the legs part.
        width = 0.002 + 0.06 * ramp(y, 0.74, 0.86)
        own = ramp(sign * x / width, -1, 1)
        shares[side + "UpperLeg"] = ramp(y, 0.99, 0.76) * own
        shares[side + "LowerLeg"] = ramp(y, 0.57, 0.43)
        shares[side + "Foot"] = ramp(y, 0.16, 0.09)
    return shares


def _field(region: str, points: Array) -> tuple[str, Shares]:
    """The joint that starts with the weight, and its descendants' shares."""
    x, y, z = points.T
    side = "Left" if x.mean() > 0 else "Right"
    wrist = {side + "Hand": ramp(np.abs(x), 0.6, 0.67)}
    if region == "trunk":
        return "Hips", _trunk(x, y)
    if region == "legs":
        return "Hips", _legs(x, y)
    if region == "neck":
        return "Hips", _trunk(x, y) | {"Head": ramp(y, 1.42, 1.52)}
    if region == "hand":
        return side + "LowerArm", wrist | {
            side + "Fingers": ramp(np.abs(x), 0.7, 0.75),
            side + "Fingertips": ramp(np.abs(x), 0.74, 0.785),
        }
    if region == "thumb":
        return side + "LowerArm", wrist | {side + "Thumb": ramp(z, 0.02, 0.05)}
    if region == "foot":
        return side + "Foot", {side + "Toes": ramp(z, 0.09, 0.125)}
    if region == "ponytail":
        reach = length(points - REST["Ponytail1"])
        return "Head", {
            "Ponytail1": ramp(z, -0.15, -0.2),
            "Ponytail2": ramp(reach, 0.05, 0.17),
            "Ponytail3": ramp(reach, 0.11, 0.26),
            "Ponytail4": ramp(reach, 0.18, 0.35),
        }
    return "Head", {}


def skin(region: str, points: Array) -> tuple[Array, Array]:
    """Four joint indices and weights for each point, largest first."""
    first, shares = _field(region, points)
    weights = np.zeros((len(JOINTS), len(points)))
    weights[INDEX[first]] = 1
    inherited = {first: weights[INDEX[first]].copy()}
    for joint in JOINTS:
        if joint.parent and joint.name in shares:
            taken = inherited[joint.parent] * shares[joint.name]
            inherited[joint.name] = weights[INDEX[joint.name]] = taken
            weights[INDEX[joint.parent]] -= taken

    # Rounding keeps the order of ties from depending on the machine.
    weights = np.maximum(weights.T, 0).round(9)
    order = np.argsort(-weights, axis=1, kind="stable")
    ranked = np.take_along_axis(weights, order, axis=1)
    # Less the fifth, a joint fades to nothing before it is dropped.
    kept = ranked[:, :INFLUENCES] - ranked[:, INFLUENCES, None]
    kept /= kept.sum(axis=1, keepdims=True)
    return array(order[:, :INFLUENCES] * (kept > 0)), array(kept)
