import re
from pathlib import Path

from models import arm
from support import OSTEON, ROOT, CommandTest


class Usage(CommandTest):
    def test_version_is_the_projects(self) -> None:
        project = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
        (version,) = re.findall(r"project\(osteon VERSION (\S+)", project)
        self.assertEqual(self.osteon("--version").stdout, f"osteon {version}\n")

    def test_the_manual_has_every_subcommand_and_option(self) -> None:
        manual = (ROOT / "docs/reference/command.md").read_text(encoding="utf-8")
        subcommands = re.findall(r"^  ([a-z]+) ", self.osteon("--help").stdout, re.MULTILINE)
        if Path(OSTEON).with_name("osteon-viewer").exists():
            manual += (ROOT / "docs/reference/viewer.md").read_text(encoding="utf-8")
        else:
            subcommands = [name for name in subcommands if name not in ("render", "view")]
        self.assertLessEqual({"info", "convert", "pose", "demo"}, set(subcommands))
        for subcommand in subcommands:
            self.assertIn(f"## {subcommand}\n", manual)
            for option in re.findall(r"--[a-z-]+", self.osteon(subcommand, "--help").stdout):
                self.assertRegex(manual, f"`{option}[ `]")

    def test_no_subcommand_prints_the_help(self) -> None:
        self.assertIn("subcommands:", self.osteon(status=2).stderr.lower())

    def test_mistakes_are_named_with_status_2(self) -> None:
        self.write("arm.gltf", arm())
        pose = "pose arm.gltf --clip bend --time 1 --json"
        for line, word in {
            "dance": "dance",
            "info": "FILE",
            "info arm.gltf extra": "extra",
            "info arm.gltf --jsn": "--jsn",
            "info arm.gltf --max-error": "--max-error",
            "info arm.gltf --max-error 0": "above 0",
            "info arm.gltf --max-error 0,1": "0,1",
            "info arm.gltf --sample-rate -30": "above 0",
            "info arm.gltf --max-influences 0": "at least 1",
            "info arm.gltf --max-influences some": "some",
            "convert arm.gltf": "--output",
            "convert arm.gltf -o ./arm.gltf": "replace the input",
            "pose arm.gltf --time 1 --json": "--clip",
            "pose arm.gltf --clip bend --json": "--time",
            "pose arm.gltf --clip bend --time 1": "--json",
            "pose arm.gltf --clip bend --time nan --json": "nan",
            "pose arm.gltf --clip bend --time 1e99 --json": "1e99",
            "pose arm.gltf --clip-index -1 --time 1 --json": "whole number",
            "pose arm.gltf --rest --time 1 --json": "--time",
            "pose arm.gltf --rest -o arm.gltf": "replace the input",
            f"{pose} --clip-index 0": "--clip-index",
            f"{pose} --time 2": "--time",
            f"{pose} -o arm.obj": "--output",
            f"{pose} --backend abacus": "cpu, scalar",
        }.items():
            with self.subTest(line):
                self.assertIn(word, self.refused(*line.split(), status=2))
        self.assertEqual(self.read("arm.gltf"), arm())
