"""Reads the PNG and GIF files that `render` writes, with no code in common with it."""

import struct
import zlib

Pixel = list[int]  # Red, green and blue.
Picture = list[list[Pixel]]  # Rows, from the top.


def paeth(left: int, above: int, corner: int) -> int:
    return min((left, above, corner), key=lambda near: abs(left + above - corner - near))


def read_png(file: bytes) -> Picture:
    width, height, depth, color_type = struct.unpack_from(">IIBB", file, 16)
    assert (file[:8], depth, color_type) == (b"\x89PNG\r\n\x1a\n", 8, 2)
    packed, at = b"", 8
    while at < len(file):
        size, kind = struct.unpack_from(">I4s", file, at)
        packed += file[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    data = iter(zlib.decompress(packed))
    rows = [[0] * (3 * width + 3)]
    for _ in range(height):
        method, row = next(data), [0, 0, 0]
        for corner, above in zip(rows[-1], rows[-1][3:]):
            left = row[-3]
            simple = (0, left, above, (left + above) // 2)
            guess = paeth(left, above, corner) if method == 4 else simple[method]
            row.append((next(data) + guess) % 256)
        rows.append(row)
    return [[row[x:x + 3] for x in range(3, len(row), 3)] for row in rows[1:]]


def expand_lzw(packed: bytes) -> bytes:
    clear, end = 256, 257
    roots = [bytes([index % 256]) for index in range(258)]
    bits, table, last, out = int.from_bytes(packed, "little"), list(roots), b"", b""
    while True:
        width = min(len(table).bit_length(), 12)
        bits, code = divmod(bits, 1 << width)
        if code == end:
            return out
        if code == clear:
            table, last = list(roots), b""
            continue
        entry = table[code] if code < len(table) else last + last[:1]
        table += [last + entry[:1]] if last else []
        out, last = out + entry, entry


def read_gif(file: bytes) -> list[tuple[Picture, float]]:
    """Each frame as it shows, and its seconds."""
    width, height = struct.unpack_from("<HH", file, 6)
    palette = [list(file[at:at + 3]) for at in range(13, 13 + 768, 3)]
    frames: list[tuple[Picture, float]] = []
    shown: Picture = [[[]] * width] * height
    at, centiseconds, transparent = 13 + 768, 0, -1
    while file[at] != ord(";"):
        is_image, label, body = file[at] == ord(","), file[at + 1], b""
        at += 11 if is_image else 2
        while file[at]:
            body += file[at + 1:at + 1 + file[at]]
            at += 1 + file[at]
        at += 1
        if is_image:
            indices = iter(expand_lzw(body))
            shown = [
                [old if new == transparent else palette[new] for old, new in zip(row, indices)]
                for row in shown
            ]
            frames.append((shown, centiseconds / 100))
        elif label == 0xF9:
            centiseconds, transparent = struct.unpack_from("<HB", body, 1)
    return frames
