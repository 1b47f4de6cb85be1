"""Runs the command that OSTEON_COMMAND names, each test in a folder of its own."""

from __future__ import annotations

import json
import math
import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CHARACTER = ROOT / "data" / "character.glb"
OSTEON = os.path.abspath(os.environ.get("OSTEON_COMMAND", ROOT / "build/release/bin/osteon"))

Json = dict[str, Any]
Point = Sequence[float]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def osteon(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        """Fails the test on another exit status, or on output that is not UTF-8."""
        done = subprocess.run(
            [OSTEON, *map(str, arguments)],
            cwd=self.folder, capture_output=True, encoding="utf-8", timeout=120, check=False,
        )
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def json(self, *arguments: object) -> Json:
        document: Json = json.loads(self.osteon(*arguments, "--json").stdout)
        return document

    def refused(self, *arguments: object, status: int = 1) -> str:
        """Expects a failure that gives no result and leaves no file, and returns its message."""
        before = self.files()
        done = self.osteon(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.files(), before)
        message = done.stderr.splitlines()[-1]
        self.assertRegex(message, "^osteon: error: ")
        return message

    def assert_same_points(
        self, found: Sequence[Point], expected: Sequence[Point], tolerance: float
    ) -> None:
        """In any order, because the baker reorders vertices."""
        self.assertEqual(len(found), len(expected))
        for points, others in ((found, expected), (expected, found)):
            for point in points:
                nearest = min(math.dist(point, other) for other in others)
                self.assertLessEqual(nearest, tolerance, f"{point} is not among {others}")
