"""Joins the parts into one indexed mesh with glTF's vertex attributes."""

from dataclasses import dataclass

import numpy as np

from . import weights
from .maths import Array, array, length, unit
from .surface import Part

Attributes = dict[str, Array]
MORPHS = ("smile", "blink")
COINCIDENT = 1e-9


@dataclass(frozen=True)
class Mesh:
    attributes: Attributes
    morphs: dict[str, Attributes]
    triangles: Array


def _frames(grid: Array) -> tuple[Array, Array]:
    """Unit normals and tangents, smooth across the seam and at poles."""
    across = array(np.gradient(grid, axis=1))
    if length(grid[:, 0] - grid[:, -1]).max() < COINCIDENT:
        across[:, 0] = across[:, -1] = (grid[:, 1] - grid[:, -2]) / 2
    normals = unit(np.cross(across, np.gradient(grid, axis=0)))
    for pole, ring in (0, 1), (-1, -2):
        if length(across[pole]).max() < COINCIDENT:
            normals[pole] = unit(normals[ring, 1:].sum(axis=0))
            across[pole] = across[ring]
    tangents = unit(np.cross(np.cross(normals, across), normals))
    return normals.reshape(-1, 3), tangents.reshape(-1, 3)


def _triangles(grid: Array) -> Array:
    """Two to a cell, less those that collapse at a pole."""
    points = grid.reshape(-1, 3)
    index = np.arange(len(points)).reshape(grid.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    corners = points[triangles]
    shortest = length(corners - np.roll(corners, 1, axis=1)).min(axis=1)
    return array(triangles[shortest > COINCIDENT])


def _attributes(part: Part, uvs: Array) -> Attributes:
    points = part.points.reshape(-1, 3)
    normals, tangents = _frames(part.points)
    joints, influence = weights.skin(part.region, points)
    return {
        "POSITION": points,
        "NORMAL": normals,
        "TANGENT": array(np.hstack([tangents, np.ones((len(points), 1))])),
        "TEXCOORD_0": uvs.reshape(-1, 2),
        "JOINTS_0": joints,
        "WEIGHTS_0": influence,
    }


def _deltas(part: Part, morph: str) -> Attributes:
    target = part.morphs.get(morph, part.points)
    return {
        "POSITION": (target - part.points).reshape(-1, 3),
        "NORMAL": _frames(target)[0] - _frames(part.points)[0],
    }


def _join(pieces: list[Attributes]) -> Attributes:
    return {name: array(np.concatenate([piece[name] for piece in pieces])) for name in pieces[0]}


def assemble(parts: list[Part], uvs: list[Array]) -> Mesh:
    starts = np.cumsum([0] + [part.points.size // 3 for part in parts])
    triangles = [_triangles(p.points) + n for p, n in zip(parts, starts)]
    return Mesh(
        _join([_attributes(part, uv) for part, uv in zip(parts, uvs)]),
        {name: _join([_deltas(p, name) for p in parts]) for name in MORPHS},
        array(np.concatenate(triangles)),
    )
