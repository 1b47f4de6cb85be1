"""Holds the command against the poses of independent evaluators, with the corpus's own checker."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from support import OSTEON

CORPUS = os.environ.get("OSTEON_CORPUS", "")
# Each has something that a GPU back end could get wrong.
GPU_CASES = ("gltf-many-skins", "gltf-mirrored-scale", "gltf-morph-skin", "gltf-six-influences")


@unittest.skipUnless(CORPUS, "OSTEON_CORPUS is not set")
class Corpus(unittest.TestCase):
    def check(self, *options: str) -> None:
        checker = Path(CORPUS).resolve().parent / "tools" / "check-corpus"
        command = [sys.executable, str(checker), "--corpus", CORPUS, OSTEON, *options]
        self.assertEqual(subprocess.run(command, check=False).returncode, 0)

    def test_direct(self) -> None:
        self.check()

    def test_converted(self) -> None:
        self.check("--converted")

    def test_gl(self) -> None:
        for backend in ("gl", "gl-vertex"):
            self.check(*GPU_CASES, "--", "--backend", backend)

    def test_vulkan(self) -> None:
        self.check(*GPU_CASES, "--", "--backend", "vulkan")
