"""The Markdown pages and their code blocks. CONTRIBUTING.md says what the words after a block's language mean."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^```(\w*) *(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@dataclass
class Block:
    place: str
    language: str
    settings: dict
    text: str


def blocks(page):
    text = page.read_text()
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        settings = dict(word.split("=", 1) for word in found[2].split())
        yield Block(f"{page.relative_to(ROOT)}:{line}", found[1], settings, found[3])


def prose(page):
    return FENCE.sub("", page.read_text())


def pieces(text):
    """What is left of a quotation when each `…` is taken out."""
    return [piece.strip() for piece in text.split("…") if piece.strip()]
