"""The hero's clips: sidesteps, a jump, three punches, aim poses, a flinch and a guard."""

import math
from collections.abc import Callable
from functools import partial

from .clips import Clip, stand
from .maths import ramp, rotation, vec
from .pose import Pose
from .skeleton import REST, SIDES


def _bump(phase: float, start: float, peak: float, end: float) -> float:
    return float(ramp(phase, start, peak) * ramp(phase, end, peak))


def _crouch(depth: float, tuck: float = 0, stagger: float = 0) -> Pose:
    """Lowers the hips, lifts the feet, and puts the left foot ahead."""
    pose = stand(0)
    pose.hips = REST["Hips"] + vec(0, -0.01 - depth, -0.25 * depth)
    pose.turn("Hips", x=70 * depth)
    for side, sign in SIDES.items():
        ankle = REST[side + "Foot"] + vec(sign * 0.025, tuck, sign * stagger)
        pose.place_foot(side, ankle, rotation(x=100 * tuck, y=sign * 8))
    return pose


def _sidestep(x: float, z: float, phase: float) -> Pose:
    """Covers (x, z) in a cycle. The left foot lands at phase 0."""
    pose = _crouch(0.06 + 0.008 * math.cos(4 * math.pi * phase))
    stride = vec(x, 0, z)
    pose.root = stride * phase
    for (side, sign), lead in zip(SIDES.items(), (0, 0.5)):
        strides, own = divmod(phase + lead, 1)
        swing = max(own - 0.6, 0) / 0.4
        place = REST[side + "Foot"] + vec(sign * 0.2 * abs(x), 0, 0)
        place += stride * (strides - lead + 0.3 + float(ramp(swing, 0, 1)))
        pose.place_foot(side, place + vec(0, 0.07 * math.sin(math.pi * swing), 0), rotation())
        pose.hang_arm(side, 20 * sign * z * math.cos(2 * math.pi * phase), 30, 18)
    return pose


def _airborne(depth: float, tuck: float, arms: float) -> Pose:
    pose = _crouch(depth, tuck)
    for side in SIDES:
        pose.hang_arm(side, 25 * arms, 15 + 25 * arms, 13 + 35 * arms)
    return pose


def _rise(phase: float) -> Pose:
    up = float(ramp(phase, 0.3, 1))
    return _airborne(0.14 * _bump(phase, 0, 0.3, 0.7), 0.18 * up, up)


def _fall(phase: float) -> Pose:
    return _airborne(0, 0.18 - 0.04 * _bump(phase, 0, 0.5, 1), 1)


def _land(phase: float) -> Pose:
    return _airborne(0.2 * _bump(phase, -0.1, 0.3, 1), 0, float(ramp(phase, 0.8, 0)))


def _guard(phase: float) -> Pose:
    pose = _crouch(0.07 + 0.01 * math.sin(2 * math.pi * phase), 0, 0.13)
    for side in SIDES:
        pose.hang_arm(side, 30, 115, 14, 80)
    return pose


def _punch(sides: list[str], lunge: float, phase: float) -> Pose:
    pose = _guard(0)
    out = _bump(phase, 0.1, 0.4, 1)
    pose.root = vec(0, 0, lunge * float(ramp(phase, 0.1, 0.45)))
    twist = -25 * out * sum(SIDES[side] for side in sides)
    pose.turn("Spine", x=8 * out, y=twist / 2)
    pose.turn("Chest", y=twist / 2)
    pose.turn("Neck", y=-0.8 * twist)
    for side in sides:
        pose.hang_arm(side, 30 + 65 * out, 115 - 105 * out, 14, 80)
    return pose


def _aim(degrees: float, phase: float) -> Pose:
    pose = Pose()
    for joint in "Spine", "Chest", "Neck":
        pose.turn(joint, x=-degrees / 3)
    return pose


def _flinch(phase: float) -> Pose:
    pose = stand(0)
    back = _bump(phase, 0, 0.25, 1)
    for joint in "Spine", "Chest", "Head":
        pose.turn(joint, x=-14 * back, y=6 * back)
    for side in SIDES:
        pose.hang_arm(side, 35 * back, 15 + 50 * back, 13 + 15 * back)
    return pose


def all_moves() -> dict[str, Clip]:
    def clip(pose_at: Callable[[float], Pose], seconds: float) -> Clip:
        spans = round(seconds * 30)
        return Clip(seconds, [pose_at(key / spans) for key in range(spans + 1)])

    return {
        "left": clip(partial(_sidestep, 0.48, 0), 0.6),
        "right": clip(partial(_sidestep, -0.48, 0), 0.6),
        "back": clip(partial(_sidestep, 0, -0.8), 0.8),
        "rise": clip(_rise, 0.4),
        "fall": clip(_fall, 0.6),
        "land": clip(_land, 0.4),
        "jab": clip(partial(_punch, ["Left"], 0), 0.5),
        "cross": clip(partial(_punch, ["Right"], 0), 0.5),
        "shove": clip(partial(_punch, ["Left", "Right"], 0.4), 0.8),
        "aim_down": clip(partial(_aim, -45), 0.1),
        "aim_level": clip(partial(_aim, 0), 0.1),
        "aim_up": clip(partial(_aim, 45), 0.1),
        "flinch": clip(_flinch, 0.5),
        "guard": clip(_guard, 1),
    }
