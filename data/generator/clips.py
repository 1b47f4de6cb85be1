"""The four looping clips, each a function from phase to pose."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .gait import Gait
from .maths import TAU, ramp, rotation, vec
from .pose import Pose
from .skeleton import REST, SIDES

WALK = Gait(
    stride=1.28,
    landing=0.31,
    flat_at=0.125,
    heel_off_at=0.3,
    toe_off_at=0.6,
    strike_pitch=18,
    push_pitch=46,
    lift=0.03,
    lift_skew=0.6,
)
RUN = Gait(
    stride=2.3,
    landing=0.24,
    flat_at=0.08,
    heel_off_at=0.1,
    toe_off_at=0.3,
    strike_pitch=10,
    push_pitch=52,
    lift=0.24,
    lift_skew=0.75,
)


@dataclass(frozen=True)
class Clip:
    seconds: float
    poses: list[Pose]  # Evenly spaced. The last repeats the first, but for the root.


def _cycle(phase: float, peak: float = 0) -> float:
    return math.cos(TAU * (phase - peak))


def _blink(phase: float, at: float, duration: float) -> float:
    return float(ramp(abs(phase - at), duration / 2, duration / 8))


def _swing_ponytail(pose: Pose, phase: float, sway: float, bounce: float, trail: float = 0) -> None:
    """Each link lags behind the one above."""
    for link in range(1, 5):
        lagged = phase - 0.08 * link
        pose.turn(
            f"Ponytail{link}",
            x=trail + bounce * _cycle(2 * lagged, 0.3),
            z=sway * _cycle(lagged, 0.25),
        )


def stand(phase: float) -> Pose:
    pose = Pose()
    shift, breath = _cycle(phase, 0.25), _cycle(2 * phase, 0.25)
    pose.hips += vec(0.014 * shift, -0.0045 + 0.0008 * breath, 0.008)
    pose.turn("Hips", y=2 * shift, z=1.2 * shift)
    pose.turn("Spine", x=0.6 * breath, z=-1.2 * shift)
    pose.turn("Chest", x=-1.4 * breath, y=-1.5 * shift, z=-1.2 * shift)
    pose.turn("Neck", x=0.8 * breath, y=3 * _cycle(phase, 0.3))
    pose.turn("Head", y=6 * _cycle(phase, 0.28), z=1.5 * shift)
    _swing_ponytail(pose, phase, 2, 0.6)
    for side, sign in SIDES.items():
        pose.hang_arm(side, -3 + 1.5 * breath, 15 + 2 * breath, 13)
        ankle = REST[side + "Foot"] + vec(sign * 0.025, 0, 0)
        pose.place_foot(side, ankle, rotation(y=sign * 8))
    return pose


def _idle(phase: float) -> Pose:
    pose = stand(phase)
    pose.morphs["blink"] = _blink(phase, 0.35, 0.07) + _blink(phase, 0.85, 0.07)
    return pose


def _wave(phase: float) -> Pose:
    pose = stand(phase)
    up = float(ramp(phase, 0, 0.22) * ramp(phase, 1, 0.76))
    bent = float(ramp(phase, 0, 0.16) * ramp(phase, 1, 0.84))
    beat = up * _cycle(5 * phase)
    raised = {
        "RightShoulder": rotation(z=-12 * up),
        "RightUpperArm": rotation(x=-20 * up, y=10 * up, z=-68 * up),
        "Chest": rotation(y=-4 * up, z=-3 * up),
        "Head": rotation(x=-2 * up, z=7 * up),
    }
    for joint, turn in raised.items():
        pose.rotations[joint] = turn @ pose.rotations[joint]
    # Rolling the upper arm makes the elbow bend upwards.
    pose.rotations["RightUpperArm"] = pose.rotations["RightUpperArm"] @ rotation(x=-55 * up)
    forearm = rotation(y=62 * bent + 18 * beat)
    pose.rotations["RightLowerArm"] = (
        forearm @ pose.rotations["RightLowerArm"] @ rotation(x=-10 * up)
    )
    flick = 16 * up * _cycle(5 * phase, 0.15)
    pose.turn("RightHand", y=flick, z=6 - 12 * up)
    grip = 18 * (1 - up)
    pose.curl_fingers("Right", grip)
    pose.morphs["smile"] = up
    pose.morphs["blink"] = _blink(phase, 0.1, 0.09)
    return pose


def _step(pose: Pose, gait: Gait, phase: float, track: float) -> None:
    """Moves the root and both feet; the left heel strikes at phase 0."""
    pose.root = vec(0, 0, gait.stride * phase)
    for side, lead in ("Left", 0.0), ("Right", 0.5):
        strides, own_phase = divmod(phase + lead, 1)
        height, travel, pitch, toe_bend = gait.foot(own_phase)
        travel += (strides - lead) * gait.stride
        ankle = vec(SIDES[side] * track, height, travel)
        pose.place_foot(side, ankle, rotation(x=pitch), toe_bend)


def _walk(phase: float) -> Pose:
    pose = Pose()
    twist, shift = _cycle(phase), _cycle(phase, 0.27)
    bob = _cycle(2 * phase, 0.54)
    pose.hips += vec(0.016 * shift, -0.021 + 0.014 * bob, 0)
    pose.turn("Hips", x=2, y=-7 * twist, z=3 * _cycle(phase, 0.18))
    pose.turn("Spine", x=1, y=5 * twist, z=-2.5 * _cycle(phase, 0.18))
    pose.turn("Chest", x=-0.8 * bob, y=7 * twist, z=-shift)
    pose.turn("Neck", x=-1, y=-2 * twist)
    pose.turn("Head", x=-1 + bob, y=-2 * twist)
    _swing_ponytail(pose, phase, 6, 2.5, 1)
    for side, sign in SIDES.items():
        swing = -4 - 19 * sign * _cycle(phase, 0.02)
        pose.hang_arm(side, swing, 20 - 10 * sign * _cycle(phase, 0.08))
    _step(pose, WALK, phase, 0.078)
    return pose


def _run(phase: float) -> Pose:
    pose = Pose()
    twist, shift = _cycle(phase, -0.08), _cycle(phase, 0.15)
    bob = _cycle(2 * phase, 0.78)
    pose.hips += vec(0.01 * shift, -0.043 + 0.03 * bob, 0)
    pose.turn("Hips", x=9, y=-9 * twist, z=3 * shift)
    pose.turn("Spine", x=3 - bob, y=9 * twist, z=-2 * shift)
    pose.turn("Chest", x=1 - bob, y=12 * twist, z=-shift)
    pose.turn("Neck", x=-4, y=-5 * twist)
    pose.turn("Head", x=-5 + 2 * bob, y=-6 * twist)
    _swing_ponytail(pose, phase, 8, 7, 9)
    for side, sign in SIDES.items():
        pump = -sign * twist
        pose.hang_arm(side, -10 + 36 * pump, 92 + 12 * pump, 15, 62)
    _step(pose, RUN, phase, 0.068)
    return pose


def all_clips() -> dict[str, Clip]:
    def clip(pose_at: Callable[[float], Pose], seconds: float, spans: int) -> Clip:
        return Clip(seconds, [pose_at(key / spans) for key in range(spans + 1)])

    # Moving legs need close keys, or planted feet drift between them.
    return {
        "idle": clip(_idle, 4, 120),
        "walk": clip(_walk, 1, 60),
        "run": clip(_run, 2 / 3, 80),
        "wave": clip(_wave, 3, 90),
    }
