"""From files and options to a scanner, and to a scanned log."""

from collections.abc import Iterator, Sequence
from copy import copy
from datetime import UTC, tzinfo
from pathlib import Path

from askance.errors import AskanceError
from askance.watch.judgement import Judge, Scanned
from askance.watch.logs import Layout, open_log
from askance.watch.profiles import Profiles
from askance.watch.scanning import Scanner
from askance.watch.searches.methods import Method, Server
from askance.watch.searches.model import SearchModel
from askance.watch.storage import load_model


def scan_log(
    log: str | Path,
    model: Judge | str | Path | None = None,
    profiles: Profiles | str | Path | None = None,
    *,
    layout: Layout | None = None,
    method: Method | None = None,
    server: Server | None = None,
    ontologies: Sequence[Path] = (),
    offline: bool = False,
) -> Iterator[Scanned]:
    """Each event of the log in order, with its profile and its judgement. Nothing is stored."""
    layout = layout or Layout()
    scanner = load_scanner(model, profiles, layout.zone, method, server, ontologies, offline)
    with open_log(log, layout) as events:
        yield from scanner.scan_all(events)


def load_scanner(
    model: Judge | str | Path | None,
    profiles: Profiles | str | Path | None,
    zone: tzinfo = UTC,
    method: Method | None = None,
    server: Server | None = None,
    ontologies: Sequence[Path] = (),
    offline: bool = False,
) -> Scanner:
    """`zone` is that of the profiles' days. A model that is passed in stays as it is."""
    if offline and server:
        raise AskanceError("--offline and --opensearch cannot be used together.")
    judge = load_model(model, offline=offline) if isinstance(model, str | Path) else copy(model)
    if method:
        method.apply(judge)
    if server:
        server.apply(judge)
    if isinstance(profiles, str | Path):
        profiles = Profiles.load(profiles, zone)
    if not profiles and (not judge or isinstance(judge, SearchModel)):
        raise AskanceError(
            "Say who is assigned to what with --profiles. `askance watch propose` drafts them."
        )
    if not ontologies:
        return Scanner(judge, profiles)
    if not profiles or not any(profile.topics for _, profile in profiles.declared()):
        raise AskanceError("--ontology is for profiles that declare topics, and none does.")
    from askance.watch.documents.declared import Declared
    from askance.watch.knowledge import FrameReader

    return Scanner(judge, profiles, declared=Declared(FrameReader(ontologies)))
