"""`pose --backend` on a GPU. A missing driver fails these tests."""

import math
import os
from unittest import mock

from support import CHARACTER, CommandTest

POSE = ("pose", CHARACTER, "--clip-index", 0, "--time", 0.3)


class GpuTest(CommandTest):
    def assert_matches_the_cpu(self, backend: str) -> None:
        for method in ("linear", "dual-quaternion"):
            expected = self.json(*POSE, "--method", method)["meshes"]
            found = self.json(*POSE, "--method", method, "--backend", backend)["meshes"]
            self.assertEqual(len(found), len(expected))
            for mesh, truth in zip(found, expected):
                for key in ("positions", "normals"):
                    self.assertEqual(len(mesh[key]), len(truth[key]))
                    self.assertLess(max(map(math.dist, mesh[key], truth[key])), 1e-5, (method, key))


class OpenGl(GpuTest):
    def test_matches_the_cpu_in_the_oldest_versions(self) -> None:
        """Mesa gives its latest version unless it is told otherwise."""
        for backend, version in (("gl", "4.3"), ("gl-vertex", "3.3")):
            with self.subTest(backend), mock.patch.dict(
                os.environ, MESA_GL_VERSION_OVERRIDE=version
            ):
                self.assert_matches_the_cpu(backend)

    def test_says_what_the_machine_lacks(self) -> None:
        for variable, value, words in (
            ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json", "no OpenGL driver"),
            ("MESA_GL_VERSION_OVERRIDE", "3.3", "no OpenGL 4.3"),
        ):
            with self.subTest(variable), mock.patch.dict(os.environ, {variable: value}):
                self.assertIn(words, self.refused(*POSE, "--json", "--backend", "gl"))


class Vulkan(GpuTest):
    def test_matches_the_cpu(self) -> None:
        self.assert_matches_the_cpu("vulkan")

    def test_says_that_there_is_no_driver(self) -> None:
        with mock.patch.dict(os.environ, VK_DRIVER_FILES="none.json", VK_ICD_FILENAMES="none.json"):
            self.assertIn("no Vulkan driver", self.refused(*POSE, "--json", "--backend", "vulkan"))

    def test_starts_without_a_loader(self) -> None:
        """An empty file hides the system's library."""
        self.write("libvulkan.so.1", b"")
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)):
            self.assertTrue(self.json(*POSE)["meshes"])
            self.assertIn("no Vulkan loader", self.refused(*POSE, "--json", "--backend", "vulkan"))
