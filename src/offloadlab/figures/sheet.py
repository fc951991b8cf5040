"""The page: a title, blocks of side-by-side panels, and notes. Lengths are in inches."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH, MARGIN, GAP = 10.0, 0.15, 0.25
TITLE, HEADING, PANEL_TITLE, ROW, AXIS, NOTE_LINE = 0.5, 0.43, 0.4, 0.21, 0.62, 0.16
CHARACTER, NOTE_CHARACTERS = 0.068, 165
MUTED = "#555555"
PALETTE = [sns.color_palette("colorblind")[index] for index in (0, 1, 2, 4, 3, 9, 5, 8, 6)]
# Dates and random ids would make the same tables give different files.
METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


@dataclass(frozen=True)
class Block:
    heading: str
    detail: str
    labels: list[str]
    panels: int


class Sheet:
    def __init__(self, title: str, blocks: Sequence[Block], notes: Sequence[str]) -> None:
        sns.set_theme(context="paper", style="ticks")
        mpl.rcParams.update(
            {"text.parse_math": False, "svg.hashsalt": "offloadlab", "pdf.fonttype": 42}
        )
        lines = [line for note in notes for line in textwrap.wrap(note, NOTE_CHARACTERS)]
        heights = [HEADING + PANEL_TITLE + ROW * len(block.labels) + AXIS for block in blocks]
        self._height = TITLE + sum(heights) + NOTE_LINE * len(lines) + MARGIN
        self.figure = Figure(figsize=(WIDTH, self._height))
        longest = max((len(label) for block in blocks for label in block.labels), default=0)
        self._left = MARGIN + 0.15 + min(CHARACTER * longest, WIDTH / 2)
        self._text(MARGIN, title, size=13, weight="bold")
        self.panels: list[list[Axes]] = []
        self._legend_tops: list[float] = []
        top = TITLE
        for block, height in zip(blocks, heights, strict=True):
            self._text(top, block.heading, size=min(9.5, 1050 / len(block.heading)), weight="bold")
            self._text(top + 0.19, block.detail, size=min(8.5, 1300 / len(block.detail)))
            self._legend_tops.append(top + HEADING - 0.08)
            self.panels.append(self._add_panels(block, top + HEADING + PANEL_TITLE))
            top += height
        for number, line in enumerate(lines):
            self._text(top + NOTE_LINE * number, line, size=8, color=MUTED)

    def _text(
        self, top: float, text: str, size: float, weight: str = "normal", color: str = "black"
    ) -> None:
        place = MARGIN / WIDTH, 1 - top / self._height
        self.figure.text(*place, text, va="top", size=size, weight=weight, color=color)

    def _add_panels(self, block: Block, top: float) -> list[Axes]:
        width = (WIDTH - self._left - MARGIN - GAP * (block.panels - 1)) / block.panels
        height = ROW * len(block.labels)
        bottom = 1 - (top + height) / self._height
        lefts = (self._left + index * (width + GAP) for index in range(block.panels))
        return [
            self.figure.add_axes((left / WIDTH, bottom, width / WIDTH, height / self._height))
            for left in lefts
        ]

    def legend(self, block: int, entries: dict[str, Artist]) -> None:
        """One line of keys, under a block's heading."""
        if entries:
            self.figure.legend(
                list(entries.values()),
                list(entries),
                loc="upper left",
                bbox_to_anchor=(MARGIN / WIDTH, 1 - self._legend_tops[block] / self._height),
                ncols=len(entries),
                frameon=False,
                borderaxespad=0,
                fontsize=8,
            )

    def save(self, stem: Path) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        # Matplotlib refuses a raster with a side of 2^16 pixels.
        dpi = min(150, 30_000 / self._height)
        for extension, metadata in METADATA.items():
            self.figure.savefig(f"{stem}.{extension}", dpi=dpi, metadata=metadata)
