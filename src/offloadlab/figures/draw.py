"""Drawing one figure of config/figures.yaml, as SVG, PDF and PNG."""

from pathlib import Path

from offloadlab.config.figure import Figure
from offloadlab.figures import compilers, data, memory

KINDS = {"memory": memory.draw, "compilers": compilers.draw}


def draw_figure(figure: Figure, size_counts: str, tables: Path, stem: Path) -> None:
    KINDS[figure.kind](figure, data.load(tables, figure.program), size_counts).save(stem)
