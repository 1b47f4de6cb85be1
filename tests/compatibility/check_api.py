"""Fails if the public C++ headers declare something that no api_*.cpp file uses.

Usage: check_api.py NM OBJECTS LIBRARIES, where the last two are lists with semicolons.
Names are looked for in the text. The objects' symbols then tell overloads and classes apart.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include" / "osteon"
NOT_CODE = re.compile(r'//.*|/\*.*?\*/|^#.*|"[^"\n]*"|\[\[\w+\]\]', re.MULTILINE)
TEMPLATE_HEAD = re.compile(r"template <[^>]*>")
FOREIGN_NAME = re.compile(r"\b(?:std|glm|Eigen)(?:::\w+)+|"
                          r"\b(?:Vk|VK_|PFN_)\w+|\b[A-Z]\b|OSTEON_API")
FORWARD_DECLARATION = re.compile(r"\b(?:struct|class) \w+;")
POINTER_NAME = re.compile(r"\(\*(\w+)\)")
SCOPE = re.compile(r"\b(namespace|struct|class) +([\w:]+)[^;{}()]*$")
PRIVATE_NAMESPACES = {"animation", "detail", "format"}
KEYWORDS = set("char class const constexpr default delete double enum explicit friend inline "
               "namespace noexcept operator private public static struct using".split())


def without_nested(text: str, opening: str, closing: str) -> str:
    """Empties each outermost pair of brackets."""
    kept, depth = [], 0
    for letter in text:
        depth -= letter == closing
        if depth == 0:
            kept.append(letter)
        depth += letter == opening
    return "".join(kept)


def public_names(header: str) -> Iterator[tuple[str, str]]:
    """Each name in a public declaration, with its scope. Parameters and bodies are left out."""
    text = NOT_CODE.sub("", header)
    for pattern in (TEMPLATE_HEAD, FOREIGN_NAME, FORWARD_DECLARATION):
        text = pattern.sub("", text)
    text = without_nested(POINTER_NAME.sub(r"\1", text), "(", ")")
    scopes: list[str] = []
    hidden = [False]
    for piece, brace in re.findall(r"([^{}]*)([{}])", text):
        shown, private, _ = piece.partition("private:")
        opened = SCOPE.search(piece)
        if not hidden[-1]:
            for name in re.findall(r"\b[A-Za-z_]\w*", shown):
                if name not in KEYWORDS | PRIVATE_NAMESPACES and not name.endswith("_"):
                    yield "::".join(scopes), name
        hidden[-1] |= bool(private)
        if brace == "{":
            scopes.append(opened[2] if opened else "")
            hidden.append(hidden[-1] or not opened or opened[2] in PRIVATE_NAMESPACES)
        else:
            scopes.pop()
            hidden.pop()


def symbols(nm: str, files: str, kinds: str) -> set[str]:
    listing = subprocess.check_output([nm, "-C", *files.split(";")], text=True)
    return set(re.findall(rf" [{kinds}] (osteon::.*)", listing))


def is_public(symbol: str, exported: set[str]) -> bool:
    """A private overload of a public function gives itself away by a private parameter type."""
    return all(name in exported for name in re.findall(r"osteon(?:::\w+)+", symbol))


def main(nm: str, objects: str, libraries: str) -> int:
    uses = "".join(path.read_text() for path in HERE.glob("api_[0-9]*.cpp"))
    words = set(re.findall(r"\w+", NOT_CODE.sub("", uses)))
    missing = set()
    exported = set()
    for header in HEADERS.glob("*.hpp"):
        text = header.read_text()
        if f'#include "osteon/{header.name}"' not in uses:
            missing.add(header.name)
        for scope, name in public_names(text):
            if name not in words:
                missing.add(f"{scope}::{name}")
            is_constructor = scope.endswith(f"::{name}")  # Its overloads may be private.
            if not is_constructor and (name[0].isupper() or "OSTEON_API" in text):
                exported.add(f"{scope}::{name}")
    defined = {symbol for symbol in symbols(nm, libraries, "T") if is_public(symbol, exported)}
    missing |= defined - symbols(nm, objects, "U")
    for name in sorted(missing):
        print(f"not in an api_*.cpp file: {name}")
    print(f"Looked for {len(defined)} functions of the libraries")
    return 1 if missing or not defined else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
