"""Runs clang-tidy on all the project's code, or on some targets.

Nearly all of clang-tidy's time goes on library headers, so related files are included into one
translation unit and pay for them once. Files whose private names clash go into a further unit.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMPILE_ERROR = re.compile(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]$", re.MULTILINE)
HEAD_LINE = re.compile(r"^#(?:include|if|else|endif).*", re.MULTILINE)
# clang-tidy needs one check to run at all, and this one costs nothing.
PARSE_ONLY = "--checks=-*,misc-misleading-bidirectional"
# The files of a family read much the same libraries, in the same way. The first match counts.
FAMILIES = {
    "src/bake/": "baker and importers",
    "src/import/": "baker and importers",
    "src/runtime/kernels/skin.cpp": "skinning kernels",
    "src/runtime/kernels/": "kernels",
    "src/": "runtime side",
    "tools/cli/gpu_backends.cpp": "headless",
    "tools/headless/": "headless",
    "tools/": "tools",
    "tests/conversions/glm": "GLM conversions",
    "tests/": "tests",
    "examples/irrlicht.cpp": "Irrlicht example",
    "examples/": "benchmarks and examples",
    "bench/": "benchmarks and examples",
}


@dataclass(frozen=True)
class Target:
    name: str
    flags: tuple[str, ...]


def sources_of(entry_file: Path, build: Path) -> list[Path]:
    """The project's files behind a compile command: CMake's unity files stand for several."""
    if not entry_file.is_relative_to(build):
        return [entry_file]
    if entry_file.parent.name != "Unity":
        return []
    included = [Path(name) for name in re.findall(r'#include "(.+)"', entry_file.read_text())]
    return [source for source in included if not source.is_relative_to(build)]


def read_targets(build: Path) -> dict[Target, list[Path]]:
    """Each source once. A kernel, compiled for each instruction set, counts under the last."""
    owners: dict[Path, Target] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        output = words.index("-o")
        name = re.sub(r".*CMakeFiles/(.+?)\.dir/.*", r"\1", words[output + 1])
        # Warnings are the compiler's job, and optimisation levels make no difference here.
        flags = tuple(word for word in words[1:output] if not word.startswith(("-W", "-O")))
        for source in sources_of(Path(entry["file"]), build):
            owners[source] = Target(name, flags)

    targets: dict[Target, list[Path]] = defaultdict(list)
    for source, target in owners.items():
        targets[target].append(source)
    return targets


def family_of(source: Path) -> str:
    path = source.relative_to(ROOT).as_posix()
    if source.suffix == ".c":
        return path
    return next((name for start, name in FAMILIES.items() if path.startswith(start)), path)


def merge_related(targets: dict[Target, list[Path]]) -> dict[Target, list[Path]]:
    """Joins the files of each family, and gives them the flags of all their targets."""
    families: dict[str, dict[Path, Target]] = defaultdict(dict)
    for target, sources in targets.items():
        for source in sources:
            families[family_of(source)][source] = target
    merged = {}
    for name, owners in families.items():
        flag_sets = dict.fromkeys(owner.flags for owner in owners.values())
        flags = tuple(flag for flag_set in flag_sets for flag in flag_set)
        merged[Target(name, flags)] = list(owners)
    return merged


def include(source: Path, index: int) -> str:
    """The lines that bring a file into a unit."""
    lines = f'#include "{source}"  // NOLINT\n'
    text = source.read_text()
    if index > 0 and "int main(" in text and "\nnamespace osteon" not in text:
        # A program's names stay in a namespace of their own, and its headers outside it.
        head = "".join(f"{line}  // NOLINT\n" for line in HEAD_LINE.findall(text))
        for sibling in source.parent.glob("*.hpp"):
            head = head.replace(f'"{sibling.name}"', f'"{sibling}"')
        lines = f"{head}namespace program_{index} {{\n{lines}}}\n"
    # Each entry point gets a name of its own.
    return (
        f"#define main static main_{index}  // NOLINT\n"
        f"#define LLVMFuzzerTestOneInput fuzz_{index}  // NOLINT\n"
        f"{lines}#undef main\n#undef LLVMFuzzerTestOneInput\n"
    )


def clang_tidy(
    target: Target, sources: list[Path], *options: str
) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as unit:
        unit.writelines(include(source, index) for index, source in enumerate(sources))
        unit.flush()
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
        command += [unit.name, "--", *target.flags, "-w", "-ferror-limit=0"]
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )


def split_into_units(target: Target, sources: list[Path]) -> list[list[Path]]:
    """Groups of `sources` that compile together. A file that never compiles ends up alone."""
    if len(sources) == 1:
        return [sources]
    parsed = clang_tidy(target, sources, PARSE_ONLY)
    if parsed.returncode == 0:
        return [sources]
    blamed = {Path(name) for name in COMPILE_ERROR.findall(parsed.stdout)}
    moved = [source for source in sources[1:] if source in blamed] or sources[len(sources) // 2:]
    kept = [source for source in sources if source not in moved]
    return split_into_units(target, kept) + split_into_units(target, moved)


def check_target(target: Target, sources: list[Path]) -> bool:
    start = time.monotonic()
    results = [clang_tidy(target, unit) for unit in split_into_units(target, sources)]
    findings = [result.stdout for result in results if result.returncode != 0]
    print(
        f"{''.join(findings)}clang-tidy {'FAILED' if findings else 'passed'}: {target.name}, "
        f"{len(sources)} files as {len(results)}, {time.monotonic() - start:.0f} s",
        flush=True,
    )
    return not findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("targets", nargs="*", help="CMake targets (default: all)")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    targets = read_targets(options.build.resolve())
    if unknown := set(options.targets) - {target.name for target in targets}:
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    if options.targets:
        targets = {key: value for key, value in targets.items() if key.name in options.targets}
    targets = merge_related(targets)
    # The largest first, so that the jobs end together.
    chosen = sorted(targets, key=lambda key: -sum(file.stat().st_size for file in targets[key]))
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda target: check_target(target, targets[target]), chosen))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
