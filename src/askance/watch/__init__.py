"""Is this search or document within this person's assignment?"""

from importlib import import_module
from typing import Any

# Each is imported when it is first used, so that a scan loads only the kind of model that it has.
_HOMES = {
    "AssignmentModel": "documents.model",
    "Event": "events",
    "Judgement": "judgement",
    "Profile": "events",
    "SearchModel": "searches.model",
    "load_model": "storage",
    "save_model": "storage",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
