"""Turns a Matplotlib figure into a light and a dark SVG, and reads the data it plots."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.text import Annotation

from livepages.records import MAX_LISTED_CHARACTERS, Record, of_data, of_text
from livepages.theme import Theme

_TAG = re.compile(r"<[^>]*>")
_COLOUR = re.compile(r"(?<=fill: )#[0-9a-f]{6}|(?<=stroke: )#[0-9a-f]{6}")
_PAGE_FONT = "-apple-system, BlinkMacSystemFont, Helvetica, Arial, sans-serif"


def draw(figure: Figure, theme: Theme) -> tuple[str, str]:
    """The figure on a transparent ground. It is drawn once, and recoloured for the dark page."""
    buffer = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": "livepages", "svg.fonttype": "none"}):
        # The browser draws the text, so glyphs that Matplotlib's font lacks do not matter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(
            buffer, format="svg", transparent=True, metadata={"Date": None, "Creator": None}
        )
    svg = buffer.getvalue()
    if theme.colours and "<image" in svg:
        raise ValueError("a bitmap cannot follow the dark theme; use pcolormesh, not imshow")
    darker = {light.lower(): dark for light, dark in theme.colours.values()}

    def darken(match: re.Match[str]) -> str:
        if darker and match[0] not in darker:
            names = ", ".join(theme.colours)
            raise ValueError(f"{match[0]} has no dark twin; use {names}, and alpha for shades")
        return darker.get(match[0], match[0])

    light = _TAG.sub(lambda tag: re.sub(r"'DejaVu Sans'[^;\"]*", _PAGE_FONT, tag[0]), svg)
    return light, _TAG.sub(lambda tag: _COLOUR.sub(darken, tag[0]), light)


def plotted(figure: Figure) -> dict[str, Record]:
    """The data and labels of each panel, in data units, so that layout does not count."""
    found: dict[str, Record] = {}
    for number, axes in enumerate(figure.axes, 1):
        panel = f"panel {number} " if len(figure.axes) > 1 else ""
        groups: dict[str, list[Any]] = {}
        for name, values in _arrays(axes):
            flat = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan).ravel()
            groups.setdefault(name, []).append(flat)
        found |= {panel + name: of_data(np.concatenate(parts)) for name, parts in groups.items()}
        if labels := " | ".join(_labels(axes)):
            short = len(labels) <= MAX_LISTED_CHARACTERS
            found[panel + "labels"] = Record(labels=labels) if short else of_text(labels)
    return found


def _arrays(axes: Axes) -> Iterator[tuple[str, Any]]:
    # Separate x and y: a date in the tens of thousands would hide a change in a probability.
    for name, points in _points(axes):
        if np.size(points):
            yield f"{name} x", points[..., 0]
            yield f"{name} y", points[..., 1]
    for mappable in [*axes.collections, *axes.images]:
        if mappable.get_array() is not None:
            yield "cells", mappable.get_array()
    for collection in axes.collections:
        yield "shades", to_rgba_array(collection.get_facecolor())[:, 3]
        if hasattr(collection, "get_sizes"):
            yield "sizes", collection.get_sizes()


def _points(axes: Axes) -> Iterator[tuple[str, Any]]:
    for line in axes.lines:
        yield "lines", line.get_xydata()
    for patch in axes.patches:
        yield "shapes", patch.get_patch_transform().transform(patch.get_path().vertices)
    for collection in axes.collections:
        if isinstance(collection, QuadMesh):
            yield "mesh", collection.get_coordinates()
        elif np.any(collection.get_offsets()):
            yield "points", collection.get_offsets()
        else:
            yield from (("areas", path.vertices) for path in collection.get_paths())
    for text in axes.texts:
        if isinstance(text, Annotation) and text.arrow_patch and text.xycoords == "data":
            yield "arrows", np.array(_in_data_units(axes, *text.xy), dtype=float)


def _in_data_units(axes: Any, x: Any, y: Any) -> tuple[float, float]:
    return axes.convert_xunits(x), axes.convert_yunits(y)


def _labels(axes: Axes) -> list[str]:
    """Written labels. Ticks that are bare numbers depend on the layout, and are left out."""
    legend = axes.get_legend()
    texts = [text.get_text() for text in [*axes.texts, *(legend.get_texts() if legend else [])]]
    texts += [axes.get_title(side) for side in ("left", "center", "right")]
    ticks = (tick.get_text() for tick in [*axes.get_xticklabels(), *axes.get_yticklabels()])
    return [text for text in texts if text] + [t for t in ticks if any(map(str.isalpha, t))]
