from support import CHARACTER, CommandTest


class Demo(CommandTest):
    def test_runs_every_stage_from_any_folder(self) -> None:
        done = self.osteon("demo")
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, "Instruction set: (AVX512|AVX2|SSE4|NEON|scalar)\n")
        for stage in ("Import", "Bake", "Read", "Sample", "Model matrices", "Skin"):
            self.assertRegex(done.stdout, rf"\n{stage}.* \d+\.\d+ [um]s\n")
        self.assertRegex(done.stdout, r"\n1,000 characters.*\n(.* \d+\.\d+ [um]s\n){2}")

        self.assertEqual(self.read("osteon-demo/character.glb"), CHARACTER.read_bytes())
        meshes = self.json("info", "osteon-demo/character.osteon")["meshes"]
        obj = self.read("osteon-demo/character.obj")
        self.assertEqual(obj.count(b"\nv "), sum(mesh["vertices"] for mesh in meshes))
        self.osteon("pose", "osteon-demo/character.osteon", "--rest", "-o", "rest.obj")
        self.assertNotEqual(obj, self.read("rest.obj"))

    def test_folder_that_cannot_be_made(self) -> None:
        self.assertIn("taken: cannot create", self.refused("demo", "-o", self.write("taken", b"")))
