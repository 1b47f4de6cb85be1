"""Checks the links between the project's Markdown files."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("bench", "cmake", "data", "docs", "examples", "include", "src", "tests", "tools")
PAGES = [*ROOT.glob("*.md"), *(page for name in FOLDERS for page in (ROOT / name).rglob("*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """Each link within the project, as a path and an anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_every_link_resolves(self) -> None:
        self.assertIn(ROOT / "README.md", PAGES)
        for page in PAGES:
            for target, anchor in links(page):
                with self.subTest(page=page, target=target):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_contents_list_every_page(self) -> None:
        contents = ROOT / "docs/README.md"
        listed = {target for target, _ in links(contents)}
        self.assertEqual(set(ROOT.glob("docs/**/*.md")) - listed, {contents})

    def test_the_readme_leads_to_the_contents(self) -> None:
        self.assertIn((ROOT / "docs/README.md", ""), links(ROOT / "README.md"))
