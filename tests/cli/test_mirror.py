import math

from support import CHARACTER, CommandTest


class Mirror(CommandTest):
    def test_a_copy_is_the_reflection(self) -> None:
        self.osteon("convert", CHARACTER, "--keep-clip", "wave", "--mirror-clip", "w*=*_other",
                    "-o", "both.osteon")
        before, after = (
            [joint["position"]
             for joint in self.json("pose", "both.osteon", "--clip", clip, "--time", 0.7)["joints"]]
            for clip in ("wave", "wave_other")
        )
        self.assertGreater(max(map(math.dist, before, after)), 0.2)
        self.assert_same_points(after, [(-x, y, z) for x, y, z in before], 1e-3)

    def test_bad_names(self) -> None:
        for value, cause in (("fly", "no clip 'fly'"), ("wave=walk", "named 'walk'")):
            self.assertIn(cause, self.refused("info", CHARACTER, "--mirror-clip", value))
