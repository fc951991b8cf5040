"""What a figure shows."""

from typing import Literal

from pydantic import RootModel

from offloadlab.config.values import Count, Model, Name


class PublishedVariant(Model):
    metrics: dict[Name, float]
    h2d_bytes: Count | None = None
    """Left out where the source observed none."""
    d2h_bytes: Count | None = None


class Published(Model):
    machine: str
    size: Count
    note: str
    citation: str
    variants: dict[Name, PublishedVariant]


class Ceiling(Model):
    label: str
    metric: Name | None = None
    """By default, the panel's own."""


class Figure(Model):
    kind: Literal["memory", "compilers"]
    title: str
    program: Name
    metrics: dict[Name, str]
    """A panel for each, with its title."""
    ceilings: dict[Name, Ceiling] = {}
    """Variants to draw as lines, not as bars."""
    published: Published | None = None


class Figures(RootModel[dict[Name, Figure]]):
    """config/figures.yaml."""
