"""Writes the character, and moves.glb beside it: python3 -m data.generator [OUTPUT]."""

import argparse
from pathlib import Path

from . import body, clips, glb, head, mesh, moves, textures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parent.parent / "character.glb"
    parser.add_argument("output", nargs="?", type=Path, default=default)
    output = parser.parse_args().output

    parts = body.parts() + head.parts()
    atlas = textures.paint_atlas(parts)
    output.write_bytes(glb.encode(mesh.assemble(parts, atlas.uvs), atlas, clips.all_clips()))
    output.with_name("moves.glb").write_bytes(glb.encode_clips(moves.all_moves()))


if __name__ == "__main__":
    main()
