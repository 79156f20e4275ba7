"""Pictures of results, for a notebook or a file. Nothing here needs a screen or pyplot's state."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from askance.errors import AskanceError, missing_extra, warn_user
from askance.files.atomic import replacing, writing
from askance.files.pages import render_page
from askance.files.terminal import printable
from askance.files.wording import opening

try:
    import matplotlib
    from matplotlib import dates, figure
    from matplotlib.axes import Axes
except ImportError:
    raise missing_extra("Plotting", "plots") from None

BLUE, GREY = "#2268b0", "#8793a3"
_FORMATS = (".png", ".svg", ".pdf", ".html", ".htm")
_STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9,
    "text.parse_math": False,  # Users' dollar signs are no formulas.
}
# Text stays text, which a browser has the fonts for; and one result gives one file.
_SVG: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "askance"}


class Figure(figure.Figure):
    """A Matplotlib figure that a notebook shows even if pyplot has never been imported."""

    def _repr_svg_(self) -> str:
        with warnings.catch_warnings(), matplotlib.rc_context(_SVG):
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            self.savefig(drawn := io.StringIO(), format="svg", metadata={"Date": None})
        return "<svg" + drawn.getvalue().partition("<svg")[2]


@contextmanager
def panels(
    title: str, count: int, columns: int, size: tuple[float, float], **shared: bool
) -> Iterator[tuple[Figure, list[Axes]]]:
    """A grid to draw on, within the block. `size` is one panel's, in inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    with matplotlib.rc_context(_STYLE):
        width = max(size[0] * columns, 6)
        drawing = Figure((width, size[1] * rows + 0.4), dpi=120, layout="constrained")
        drawing.suptitle(title, x=0.01, ha="left", fontsize=12, fontweight="bold")
        grid = drawing.subplots(rows, columns, squeeze=False, **shared)  # type: ignore[call-overload]
        for unused in grid.ravel()[count:]:
            unused.remove()
        yield drawing, list(grid.ravel()[:count])


def caption(text: object, length: int = 36) -> str:
    return printable(opening(str(text), length))


def percent(share: float, position: float) -> str:
    return f"{100 * share:.3g}%"


def draw_over_time(axes: Axes, starts: Sequence[date], values: Sequence[float | None]) -> None:
    """A line from zero up, with a gap where there is no value."""
    marker = "o" if len(starts) <= 100 else "."
    axes.plot(np.array(starts), np.array(values, float), color=BLUE, marker=marker, markersize=3)
    if (starts[-1] - starts[0]).days < 4:  # Or the axis would tell hours, or span years.
        axes.set_xlim(starts[0] - timedelta(2), starts[-1] + timedelta(2))  # type: ignore[arg-type]
    axes.xaxis.set_major_locator(marks := dates.AutoDateLocator(minticks=3, maxticks=8))  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(marks))  # type: ignore[no-untyped-call]
    axes.update_datalim([(0, 0)], updatex=False)
    axes.autoscale_view()
    axes.grid(axis="y", alpha=0.3)


def check_picture(path: Path | None) -> None:
    if path and path.suffix.lower() not in _FORMATS:
        raise AskanceError(f"End the chart's name, {path}, with .html, .png, .svg or .pdf.")


def save_picture(drawing: Figure, path: Path) -> None:
    check_picture(path)
    format = path.suffix.lower()[1:]
    with writing(path), replacing(path) as draft:
        if format in ("png", "pdf"):
            with warnings.catch_warnings(record=True, action="always") as raised:
                drawing.savefig(draft, format=format)
            if any("Glyph" in str(each.message) for each in raised):
                warn_user(f"The font of {path} lacks some letters. An .html or .svg file has them.")
            return
        picture = drawing._repr_svg_()
        if format != "svg":
            picture = render_page(__package__, title=drawing.get_suptitle(), picture=picture)
        draft.write_text(picture, "utf-8")
