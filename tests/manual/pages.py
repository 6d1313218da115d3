"""The manual's pages, and the fenced blocks in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

FENCE = re.compile(r"(?ms)^(?:<!-- not run: (?P<excuse>[^\n]+) -->\n+)?"
                   r"(?P<indent> *)```(?P<info>[^\n]*)\n(?P<text>.*?)^ *```$")
# Blocks in these languages are not run, for these reasons.
SHOWN_ONLY = {"diagram": "it is a picture", "ebnf": "it is a grammar",
              "output": "it shows what a program prints", "pseudocode": "it is in no language"}
FILE_NAME = r"[\w./-]+\.\w+"


@dataclass
class Block:
    where: str
    language: str
    file: str | None  # From the fence, as in ```csv day.csv, or from a first line of comment.
    world: str | None  # From the fence, as in ```toml town.
    excuse: str | None  # From <!-- not run: REASON --> above it.
    text: str


class Page:
    def __init__(self, path):
        self.path = Path(path)
        self.name = self.path.parent.name if self.path.stem == "README" \
            and self.path.parent != ROOT else self.path.stem
        self.text = self.path.read_text()
        self.prose = FENCE.sub(lambda block: "\n" * block[0].count("\n"), self.text)
        self.blocks = [self._block(found) for found in FENCE.finditer(self.text)]

    def __repr__(self):
        return self.name

    def _block(self, found):
        line = self.text.count("\n", 0, found.start("info")) + 1
        language, _, word = found["info"].partition(" ")
        text = re.sub(f"(?m)^{found['indent']}", "", found["text"])
        named = (re.fullmatch(f"({FILE_NAME})", word)
                 or re.match(f"(?:#|//|;|--) ({FILE_NAME})\n", text))
        return Block(f"{self.name}:{line}", language, named and named[1],
                     word if word.isalpha() else None, found["excuse"] or SHOWN_ONLY.get(language),
                     text)

    def texts(self, language):
        return [block.text for block in self.blocks if block.language == language]

    def spans(self):
        """What the prose sets as code."""
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    def anchors(self):
        """As GitHub makes them from the headings."""
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                for heading in re.findall(r"(?m)^#+ (.*)$", self.prose)}


DOCS = [Page(path) for path in sorted(ROOT.glob("docs/**/*.md"))]
INDEX = Page(ROOT / "docs/README.md")
README = Page(ROOT / "README.md")
PAGES = [README, *DOCS, *map(Page, sorted(ROOT.glob("lessons/*/README.md")))]
