"""Draws the JSON that osteon-compare prints as an SVG bar chart of ratios.

usage: osteon-compare MODEL --clips A,B --json | python3 bench/chart.py > docs/images/ratios.svg
"""

import json
import math
import sys

LABELS = {
    "game_frame": "A game's frame, 300 characters",
    "game_frame_streamed": "The same, streaming whole vertices",
    "crowd_frame": "Pose and skin 1,000",
    "crowd_pose": "Pose 1,000",
    "crowd_ik": "Pose 1,000, with IK in a hook",
    "crowd_ik_ops": "Pose 1,000, with IK as operations",
    "animators": "Pose 1,000, one animator at a time",
    "sample": "Sample a clip",
    "sample_crowd": "Sample a clip for 1,000",
    "blend": "Blend two layers",
    "layers": "Blend three layers, and add one",
    "palette": "Matrices and palette",
    "two_bone": "Two-bone IK",
    "look_at": "Look-at IK",
    "skin": "Skin a character",
    "skin_exact": "The same, with exact normals",
    "skin_vertex": "Skin to a 48-byte vertex",
    "open": "Open a file (ozz checks nothing)",
}
WIDTH, LEFT, RIGHT, TOP, ROW = 780, 280, 56, 52, 30
INK, GRID, OSTEON, OZZ = "#1f2328", "#d8dee4", "#2f6fde", "#8c959f"


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}"'
        f' fill="{INK}">{words}</text>'
    )


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{color}"/>'


def chart(ratios: dict[str, float]) -> str:
    most = math.ceil(max(ratios.values()))
    unit = (WIDTH - LEFT - RIGHT) / most
    bottom = TOP + ROW * len(ratios)
    height = bottom + 34
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14">',
        box(0, 0, WIDTH, height, "#ffffff"),
        text(16, 30, "Speed on one thread, as a multiple of ozz-animation's", weight="bold"),
    ]
    for x, name, color in ((WIDTH - 170, "osteon", OSTEON), (WIDTH - 84, "ozz", OZZ)):
        parts += [box(x, 19, 12, 12, color), text(x + 18, 30, name)]
    for tick in range(most + 1):
        parts.append(box(LEFT + tick * unit, TOP, 1, bottom - TOP, GRID))
        parts.append(text(LEFT + tick * unit, bottom + 20, str(tick), "middle"))
    for row, (key, ratio) in enumerate(ratios.items()):
        y = TOP + row * ROW
        parts += [
            text(LEFT - 10, y + 20, LABELS.get(key, key), "end", "normal" if row else "bold"),
            box(LEFT, y + 4, ratio * unit, 16, OSTEON),
            box(LEFT, y + 21, unit, 5, OZZ),
            box(LEFT + ratio * unit, y + 4, 48, 16, "#ffffff"),
            text(LEFT + ratio * unit + 6, y + 17, f"{ratio:.1f}&#215;", weight="bold"),
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(json.load(sys.stdin)["ratios"]))
