import re

from support import CHARACTER, CommandTest


class RetargetMap(CommandTest):
    def test_writes_the_same_map_every_time(self) -> None:
        for name in ("a.osteon", "b.osteon"):
            done = self.osteon("retarget-map", CHARACTER, CHARACTER, "-o", name)
            self.assertIn("hips", done.stdout)
        self.assertEqual(self.read("a.osteon")[32:36], b"RMAP")
        self.assertEqual(self.read("a.osteon"), self.read("b.osteon"))

    def test_a_map_file_may_leave_out_a_hand_or_foot(self) -> None:
        command = ("retarget-map", CHARACTER, CHARACTER, "-o", "map.osteon")
        lines = self.osteon(*command).stdout.splitlines()[:-1]
        text = re.sub(r"(?m)^(left_hand|right_foot) .*", r"\1 - -", "\n".join(lines))
        done = self.osteon(*command, "--map", self.write("stumps.map", text.encode()))
        self.assertRegex(done.stdout, r"left_hand +- +-\n")

    def test_a_baked_model_gives_the_same_map(self) -> None:
        self.osteon("convert", CHARACTER, "--keep-clip", "wave", "-o", "baked.osteon")
        self.osteon("retarget-map", "baked.osteon", CHARACTER, "-o", "baked.map")
        self.osteon("retarget-map", CHARACTER, CHARACTER, "--keep-clip", "wave", "-o", "source.map")
        self.assertEqual(self.read("baked.map"), self.read("source.map"))
