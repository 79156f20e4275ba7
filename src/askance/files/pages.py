"""Self-contained web pages, which load nothing and run no script."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from askance.files.terminal import printable


def render_page(package: str, **context: Any) -> str:
    """Fill in the package's `page.html`, which extends `frame.html` here."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["printable"] = printable
    template = environment.from_string(files(package).joinpath("page.html").read_text("utf-8"))
    return template.render(context).encode(errors="replace").decode()  # No lone surrogates.
