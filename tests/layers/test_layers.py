"""Each kind of wrong dependency is reported, and its lawful twin is not."""

import tempfile
import unittest
from pathlib import Path

import layers


def faults_of(file: str, included: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        files = {"src/offline/bake/curve.hpp": "", "src/runtime/core/arena.hpp": ""}
        files[file] = f"#include {included}"
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return list(layers.include_faults(root))


class Layers(unittest.TestCase):
    def test_includes(self) -> None:
        for included, allowed, refused in [
            ('"offline/bake/curve.hpp"', "src/offline/export/a.cpp", "src/runtime/a.cpp"),
            ('"offline/bake/curve.hpp"', "src/offline/bake/a.cpp", "src/offline/rig/a.cpp"),
            ('"../bake/curve.hpp"', "src/offline/pipeline/a.cpp", "src/offline/import/a.cpp"),
            ('"osteon/animator.hpp"', "src/c/a.cpp", "src/gpu/a.hpp"),
            ("<glm/vec3.hpp>", "src/offline/raw/a.cpp", "src/runtime/ik/a.cpp"),
            ("<Eigen/Core>", "include/osteon/eigen.hpp", "include/osteon/import.hpp"),
            ('"osteon/raw.hpp"', "include/osteon/import.hpp", "include/osteon/clip.hpp"),
            ('"osteon/glm.hpp"', "examples/a.cpp", "include/osteon/osteon.hpp"),
            ('"osteon/vector_math.hpp"', "src/runtime/ik/a.hpp", "include/osteon/osteon.hpp"),
            ('"vector_math.hpp"', "examples/a.cpp", "include/osteon/ik.hpp"),
            ('"runtime/core/arena.hpp"', "src/gl/a.cpp", "include/osteon/gl.hpp"),
            ('"runtime/core/arena.hpp"', "src/gl/a.cpp", "tools/viewer/a.cpp"),
            ('"osteon/pose.hpp"', "src/gl/a.cpp", "src/physics/a.cpp"),
            ('"osteon/pose.hpp"', "src/offline/rig/a.cpp", "src/offline/physics/a.cpp"),
        ]:
            with self.subTest(included=included, refused=refused):
                self.assertEqual(faults_of(allowed, included), [])
                self.assertEqual(len(faults_of(refused, included)), 1)

    def test_linkage(self) -> None:
        function = "inline Vec3 operator-(const Vec3& v) noexcept {\n  return scale(v, -1);\n}"
        self.assertEqual(list(layers.linkage_faults(f"static {function}")), [])
        self.assertEqual(len(list(layers.linkage_faults(function))), 1)

    def test_links(self) -> None:
        for link, allowed, refused in [
            ("osteon::bake", "import", "animator"),
            ("osteon_gpu", "gl", "runtime"),
            ("$<LINK_ONLY:OpenMP::OpenMP_CXX>", "openmp", "runtime"),
            ("/usr/lib/libminizip.so", "import", "bake"),
            ("osteon::runtime", "gl", "physics"),
        ]:
            with self.subTest(link=link):
                self.assertEqual(list(layers.link_faults(f"runtime\n{allowed}\t{link}")), [])
                self.assertEqual(len(list(layers.link_faults(f"runtime\n{refused}\t{link}"))), 1)
