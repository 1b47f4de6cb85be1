"""Where a foot is through a stride: heel strike, flat, toe roll, swing."""

from dataclasses import dataclass

import numpy as np

from .maths import Array, hermite, ramp, rotation, vec
from .skeleton import REST

HEEL = vec(0, 0, -0.07)
TOES = REST["LeftToes"] * vec(0, 1, 1)
ANKLE = REST["LeftFoot"] * vec(0, 1, 1)


@dataclass(frozen=True)
class Gait:
    """Metres, degrees, and phases from 0 to 1 that start at heel strike."""

    stride: float
    landing: float  # How far ahead of the root the foot comes down.
    flat_at: float
    heel_off_at: float
    toe_off_at: float
    strike_pitch: float
    push_pitch: float
    lift: float
    lift_skew: float  # Below 1, the foot is highest early in the swing.

    def foot(self, phase: float) -> Array:
        """The ankle's height and travel, the foot's pitch, the toes' bend."""
        if phase <= self.toe_off_at:
            return self._stance(phase)
        span = 1 - self.toe_off_at
        t = (phase - self.toe_off_at) / span
        start = self._stance(self.toe_off_at)
        slope = (start - self._stance(self.toe_off_at - 1e-4)) * 1e4 * span
        end = self._stance(0) + vec(0, self.stride, 0, 0)
        # A foot that slowed to a stop in the air would outreach its leg, so it
        # arrives moving, and downwards too, or the heel would skim the ground.
        arrival = vec(-0.15, 0.6, 0, 0) * self.stride * span
        state = hermite(start, slope * vec(0.8, 1, 0.5, 0), end, arrival, t)
        state[0] += self.lift * np.sin(np.pi * t**self.lift_skew) ** 2
        state[3] = start[3] * ramp(t, 0.6, 0.05)
        return state

    def _stance(self, phase: float) -> Array:
        """Rolls about the heel, then the toes: the pivot never moves."""
        if phase < self.flat_at:
            pivot = HEEL
            pitch = -self.strike_pitch * float(ramp(phase, self.flat_at, 0))
        else:
            pivot = TOES
            roll = max(phase - self.heel_off_at, 0)
            roll /= self.toe_off_at - self.heel_off_at
            pitch = self.push_pitch * roll**2
        ankle = pivot + rotation(x=pitch) @ (ANKLE - pivot)
        return vec(ankle[1], ankle[2] + self.landing, pitch, max(pitch, 0))
